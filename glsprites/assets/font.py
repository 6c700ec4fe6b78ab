"""`Font`, the public class. `formats.fonts` reads font files, and `text.layout` sets text."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self, get_args

from glsprites.checks import values
from glsprites.checks.values import Size, StrPath
from glsprites.formats.fonts import DEFAULT_SIZE, read_face
from glsprites.formats.truetype import TrueTypeFace
from glsprites.model.face import Face
from glsprites.model.texture import Filter
from glsprites.text.layout import Align, Placed, Typesetter


class Font:
    """Glyphs of one size for `SpriteManager.draw_text`. Get one from `load` or `default`.

    A font needs no GL, serves any number of devices and threads, and pickles without its files.
    """

    def __init__(self, _face: Face | None = None) -> None:
        if _face is None or not hasattr(_face, "glyph"):
            raise TypeError("a font comes from Font.load(path) or Font.default(size)")
        self._typesetter = Typesetter(_face)

    @classmethod
    def load(
        cls,
        path: StrPath,
        *,
        size: float | None = None,
        antialias: bool = True,
        filter: Filter = "nearest",
        image: StrPath | Sequence[StrPath] | None = None,
    ) -> "Font":
        """Read a TrueType or OpenType font, a BMFont (text, XML or binary) or a template.

        `size` is the em of a TrueType or OpenType font in pixels, 16 if it is not given; the
        other kinds have one size and refuse it. `antialias=False` draws such a font with hard
        edges, as pixel fonts need. `filter` is that of the glyphs' textures. `image` is the path
        of a BMFont's page, or one for each page, to use in place of those that the file names.
        Raises `AssetError` for a file that cannot be understood.
        """
        values.choice("filter", filter, get_args(Filter))
        pages = [image] if isinstance(image, str | os.PathLike) else image
        images = None if pages is None else [Path(page) for page in pages]
        return cls(read_face(Path(path), size, antialias, filter, images))

    @classmethod
    def default(
        cls, size: float = DEFAULT_SIZE, *, antialias: bool = True, filter: Filter = "nearest"
    ) -> "Font":
        """Return Pillow's built-in font, which has all of printable ASCII and needs no file.

        The arguments mean what they do for `load`. Each call makes a new font, so keep it.
        """
        values.choice("filter", filter, get_args(Filter))
        return cls(TrueTypeFace(None, size, antialias, filter))

    @property
    def line_height(self) -> int:
        """The pixels from one line's top to the next one's."""
        return self._typesetter.face.line_height

    @property
    def baseline(self) -> int:
        """The pixels from a line's top down to the baseline that its letters stand on."""
        return self._typesetter.face.baseline

    def measure(self, text: str, *, width: float | None = None) -> Size:
        """Return the `(width, height)` in pixels of the block that `draw_text` would draw.

        That is the distance that the pen moves along the longest line, and `line_height` for
        each line; ink may overhang it. With `width`, lines wrap to fit that many pixels.
        """
        return self._typesetter.measure(text, width)

    def __copy__(self) -> Self:
        """Share the typesetter, whose lock is what guards the face."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._typesetter.face,)

    def __repr__(self) -> str:
        return f"<Font with lines of {self.line_height} pixels>"


def layout_text(font: Font, text: str, width: float | None, align: Align) -> Placed:
    """Return each visible glyph's frame, and the x and y of its anchor in the block of text."""
    return font._typesetter.place(text, width, align)
