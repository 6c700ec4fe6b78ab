"""The triangles of a sprite that was packed as a polygon, whose rectangle may hold neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glsprites.checks.values import Array, Rect
from glsprites.formats.entry import Entry

MAX_ROWS = 2**24
"""The most rows of pixels that a file's triangles cross, together. It bounds a load's time."""

_LARGEST = 2**32
_ROWS_AT_ONCE = 1 << 14


def read_triangles(entry: Entry, corners: Sequence[Any], indexes: Sequence[Any]) -> Array:
    """Return `(n, 3, 2)` page pixels, from the points' x and y and three indexes a triangle."""
    try:
        points = np.array(corners, float).reshape(-1, 2)
        chosen = np.array(indexes, np.int64).reshape(-1, 3)
        if (np.abs(points) <= _LARGEST).all() and chosen.min() >= 0:
            return points[chosen]
    except (TypeError, ValueError, IndexError, OverflowError):
        pass
    raise entry.error("'verticesUV' and 'triangles' do not describe a polygon")


def rows_crossed(triangles: Array, rect: Rect) -> tuple[Array, Array]:
    """Return the first row of `rect` whose centre line meets each triangle, and how many do."""
    _, top, _, height = rect
    ys = triangles[..., 1] - (top + 0.5)
    first = np.ceil(ys.min(axis=1)).clip(0, height).astype(int)
    return first, (np.floor(ys.max(axis=1)) + 1).clip(0, height).astype(int) - first


def covered(triangles: Array, rect: Rect) -> Array:
    """Return, for each pixel of `rect`, whether its centre is in a triangle or on its edge."""
    x, y, width, height = rect
    changes = np.zeros(height * (width + 1), np.int32)  # +1 where a span starts, -1 after its end.
    tops, counts = rows_crossed(triangles, rect)
    # Measured from the first pixel's centre, every centre is at whole numbers.
    corners = (triangles - (x + 0.5, y + 0.5)).transpose(1, 2, 0)
    starts = np.flatnonzero(np.diff(counts.cumsum() // _ROWS_AT_ONCE)) + 1
    for some in np.split(np.arange(len(counts)), starts):
        count = counts[some]
        rows = np.arange(count.sum()) + (tops[some] - count.cumsum() + count).repeat(count)
        left, right = _spans(corners[..., some].repeat(count, axis=2), rows)
        first, stop = np.ceil(left).clip(0, width), (np.floor(right) + 1).clip(0, width)
        for column, change in (first, 1), (np.maximum(first, stop), -1):
            np.add.at(changes, rows * (width + 1) + column.astype(int), np.int32(change))
    return changes.cumsum(out=changes).reshape(height, -1)[:, :width] > 0


def _spans(corners: Array, rows: Array) -> tuple[Array, Array]:
    """Return the x at which each row enters and leaves its triangle of `(3, 2, rows)` corners."""
    left, right = np.full(len(rows), np.inf), np.full(len(rows), -np.inf)
    for index, (x0, y0) in enumerate(corners):
        x1, y1 = corners[index - 1]
        crosses = ((rows - y0) * (rows - y1) <= 0) & (y0 != y1)
        at = x0 + (rows - y0) * (x1 - x0) / np.where(crosses, y1 - y0, 1)
        np.minimum(left, at, out=left, where=crosses)
        np.maximum(right, at, out=right, where=crosses)
    return left, right
