"""The viewer's font: the built-in one, with what it lacks borrowed from the system's fonts."""

import functools
from pathlib import Path

from PIL import ImageFont

from glsprites.assets.font import Font
from glsprites.formats.truetype import TrueTypeFace
from glsprites.model.frame import composed
from glsprites.model.glyph_pages import Drawing

FONT_SIZE = 12

# Pillow looks for these in the font folders of Linux, Windows and macOS.
_SYSTEM_FONTS = (
    "DejaVuSans.ttf",
    "NotoSans-Regular.ttf",
    "NotoSansCJK-Regular.ttc",
    "segoeui.ttf",
    "msyh.ttc",
    "malgun.ttf",
    "Arial Unicode.ttf",
)


def label_font(density: int = 1) -> Font:
    """Return the font for a screen with `density` pixels to a unit."""
    return Font(_BorrowingFace(None, FONT_SIZE * density))


def legible(text: str) -> str:
    """Escape what would not be seen, or would be drawn as a box."""
    return "".join(c if " " <= c <= "~" or _is_shown(c) else ascii(c)[1:-1] for c in composed(text))


class _BorrowingFace(TrueTypeFace):
    def drawing(self, character: str) -> Drawing | None:
        return super().drawing(character) or _borrowed(character, self.size)


@functools.cache
def _is_shown(character: str) -> bool:
    return character.isprintable() and _borrowed(character, FONT_SIZE) is not None


def _borrowed(character: str, size: float) -> Drawing | None:
    for name in _SYSTEM_FONTS:
        if (face := _system_face(name, size)) and (drawing := face.drawing(character)):
            return drawing
    return None


@functools.cache
def _system_face(name: str, size: float) -> TrueTypeFace | None:
    try:
        data = Path(str(ImageFont.truetype(name).path)).read_bytes()
    except OSError:
        return None
    return TrueTypeFace(data, size, name=name)
