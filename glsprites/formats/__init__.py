"""File formats, one module each. Readers return plain data and raise `AssetError`."""
