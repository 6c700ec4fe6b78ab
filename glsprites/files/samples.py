"""Pixels as a file stores them: one number each, be it a palette index or channels of any depth.

An edit that only copies such samples about can be saved with the rest of the file as it was.
`png`, `bmp` and `gif` each open a file in this way.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glsprites.checks.values import Array


class StoredImage(NamedTuple):
    """A file's `(height, width)` samples, and a function that gives the file with other ones."""

    samples: Array
    encode: Callable[[Array], bytes]


class CannotKeep(ValueError):
    """A file holds something that would be lost if its pixels were replaced."""


def samples_of(rows: Array, width: int, bits: int) -> Array:
    """Return the first `width` samples of each row of bytes."""
    if bits < 8:
        parts = rows[..., None] >> _shifts(bits) & (1 << bits) - 1
        return parts.reshape(len(rows), -1)[:, :width].copy()
    size = bits // 8
    widened = np.zeros((len(rows), width, 1 << (size - 1).bit_length()), np.uint8)
    widened[..., :size] = rows[:, : width * size].reshape(len(rows), width, size)
    return widened.view(f"<u{widened.shape[2]}")[..., 0]


def rows_of(samples: Array, bits: int) -> Array:
    """Return samples as rows of bytes; the inverse of `samples_of`."""
    height, width = samples.shape
    if bits < 8:
        padded = np.pad(samples, [(0, 0), (0, -width % (8 // bits))])
        parts = padded.reshape(height, -1, 8 // bits) << _shifts(bits)
        return np.asarray(parts.sum(axis=2, dtype=np.uint8))
    widened = np.ascontiguousarray(samples).view(np.uint8).reshape(height, width, -1)
    return widened[..., : bits // 8].reshape(height, -1)


def _shifts(bits: int) -> Array:
    """Return where the samples of one byte lie. The first has the highest bits."""
    return np.arange(8 - bits, -1, -bits).astype(np.uint8)
