"""Rectangles as files give them: in fractions of pixels, and sometimes partly off their image."""

import math

from glsprites.checks.values import Rect, Size
from glsprites.formats.entry import Entry


def first_pixel(edge: float) -> int:
    """Return the first pixel whose centre is at or after `edge`."""
    return math.ceil(edge - 0.5)


def whole_pixels(entry: Entry, x: float, y: float, width: float, height: float) -> Rect:
    """Return the pixels whose centres lie in a rectangle that `entry` gives."""
    if width < 0 or height < 0:
        raise entry.error(f"its size must not be negative, not {width:g}x{height:g}")
    left, top = first_pixel(x), first_pixel(y)
    return left, top, first_pixel(x + width) - left, first_pixel(y + height) - top


def clipped(rect: Rect, size: Size) -> Rect | None:
    """Return the part of `rect` that lies on an image of `size`, or None if none does."""
    x, y, width, height = rect
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, size[0]), min(y + height, size[1])
    return (left, top, right - left, bottom - top) if left < right and top < bottom else None


def is_scaled_copy(size: Size, original: Size) -> bool:
    """Say whether `size` is another size with the shape of `original`, to the nearest pixel."""
    (width, height), (across, down) = size, original
    return (
        width != across and height != down and abs(width * down - height * across) <= max(original)
    )
