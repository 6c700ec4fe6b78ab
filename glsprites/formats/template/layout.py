"""Chooses where a new template's walls stand and which colours they have."""

import math
from itertools import chain

import numpy as np

from glsprites.checks.values import Array
from glsprites.files.images import MAX_PIXELS
from glsprites.formats.budget import MAX_FRAMES
from glsprites.formats.template.walls import OPAQUE, Controls

# Magenta, white, blue, green and cyan, as words.
_USUAL = Controls(0xFFFF00FF, 0xFFFFFFFF, 0xFFFF0000, 0xFF00FF00, 0xFFFFFF00)
# Teal, grey, navy, dark green and orange: plainly unlike the usual colours that they replace.
_SPARE = Controls(0xFF808000, 0xFF808080, 0xFF800000, 0xFF008000, 0xFF0080FF)
_LONGEST_STRIP = 4096


def place_walls(spans: Array, columns: int) -> tuple[Array, Array]:
    """Return the tightest `xs` and `ys` for cells that need `spans`, their `(width, height)`."""
    rows = math.ceil(len(spans) / columns)
    if columns * rows > MAX_FRAMES:
        raise ValueError(f"a template holds up to {MAX_FRAMES:,} cells, not {columns * rows:,}")
    xs, ys = _walls(spans, columns)
    height, width = picture_shape(xs, ys)
    if width * height > MAX_PIXELS:
        raise ValueError(
            f"the template would be {width}x{height}, past the limit of {MAX_PIXELS:,} "
            "pixels; a cell spans its frame and its anchor, so look for a distant anchor"
        )
    return xs, ys


def picture_shape(xs: Array, ys: Array) -> tuple[int, int]:
    """Return the `(height, width)` that holds these walls and the control pixels."""
    return max(int(ys[-1]) + 1, len(Controls._fields)), int(xs[-1]) + 1


def choose_columns(spans: Array, *, padding: bool) -> int:
    """Return the number of columns that makes the smallest and squarest picture.

    Without `padding` the last row is full, unless that would make the picture a very long strip.
    """
    count = len(spans)

    def sides(columns: int) -> list[int]:
        return [int(positions[-1]) for positions in _walls(spans, columns)]

    divisors = np.flatnonzero(count % np.arange(1, count + 1) == 0) + 1
    full: int = min(divisors[::-1].tolist(), key=lambda columns: sum(sides(columns)))
    if not padding and max(sides(full)) <= _LONGEST_STRIP:
        return full
    width, height = spans.mean(axis=0) + 1
    square = min(round(math.sqrt(count * height / width)), count)
    nearby = range(max(square - 8, 1), min(square + 8, count) + 1)
    fitting = [columns for columns in nearby if count + -count % columns <= MAX_FRAMES]
    return min([full, *fitting], key=lambda columns: sum(sides(columns)))


def choose_controls(art: Array) -> Controls:
    """Return the usual five colours, or for each that the art uses, another that it does not."""
    used = np.zeros(1 << 24, bool)
    used[art[art >> 24 != 0] & 0xFFFFFF] = True
    chosen = []
    for usual, spare in zip(_USUAL, _SPARE, strict=True):
        near_spare = (spare ^ change for change in range(len(used)))
        color = next((c for c in chain([usual], near_spare) if not used[c - OPAQUE]), None)
        if color is None:
            raise ValueError("the art uses every colour, leaving none for the walls")
        used[color - OPAQUE] = True
        chosen.append(color)
    return Controls(*chosen)


def _walls(spans: Array, columns: int) -> tuple[Array, Array]:
    padded = np.pad(spans, [(0, -len(spans) % columns), (0, 0)], constant_values=1)
    grid = padded.reshape(-1, columns, 2) + 1
    return np.cumsum([0, *grid[..., 0].max(axis=0)]), np.cumsum([0, *grid[..., 1].max(axis=1)])
