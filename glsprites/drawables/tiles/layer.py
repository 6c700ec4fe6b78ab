"""`MapLayer`, and the function that turns a layer into runs of quads for a view.

This module owns a layer's look (offset, tint, parallax and so on) and how groups combine looks.
What a layer holds is its `Content`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from glsprites.batch.looks import LOOKS, PerSprite, faded, repeated
from glsprites.batch.runs import Run, extents
from glsprites.batch.view import View
from glsprites.checks import values
from glsprites.checks.values import RGBA, Array, Color, Numbers, Point
from glsprites.drawables.tiles.content import Content, VisibleQuads
from glsprites.kernel.look import Params
from glsprites.kernel.record import HALF_PIXEL, WHITE
from glsprites.model.map import MapObject

_UNTINTED = 255, 255, 255, 255


class MapLayer:
    """A layer of a `TileMap`: tiles, objects, an image, or a group. `manager.draw` draws any.

    `visible`, `offset`, `tint`, `opacity`, `parallax`, `shadow_depth`, `order`, `effect_params` and
    `sort_objects` may be set, and are read at `finish_draw`. The settings of the groups that hold
    a layer apply too, even when it is drawn alone; offsets, depths, orders and params add up.

    A layer is sorted as one item, at its `order`. If `sort_objects` is true, each tile
    object is an item instead, at `order` plus the world y of its foot, the bottom of its `bounds`.
    A sprite whose `order` is the y of its own foot is then sorted in among the objects.

    `name`, `type` (Tiled's class) and `properties` are as the map's file gives them.
    """

    def __init__(self, _content: Content | None = None) -> None:
        if not isinstance(_content, Content | None):
            raise TypeError("a map layer comes from TileMap.layers or TileLayer(...)")
        self._content = _content or Content()
        self.name = ""
        self.type = ""
        self.properties: dict[str, Any] = {}
        self.visible = True
        self.sort_objects = False
        self._order = 0.0
        self._effect_params: tuple[float, ...] = 0.0, 0.0, 0.0, 0.0
        self._window_z: float | None = None
        self._mask_id = 0
        self._shadow_depth: float | Array = 0.0
        self._offset = 0j
        self._tint: RGBA = _UNTINTED
        self._opacity = 1.0
        self._parallax: Point = (1, 1)
        self._group: MapLayer | None = None

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """The objects on the layer, or on all the layers of a group, in the file's order."""
        return self._content.objects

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
        """Multiplies the alpha of each tile. It is drawn as if it were clamped to 0 to 1."""
        return self._opacity

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        self._opacity = values.number("opacity", opacity)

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
        self._shadow_depth = self._content.checked_depth(depth, self.name)

    @property
    def order(self) -> float:
        """A higher order is painted later."""
        return self._order

    @order.setter
    def order(self, order: float) -> None:
        self._order = values.order("order", order)

    @property
    def effect_params(self) -> tuple[float, ...]:
        """The four numbers that an effect reads as `gs_params`. Fewer may be set, or None."""
        return self._effect_params

    @effect_params.setter
    def effect_params(self, params: Params) -> None:
        self._effect_params = LOOKS["effect_params"].check_one("effect_params", params)

    @property
    def window_z(self) -> float | None:
        """The window depth, from 0 to 1, for `depth_test`. With None it is its group's, or 0.5."""
        return self._window_z

    @window_z.setter
    def window_z(self, z: float | None) -> None:
        self._window_z = None if z is None else LOOKS["window_z"].check_one("window_z", z)

    @property
    def mask_id(self) -> int:
        """The number that `ids` gives the layer's pixels. With 0 it is its group's."""
        return self._mask_id

    @mask_id.setter
    def mask_id(self, mask_id: int) -> None:
        self._mask_id = LOOKS["mask_id"].check_one("mask_id", mask_id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __copy__(self) -> Self:
        copied = type(self).__new__(type(self))
        vars(copied).update(vars(self))
        copied._content = self._content.for_copy()
        return copied


class GroupContent(Content):
    """Other layers, in paint order. They are added with `add_to_group` while a map is loaded."""

    def __init__(self) -> None:
        self.members: list[MapLayer] = []

    @cached_property
    def objects(self) -> tuple[MapObject, ...]:
        return tuple(each for layer in self.members for each in layer.objects)


def content_of(layer: MapLayer) -> Content:
    """Return what a layer holds."""
    return layer._content


def add_to_group(group: MapLayer, layer: MapLayer) -> None:
    """Make `layer` the last member of `group`, whose look then applies to it."""
    assert isinstance(group._content, GroupContent)
    group._content.members.append(layer)
    layer._group = group


def total_offset(layer: MapLayer) -> complex:
    """Return the sum of the offsets of a layer and its groups."""
    return sum(each._offset for each in _lineage(layer))


def is_shown(layer: MapLayer) -> bool:
    """Say whether a layer and all its groups are visible."""
    return all(each.visible for each in _lineage(layer))


def is_tinted(layer: MapLayer) -> bool:
    """Say whether a layer or any of its groups has a tint. Opacity does not count."""
    return any(each._tint != _UNTINTED for each in _lineage(layer))


def visible_runs(layer: MapLayer, view: View) -> list[Run]:
    """Return the quads of a layer that a view may show, as runs in paint order.

    A group gives the runs of its members. For a view in scenes, each run's `scenes` ascend.
    """
    content = layer._content
    if isinstance(content, GroupContent):
        return [run for member in content.members for run in visible_runs(member, view)]
    lineage = list(_lineage(layer))
    if not all(each.visible for each in lineage):
        return []
    depth = sum(each._shadow_depth for each in lineage)
    deepest = depth.max(initial=0) if isinstance(depth, np.ndarray) else max(depth, 0)
    shifts = _shifts(lineage, view)
    low, high = view.bounds
    pairs = shifts.view(np.float64).reshape(-1, 2)
    # A tile above the view, or to its left, can still cast a shadow into it.
    margin = (view.pad and view.pad * content.texel_size) + deepest * view.shadow_slack
    quads = content.visible_quads(low - pairs - (deepest + margin), high - pairs + margin)
    runs = _extent(content, shifts, deepest, view) if view.wants_extents else []
    if quads is None:
        return runs
    shifts = shifts if len(shifts) == 1 else shifts.repeat(quads.counts)
    table, points = quads.table, quads.points
    points += (shifts + (content.nudge - complex(HALF_PIXEL, HALF_PIXEL))).astype(points.dtype)
    if content.before_tint and is_tinted(layer):
        table = content.before_tint(table)
    run = Run(table, quads.indexes, points, role="cropped")
    run.are_tiles, run.blend = content.is_grid, content.blend
    if (orders := _orders(lineage, quads, shifts)) is not None:
        run.looks["order"] = orders
    tint = _tint(lineage)
    if (opacities := content.opacities(quads)) is not None:
        run.looks["tint"] = faded(np.array([tint], "<u4"), opacities)
    elif tint != WHITE:
        run.looks["tint"] = np.broadcast_to(np.uint32(tint), points.shape)
    if deepest:
        run.looks["shadow_depth"] = content.shadow_depths(depth, quads)
    for name, value in _extras(lineage).items():
        run.looks[name] = repeated(np.array(value, np.float32), len(points))
    if view.in_scenes:
        run.scenes = np.arange(len(low), dtype=np.int32).repeat(quads.counts)
    return [*runs, run]


def _extent(content: Content, shifts: Array, depth: float, view: View) -> list[Run]:
    """Return the run that covers all that a layer holds, unless that is nothing."""
    if (box := content.box()) is None:
        return []
    (low, high), count = box, len(view.positions)
    corners = np.broadcast_to(shifts + complex(*low) + content.nudge, count)
    scenes = np.arange(count, dtype=np.int32) if view.in_scenes else None
    run = extents(corners, np.tile(high - low, (count, 1)), scenes)
    run.looks["shadow_depth"] = np.full(count, depth, np.float32)
    return [run]


def _lineage(layer: MapLayer | None) -> Iterator[MapLayer]:
    """Yield a layer, and then the groups that contain it, from the innermost outwards."""
    while layer is not None:
        yield layer
        layer = layer._group


def _extras(lineage: list[MapLayer]) -> dict[str, Any]:
    """Return the sum of any `effect_params`, and the innermost `window_z` and `mask_id`."""
    extras: dict[str, Any] = {}
    for layer in lineage:
        if any(layer._effect_params):
            extras["effect_params"] = np.add(extras.get("effect_params", 0), layer._effect_params)
        if layer._window_z is not None:
            extras.setdefault("window_z", layer._window_z)
        if layer._mask_id:
            extras.setdefault("mask_id", layer._mask_id)
    return extras


def _orders(lineage: list[MapLayer], quads: VisibleQuads, shifts: Array) -> Array | None:
    """Return the sort order of each quad, or None if all are zero."""
    order = sum(layer._order for layer in lineage)
    if any(layer.sort_objects for layer in lineage):
        bottoms = lineage[0]._content.bottoms(quads)
        if bottoms is not None:
            return np.asarray(order + bottoms + shifts.imag)
    return np.full(len(quads.indexes), order) if order else None


def _shifts(lineage: list[MapLayer], view: View) -> Array:
    """Return how far offsets and parallax move a layer: a point a scene, or one for all scenes."""
    offset, across, down = 0j, 1.0, 1.0
    for layer in lineage:
        offset += layer._offset
        across, down = across * layer._parallax[0], down * layer._parallax[1]
    if across == down == 1:
        return np.array([offset])
    away = view.positions - lineage[-1]._content.parallax_origin(view)
    return np.asarray(offset + away.real * (1 - across) + away.imag * (1 - down) * 1j)


def _tint(lineage: list[MapLayer]) -> int:
    """Return the product of the tints and opacities, packed as the bytes R, G, B, A."""
    rgba = [255.0] * 4
    for layer in lineage:
        if layer._tint != _UNTINTED:
            rgba = [mine * other / 255 for mine, other in zip(rgba, layer._tint, strict=True)]
        rgba[3] *= min(max(layer._opacity, 0), 1)
    return int.from_bytes(map(round, rgba), "little")
