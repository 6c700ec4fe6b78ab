"""Where a scalable font keeps the glyphs that it has drawn."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from glsprites.checks.values import Pixels, Point, Size
from glsprites.model.face import Glyph
from glsprites.model.frame import Frame
from glsprites.model.texture import SHARED_PIXELS, Filter, Texture

MAX_GLYPH_SIDE = 4096

_SMALLEST_PAGE_SIDE = 128
_LARGEST_PAGE_SIDE = math.isqrt(SHARED_PIXELS)
_PAGE_GROWTH = 3  # A new page has this many times the area of all the glyphs before it.


class Drawing(NamedTuple):
    """A glyph's RGBA pixels, cut to its ink, and the pen's place from their top left."""

    pixels: Pixels
    anchor: tuple[int, int]
    advance: float
    is_colored: bool = False

    @classmethod
    def of(cls, image: Image.Image, pen: tuple[int, int], advance: float = 0) -> "Drawing":
        """Cut out a white glyph from its coverage, or a coloured one from an `"RGBa"` image."""
        is_colored = image.mode == "RGBa"
        left, top, right, bottom = ink = image.getbbox() or (0, 0, 0, 0)
        pixels = np.full((bottom - top, right - left, 4), 255, np.uint8)
        if pixels.size and is_colored:
            pixels[:] = np.asarray(image.crop(ink).convert("RGBA"))
        elif pixels.size:
            pixels[..., 3] = np.asarray(image.crop(ink))
        return cls(pixels, (pen[0] - left, pen[1] - top), advance, is_colored)


def check_glyph_size(size: Size) -> None:
    """Refuse a glyph that is too large to draw."""
    if max(size) > MAX_GLYPH_SIDE:
        raise ValueError(f"it is past the limit of {MAX_GLYPH_SIDE} pixels a side")


def zoomed(image: Image.Image, pen: Point, zoom: float) -> tuple[Image.Image, tuple[int, int]]:
    """Scale a glyph's picture, and the pen's place in it."""
    if image.width and image.height:
        size = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
        check_glyph_size(size)
        image = image.resize(size, Image.Resampling.HAMMING)
    return image, (round(pen[0] * zoom), round(pen[1] * zoom))


class GlyphPages:
    """Shared textures that fill up with glyphs, left to right and row by row.

    A texture cannot be resized, so it is the next page that is larger. A font that is little used
    then takes little memory, and one that is much used still has few pages.
    """

    def __init__(self, filter: Filter) -> None:
        self._filter = filter
        self._page: Texture | None = None
        self._x = self._top = self._bottom = 0
        self._glyph_area = 0

    def add(self, drawing: Drawing) -> Glyph:
        pixels, anchor, advance, is_colored = drawing
        if not pixels.size:
            return Glyph(None, advance)
        if self._filter != "nearest":  # Pad the ink, or the quad's edge would cut off its blur.
            pixels = np.pad(pixels, ((1, 1), (1, 1), (0, 0)))
            anchor = anchor[0] + 1, anchor[1] + 1
        height, width = pixels.shape[:2]
        side = math.isqrt(_PAGE_GROWTH * self._glyph_area)  # Of the next page.
        side = min(max(side, _SMALLEST_PAGE_SIDE), _LARGEST_PAGE_SIDE)
        self._glyph_area += width * height
        if max(width, height) > side // 2:  # Too few like it would fit on a page.
            alone = Texture(pixels, filter=self._filter)
            return Glyph(Frame(alone, None, anchor), advance, is_colored)
        page = self._page
        if page is not None and self._x + width > page.width:
            self._x, self._top = 0, self._bottom
        if page is None or width > page.width or self._top + height > page.height:
            page = self._page = Texture(np.zeros((side, side, 4), np.uint8), filter=self._filter)
            self._x = self._top = self._bottom = 0
        page.write(pixels, (self._x, self._top))
        frame = Frame(page, (self._x, self._top, width, height), anchor)
        self._x += width
        self._bottom = max(self._bottom, self._top + height)
        return Glyph(frame, advance, is_colored)
