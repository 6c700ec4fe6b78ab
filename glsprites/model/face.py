"""The one model of glyphs that every font format is read into. `text` sets them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from glsprites.model.frame import Frame
from glsprites.model.texture import Filter, texels


class Glyph(NamedTuple):
    """A frame anchored at the glyph's origin on the baseline, and its advance in pixels.

    A glyph with no ink, such as the space, has no frame. A colour emoji `is_colored`, and so keeps
    its colours whatever the text's tint.
    """

    frame: Frame | None
    advance: float
    is_colored: bool = False


class Shaped(NamedTuple):
    """A glyph that shaping chose, for the characters from index `cluster` on.

    It lies `x` right of the pen and `y` below it. These and `advance` are in 64ths of a pixel.
    """

    glyph: Glyph
    cluster: int
    x: int
    y: int
    advance: int


class Shaper(Protocol):
    """Turns characters into glyphs by a font's own rules for joining, ordering and stacking."""

    def has(self, character: str) -> bool:
        """Say whether the font has a character."""

    def shape(self, text: str, start: int, stop: int, is_backwards: bool) -> list[Shaped]:
        """Return the glyphs of `text[start:stop]`, which is in one script, from left to right."""


class Face(Protocol):
    """What layout asks of a font. It asks one thing at a time, and remembers the answers."""

    line_height: int
    baseline: int
    filter: Filter
    has_color: bool

    def glyph(self, character: str) -> Glyph | None:
        """Return a character's glyph, or None if the font lacks it."""

    def stand_in(self) -> Glyph | None:
        """Return the glyph that the font shows for a missing character, if it has one."""

    def kerning(self, first: str, second: str) -> float:
        """Return the pixels to add between two characters."""

    def shaper(self) -> Shaper | None:
        """Return a new shaper, if the font has rules for one. This needs the `text` extra."""


REPLACEMENT = "\N{REPLACEMENT CHARACTER}"


@dataclass
class BitmapFace:
    """A face whose glyphs were all drawn beforehand."""

    line_height: int
    baseline: int
    filter: Filter
    glyphs: dict[str, Glyph]
    pairs: dict[tuple[str, str], float] = field(default_factory=dict)
    has_color: bool = False

    @classmethod
    def from_frames(cls, frames: Iterable[tuple[str, Frame]], filter: Filter) -> "BitmapFace":
        """Make a face of characters that advance by their width and stand on their anchor.

        A character whose frame is empty counts as missing, unless it is white space.
        """
        glyphs: dict[str, Glyph] = {}
        above = below = 0
        for character, frame in frames:
            _, _, width, height = frame.rect
            if has_ink(frame):
                glyphs.setdefault(character, Glyph(frame, width))
                rise = round(frame.anchor[1])
                above, below = max(above, rise), max(below, height - rise)
            elif character.isspace():
                glyphs.setdefault(character, Glyph(None, width))
        return cls(above + below, above, filter, glyphs)

    def glyph(self, character: str) -> Glyph | None:
        return self.glyphs.get(character)

    def stand_in(self) -> Glyph | None:
        return self.glyphs.get(REPLACEMENT) or self.glyphs.get("?")

    def kerning(self, first: str, second: str) -> float:
        return self.pairs.get((first, second), 0)

    def shaper(self) -> Shaper | None:
        return None


def has_ink(frame: Frame) -> bool:
    """Say whether any of a frame's pixels can be seen."""
    x, y, width, height = frame.rect
    return bool(texels(frame.texture)[y : y + height, x : x + width, 3].any())
