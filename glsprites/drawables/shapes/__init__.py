"""Rectangles, lines, circles, polygons and panels, each turned into quads."""
