"""Decoding of image files, and safe writing of any file."""
