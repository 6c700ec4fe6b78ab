"""Reads and checks the fields of a `Sprite`, which a program may have set to anything."""

from math import hypot
from operator import attrgetter
from typing import Any, TypeAlias

from glsprites.batch.camera import unit
from glsprites.batch.drawlist import DrawList
from glsprites.batch.singles import (
    QUICK_CHECK_FAILED,
    WHITE,
    Box,
    cut_out,
    pack_look,
    pack_patch,
    pack_sprite,
)
from glsprites.checks import values
from glsprites.checks.values import RGBA, Point
from glsprites.model.texture import check_picture

_RECT_NAMES = "source_left", "source_top", "source_width", "source_height"
_SIZE_NAMES = "width", "height", "shadow_depth"

Source: TypeAlias = tuple[Any, ...]
"""The fields that say which texels a sprite shows, unchecked, as `read_source` gives them."""

Appearance: TypeAlias = tuple[Any, Any, Any, Point, RGBA, float, float]
"""The width, height and shadow depth, unchecked; then the origin, tint, rotation and order."""

NO_ORIGIN = 0.0, 0.0

read_source = attrgetter("texture", *_RECT_NAMES, "frames_across", "current_frame")


def checked_position(sprite: Any, origin: Point = NO_ORIGIN) -> Point:
    """Return a sprite's left and top, moved by an origin."""
    left, top = sprite.left, sprite.top
    values.number("left", left)
    values.number("top", top)
    return float(left + origin[0]), float(top + origin[1])


def checked_size(sprite: Any) -> list[float]:
    """Return a sprite's width, height and shadow depth."""
    return [values.number(name, getattr(sprite, name)) for name in _SIZE_NAMES]


def read_appearance(sprite: Any) -> Appearance:
    """Read a sprite's appearance, and check its look, which a subclass may have redefined."""
    tint, rotation = sprite.tint, values.number("rotation", sprite.rotation)
    return (
        sprite.width,
        sprite.height,
        sprite.shadow_depth,
        values.point("origin", sprite.origin) if rotation else NO_ORIGIN,
        WHITE if tint is None or tint is WHITE else values.color("tint", tint),
        rotation,
        values.number("order", sprite.order),
    )


def checked_source(source: Source) -> Box:
    """Return the rectangle of the current frame, or raise an error that names a bad field."""
    texture, *rect, frames_across, frame = source
    check_picture(texture)
    left, top, across, down = map(values.number, _RECT_NAMES, rect)
    frame = values.integer("current_frame", frame, 0)
    row, column = divmod(frame, values.integer("frames_across", frames_across, 1))
    return left + column * across, top + row * down, across, down


def pack_fields(source: Source, appearance: Appearance, draw_list: DrawList) -> bytes:
    """Check a sprite's fields, and return its single.

    Many sprites share a source, so the draw list remembers each source's cutout, with the last
    appearance that it had and the single for that. Like sprites then share one single.
    """
    width, height, depth, origin, tint, rotation, order = appearance
    try:
        cutout, last, single = known = draw_list.sources[source]
        if appearance == last:
            return single  # type: ignore[no-any-return]
        if not hypot(width, height, depth) < 1e15:  # A quick check: NaN or huge if any part is.
            raise ValueError
    except (KeyError, *QUICK_CHECK_FAILED):
        rect = checked_source(source)
        width, height, depth = map(values.number, _SIZE_NAMES, appearance)
        if rect[2] < 0 or rect[3] < 0:
            patch = pack_patch(source[0], (width, height), rect, origin)
            return pack_look(tint, 1, 1, rotation, order, depth) + patch
        cutout = cut_out(source[0], *rect)
        known = draw_list.sources[tuple(map(values.plain, source))] = [cutout, None, None]
    single = pack_sprite(cutout, width, height, origin, tint, rotation, order, depth)
    known[1], known[2] = appearance, single
    return single


def corners(sprite: Any, width: float) -> list[Point]:
    """Return the top left, top right, bottom left and bottom right of a sprite of some width."""
    left, top, width, height = map(values.plain, (sprite.left, sprite.top, width, sprite.height))
    offsets = [(0.0, 0.0), (width, 0), (0, height), (width, height)]
    if sprite.rotation:
        origin, turn = complex(*sprite.origin), unit(sprite.rotation)
        turned = (origin + (complex(*offset) - origin) * turn for offset in offsets)
        offsets = [(point.real, point.imag) for point in turned]
    return [(left + x, top + y) for x, y in offsets]


def enclosing(sprite: Any, width: float) -> Box:
    """Return the upright rectangle round a sprite of some width."""
    if sprite.rotation:
        xs, ys = zip(*corners(sprite, width), strict=True)
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    left, top, width, height = map(values.plain, (sprite.left, sprite.top, width, sprite.height))
    return left + min(width, 0), top + min(height, 0), abs(width), abs(height)
