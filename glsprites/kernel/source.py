"""The fields that give a `Sprite` its size and its texels, and the quad that is cut from them."""

from glsprites.checks.values import integer, number
from glsprites.kernel.quad import Quad, cut

SOURCE_FIELDS = (
    *("width", "height", "source_left", "source_top", "source_width", "source_height"),
    *("frames_across", "current_frame"),
)
_UNKNOWN = object()


class SourceFields:
    """The base of `SpriteFields`, which says how compiled code reads these."""

    __slots__ = SOURCE_FIELDS
    width: float
    height: float
    source_left: float
    source_top: float
    source_width: float
    source_height: float
    frames_across: int
    current_frame: int


def source_of(sprite: SourceFields) -> tuple[float, float, float, float]:
    """Return the rectangle of a plain sprite's current frame, or name the field that is bad."""
    left, top = number("source_left", sprite.source_left), number("source_top", sprite.source_top)
    across = number("source_width", sprite.source_width)
    down = number("source_height", sprite.source_height)
    frame = integer("current_frame", sprite.current_frame, 0)
    columns = integer("frames_across", sprite.frames_across, 1)
    return left + frame % columns * across, top + frame // columns * down, across, down


class Cutter:
    """Keeps a sprite's quad for as long as its size and its source are the very same objects.

    Most sprites only move, and checking those fields would be a third of drawing them.
    """

    def __init__(self) -> None:
        self.whole: Quad | None = None

    def quad_for(self, sprite: SourceFields, whole: Quad, x: float, y: float) -> Quad:
        """Return the quad of a sprite's fields, cut from `whole`, with its top left at a point."""
        if whole is not self.whole or x != self.x or y != self.y or not self._knows(sprite):
            self._cut(sprite, whole, x, y)
        return self.quad

    def _knows(self, sprite: SourceFields) -> bool:
        return (
            (sprite.width is self.width and sprite.height is self.height)
            and (sprite.source_left is self.left and sprite.source_top is self.top)
            and (sprite.source_width is self.across and sprite.source_height is self.down)
            and (sprite.frames_across is self.columns and sprite.current_frame is self.frame)
        )

    def _cut(self, sprite: SourceFields, whole: Quad, x: float, y: float) -> None:
        self.whole = None  # Until all the rest is set.
        left, top, across, down = source_of(sprite)
        width, height = number("width", sprite.width), number("height", sprite.height)
        self.quad: Quad = cut(whole, left, top, across, down, x, y, width, height)
        self.x: float = x
        self.y: float = y
        self.width, self.height = _fixed(sprite.width), _fixed(sprite.height)
        self.left, self.top = _fixed(sprite.source_left), _fixed(sprite.source_top)
        self.across, self.down = _fixed(sprite.source_width), _fixed(sprite.source_height)
        self.columns, self.frame = _fixed(sprite.frames_across), _fixed(sprite.current_frame)
        self.whole = whole


def _fixed(value: object) -> object:
    """Return a number, unless it may change in place, as an array or a tensor may."""
    return value if type(value) is int or type(value) is float else _UNKNOWN
