"""What every file format is read into: textures, frames, animations, glyphs and maps."""
