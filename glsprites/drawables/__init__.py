"""The things that can be drawn. Each turns itself into quads for a draw list."""
