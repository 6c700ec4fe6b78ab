"""The layers of a map that are not grids: images, tile objects, and groups."""

import numpy as np

from glsprites.batch import columns
from glsprites.batch.camera import View
from glsprites.batch.columns import PerSprite
from glsprites.batch.quads import Templates, as_points, features, unposed
from glsprites.batch.runs import Run
from glsprites.checks.values import Array
from glsprites.drawables.tiles.art import TileArt
from glsprites.drawables.tiles.layer import MapLayer, Seen
from glsprites.drawables.tiles.palette import boxes
from glsprites.model.map import Backdrop, Objects


class ImageLayer(MapLayer):
    """One picture. If it repeats, it is still one quad, whose source wraps round."""

    def __init__(self, backdrop: Backdrop) -> None:
        super().__init__()
        self._backdrop = backdrop

    def _seen(self, low: Array, high: Array) -> Seen | None:
        texture, repeats = self._backdrop
        if texture is None:
            return None
        period = np.array(texture.size)
        corners = np.where(repeats, low // period * period, 0)
        size = np.where(repeats, np.ceil((high - corners).max(axis=0)) + 1, period)
        quads = unposed(np.array([[0, 0, *size]]), size[None], np.zeros((1, 2)))
        return Seen(
            Templates(quads, np.zeros(1, np.intp), (texture,)),
            np.zeros(len(low), np.intp),
            features(mapped=any(repeats), wrapped=any(repeats)),
            as_points(corners),
            np.ones(len(low), np.intp),
        )


class ObjectLayer(MapLayer):
    """Objects, of which the visible tile objects are drawn. `origin` is the whole offset."""

    def __init__(self, contents: Objects, art: TileArt, origin: complex) -> None:
        super().__init__()
        objects = list(contents.objects)
        numbers = [number for number, each in enumerate(objects) if each.tile is not None]
        if contents.is_sorted:
            numbers.sort(key=lambda number: objects[number].y)
        posed, self._palette, self._bottoms = art.objects([objects[n] for n in numbers], origin)
        for number, each in zip(numbers, posed, strict=True):
            objects[number] = each
        self._objects = tuple(objects)
        self._numbers = np.array(numbers, np.intp)  # Each quad's place in `objects`.
        self._is_visible = np.array([each.visible for each in posed], bool)
        self._low, self._high = boxes(self._palette.templates.quads)

    def _seen(self, low: Array, high: Array) -> Seen | None:
        is_seen = np.tile(self._is_visible, (len(low), 1))
        for axis in range(2):
            is_seen &= self._high[:, axis] >= low[:, axis, None]
            is_seen &= self._low[:, axis] <= high[:, axis, None]
        indexes, palette = is_seen.nonzero()[1], self._palette
        points = np.zeros(len(indexes), np.complex64)
        return Seen(palette.templates, indexes, palette.features(indexes), points, is_seen.sum(1))

    def _checked_depth(self, depth: PerSprite) -> float | Array:
        if not np.ndim(depth):
            return super()._checked_depth(depth)
        depths = columns.finite("shadow_depth", depth).astype(np.float64)
        if depths.shape != (len(self._objects),):
            raise ValueError(
                f"shadow_depth must be a number, or one for each of the {len(self._objects)} "
                f"objects of the layer {self.name!r}, not of the shape {depths.shape}"
            )
        depths.flags.writeable = False
        return depths

    def _depths(self, depth: float | Array, seen: Seen) -> Array:
        if isinstance(depth, np.ndarray):
            return np.asarray(depth[self._numbers[seen.indexes]], np.float32)
        return super()._depths(depth, seen)

    def _feet(self, seen: Seen) -> Array:
        return np.asarray(self._bottoms[seen.indexes])


class GroupLayer(MapLayer):
    """Layers that are drawn in order, and share a look."""

    def __init__(self) -> None:
        super().__init__()
        self._members: list[MapLayer] = []

    def _visible_runs(self, view: View) -> list[Run]:
        return [run for layer in self._members for run in layer._visible_runs(view)]
