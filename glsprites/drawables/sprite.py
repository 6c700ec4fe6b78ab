"""`Sprite`: an object that is drawn by copying its fields. `kernel/sprite.py` holds those."""

from numbers import Real
from typing import Any, Self, Unpack

import numpy as np

from glsprites.batch.drawlist import DrawList, posed
from glsprites.camera import Camera, unit
from glsprites.checks import values
from glsprites.checks.values import Array, Numbers, Point
from glsprites.drawables.picking import topmost
from glsprites.drawables.vertices import VERTEX_DTYPE, check_vertex_array, record_vertices
from glsprites.kernel.calls import Recorder, buffer_of
from glsprites.kernel.look import LookOptions, check_names, checked_look, faded, packed_color
from glsprites.kernel.quad import as_frame, placed
from glsprites.kernel.record import HALF_PIXEL
from glsprites.kernel.source import SOURCE_FIELDS, source_of
from glsprites.kernel.sprite import (
    SpriteFields,
    record_sprite,
    resolved,
    restore,
    stored_fields,
)
from glsprites.model.frame import Anchor, Frame
from glsprites.model.texture import Picture, check_picture

_OWN_SLOTS = {*vars(SpriteFields), *SOURCE_FIELDS}


class _WithDefaults(SpriteFields):
    """Gives the fields their defaults at once, as a subclass may set one before `__init__`."""

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        sprite = super().__new__(cls)
        SpriteFields.__init__(sprite)
        return sprite


class Sprite(_WithDefaults):
    """A rectangle of a texture, shown at `dimensions`, which is `(left, top, width, height)`.

    With neither `dimensions` nor `texture`, it waits to be given a `frame`. Besides the properties
    below, its fields are `manager`, `width`, `height`, `source_left`, `source_top`, `source_width`,
    `source_height`, `frames_across`, `current_frame`, `shadow_depth` and `visible`.
    `current_frame` counts source-sized cells from the source position, `frames_across` to a row. A
    source that leaves the texture wraps round, and a negative width or height mirrors.
    """

    def __init__(
        self,
        manager: Recorder,
        dimensions: Numbers | None = None,
        texture: Picture | None = None,
        source_position: Numbers = (0, 0),
        frames_across: int = 1,
    ) -> None:
        buffer_of(manager)
        self.manager = manager
        if dimensions is None and texture is None:
            return
        if not isinstance(texture, Picture):
            raise TypeError(
                f"texture must be a Texture or a RenderTarget, not {texture!r}; "
                "Sprite.from_frame takes a frame and a position"
            )
        self.texture = texture
        box = values.box("dimensions", dimensions)
        source = values.point("source_position", source_position)
        self.left, self.top, self.width, self.height, self.source_left, self.source_top = (
            int(value) if value.is_integer() else value for value in box + source
        )
        self.source_width, self.source_height = abs(self.width), abs(self.height)
        self.frames_across = values.integer("frames_across", frames_across, 1)
        for name in "current_frame", "shadow_depth":
            if not isinstance(getattr(type(self), name), Real):  # Else the class has its own.
                setattr(self, name, 0)

    @classmethod
    def from_frame(
        cls,
        manager: Recorder,
        frame: Frame | Picture,
        position: Numbers = (0, 0),
        *,
        size: Numbers | None = None,
        anchor: Anchor | None = None,
        **look: Unpack[LookOptions],
    ) -> Self:
        """Return a sprite that draws what `blit(frame, position, ...)` would, with its options."""
        check_names(look, LookOptions)
        frame = as_frame(frame) if anchor is None else as_frame(frame).with_anchor(anchor)
        (x, y), (left, top) = values.point("position", position), frame.anchor
        sprite = cls(manager, (x - left, y - top, *frame.rect[2:]), frame.texture)
        sprite.frame = frame
        if size is not None:
            quad = placed(frame, size, None)
            sprite.width, sprite.height, sprite.origin = quad.width, quad.height, (-quad.x, -quad.y)
        sprite.position = position
        for name, value in look.items():
            setattr(sprite, name, value)
        return sprite

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The upright `(x, y, width, height)` that encloses the sprite, without its shadow."""
        return enclosing(resolved(self))

    def hit(
        self, point: Numbers, *, min_alpha: int = 1, screen_sized: Camera | None = None
    ) -> bool:
        """Say whether the sprite is visible at a point; see `pick`."""
        draw_list = DrawList()
        draw_list.is_screen_sized = screen_sized is not None
        record_sprite(self, draw_list)
        if draw_list.geometry:
            raise ValueError("hit needs a rectangle, and fill_vertex_array gave another shape")
        return topmost(point, posed(draw_list), min_alpha, screen_sized) is not None

    def fill_vertex_array(self, out: Array | None = None) -> Array:
        """Return the top left, top right, bottom left and bottom right `VERTEX_DTYPE` records.

        They are written into `out` if it is given. A subclass may override this to draw any
        four vertices, at some cost in speed.
        """
        out = np.empty(4, VERTEX_DTYPE) if out is None else check_vertex_array("out", out)
        plain = resolved(self)
        check_picture(plain.texture)
        left, top, across, down = source_of(plain)
        red, green, blue, alpha = plain.tint
        color = faded(packed_color("tint", (blue, green, red, alpha)), plain.opacity)  # 0xAARRGGBB
        for index, (x, y) in enumerate(_corners(plain)):
            tu = (left + index % 2 * across) / plain.texture.width
            tv = (top + index // 2 * down) / plain.texture.height
            out[index] = x - HALF_PIXEL, y - HALF_PIXEL, plain.window_z, 1, color, tu, tv
        return out

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (type(self), stored_fields(self)), self.__getstate__()

    def __getstate__(self) -> object:
        """Return a subclass's own attributes, without the fields."""
        usual: Any = super().__getstate__()
        attributes, slots = usual
        return attributes, {name: slots[name] for name in slots if name not in _OWN_SLOTS}

    def _has_own_quads(self) -> bool:
        return has_own_vertices(self)

    def _record_own_quads(self, draw_list: DrawList) -> None:
        if (plain := resolved(self)).visible:
            record_own_vertices(self, draw_list, checked_position(plain))


