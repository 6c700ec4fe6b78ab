"""Stores a tile layer's cells, and checks the indexes with which users read and set them."""

import operator
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np

from glsprites.checks.values import Array

Index: TypeAlias = int | np.integer[Any] | slice | EllipsisType | list[int] | Array
Key: TypeAlias = Index | tuple[Index, ...]

EMPTY = -1


class Cells:
    """A `(rows, columns)` or `(scenes, rows, columns)` array, numbered from zero.

    `rows` and `columns` hold the ascending number of each stored row and column.
    """

    def __init__(self, array: Array) -> None:
        self.array = array
        self.rows, self.columns = map(np.arange, array.shape[-2:])
        self.ranges = [range(length) for length in array.shape]

    def get(self, key: Key) -> Array:
        """Return the chosen cells, perhaps as a view."""
        self.checked_key(key)
        return np.asarray(self.array[key])

    def set(self, key: Key, numbers: Array) -> None:
        """Change the chosen cells."""
        self.checked_key(key)
        self.array[key] = numbers

    def checked_key(self, key: Key) -> list[Any]:
        """Return a key's indexes, with a full slice for each axis that it skips or leaves out.

        A number outside the layer is an `IndexError`, where numpy would count -1 from the end.
        """
        parts: list[Any] = list(key) if isinstance(key, tuple) else [key]
        is_one_cell = list(map(type, parts)) == [int] * len(self.ranges)
        if is_one_cell and all(map(operator.contains, self.ranges, parts)):
            return parts  # Games read single cells often, so this case skips the general checks.
        names = ("scene", "row", "column")[-len(self.ranges) :]
        spans = list(map(_axes_taken, parts))
        if (spare := len(names) - sum(spans)) < 0:
            raise IndexError(f"a cell is [{', '.join(names)}], not {sum(spans)} indexes")
        if spans.count(0) > 1:
            raise IndexError("an index can have only one ellipsis (...)")
        gap = spans.index(0) if 0 in spans else len(parts)
        parts[gap : gap + 1], spans[gap : gap + 1] = [slice(None)] * spare, [1] * spare
        axis = 0
        for part, span in zip(parts, spans, strict=True):
            if not isinstance(part, slice) and not _is_mask(numbers := np.asarray(part)):
                _check_numbers(names[axis], numbers, self.ranges[axis])
            axis += span
        return parts


class EndlessCells(Cells):
    """The cells of an infinite map. Only rows and columns that hold a chunk take any memory."""

    def __init__(self, array: Array, rows: Array, columns: Array, ranges: list[range]) -> None:
        self.array, self.rows, self.columns, self.ranges = array, rows, columns, ranges

    def get(self, key: Key) -> Array:
        rows, columns = self._numbers(key)
        is_stored = np.isin(rows, self.rows) & np.isin(columns, self.columns)
        if not is_stored.any():
            return np.full(is_stored.shape, EMPTY, self.array.dtype)
        return np.where(is_stored, self.array[self._places(rows, columns)], EMPTY)

    def set(self, key: Key, numbers: Array) -> None:
        rows, columns = self._numbers(key)
        all_rows, all_columns = np.union1d(self.rows, rows), np.union1d(self.columns, columns)
        if (len(all_rows), len(all_columns)) != self.array.shape:
            grown = np.full((len(all_rows), len(all_columns)), EMPTY, self.array.dtype)
            kept = all_rows.searchsorted(self.rows), all_columns.searchsorted(self.columns)
            grown[np.ix_(*kept)] = self.array
            self.array, self.rows, self.columns = grown, all_rows, all_columns
        self.array[self._places(rows, columns)] = numbers

    def _places(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        """Return where cells are stored. One that is not stored gets some valid position."""
        return self.rows[:-1].searchsorted(rows), self.columns[:-1].searchsorted(columns)

    def _numbers(self, key: Key) -> tuple[Array, Array]:
        """Return the row and column numbers that a key selects, shaped as numpy's result is."""
        parts = self.checked_key(key)
        if (mask := np.asarray(parts[0])).dtype.kind == "b" and mask.ndim == 2:
            if mask.shape != tuple(map(len, self.ranges)):
                raise IndexError(f"a mask of the shape {mask.shape} does not fit the layer")
            rows, columns = mask.nonzero()
            return rows + self.ranges[0].start, columns + self.ranges[1].start
        rows, columns = map(_spelled_out, parts, self.ranges)
        if any(isinstance(part, slice) for part in parts):
            rows = rows.reshape(rows.shape + (1,) * columns.ndim)
        return rows, columns


def _is_mask(array: Array) -> bool:
    return array.dtype.kind == "b" and array.ndim > 0


def _axes_taken(part: Index) -> int:
    """Return how many axes one index of a key stands for. An ellipsis counts as none."""
    if part is Ellipsis:
        return 0
    if isinstance(part, int | slice):
        return 1
    array = np.asarray(part)
    return array.ndim if _is_mask(array) else 1


def _spelled_out(part: Index, numbers: range) -> Array:
    """Return the rows or columns that an index selects.

    A slice's ends are row or column numbers, so a negative one does not count from the end.
    """
    if isinstance(part, slice):
        ends = part.start, part.stop
        start, stop = (
            end if end is None else max(operator.index(end) - numbers.start, 0) for end in ends
        )
        chosen = numbers[start : stop : part.step]
        return np.arange(chosen.start, chosen.stop, chosen.step)
    array = np.asarray(part)
    return np.asarray(numbers)[array] if array.dtype.kind == "b" else array.astype(np.int64)


def _check_numbers(name: str, numbers: Array, allowed: range) -> None:
    if not numbers.size:
        return
    if numbers.dtype.kind not in "iu":
        raise TypeError(f"a {name} must be an integer, not {numbers.dtype}; see TileLayer.to_cell")
    for number in (numbers.min(), numbers.max()) if numbers.ndim else (numbers,):
        if int(number) not in allowed:
            raise IndexError(
                f"{name} {number} is outside the layer's {name}s, "
                f"{allowed.start} to {allowed.stop - 1}"
            )
