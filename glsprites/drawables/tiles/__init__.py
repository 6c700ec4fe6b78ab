"""Tile layers and Tiled's maps, which give only the quads that a view can see."""
