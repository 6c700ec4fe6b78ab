"""Tile layers and Tiled maps, which give each frame only the quads in view."""
