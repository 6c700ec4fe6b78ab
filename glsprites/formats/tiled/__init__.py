"""The maps and tilesets of the Tiled editor, in TMX or JSON."""
