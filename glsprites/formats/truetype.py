"""TrueType and OpenType fonts, drawn by Pillow a glyph at a time as each is first needed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glsprites.checks import values
from glsprites.errors import AssetError
from glsprites.formats import sfnt
from glsprites.formats.faults import warn
from glsprites.model.face import Glyph, Shaper
from glsprites.model.glyph_pages import Drawing, GlyphPages, check_glyph_size, zoomed
from glsprites.model.texture import Filter

SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2")

MAX_FILE_BYTES = 128 * 2**20
"""Collections of Chinese and Japanese fonts run to tens of megabytes."""
MAX_SIZE = 2048
"""The largest em, in pixels."""

_NO_CHARACTER = "\U0010ffff"  # Unicode will never assign it, so it draws the missing glyph.
_SEPARATORS = "\n\r\x1c\x1d\x1e\x85\u2029"  # Raqm fails on whatever ends a paragraph.
_NO_LIGATURES = ["-liga", "-clig", "-calt"]

_FIRST_SYMBOL = "\u2190"  # Letters and punctuation before it stay white in a font with outlines.

_Painting: TypeAlias = tuple[Image.Image, tuple[int, int]]  # A picture, and the pen's place in it.


class TrueTypeFace:
    """A font file's bytes at one size, or Pillow's built-in font if `data` is None.

    A font of colour bitmaps opens only at a size that it has, so its glyphs are scaled from that.
    If `weight` is given, `weights` has the least and the greatest that a variable font allows.
    """

    weights: tuple[float, float] | None = None

    def __init__(
        self,
        data: bytes | None,
        size: float,
        antialias: bool = True,
        filter: Filter = "nearest",
        name: str = "the default font",
        weight: float | None = None,
    ) -> None:
        if not 1 <= values.number("size", size) <= MAX_SIZE:
            raise ValueError(f"size must be from 1 to {MAX_SIZE} pixels, not {size}")
        self.size = float(size)
        self._arguments = data, size, antialias, filter, name, weight
        self._name, self._mode, self.filter = name, "L" if antialias else "1", filter
        with self._reading(f"the font at size {size}"):
            tables = sfnt.tables(data or b"")
            self._bitmap_size = sfnt.bitmap_size(tables, self.size)
            self.has_color = bool(self._bitmap_size) or b"COLR" in tables
            # The spacer reads OpenType's spacing and kerning. It does not draw, because it would
            # put a dotted circle under an accent that it is given alone.
            self._spacer = _open(data, self._bitmap_size or self.size)
            self._painter = self._spacer.font_variant(layout_engine=ImageFont.Layout.BASIC)
            self._axes = [] if weight is None else self._set_weight(weight, tables)
            metrics = *self._painter.getmetrics(), self._painter.font.height
        self._zoom = self.size / (self._bitmap_size or self.size)
        self.baseline, descent, height = (round(each * self._zoom) for each in metrics)
        self.line_height = max(self.baseline + descent, height, 1)
        self._pages = GlyphPages(filter)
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
        if drawing.advance and not self._bitmap_size:
            with self._reading(repr(character)):
                return drawing._replace(advance=self._spacer.getlength(character, self._mode))
        return drawing

    def glyph(self, character: str) -> Glyph | None:
        drawing = self.drawing(character)
        return None if drawing is None else self._pages.add(drawing)

    def stand_in(self) -> Glyph | None:
        return self._pages.add(self._missing)

    def kerning(self, first: str, second: str) -> float:
        pair, mode, length = first + second, self._mode, self._spacer.getlength
        if first in _SEPARATORS or second in _SEPARATORS or self._bitmap_size:
            return 0
        with self._reading(repr(pair)):
            if self._spacer.layout_engine == ImageFont.Layout.BASIC:
                # This engine applies a 64th of the `kern` table's value, and text must match it.
                return length(pair, mode) - length(first, mode) - length(second, mode)
            kerned = length(pair, mode, features=_NO_LIGATURES)
            return kerned - length(pair, mode, features=[*_NO_LIGATURES, "-kern"])

    def shaper(self) -> Shaper | None:
        from glsprites.formats.opentype import OpenTypeShaper  # It needs the `text` extra.

        data = self._arguments[0]
        if data is None:
            return None
        if data.startswith(b"wOF"):
            warn(f"{self._name}: a WOFF file cannot be shaped; load the font's .ttf or .otf")
            return None
        is_hard = self._mode == "1"
        return OpenTypeShaper(data, self.size, self._axes, is_hard, self._pages, self._reading)

    def _set_weight(self, weight: float, tables: sfnt.Tables) -> list[float]:
        """Choose the nearest weight that a variable font has, and return every axis's value."""
        try:
            axes: list[Any] = self._painter.get_variation_axes()
        except OSError:  # It is not variable.
            return []
        # Pillow gives the axes' names and not their tags, which are out of reach in a WOFF file.
        tags = sfnt.axis_tags(tables) or [(axis["name"] or b"").lower() for axis in axes]
        chosen = [axis["default"] for axis in axes]
        for index, (tag, axis) in enumerate(zip(tags, axes, strict=True)):
            if tag in (b"wght", b"weight"):
                least, most = self.weights = axis["minimum"], axis["maximum"]
                chosen[index] = min(max(weight, least), most)
        self._spacer.set_variation_by_axes(chosen)
        self._painter.set_variation_by_axes(chosen)
        return chosen

    def _draw(self, character: str) -> Drawing:
        with self._reading(repr(character)):
            advance = self._painter.getlength(character, self._mode) * self._zoom
            if self._bitmap_size or (self.has_color and character >= _FIRST_SYMBOL):
                image, pen = zoomed(*self._paint_in_color(character), self._zoom)
                colored = Drawing.of(image, pen, advance)
                if self._bitmap_size or (colored.pixels[..., :3] < 250).any():
                    return colored
            coverage, (x, y) = self._paint(character)
            if self._mode == "1" and y > 0:
                coverage, (x, y) = self._paint_level(character, x) or (coverage, (x, y))
        return Drawing.of(coverage, (x, y), advance)

    def _blank(self, text: str, mode: str) -> _Painting:
        """Return an empty image that will hold some text when it is painted in a mode."""
        left, top, right, bottom = map(int, self._painter.getbbox(text, mode, anchor="ls"))
        size = right - left, bottom - top
        if len(text) == 1:
            check_glyph_size(size)
        return Image.new("RGBA" if mode == "RGBA" else "L", size), (-left, -top)

    def _paint_in_color(self, character: str) -> _Painting:
        image, pen = self._blank(character, "RGBA")
        ImageDraw.Draw(image).text(
            pen, character, "white", self._painter, "ls", embedded_color=True
        )
        # Painting on transparent black has multiplied the colours by their alpha.
        return Image.frombytes("RGBa", image.size, image.tobytes()), pen

    def _paint(self, text: str) -> _Painting:
        coverage, pen = self._blank(text, self._mode)
        canvas = ImageDraw.Draw(coverage)
        canvas.fontmode = self._mode
        canvas.text(pen, text, 255, self._painter, "ls")
        return coverage, pen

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