def _rebuilt(kind: type[Sprite], stored: dict[str, Any]) -> Sprite:
    sprite = kind.__new__(kind)
    restore(sprite, stored)
    return sprite


def has_own_vertices(sprite: Sprite) -> bool:
    """Say whether a sprite's class overrides `fill_vertex_array`."""
    return type(sprite).fill_vertex_array is not Sprite.fill_vertex_array


def record_own_vertices(sprite: Sprite, draw_list: DrawList, pin: Point) -> None:
    """Record what a subclass's `fill_vertex_array` gives. Screen-sized, it hangs from `pin`."""
    vertices = np.zeros(4, VERTEX_DTYPE)
    returned: Array | None = sprite.fill_vertex_array(vertices)
    if returned is not None:
        vertices = check_vertex_array("fill_vertex_array's result", returned)
    options = "shadow_depth", "order", "effect_params", "mask_id"  # The rest are in the vertices.
    look = checked_look(**{name: getattr(sprite, name) for name in options})
    record_vertices(draw_list, vertices, sprite.texture, look, pin)


def checked_corner(plain: SpriteFields) -> Point:
    """Return a plain sprite's left and top."""
    return values.number("left", plain.left), values.number("top", plain.top)


def checked_position(plain: SpriteFields) -> Point:
    """Return where a plain sprite's origin is."""
    (left, top), (x, y) = checked_corner(plain), plain.origin
    return left + x, top + y


def edges_of(plain: SpriteFields) -> tuple[complex, complex]:
    """Return what one pixel across a plain sprite, and one down it, become on the screen."""
    scale_x, scale_y = values.scale("scale", plain.scale)
    turned = unit(plain.rotation) if plain.rotation else 1
    return scale_x * turned, scale_y * turned * 1j


def enclosing(plain: SpriteFields) -> tuple[float, float, float, float]:
    """Return the upright rectangle round a plain sprite."""
    if plain.rotation == 0 and plain.scale == 1:
        left, top, width, height = map(
            values.plain, (plain.left, plain.top, plain.width, plain.height)
        )
        return left + min(width, 0), top + min(height, 0), abs(width), abs(height)
    xs, ys = zip(*_corners(plain), strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _corners(plain: SpriteFields) -> list[Point]:
    """Return a plain sprite's top left, top right, bottom left and bottom right."""
    (left, top), (x, y), (across, down) = checked_corner(plain), plain.origin, edges_of(plain)
    width, height = values.number("width", plain.width), values.number("height", plain.height)
    offsets = (
        complex(x, y) + (right - x) * across + (below - y) * down
        for below in (0, height)
        for right in (0, width)
    )
    return [(left + each.real, top + each.imag) for each in offsets]
