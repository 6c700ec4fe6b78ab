"""The quad table that a layer's cells or tile objects index, and the bounds of its quads."""

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch.quads import QuadTable, sheet_table
from glsprites.checks.values import Array
from glsprites.drawables.tiles.content import VisibleQuads


class TileQuads:
    """A quad table for tiles. By default it has one quad for each frame of `sheet`.

    A map gives its own `table`, to add flipped tiles or to place objects. `frame_indexes` then says
    which frame each quad stands for. A -1 is appended to it, so that looking up an empty cell
    gives -1. `reach` bounds how far any quad extends from the point at which it is drawn, so
    `table` may be replaced only by one whose quads have the same geometry.
    """

    def __init__(
        self, sheet: Sheet, table: QuadTable | None = None, frame_indexes: Array | None = None
    ) -> None:
        self.table = table or sheet_table(sheet)
        self.sheet = sheet
        if frame_indexes is None:
            frame_indexes = np.arange(len(sheet))
        self.frame_indexes = np.append(frame_indexes, -1)
        self.reach, self.texel_size = reach(self.table.quads), _texel_size(self.table.quads)

    def select(self, indexes: Array, points: Array, counts: Array) -> VisibleQuads:
        """Return the quads at `indexes`."""
        return VisibleQuads(self.table, indexes, points, counts)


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


def _texel_size(quads: Array) -> float:
    """Return the greatest width or height of the box round any one texel of the quads."""
    width, height = quads["source"][:, 2:].clip(min=1).T
    across, down = quads["across"] / width, quads["down"] / height
    extents = abs(across.real) + abs(down.real), abs(across.imag) + abs(down.imag)
    return float(np.max(extents, initial=1))


def reach(quads: Array) -> tuple[Array, Array]:
    """Return the two corners of the box that holds all the quads and the origin."""
    low, high = boxes(quads)
    return low.min(axis=0, initial=0), high.max(axis=0, initial=0)
