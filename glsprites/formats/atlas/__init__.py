"""Descriptions of regions on pages: Aseprite's, TexturePacker's, Starling's and libGDX's."""
