"""A fast, pixel-exact OpenGL sprite renderer.

The names in `__all__`, and those of `glsprites.testing`, are the whole public interface.
"""

from glsprites.assets.animation import Animation
from glsprites.assets.frame import Frame
from glsprites.assets.sheet import Sheet
from glsprites.assets.texture import RenderTarget, Texture
from glsprites.errors import AssetError, DeviceError

__all__ = [
    "Animation",
    "AssetError",
    "DeviceError",
    "Frame",
    "RenderTarget",
    "Sheet",
    "Texture",
]
