"""Descriptions of regions on pages: Aseprite, TexturePacker, Starling, libGDX and Cocos2d."""
