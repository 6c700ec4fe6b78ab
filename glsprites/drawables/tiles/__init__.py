"""Tile layers and Tiled's maps. They draw only the quads that a view can see.

`layer.visible_runs` is where drawing starts. It asks a layer's `content.Content` for the quads in
view, then applies the offset, tint and order of the layer and of its groups.
"""
