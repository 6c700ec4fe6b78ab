"""Shaping by HarfBuzz. Only this module and `text.direction` need the `text` extra.

Shaping chooses glyphs that no character stands for, and Pillow draws only characters. So outlines
are drawn by FreeType, hinted as Pillow hints them, and colour glyphs by HarfBuzz.
"""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import freetype
import uharfbuzz as hb
from PIL import Image

from glsprites.model.face import Glyph, Shaped
from glsprites.model.glyph_pages import Drawing, GlyphPages, check_glyph_size, zoomed

_CONTEXT = 5  # HarfBuzz looks this many characters beyond each end, to see how letters join.
_OPENING = threading.Lock()  # Every face belongs to one FreeType library.


class OpenTypeShaper:
    """Shapes text in a font's bytes, and draws its glyphs onto the font's pages.

    `axes` has a variable font's coordinates, or is empty. `reading` gives a block, for a thing's
    name, that reports errors as the font's own.
    """

    def __init__(
        self,
        data: bytes,
        size: float,
        axes: list[float],
        is_hard: bool,
        pages: GlyphPages,
        reading: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        self._pages, self._font_reading, self._is_hard = pages, reading, is_hard
        self._glyphs: dict[int, Glyph] = {}
        self._font = hb.Font(hb.Face(data))
        self._font.scale = (int(size * 64),) * 2
        self._font.ppem = (round(size),) * 2
        with self._reading("the font for shaping"), _OPENING:
            self._outlines = freetype.Face(io.BytesIO(data))
            if axes:
                self._font.set_var_coords_design(axes)
                self._outlines.set_var_design_coords(axes)
            if self._outlines.is_scalable:
                self._outlines.set_char_size(int(size * 64))

    def has(self, character: str) -> bool:
        return bool(self._font.get_nominal_glyph(ord(character)))

    def shape(self, text: str, start: int, stop: int, is_backwards: bool) -> list[Shaped]:
        first = max(start - _CONTEXT, 0)
        buffer = hb.Buffer()
        codes = list(map(ord, text[first : stop + _CONTEXT]))
        buffer.add_codepoints(codes, start - first, stop - start)
        buffer.direction = "rtl" if is_backwards else "ltr"
        buffer.language = "und"  # Or else the computer's locale would choose among letter forms.
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        buffer.guess_segment_properties()
        with self._reading(f"the rules for {text[start:stop][:20]!r}"):
            hb.shape(self._font, buffer)
        return [
            Shaped(
                self._glyph(info.codepoint),
                first + info.cluster,
                at.x_offset,
                -at.y_offset,
                at.x_advance,
            )
            for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
        ]

    def _glyph(self, index: int) -> Glyph:
        if index not in self._glyphs:
            with self._reading(f"glyph {index}"):
                drawing = self._bitmap(index) or self._layers(index) or self._outline(index)
            self._glyphs[index] = self._pages.add(drawing)
        return self._glyphs[index]

    def _bitmap(self, index: int) -> Drawing | None:
        if not self._font.face.has_color_png:
            return None
        png, box = self._font.get_glyph_color_png(index).data, self._font.get_glyph_extents(index)
        if not png or not box or box.width <= 0:
            return None
        image = Image.open(io.BytesIO(png), formats=["PNG"])
        check_glyph_size(image.size)
        zoom = box.width / 64 / image.width
        pen = -box.x_bearing / 64 / zoom, box.y_bearing / 64 / zoom
        return Drawing.of(*zoomed(image.convert("RGBA").convert("RGBa"), pen, zoom))

    def _layers(self, index: int) -> Drawing | None:
        face = self._font.face
        if not (face.glyph_has_color_paint(index) or face.get_glyph_color_layers(index)):
            return None
        painter, box = hb.RasterPaint(), self._font.get_glyph_extents(index)
        painter.scale_factor = 64, 64
        painter.foreground = hb.Color(255, 255, 255, 255)
        if not box or not painter.set_glyph_extents(box):
            return None
        check_glyph_size((painter.extents.width, painter.extents.height))
        painter.paint_glyph(self._font, index)
        if (painted := painter.render()) is None:
            return None
        left, bottom, width, height, stride = painted.extents
        image = Image.frombytes("RGBa", (width, height), painted.buffer, "raw", "BGRa", stride, -1)
        return Drawing.of(image, (-left, bottom + height))

    def _outline(self, index: int) -> Drawing:
        if not self._outlines.is_scalable:
            return Drawing.of(Image.new("L", (0, 0)), (0, 0))
        target = freetype.FT_LOAD_TARGET_MONO if self._is_hard else freetype.FT_LOAD_TARGET_NORMAL
        self._outlines.load_glyph(index, target | freetype.FT_LOAD_NO_BITMAP)
        slot = self._outlines.glyph
        check_glyph_size((slot.metrics.width // 64, slot.metrics.height // 64))
        slot.render(
            freetype.FT_RENDER_MODE_MONO if self._is_hard else freetype.FT_RENDER_MODE_NORMAL
        )
        bitmap, mode = slot.bitmap, "1" if self._is_hard else "L"
        size = bitmap.width, bitmap.rows
        image = Image.frombytes(mode, size, bytes(bitmap.buffer), "raw", mode, bitmap.pitch)
        return Drawing.of(image.convert("L"), (-slot.bitmap_left, slot.bitmap_top))

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        with self._font_reading(what):
            try:
                yield
            except (freetype.FT_Exception, SyntaxError) as error:  # Pillow's, for a broken PNG.
                raise ValueError(error) from error
