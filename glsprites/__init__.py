"""A fast, pixel-exact OpenGL sprite renderer.

The names in `__all__`, and those of `glsprites.testing`, are the whole public interface.
"""

from glsprites.assets.animation import Animation
from glsprites.assets.font import Font
from glsprites.assets.frame import Frame
from glsprites.assets.sheet import Sheet
from glsprites.assets.texture import RenderTarget, Texture
from glsprites.device import Device
from glsprites.errors import AssetError, DeviceError
from glsprites.formats.tiled_contents import MapObject, MapTile
from glsprites.gl.renderer import DrawStats
from glsprites.manager import SpriteManager
from glsprites.recording.camera import Camera
from glsprites.recording.effect import Effect
from glsprites.recording.layer import SpriteLayer
from glsprites.recording.maps.layer import MapLayer
from glsprites.recording.maps.tilemap import TileMap
from glsprites.recording.maps.tiles import TileLayer
from glsprites.recording.picking import hit, pick
from glsprites.recording.sprite import Sprite
from glsprites.recording.text_sprite import TextSprite
from glsprites.recording.vertices import VERTEX_DTYPE
from glsprites.scenes import SceneBatch
from glsprites.window import Window

__all__ = [
    "VERTEX_DTYPE",
    "Animation",
    "AssetError",
    "Camera",
    "Device",
    "DeviceError",
    "DrawStats",
    "Effect",
    "Font",
    "Frame",
    "MapLayer",
    "MapObject",
    "MapTile",
    "RenderTarget",
    "SceneBatch",
    "Sheet",
    "Sprite",
    "SpriteLayer",
    "SpriteManager",
    "TextSprite",
    "Texture",
    "TileLayer",
    "TileMap",
    "Window",
    "hit",
    "pick",
]
