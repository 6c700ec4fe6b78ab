"""TrueType and OpenType fonts, drawn by Pillow a glyph at a time as each is first needed."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glsprites.checks import values
from glsprites.checks.values import Pixels
from glsprites.errors import AssetError
from glsprites.model.face import Glyph
from glsprites.model.frame import Frame
from glsprites.model.texture import SHARED_PIXELS, Filter, Texture

SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2")

MAX_FILE_BYTES = 128 * 2**20
"""Collections of Chinese and Japanese fonts run to tens of megabytes."""
MAX_SIZE = 2048
"""The largest em, in pixels."""
MAX_GLYPH_SIDE = 4096

_NO_CHARACTER = "\U0010ffff"  # Unicode will never assign it, so it draws the missing glyph.
_SEPARATORS = "\n\r\x1c\x1d\x1e\x85\u2029"  # Raqm fails on whatever ends a paragraph.
_NO_LIGATURES = ["-liga", "-clig", "-calt"]

_SMALLEST_PAGE_SIDE = 128
_LARGEST_PAGE_SIDE = math.isqrt(SHARED_PIXELS)
_PAGE_GROWTH = 3  # A new page has this many times the area of all the glyphs before it.

_Painting: TypeAlias = tuple[Image.Image, tuple[int, int]]  # Coverage, and the pen's place in it.


class Drawing(NamedTuple):
    """A glyph's white RGBA pixels, cut to its ink, and the pen's place from their top left."""

    pixels: Pixels
    anchor: tuple[int, int]
    advance: float


class TrueTypeFace:
    """A font file's bytes at one size, or Pillow's built-in font if `data` is None."""

    def __init__(
        self,
        data: bytes | None,
        size: float,
        antialias: bool = True,
        filter: Filter = "nearest",
        name: str = "the default font",
    ) -> None:
        if not 1 <= values.number("size", size) <= MAX_SIZE:
            raise ValueError(f"size must be from 1 to {MAX_SIZE} pixels, not {size}")
        self.size = float(size)
        self._arguments = data, size, antialias, filter, name
        self._name, self._mode, self.filter = name, "L" if antialias else "1", filter
        with self._reading(f"the font at size {size}"):
            # The shaper reads OpenType's spacing and kerning. It does not draw, because it would
            # put a dotted circle under an accent that it is given alone.
            self._shaper = _open(data, self.size)
            self._painter = self._shaper.font_variant(layout_engine=ImageFont.Layout.BASIC)
            self.baseline, descent = self._painter.getmetrics()
        self.line_height = max(self.baseline + descent, self._painter.font.height, 1)
        self._pages = _GlyphPages(filter)
        self._missing = self._draw(_NO_CHARACTER)

    def __reduce__(self) -> tuple[Any, ...]:
        return TrueTypeFace, self._arguments

    def drawing(self, character: str) -> Drawing | None:
        """Draw a character afresh, or return None if the font lacks it."""
        if character in _SEPARATORS:
            return None
        drawing = self._draw(character)
        # Pillow does not tell which characters a font has, but it draws all the others alike.
        same_place = drawing[1:] == self._missing[1:]
        if same_place and np.array_equal(drawing.pixels, self._missing.pixels):
            return drawing if character == " " and not drawing.pixels.size else None
        if drawing.advance:
            with self._reading(repr(character)):
                return drawing._replace(advance=self._shaper.getlength(character, self._mode))
        return drawing

    def glyph(self, character: str) -> Glyph | None:
        drawing = self.drawing(character)
        return None if drawing is None else self._pages.add(drawing)

    def stand_in(self) -> Glyph | None:
        return self._pages.add(self._missing)

    def kerning(self, first: str, second: str) -> float:
        pair, mode, length = first + second, self._mode, self._shaper.getlength
        if first in _SEPARATORS or second in _SEPARATORS:
            return 0
        with self._reading(repr(pair)):
            if self._shaper.layout_engine == ImageFont.Layout.BASIC:
                # This engine applies a 64th of the `kern` table's value, and text must match it.
                return length(pair, mode) - length(first, mode) - length(second, mode)
            kerned = length(pair, mode, features=_NO_LIGATURES)
            return kerned - length(pair, mode, features=[*_NO_LIGATURES, "-kern"])

    def _draw(self, character: str) -> Drawing:
        with self._reading(repr(character)):
            coverage, (x, y) = self._paint(character)
            if self._mode == "1" and y > 0:
                coverage, (x, y) = self._paint_level(character, x) or (coverage, (x, y))
            advance = self._painter.getlength(character, self._mode)
        left, top, right, bottom = ink = coverage.getbbox() or (0, 0, 0, 0)
        pixels = np.full((bottom - top, right - left, 4), 255, np.uint8)
        if pixels.size:
            pixels[..., 3] = np.asarray(coverage.crop(ink))
        return Drawing(pixels, (x - left, y - top), advance)

    def _paint(self, text: str) -> _Painting:
        left, top, right, bottom = map(int, self._painter.getbbox(text, self._mode, anchor="ls"))
        size = right - left, bottom - top
        if len(text) == 1 and max(size) > MAX_GLYPH_SIDE:
            raise ValueError(f"it is past the limit of {MAX_GLYPH_SIDE} pixels a side")
        coverage = Image.new("L", size)
        canvas = ImageDraw.Draw(coverage)
        canvas.fontmode = self._mode
        canvas.text((-left, -top), text, 255, self._painter, "ls")
        return coverage, (-left, -top)

    def _paint_level(self, character: str, overhang: int) -> _Painting | None:
        """Paint a hard-edged glyph after an underscore, if the font has that and a space.

        Without antialiasing, Pillow shifts a whole string by a pixel or not, depending on its
        highest and its leftmost glyph. Letters painted alone would wobble; the underscore, which
        is too low to be shifted by itself, shows how far this one was.
        """
        space = int(self._painter.getlength(" ", self._mode))
        underscore, (_, true_y) = self._paint("_")
        true = underscore.getbbox()
        if true is None or space < 1 or self._paint(" ")[0].getbbox():
            return None
        lead = " _" + " " * ((overhang + int(self._painter.size)) // space + 2)
        both, (x, _) = self._paint(lead + character)
        pen = x + round(self._painter.getlength(lead, self._mode))
        split = pen - overhang - 1
        shifted = both.crop((0, 0, split, both.height)).getbbox()
        if shifted is None:
            return None
        glyph = both.crop((split, 0, both.width, both.height))
        return glyph, (pen - split, true_y + shifted[1] - true[1])

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, RuntimeError, Image.DecompressionBombError) as error:
            raise AssetError(f"{self._name}: cannot read {what} ({error})") from error


def _open(data: bytes | None, size: float) -> ImageFont.FreeTypeFont:
    if data is not None:
        return ImageFont.truetype(io.BytesIO(data), size)
    font = ImageFont.load_default(size)
    if not isinstance(font, ImageFont.FreeTypeFont):
        raise ImportError("this Pillow was built without FreeType")
    return font


class _GlyphPages:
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
        pixels, anchor, advance = drawing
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
            return Glyph(Frame(Texture(pixels, filter=self._filter), None, anchor), advance)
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
        return Glyph(frame, advance)
