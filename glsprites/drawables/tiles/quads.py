"""The quad table that a layer's cells or tile objects index, and the bounds of its quads."""

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch.quads import Templates, features, sheet_templates
from glsprites.checks.values import Array
from glsprites.drawables.tiles.content import VisibleQuads

PLAIN, MAPPED, TURNED = range(3)
"""What a quad needs from the shaders: nothing, scaling, or both scaling and rotation."""

_FEATURES = [features(), features(mapped=True), features(mapped=True, turned=True)]


class TileQuads:
    """A quad table for tiles. By default it has one quad for each frame of `sheet`.

    A map gives its own `table`, to add flipped tiles or to place objects. `frame_indexes` then says
    which frame each quad stands for. A -1 is appended to it, so that looking up an empty cell
    gives -1. `reach` bounds how far any quad extends from the point at which it is drawn.
    """

    def __init__(
        self, sheet: Sheet, table: Templates | None = None, frame_indexes: Array | None = None
    ) -> None:
        self.set_table(table or sheet_templates(sheet))
        self.sheet = sheet
        if frame_indexes is None:
            frame_indexes = np.arange(len(sheet))
        self.frame_indexes = np.append(frame_indexes, -1)
        self.reach = reach(self.table.quads)

    def set_table(self, table: Templates) -> None:
        """Replace the quad table. Each quad must keep its geometry, since `reach` is kept."""
        self.table = table
        self._demands = demands(table.quads)
        self._is_plain = not self._demands.any()

    def select(self, indexes: Array, points: Array, counts: Array) -> VisibleQuads:
        """Return the quads at `indexes`, with the shader features that those quads need."""
        needed = _FEATURES[PLAIN if self._is_plain else self._demands.take(indexes).max(initial=0)]
        return VisibleQuads(self.table, indexes, needed, points, counts)


def demands(quads: Array) -> Array:
    """Return `PLAIN`, `MAPPED` or `TURNED` for each quad."""
    across, down, source = quads["across"], quads["down"], quads["source"]
    is_mapped = (across != source[:, 2]) | (down != source[:, 3] * 1j)
    return np.where((across.imag != 0) | (down.real != 0), TURNED, is_mapped).astype(np.uint8)


def boxes(quads: Array) -> tuple[Array, Array]:
    """Return the top left and bottom right corners of each quad's bounding box."""
    corner, across, down = (
        quads[field].astype(np.complex128).view(np.float64).reshape(-1, 2)
        for field in ("corner", "across", "down")
    )
    return (
        corner + np.minimum(across, 0) + np.minimum(down, 0),
        corner + np.maximum(across, 0) + np.maximum(down, 0),
    )


def reach(quads: Array) -> tuple[Array, Array]:
    """Return the two corners of the box that holds all the quads and the origin."""
    low, high = boxes(quads)
    return low.min(axis=0, initial=0), high.max(axis=0, initial=0)
