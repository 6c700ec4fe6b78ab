"""What every layer of a map has: a name, and a look that the groups round it add to."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from glsprites.batch.camera import View
from glsprites.batch.columns import PerSprite
from glsprites.batch.drawlist import Scenery
from glsprites.batch.quads import HALF_PIXEL, WHITE, Features, Templates
from glsprites.batch.runs import Run
from glsprites.checks import values
from glsprites.checks.values import RGBA, Array, Color, Numbers, Point
from glsprites.model.map import MapObject

_UNTINTED = 255, 255, 255, 255


class Seen(NamedTuple):
    """The quads of a layer that may be visible, with how many belong to each scene."""

    templates: Templates
    indexes: Array
    features: Features
    points: Array
    counts: Array


class MapLayer(Scenery):
    """A layer of a `TileMap`: tiles, objects, an image, or a group. `manager.draw` draws any.

    `visible`, `offset`, `tint`, `opacity`, `parallax`, `shadow_depth`, `order` and `sort_objects`
    may be set, and are read at `finish_draw`. Those of the groups round a layer apply too, even
    when it is drawn alone; offsets, shadow depths and orders add up.

    With `sort=True` a layer is one item, at its `order`. If `sort_objects` is true, each tile
    object is an item instead, at `order` plus the world y of its foot, the bottom of its `bounds`.
    A sprite whose `order` is its own foot's y then goes behind and before the objects.

    `name`, `type` (Tiled's class) and `properties` are as the map's file gives them.
    """

    def __init__(self) -> None:
        self.name = ""
        self.type = ""
        self.properties: dict[str, Any] = {}
        self.visible = True
        self.sort_objects = False
        self._order = 0.0
        self._shadow_depth: float | Array = 0.0
        self._offset = 0j
        self._tint: RGBA = _UNTINTED
        self._opacity = 1.0
        self._parallax: Point = (1, 1)
        self._nudge = 0j  # Under a pixel. It rounds as Tiled does, and is no part of `offset`.
        self._recolored: Callable[[Templates], Templates] | None = None
        self._group: MapLayer | None = None
        self._objects: tuple[MapObject, ...] = ()

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """The objects on the layer, or on all the layers of a group, in the file's order."""
        return self._objects

    @property
    def offset(self) -> Point:
        """How far the layer is moved, in world pixels."""
        return self._offset.real, self._offset.imag

    @offset.setter
    def offset(self, offset: Numbers) -> None:
        self._offset = complex(*values.point("offset", offset))

    @property
    def tint(self) -> RGBA:
        """The colour that multiplies the layer's own. None sets white."""
        return self._tint

    @tint.setter
    def tint(self, tint: Color | None) -> None:
        self._tint = values.color("tint", "white" if tint is None else tint)

    @property
    def opacity(self) -> float:
        """From 0 to 1. It multiplies the alpha of each tile."""
        return self._opacity

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        if not 0 <= values.number("opacity", opacity) <= 1:
            raise ValueError(f"opacity must be from 0 to 1, not {opacity}")
        self._opacity = float(opacity)

    @property
    def parallax(self) -> Point:
        """How fast the layer scrolls in x and y: 1 is with the world, and 0 is not at all."""
        return self._parallax

    @parallax.setter
    def parallax(self, parallax: Numbers) -> None:
        self._parallax = values.point("parallax", parallax)

    @property
    def shadow_depth(self) -> float | Array:
        """Above zero, each tile, object or image has a shadow that far right and down.

        An object layer also takes a list or an array, with a depth for each of its `objects`.
        """
        return self._shadow_depth

    @shadow_depth.setter
    def shadow_depth(self, depth: PerSprite) -> None:
        self._shadow_depth = self._checked_depth(depth)

    @property
    def order(self) -> float:
        """With `sort=True`, a higher order is painted later."""
        return self._order

    @order.setter
    def order(self, order: float) -> None:
        self._order = values.number("order", order)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def _seen(self, low: Array, high: Array) -> Seen | None:
        """Return the quads between two `(scenes, 2)` corners, all before the layer is moved."""
        return None

    def _checked_depth(self, depth: PerSprite) -> float | Array:
        return values.number("shadow_depth", depth)

    def _depths(self, depth: float | Array, seen: Seen) -> Array:
        """Return the shadow depth of each quad."""
        return np.broadcast_to(np.float32(depth), seen.indexes.shape)

    def _feet(self, seen: Seen) -> Array | None:
        """Return the lowest y of each quad before the layer is moved, if they are objects."""
        return None

    def _visible_runs(self, view: View) -> list[Run]:
        lineage = list(self._lineage())
        if not all(layer.visible for layer in lineage):
            return []
        depth = sum(layer._shadow_depth for layer in lineage)
        deepest = depth.max(initial=0) if isinstance(depth, np.ndarray) else max(depth, 0)
        shifts = _shifts(lineage, view)
        low, high = view.bounds
        pairs = shifts.view(np.float64).reshape(-1, 2)
        seen = self._seen(low - pairs - deepest, high - pairs)  # Shadows reach in from outside.
        if seen is None:
            return []
        shifts = shifts if len(shifts) == 1 else shifts.repeat(seen.counts)
        points = seen.points
        points += (shifts + (self._nudge - complex(HALF_PIXEL, HALF_PIXEL))).astype(points.dtype)
        run = Run(seen.templates, seen.indexes, seen.features, points)
        run.order = self._orders(lineage, seen, shifts)
        if self._recolored and self._is_tinted():
            run.templates = self._recolored(run.templates)
        if (tint := _tint(lineage)) != WHITE:
            run.features |= {"TINTED"}
            run.tint = np.broadcast_to(np.uint32(tint), points.shape)
        if deepest:
            run.features |= {"SHADOWS"}
            run.shadow_depth = self._depths(depth, seen)
        if view.in_scenes:
            run.scenes = np.arange(len(low), dtype=np.int32).repeat(seen.counts)
        return [run]

    def _orders(self, lineage: list["MapLayer"], seen: Seen, shifts: Array) -> Array | None:
        order = sum(layer._order for layer in lineage)
        if any(layer.sort_objects for layer in lineage) and (feet := self._feet(seen)) is not None:
            return np.asarray(order + feet + shifts.imag)
        return np.full(len(seen.indexes), order) if order else None

    def _lineage(self) -> Iterator["MapLayer"]:
        """Yield the layer, and then each group round it."""
        layer: MapLayer | None = self
        while layer is not None:
            yield layer
            layer = layer._group

    def _whole_offset(self) -> complex:
        return sum(layer._offset for layer in self._lineage())

    def _is_tinted(self) -> bool:
        return any(layer._tint != _UNTINTED for layer in self._lineage())

    def _parallax_origin(self, view: View) -> complex:
        """Return the camera position at which parallax moves nothing inside this layer."""
        return 0


def _shifts(lineage: list[MapLayer], view: View) -> Array:
    """Return how far a layer is moved in each scene, or one point for all."""
    offset, across, down = 0j, 1.0, 1.0
    for layer in lineage:
        offset += layer._offset
        across, down = across * layer._parallax[0], down * layer._parallax[1]
    if across == down == 1:
        return np.array([offset])
    away = view.positions - lineage[-1]._parallax_origin(view)
    return np.asarray(offset + away.real * (1 - across) + away.imag * (1 - down) * 1j)


def _tint(lineage: list[MapLayer]) -> int:
    rgba = [255.0] * 4
    for layer in lineage:
        if layer._tint != _UNTINTED:
            rgba = [mine * other / 255 for mine, other in zip(rgba, layer._tint, strict=True)]
        rgba[3] *= layer._opacity
    return int.from_bytes(map(round, rgba), "little")
