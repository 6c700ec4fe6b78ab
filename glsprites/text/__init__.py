"""Sets text in lines, as the frames of its glyphs and their places."""
