"""The content of a map's image layer."""

import numpy as np

from glsprites.batch.quads import QuadTable, unposed
from glsprites.checks.arrays import as_points
from glsprites.checks.values import Array
from glsprites.drawables.tiles.content import Content, VisibleQuads
from glsprites.kernel.images import image_of
from glsprites.kernel.record import WRAPS
from glsprites.model.map import Backdrop


class ImageContent(Content):
    """One image. A repeating image is still one quad, whose source rectangle wraps round."""

    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop = backdrop

    def box(self) -> tuple[Array, Array] | None:
        texture, _ = self._backdrop  # Repeats have no end, so they are left out.
        return None if texture is None else (np.zeros(2), np.array(texture.size))

    def visible_quads(self, low: Array, high: Array) -> VisibleQuads | None:
        texture, repeats = self._backdrop
        if texture is None:
            return None
        period = np.array(texture.size)
        corners = np.where(repeats, low // period * period, 0)
        size = np.where(repeats, np.ceil((high - corners).max(axis=0)) + 1, period)
        quads = unposed(np.array([image_of(texture)]), np.array([[0, 0, *size]]), np.zeros((1, 2)))
        quads["traits"] = WRAPS if any(repeats) else 0
        return VisibleQuads(
            QuadTable.of(quads),
            np.zeros(len(low), np.intp),
            as_points(corners),
            np.ones(len(low), np.intp),
        )
