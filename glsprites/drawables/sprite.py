"""`Sprite`: an object with plain fields, drawn by copying those fields."""

import math
import operator
from typing import Any

import numpy as np

from glsprites.batch import columns
from glsprites.batch.camera import unit
from glsprites.batch.quads import HALF_PIXEL
from glsprites.batch.stamps import Stamps, pack_checked_style, pack_style
from glsprites.checks import values
from glsprites.checks.values import LARGEST, RGBA, Array, Color, Numbers, Point
from glsprites.drawables.picking import topmost
from glsprites.drawables.recorder import Recorder
from glsprites.drawables.vertices import VERTEX_DTYPE, check_vertex_array, record_vertices
from glsprites.model.texture import Picture, check_picture

_NUMBER_FIELDS = (
    *("left", "top", "width", "height", "shadow_depth"),
    *("source_left", "source_top", "source_width", "source_height"),
)
_LOOK_FIELDS = "tint", "rotation", "origin", "order"
_numbers_of = operator.attrgetter(*_NUMBER_FIELDS)


class Sprite:
    """A rectangle of a texture, shown at `dimensions`, which is `(left, top, width, height)`.

    Its fields are `manager`, `texture`, `left`, `top`, `width`, `height`, `source_left`,
    `source_top`, `source_width`, `source_height`, `frames_across`, `current_frame` and
    `shadow_depth`. Frames are source-sized cells from the source position, `frames_across` to a
    row. A source that leaves the texture wraps round, and a negative width or height mirrors.
    """

    def __init__(
        self,
        manager: Recorder,
        dimensions: Numbers,
        texture: Picture,
        source_position: Numbers = (0, 0),
        frames_across: int = 1,
    ) -> None:
        if not isinstance(manager, Recorder):
            raise TypeError(f"manager must be a SpriteManager, not {manager!r}")
        check_picture(texture)
        self.manager = manager
        self.texture = texture
        box = values.box("dimensions", dimensions) + values.point(
            "source_position", source_position
        )
        self.left, self.top, self.width, self.height, self.source_left, self.source_top = (
            int(value) if value.is_integer() else value for value in box
        )
        self.source_width, self.source_height = abs(self.width), abs(self.height)
        self.frames_across = values.integer("frames_across", frames_across, 1)
        self.current_frame = 0
        self.shadow_depth: float = 0
        self._tint: RGBA = (255, 255, 255, 255)
        self._rotation = self._order = 0.0
        self._origin: Point = (0.0, 0.0)
        self._style: bytes | None = None
        self._anchor: Point | None = None  # The origin, while there is a rotation.

    def __init_subclass__(cls, **options: Any) -> None:
        """Where a subclass redefines part of the look, work out each time what the setters keep."""
        super().__init_subclass__(**options)
        if any(getattr(cls, name) is not getattr(Sprite, name) for name in _LOOK_FIELDS):
            for name, compute in (("_style", _style_of), ("_anchor", _anchor_of)):
                setattr(cls, name, property(compute, lambda self, value: None))

    @property
    def tint(self) -> RGBA:
        """The colour that multiplies the texels, alpha included. Setting None makes it white."""
        return self._tint

    @tint.setter
    def tint(self, tint: Color | None) -> None:
        self._tint = values.color("tint", "white" if tint is None else tint)
        self._restyle()

    @property
    def rotation(self) -> float:
        """Degrees clockwise about `origin`."""
        return self._rotation

    @rotation.setter
    def rotation(self, rotation: float) -> None:
        self._rotation = values.number("rotation", rotation)
        self._anchor = _anchor_of(self)
        self._restyle()

    @property
    def origin(self) -> Point:
        """The point that rotation leaves in place, in display pixels from `(left, top)`."""
        return self._origin

    @origin.setter
    def origin(self, origin: Numbers) -> None:
        self._origin = values.point("origin", origin)
        self._anchor = _anchor_of(self)

    @property
    def order(self) -> float:
        """Where the sprite is painted in a frame that is finished with `sort=True`."""
        return self._order

    @order.setter
    def order(self, order: float) -> None:
        self._order = values.number("order", order)
        self._restyle()

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The upright `(x, y, width, height)` that encloses the sprite, without its shadow."""
        return self._enclosing(self.width)

    def draw(self) -> None:
        """Record the sprite in its manager, as its fields are now."""
        self._record(self.manager._list.stamps)

    def hit(self, point: Numbers, *, min_alpha: int = 1) -> bool:
        """Say whether the sprite's texel at a point has an alpha of at least `min_alpha`."""
        out = Stamps()
        self._record(out)
        if out.meshes:
            raise ValueError("hit needs a rectangle, and fill_vertex_array gave another shape")
        return topmost(point, out.run(), min_alpha) is not None

    def fill_vertex_array(self, out: Array | None = None) -> Array:
        """Return the top left, top right, bottom left and bottom right `VERTEX_DTYPE` records.

        They are written into `out` if it is given. A subclass may override this to draw any
        four vertices, at some cost in speed.
        """
        out = np.empty(4, VERTEX_DTYPE) if out is None else check_vertex_array("out", out)
        row, column = self._checked_cell(self.current_frame)
        red, green, blue, alpha = columns.tint(self.tint).to_bytes(4, "little")
        color = alpha << 24 | red << 16 | green << 8 | blue
        for index, (x, y) in enumerate(self._corners(self.width)):
            u = self.source_left + (column + index % 2) * self.source_width
            v = self.source_top + (row + index // 2) * self.source_height
            tu, tv = u / self.texture.width, v / self.texture.height
            out[index] = x - HALF_PIXEL, y - HALF_PIXEL, 0.5, 1, color, tu, tv
        return out

    def _record(self, out: Stamps) -> None:
        # Every sprite of every frame comes this way, so it is written for CPython's quick
        # instructions: literals for `LARGEST`, unchained comparisons, and plain appends.
        if type(self) is not Sprite and type(self).fill_vertex_array is not OWN_FILL:
            self._record_own_vertices(out)
            return
        key = (
            self.texture, self.width, self.height, self.source_left, self.source_top,
            self.source_width, self.source_height, self.frames_across, self.current_frame,
            self.shadow_depth, self._anchor,
        )  # fmt: skip
        try:
            x, y = +self.left, +self.top  # The plus copies a 0-d array, which could change later.
            template = out.templates[key]
            if not (x < 1e15 and x > -1e15 and y < 1e15 and y > -1e15):
                template = -1
        except (KeyError, TypeError, ValueError):
            template = -1
        if template < 0.0:  # Only now is every field checked.
            template = out.templates[key] = self._add_template(out, self.current_frame)
        if self._style is None:
            rows = out.rows
            rows.append(x)
            rows.append(y)
            rows.append(template)
        else:
            anchor_x, anchor_y = self._anchor or (0, 0)
            out.add(x + anchor_x, y + anchor_y, template, self._style)

    def _add_template(self, out: Stamps, frame: int) -> float:
        row, column = self._checked_cell(frame)
        across, down = float(self.source_width), float(self.source_height)
        source = self.source_left + column * across, self.source_top + row * down, across, down
        size, anchor = (self.width, self.height), self._anchor or (0, 0)
        return out.add_template(self.texture, size, source, anchor, self.shadow_depth)

    def _record_own_vertices(self, out: Stamps) -> None:
        self._checked_cell(self.current_frame)
        vertices = np.zeros(4, VERTEX_DTYPE)
        returned: Array | None = self.fill_vertex_array(vertices)
        if returned is not None:
            vertices = check_vertex_array("fill_vertex_array's result", returned)
        record_vertices(out, vertices, self.texture, self.shadow_depth, self.order)

    def _checked_cell(self, frame: int) -> tuple[int, int]:
        """Check every field, and return the row and the column of a frame."""
        across = self.frames_across
        try:
            is_sound = math.hypot(*_numbers_of(self)) < LARGEST
        except (TypeError, OverflowError):
            is_sound = False
        if is_sound and type(frame) is type(across) is int and 0 <= frame < 2**40 and across > 0:
            return divmod(frame, across)
        for name in _NUMBER_FIELDS:
            values.number(name, getattr(self, name))
        frame = values.integer("current_frame", frame, 0)
        return divmod(frame, values.integer("frames_across", across, 1))

    def _restyle(self) -> None:
        tint = int.from_bytes(self._tint, "little")
        self._style = pack_checked_style(
            self._order, 1, 1, math.remainder(self._rotation, 360), tint
        )

    def _corners(self, width: float) -> list[Point]:
        offsets = [(0.0, 0.0), (width, 0), (0, self.height), (width, self.height)]
        if self.rotation:
            origin, turn = complex(*self.origin), unit(self.rotation)
            turned = (origin + (complex(*offset) - origin) * turn for offset in offsets)
            offsets = [(point.real, point.imag) for point in turned]
        return [(self.left + x, self.top + y) for x, y in offsets]

    def _enclosing(self, width: float) -> tuple[float, float, float, float]:
        if not self.rotation:
            left, top = self.left + min(width, 0), self.top + min(self.height, 0)
            return left, top, abs(width), abs(self.height)
        xs, ys = zip(*self._corners(width), strict=True)
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


OWN_FILL = Sprite.fill_vertex_array


def _style_of(sprite: Sprite) -> bytes:
    return pack_style(sprite.tint, 1, sprite.rotation, sprite.order)


def _anchor_of(sprite: Sprite) -> Point | None:
    return values.point("origin", sprite.origin) if sprite.rotation else None
