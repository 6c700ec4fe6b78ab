"""Aseprite's own `.aseprite` and `.ase` files, and the tags and slices that its JSON has too."""
