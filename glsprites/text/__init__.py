"""Sets text in lines, as the frames of its glyphs and their places.

The pen moves in 64ths of a pixel, as FreeType's does, and each glyph lands on the nearest pixel.
"""
