"""The quads that the cells of tile layers stand for."""

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch.quads import Features, Templates, features, sheet_templates
from glsprites.checks.values import Array

PLAIN, MAPPED, TURNED = range(3)
"""How much a quad asks of the shaders. Each takes in the one before."""

_FEATURES = [features(), features(mapped=True), features(mapped=True, turned=True)]


class Palette:
    """A quad for each frame of a sheet, placed from the top left of a cell, and perhaps more.

    `frames` gives the frame that each quad counts as, and ends in -1 for the empty cell.
    """

    def __init__(
        self, sheet: Sheet, templates: Templates | None = None, frames: Array | None = None
    ) -> None:
        self.show(templates or sheet_templates(sheet))
        self.sheet = sheet
        self.frames = np.append(np.arange(len(sheet)) if frames is None else frames, -1)
        self.reach = reach(self.templates.quads)

    def show(self, templates: Templates) -> None:
        """Use other quads, which cover the same ground."""
        self.templates = templates
        self._demands = demands(templates.quads)
        self._is_plain = not self._demands.any()

    def features(self, indexes: Array) -> Features:
        """Return what the shaders need for some of the quads."""
        return _FEATURES[PLAIN if self._is_plain else self._demands.take(indexes).max(initial=0)]


def demands(quads: Array) -> Array:
    """Return `PLAIN`, `MAPPED` or `TURNED` for each quad."""
    across, down, source = quads["across"], quads["down"], quads["source"]
    is_mapped = (across != source[:, 2]) | (down != source[:, 3] * 1j)
    return np.where((across.imag != 0) | (down.real != 0), TURNED, is_mapped).astype(np.uint8)


def boxes(quads: Array) -> tuple[Array, Array]:
    """Return the least and the greatest `(x, y)` of each quad."""
    corner, across, down = (
        quads[field].astype(np.complex128).view(np.float64).reshape(-1, 2)
        for field in ("corner", "across", "down")
    )
    return (
        corner + np.minimum(across, 0) + np.minimum(down, 0),
        corner + np.maximum(across, 0) + np.maximum(down, 0),
    )


def reach(quads: Array) -> tuple[Array, Array]:
    """Return the least and the greatest `(x, y)` of any quad, or of the origin."""
    low, high = boxes(quads)
    return low.min(axis=0, initial=0), high.max(axis=0, initial=0)
