"""The content of a map's object layer."""

import numpy as np

from glsprites.batch.looks import PerSprite
from glsprites.checks.arrays import finite
from glsprites.checks.values import Array
from glsprites.drawables.tiles.content import Content, VisibleQuads
from glsprites.drawables.tiles.placement import TilePlacer
from glsprites.drawables.tiles.quads import boxes
from glsprites.model.map import MapObject, Objects


class ObjectContent(Content):
    """A layer's objects, of which only the visible tile objects are drawn.

    `origin` is the sum of the offsets that the file gives the layer and its groups.
    """

    def __init__(self, source: Objects, placer: TilePlacer, origin: complex) -> None:
        objects = list(source.objects)
        numbers = [number for number, each in enumerate(objects) if each.tile is not None]
        if source.is_sorted:
            numbers.sort(key=lambda number: objects[number].y)
        tile_objects = [objects[number] for number in numbers]
        posed, self._quads, self._bottoms = placer.place_objects(tile_objects, origin)
        for number, each in zip(numbers, posed, strict=True):
            objects[number] = each
        self._objects = tuple(objects)
        self._numbers = np.array(numbers, np.intp)  # For each quad, the index of its object.
        self._is_visible = np.array([each.visible for each in posed], bool)
        opacities = np.array([each.opacity for each in posed], np.float64)
        self._opacities = opacities if (opacities < 1).any() else None
        self._low, self._high = boxes(self._quads.table.quads)
        self.texel_size = self._quads.texel_size

    @property
    def objects(self) -> tuple[MapObject, ...]:
        return self._objects

    def visible_quads(self, low: Array, high: Array) -> VisibleQuads:
        is_seen = np.tile(self._is_visible, (len(low), 1))
        for axis in range(2):
            is_seen &= self._high[:, axis] >= low[:, axis, None]
            is_seen &= self._low[:, axis] <= high[:, axis, None]
        indexes = is_seen.nonzero()[1]
        return self._quads.select(indexes, np.zeros(len(indexes), np.complex64), is_seen.sum(1))

    def checked_depth(self, depth: PerSprite, layer_name: str) -> float | Array:
        if not np.ndim(depth):
            return super().checked_depth(depth, layer_name)
        depths = finite("shadow_depth", depth).astype(np.float64)
        if depths.shape != (len(self._objects),):
            raise ValueError(
                f"shadow_depth must be a number, or one for each of the {len(self._objects)} "
                f"objects of the layer {layer_name!r}, not of the shape {depths.shape}"
            )
        depths.flags.writeable = False
        return depths

    def shadow_depths(self, depth: float | Array, quads: VisibleQuads) -> Array:
        if isinstance(depth, np.ndarray):
            return np.asarray(depth[self._numbers[quads.indexes]], np.float32)
        return super().shadow_depths(depth, quads)

    def opacities(self, quads: VisibleQuads) -> Array | None:
        return None if self._opacities is None else self._opacities[quads.indexes]

    def bottoms(self, quads: VisibleQuads) -> Array:
        return np.asarray(self._bottoms[quads.indexes])
