"""`Font` and `Span`, the public classes. `formats.fonts` reads fonts, and `text` sets text."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self, TypeAlias, get_args

from glsprites.assets.text_layout import TextLayout
from glsprites.checks import values
from glsprites.checks.values import Color, Size
from glsprites.files.bundles import AssetPath, as_path, is_path
from glsprites.formats.bmfont.sources import FontImages
from glsprites.formats.fonts import DEFAULT_SIZE, read_face, read_fallback
from glsprites.formats.truetype import TrueTypeFace
from glsprites.model.face import Face
from glsprites.model.texture import Filter
from glsprites.text.faces import SharedFace
from glsprites.text.layout import Stretch, set_block
from glsprites.text.typesetter import Align, Typesetter


@dataclass(frozen=True)
class Span:
    """Part of a text, with a `tint` or a `font` of its own. Give a list of strings and spans.

    The tint takes the place of the drawing call's colour, and fades with the call's alpha.
    """

    text: str
    _: KW_ONLY
    tint: Color | None = None
    font: "Font | None" = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError(f"a span's text must be a string, not {self.text!r}")
        if self.tint is not None:
            object.__setattr__(self, "tint", values.color("tint", self.tint))
        if self.font is not None:
            typesetter_of(self.font)


Text: TypeAlias = str | Span | list[str | Span] | tuple[str | Span, ...]


class Font:
    """Glyphs of one size for `SpriteManager.draw_text`. Get one from `load` or `default`.

    A font needs no GL, serves any number of devices and threads, and pickles without its files.
    """

    def __init__(self, _face: Face | SharedFace | None = None, *_others: Face | SharedFace) -> None:
        if _face is None or not hasattr(_face, "glyph"):
            raise TypeError("a font comes from Font.load(path) or Font.default(size)")
        faces = _face, *_others
        self._typesetter = Typesetter(
            [each if isinstance(each, SharedFace) else SharedFace(each) for each in faces]
        )

    @classmethod
    def load(
        cls,
        path: AssetPath,
        *,
        size: float | None = None,
        antialias: bool = True,
        filter: Filter = "nearest",
        image: FontImages | None = None,
        weight: float | None = None,
        fallback: "AssetPath | Font | Sequence[AssetPath | Font]" = (),
    ) -> "Font":
        """Read a TrueType or OpenType font, a BMFont (text, XML or binary) or a template.

        `size` is the em of a TrueType or OpenType font in pixels, 16 if it is not given; the
        other kinds have one size and refuse it. `antialias=False` draws such a font with hard
        edges, as pixel fonts need. `filter` is that of the glyphs' textures. `image` stands in
        for a BMFont's page: a texture, a frame or what `Texture` takes, or a list for several.

        `weight` is a variable font's, such as 400 for regular and 700 for bold. `fallback` has
        fonts to try in turn for a missing character, or paths to load at this font's size.
        Raises `AssetError` for a file that cannot be understood.
        """
        values.choice("filter", filter, get_args(Filter))
        weight = None if weight is None else values.number("weight", weight)
        face = read_face(as_path(path), size, antialias, filter, image, weight)
        others: list[Face | SharedFace] = []
        for each in fallback if isinstance(fallback, list | tuple) else [fallback]:
            if isinstance(each, Font):
                others += each._typesetter.faces
            elif is_path(each):
                others.append(read_fallback(as_path(each), face, antialias, weight))
            else:
                raise TypeError(f"fallback must hold fonts or paths, not {each!r}")
        return cls(face, *others)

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
        return self._typesetter.line_height

    @property
    def baseline(self) -> int:
        """The pixels from a line's top down to the baseline that its letters stand on."""
        return self._typesetter.baseline

    def measure(self, text: Text, *, width: float | None = None) -> Size:
        """Return the `(width, height)` in pixels of the block that `draw_text` would draw.

        That is the distance that the pen moves along the longest line, and `line_height` for
        each line; ink may overhang it. With `width`, lines wrap to fit that many pixels.
        """
        if isinstance(text, str) and self._typesetter.is_plain(text):
            return self._typesetter.measure(text, width)
        return self.layout(text, width=width).size

    def layout(
        self, text: Text, *, width: float | None = None, align: Align = "left"
    ) -> TextLayout:
        """Set text once, to draw many times or to find where its characters are.

        The arguments mean what they do for `draw_text`.
        """
        stretches = []
        for part in text if isinstance(text, list | tuple) else [text]:
            if isinstance(part, str):
                stretches.append(Stretch(part, self._typesetter))
            elif isinstance(part, Span):
                tint = None if part.tint is None else values.color("tint", part.tint)
                stretches.append(Stretch(part.text, (part.font or self)._typesetter, tint))
            else:
                raise TypeError(f"text must be a string, not {part!r}; or a list with spans too")
        return TextLayout(set_block(self._typesetter, stretches, width, align))

    def __copy__(self) -> Self:
        """Share the typesetter, whose locks are what guard the faces."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._typesetter.faces

    def __repr__(self) -> str:
        return f"<Font with lines of {self.line_height} pixels>"


def typesetter_of(font: Font) -> Typesetter:
    """Return what sets a font's text. Raises `TypeError` for anything but a font."""
    if not isinstance(font, Font):
        raise TypeError(f"font must be a Font, not {font!r}")
    return font._typesetter
