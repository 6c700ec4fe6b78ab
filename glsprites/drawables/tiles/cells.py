"""The storage behind a tile layer: a number for each cell, found by checked row and column."""

from typing import Any, TypeAlias

import numpy as np

from glsprites.checks.values import Array

Index: TypeAlias = int | np.integer[Any] | slice | list[int] | Array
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
        return np.asarray(self.array[self._checked(key)])

    def set(self, key: Key, numbers: Array) -> None:
        """Change the chosen cells."""
        self.array[self._checked(key)] = numbers

    def _checked(self, key: Key) -> tuple[Any, ...]:
        """Refuse a cell outside the layer. numpy would take row -1 from the far side."""
        parts = key if isinstance(key, tuple) else (key,)
        names = ("scene", "row", "column")[-len(self.ranges) :]
        if len(parts) > len(names):
            raise IndexError(f"a cell is [{', '.join(names)}], not {len(parts)} indexes")
        axis = 0
        for part in parts:
            if isinstance(part, slice):
                axis += 1
                continue
            numbers = np.asarray(part)
            if numbers.dtype.kind == "b" and numbers.ndim:
                axis += numbers.ndim
                continue
            if axis < len(names):  # Past a mask of several axes, numpy has the better message.
                _check_numbers(names[axis], numbers, self.ranges[axis])
            axis += 1
        return parts


class EndlessCells(Cells):
    """A block of an infinite map. Only rows and columns that hold a chunk take any memory."""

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
        return self.rows[:-1].searchsorted(rows), self.columns[:-1].searchsorted(columns)

    def _numbers(self, key: Key) -> tuple[Array, Array]:
        """Return rows and columns that broadcast to the shape that numpy would give."""
        parts = self._checked(key)
        if (mask := np.asarray(parts[0])).dtype.kind == "b" and mask.ndim == 2:
            if mask.shape != tuple(map(len, self.ranges)):
                raise IndexError(f"a mask of the shape {mask.shape} does not fit the layer")
            rows, columns = mask.nonzero()
            return rows + self.ranges[0].start, columns + self.ranges[1].start
        parts = (*parts, slice(None))[:2]
        rows, columns = map(_spelled_out, parts, self.ranges)
        if any(isinstance(part, slice) for part in parts):
            rows = rows.reshape(rows.shape + (1,) * columns.ndim)
        return rows, columns


def _spelled_out(part: Index, numbers: range) -> Array:
    """Return the rows or columns that an index means. A slice's ends are cell numbers too."""
    if isinstance(part, slice):
        ends = part.start, part.stop
        start, stop = (end if end is None else max(end - numbers.start, 0) for end in ends)
        chosen = numbers[start : stop : part.step]
        return np.arange(chosen.start, chosen.stop, chosen.step)
    array = np.asarray(part)
    return np.asarray(numbers)[array] if array.dtype.kind == "b" else array.astype(np.int64)


def _check_numbers(name: str, numbers: Array, allowed: range) -> None:
    if not numbers.size:
        return
    if numbers.dtype.kind not in "iu":
        raise TypeError(f"a {name} must be an integer, not {numbers.dtype}; see to_cell")
    for number in (numbers.min(), numbers.max()) if numbers.ndim else (numbers,):
        if int(number) not in allowed:
            raise IndexError(
                f"{name} {number} is outside the layer's {name}s, "
                f"{allowed.start} to {allowed.stop - 1}"
            )
