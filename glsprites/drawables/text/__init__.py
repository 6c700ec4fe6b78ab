"""Text as quads: strings, kept layouts, labels in bulk, and `TextSprite`."""
