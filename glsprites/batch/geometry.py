"""A frame's geometry: the vertices of what is no rectangle, which quads refer to by row."""

import numpy as np

from glsprites.checks.values import Array

_MOST_ROWS = 2**24  # A quad holds its row as a float32.


class Geometry:
    """Rows of four numbers. `shaders/shapes.glsl` says how each form lays its own out."""

    def __init__(self) -> None:
        self._blocks: list[Array] = []
        self._count = 0
        self.has_free_quads = False  # Only those leave their coverage to the rasteriser.

    def __len__(self) -> int:
        return self._count

    def add(self, rows: Array) -> int:
        """Keep some rows, and return the number of the first."""
        first = self._count
        if first + len(rows) > _MOST_ROWS:
            raise ValueError("a frame can hold about 1.8 million triangles; finish it sooner")
        self._blocks.append(rows)
        self._count += len(rows)
        return first

    def rows(self) -> Array:
        """Return all the rows as float32."""
        return np.concatenate([np.empty((0, 4)), *self._blocks], dtype=np.float32)
