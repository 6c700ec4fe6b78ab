"""Where a window lies on the desktop, and where the picture lies in it. It is handed glfw."""

import math
import sys
from typing import Any

from glsprites.checks import values
from glsprites.checks.values import Numbers, Point, Rect, Size
from glsprites.errors import DeviceError
from glsprites.window.opening import is_wayland

SCALINGS = "whole", "fit"

_LARGEST_SIDE = 16384


class Placement:
    """A window's size, and whether it fills the screen.

    `size` is in the desktop's units. So are glfw's own sizes on macOS and Wayland, but on Windows
    and X11 they are in pixels, of which a scaled desktop has more.
    """

    def __init__(self, glfw: Any, handle: Any, size: Size) -> None:
        self._glfw, self._handle = glfw, handle
        self._windowed: Rect | None = None  # Where full screen ends, in glfw's units.
        self.size = size
        self.refresh()

    def refresh(self) -> None:
        """Bring `size` up to date. A minimised window, which may report none, keeps its last."""
        width, height = self._glfw.get_window_size(self._handle)
        if width and height:
            across, down = self._glfw_units()
            # glfw rounds down when it scales, so rounding up gives back the size asked for.
            self.size = math.ceil(width / across - 0.01), math.ceil(height / down - 0.01)

    def resize(self, size: Numbers) -> None:
        """Ask the desktop for a size. In full screen, it is the size to come back to."""
        size = checked_size(size)
        across, down = self._glfw_units()
        scaled = checked_size(at_least_1((int(size[0] * across), int(size[1] * down))))
        if self._windowed is None:
            self._glfw.set_window_size(self._handle, *scaled)
            self.size = size
        else:
            self._windowed = self._windowed[:2] + scaled

    @property
    def is_fullscreen(self) -> bool:
        """Whether the window fills the primary monitor."""
        return self._windowed is not None

    def set_fullscreen(self, on: bool) -> None:
        """Fill the primary monitor, or go back."""
        glfw, handle = self._glfw, self._handle
        if on and self._windowed is None:
            if not (monitor := glfw.get_primary_monitor()):
                raise DeviceError("there is no monitor to fill")
            # Wayland tells no window where it is, and puts it back by itself.
            x, y = (0, 0) if is_wayland(glfw) else glfw.get_window_pos(handle)
            width, height = glfw.get_window_size(handle)
            self._windowed = x, y, width, height
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        elif not on and self._windowed is not None:
            glfw.set_window_monitor(handle, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None

    def _glfw_units(self) -> Point:
        """Return how many of glfw's units make one of the desktop's, across and down."""
        if sys.platform == "darwin" or is_wayland(self._glfw):
            return 1, 1
        across, down = self._glfw.get_window_content_scale(self._handle)
        return across or 1, down or 1


def checked_size(size: Numbers) -> Size:
    """Return a size that a window can have."""
    width, height = values.size("size", size)
    if max(width, height) > _LARGEST_SIDE:
        raise DeviceError(f"a {width}x{height} window is past {_LARGEST_SIDE} a side")
    return width, height


def shown_box(picture: Size, framebuffer: Size, scaling: str) -> Rect:
    """Return where a picture appears in a framebuffer: centred, and as large as `scaling` lets."""
    (width, height), (room_x, room_y) = picture, at_least_1(framebuffer)
    zoom = min(room_x / width, room_y / height)
    if scaling == "whole" and zoom > 1:
        zoom = math.floor(zoom)
    width, height = at_least_1((round(width * zoom), round(height * zoom)))
    return (room_x - width) // 2, (room_y - height) // 2, width, height


def at_least_1(size: Size) -> Size:
    """Return a size with no empty side."""
    return max(size[0], 1), max(size[1], 1)
