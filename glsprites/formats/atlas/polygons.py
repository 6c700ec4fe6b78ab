"""The triangles of a sprite that was packed as a polygon, whose rectangle may hold neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glsprites.checks.values import Array, Rect
from glsprites.formats.entry import Entry

_LARGEST = 2**32
_TRIANGLES_AT_ONCE = 64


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


def covered(triangles: Array, rect: Rect) -> Array:
    """Return, for each pixel of `rect`, whether its centre is in a triangle or on its edge."""
    x, y, width, height = rect
    changes = np.zeros((height, width + 1), np.int32)  # +1 where a span starts, -1 after its end.
    for start in range(0, len(triangles), _TRIANGLES_AT_ONCE):
        # Measured from the first pixel's centre, every centre is at whole numbers.
        some = triangles[start : start + _TRIANGLES_AT_ONCE] - (x + 0.5, y + 0.5)
        left, right = _spans(some, height)
        first, stop = np.ceil(left).clip(0, width), (np.floor(right) + 1).clip(0, width)
        rows, _ = filled = np.nonzero(first < stop)
        np.add.at(changes, (rows, first[filled].astype(int)), 1)
        np.add.at(changes, (rows, stop[filled].astype(int)), -1)
    return changes.cumsum(axis=1, out=changes)[:, :width] > 0


def _spans(triangles: Array, height: int) -> tuple[Array, Array]:
    """Return the x at which each row enters each triangle, and the x at which it leaves."""
    rows = np.arange(height)[:, None, None]
    x0, y0 = triangles.transpose(2, 0, 1)
    x1, y1 = np.roll(triangles, 1, axis=1).transpose(2, 0, 1)
    crosses = (np.minimum(y0, y1) <= rows) & (rows <= np.maximum(y0, y1)) & (y0 != y1)
    at = x0 + (rows - y0) * (x1 - x0) / np.where(y0 == y1, 1, y1 - y0)
    return np.where(crosses, at, np.inf).min(axis=2), np.where(crosses, at, -np.inf).max(axis=2)
