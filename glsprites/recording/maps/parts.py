"""The layers of a map that are not grids: images, tile objects, and groups."""

import numpy as np

from glsprites.formats.tiled_contents import Backdrop, MapObject
from glsprites.recording.camera import View
from glsprites.recording.maps.layer import MapLayer, Seen
from glsprites.recording.maps.palette import Palette, boxes
from glsprites.recording.quads import Templates, as_points, features, unposed
from glsprites.recording.runs import Run
from glsprites.values import Array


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
    """Objects, of which the visible tile objects are drawn. `palette` holds those in order."""

    def __init__(self, objects: tuple[MapObject, ...], palette: Palette) -> None:
        super().__init__()
        self._objects, self._palette = objects, palette
        self._low, self._high = boxes(palette.templates.quads)

    def _seen(self, low: Array, high: Array) -> Seen | None:
        is_seen = np.ones((len(low), len(self._low)), bool)
        for axis in range(2):
            is_seen &= self._high[:, axis] >= low[:, axis, None]
            is_seen &= self._low[:, axis] <= high[:, axis, None]
        indexes, palette = is_seen.nonzero()[1], self._palette
        points = np.zeros(len(indexes), np.complex64)
        return Seen(palette.templates, indexes, palette.features(indexes), points, is_seen.sum(1))


class GroupLayer(MapLayer):
    """Layers that are drawn in order, and share a look."""

    def __init__(self) -> None:
        super().__init__()
        self._members: list[MapLayer] = []

    def _visible_runs(self, view: View) -> list[Run]:
        return [run for layer in self._members for run in layer._visible_runs(view)]
