"""Textures, sheets and fonts: plain data that needs no GL."""
