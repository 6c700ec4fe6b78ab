"""Finds the filled cells of a grid that lie in view, in the order in which they are painted."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from glsprites.checks.values import Array
from glsprites.drawables.tiles.cells import EMPTY, Cells
from glsprites.drawables.tiles.grids import Grid

Choice: TypeAlias = tuple[None, slice] | Array
"""An index that picks some stored rows or columns for each scene."""

_FAR = 2.0**62


class _Axis(NamedTuple):
    """The stored rows, or the stored columns, of a layer.

    `points` and `ranks` are from the grid's methods of those names, and `step` from its `steps`.
    """

    numbers: Array
    points: Array
    ranks: Any
    step: int

    def between(self, first: Array, last: Array) -> Choice:
        """Select, for each scene, the rows or columns numbered from `first` to `last`.

        Every scene gets as many as the scene that needs the most, so that they form one array.
        """
        # The bounds are made integers, or searchsorted would convert all of `numbers` to floats.
        if len(first) == 1:
            start = self.numbers.searchsorted(math.ceil(min(max(first.item(), -_FAR), _FAR)))
            stop = self.numbers.searchsorted(math.floor(min(max(last.item(), -_FAR), _FAR)) + 1)
            if self.step < 0 and start < stop:
                return None, slice(stop - 1, start - 1 if start else None, -1)
            return None, slice(start, stop)
        starts, stops = self.numbers.searchsorted(
            np.clip([np.ceil(first), np.floor(last) + 1], -_FAR, _FAR).astype(np.int64)
        )
        length = (stops - starts).max()
        starts = np.minimum(starts, len(self.numbers) - length)
        return np.asarray(starts[:, None] + np.arange(length)[:: self.step])


class Culler:
    """Culls one layer's cells. The cost depends on the size of the view, not of the layer."""

    def __init__(self, cells: Cells, grid: Grid) -> None:
        self._cells, self._grid = cells, grid
        self._measure()

    def cull(self, low: Array, high: Array) -> tuple[Array, Array, Array] | None:
        """Return the cells whose top lefts may lie between two `(scenes, 2)` corners.

        The three arrays are the cells' values, their top lefts, and the count for each scene.
        """
        if self._array is not self._cells.array:  # An edit has made an infinite layer grow.
            self._measure()
        if self._array.ndim == 3 and len(self._array) != len(low):
            raise ValueError(
                f"a tile layer of {len(self._array)} grids needs a SceneBatch of as many scenes, "
                f"not {len(low)}"
            )
        first, last = self._grid.span(low, high)
        rows = self._rows.between(first[:, 0], last[:, 0])
        columns = self._columns.between(first[:, 1], last[:, 1])
        tiles = self._blocks(rows, columns)
        if not tiles.size:
            return None
        points = _summed(self._rows.points[rows], self._columns.points[columns])
        is_drawn = tiles != EMPTY
        if self._grid.is_slanted:
            least, greatest = np.array([low.T, high.T], np.float32)[..., None, None]
            for axis, place in enumerate((points.real.copy(), points.imag.copy())):
                is_drawn &= (least[axis] <= place) & (place <= greatest[axis])
        tiles, points = tiles[is_drawn], points[is_drawn]
        counts = is_drawn.sum(axis=(1, 2)) if len(low) > 1 else np.array([len(tiles)])
        if self._rows.ranks is not None:
            ranking = _ranking(self._rows.ranks[rows], self._columns.ranks[columns], is_drawn)
            tiles, points = tiles.take(ranking), points.take(ranking)
        return tiles, points, counts

    def _measure(self) -> None:
        numbers = self._cells.rows, self._cells.columns
        points = (part.astype(np.complex64) for part in self._grid.points(*numbers))
        ranks = self._grid.ranks(*numbers) or (None, None)
        self._rows, self._columns = map(_Axis, numbers, points, ranks, self._grid.steps)
        self._array = self._cells.array  # Last, as it tells other threads that the axes are ready.

    def _blocks(self, rows: Choice, columns: Choice) -> Array:
        """Return the chosen cells as a `(scenes, rows, columns)` array."""
        array = self._array
        if isinstance(rows, tuple):
            return array.reshape(1, *array.shape[-2:])[:, rows[1], columns[1]]
        if array.ndim == 3:
            rows = rows + np.arange(len(array))[:, None] * array.shape[1]
        return np.asarray(array.take(_summed(rows * array.shape[-1], np.asarray(columns))))


def _summed(by_row: Array, by_column: Array) -> Array:
    return np.asarray(by_row[:, :, None] + by_column[:, None, :])


def _ranking(by_row: Array, by_column: Array, is_drawn: Array) -> Array:
    """Return the order in which to paint the drawn cells, scene by scene."""
    by_row, by_column = (part - part.min(axis=1, keepdims=True) for part in (by_row, by_column))
    each = int(by_row.max() + by_column.max()) + 1
    by_row += np.arange(0, each * len(by_row), each)[:, None]
    # numpy uses its fast radix sort only for integers of up to 16 bits.
    small = np.min_scalar_type(each * len(by_row))
    return _summed(by_row.astype(small), by_column.astype(small))[is_drawn].argsort(kind="stable")
