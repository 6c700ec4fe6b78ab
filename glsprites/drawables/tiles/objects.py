"""The content of a map's object layer."""

import numpy as np

from glsprites.batch.looks import PerSprite
from glsprites.batch.quads import QuadTable
from glsprites.checks.arrays import finite
from glsprites.checks.values import Array
from glsprites.drawables.tiles.content import Content, VisibleQuads
from glsprites.drawables.tiles.placement import TilePlacer
from glsprites.drawables.tiles.quads import boxes
from glsprites.drawables.tiles.text import text_table
from glsprites.model.map import MapObject, Objects, text_style_of


class ObjectContent(Content):
    """A layer's objects, of which only the visible tile and text objects are drawn.

    `origin` is the sum of the offsets that the file gives the layer and its groups.
    """

    def __init__(self, source: Objects, placer: TilePlacer, origin: complex) -> None:
        objects = list(source.objects)
        numbers = [number for number, each in enumerate(objects) if each.tile is not None]
        tile_objects = [objects[number] for number in numbers]
        posed, self._tiles, bottoms = placer.place_objects(tile_objects, origin)
        for number, each in zip(numbers, posed, strict=True):
            objects[number] = each
        self._objects, self._texts = tuple(objects), []
        opacities, feet = [each.opacity for each in posed], bottoms.tolist()
        for number, each in enumerate(objects):
            if each.shape == "text" and each.visible and each.text:
                self._texts.append(table := text_table(each, origin))
                count, (_, top, _, height) = len(table.quads), each.bounds
                numbers += [number] * count
                opacities += [each.opacity * text_style_of(each).color[3] / 255] * count
                feet += [top + height - origin.imag] * count
        # These have a row for each quad: the tiles', and then the texts'.
        self._numbers, self._bottoms = np.array(numbers, np.intp), np.array(feet)
        self._opacities = np.array(opacities) if min(opacities, default=1) < 1 else None
        self._joined: tuple[QuadTable, QuadTable] | None = None
        self.texel_size = self._tiles.texel_size
        rows = [row for row, number in enumerate(numbers) if objects[number].visible]
        rows.sort(key=lambda row: (source.is_sorted and objects[numbers[row]].y, numbers[row]))
        self._painted = np.array(rows, np.intp)
        self._low, self._high = boxes(self._table().quads[self._painted])

    @property
    def objects(self) -> tuple[MapObject, ...]:
        return self._objects

    def visible_quads(self, low: Array, high: Array) -> VisibleQuads:
        is_seen = np.ones((len(low), len(self._painted)), bool)
        for axis in range(2):
            is_seen &= self._high[:, axis] >= low[:, axis, None]
            is_seen &= self._low[:, axis] <= high[:, axis, None]
        indexes = self._painted[is_seen.nonzero()[1]]
        points = np.zeros(len(indexes), np.complex64)
        return VisibleQuads(self._table(), indexes, points, is_seen.sum(1))

    def box(self) -> tuple[Array, Array] | None:
        return (self._low.min(axis=0), self._high.max(axis=0)) if len(self._painted) else None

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

    def _table(self) -> QuadTable:
        """Return the quads of the tiles, which change as they are animated, and of the texts."""
        tiles = self._tiles.table
        if self._texts and (self._joined is None or self._joined[0] is not tiles):
            quads = np.concatenate([each.quads for each in (tiles, *self._texts)])
            self._joined = tiles, QuadTable.of(quads)
        return self._joined[1] if self._joined else tiles
