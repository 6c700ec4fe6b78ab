"""How much memory textures and fonts take, beside the release. Linux only."""
