"""Chooses where a template's walls stand and which colours they have."""

import math
from itertools import chain

import numpy as np

from glsprites.checks.values import Array
from glsprites.files.images import MAX_PIXELS
from glsprites.formats.budget import MAX_FRAMES
from glsprites.formats.template.walls import OPAQUE, Controls, Walls
from glsprites.model.frame import Frame

# Magenta, white, blue, green and cyan, as words.
_USUAL = Controls(0xFFFF00FF, 0xFFFFFFFF, 0xFFFF0000, 0xFF00FF00, 0xFFFFFF00)
# Teal, grey, navy, dark green and orange: plainly unlike the usual colours that they replace.
_SPARE = Controls(0xFF808000, 0xFF808080, 0xFF800000, 0xFF008000, 0xFF0080FF)
_LONGEST_STRIP = 4096


def extents_of(frames: list[Frame]) -> Array:
    """Return the frames' rectangles, enlarged to at least 1x1. The notes record a size of zero."""
    return np.maximum([frame.rect for frame in frames], [0, 0, 1, 1])


def whole_anchors(frames: list[Frame]) -> Array:
    """Round the anchors. Halves go up, so a sprite at a whole position covers the same pixels."""
    anchors: Array = np.floor(np.array([frame.anchor for frame in frames]) + 0.5)
    return anchors.clip(-(2**31), 2**31).astype(np.int64)


def place_frames(frames: list[Frame], columns: int) -> tuple[Array, Array, Array]:
    """Return the tightest walls, `xs` and `ys`, and the frames' extents between them."""
    rows = math.ceil(len(frames) / columns)
    if columns * rows > MAX_FRAMES:
        raise ValueError(f"a template holds up to {MAX_FRAMES:,} cells, not {columns * rows:,}")
    xs, ys = _walls(_spans(frames), columns)
    _check_size(*picture_shape(xs, ys))
    down, across = np.divmod(np.arange(len(frames)), columns)
    corners = np.stack([xs[across], ys[down]], axis=-1) + 1 + np.maximum(-whole_anchors(frames), 0)
    return xs, ys, np.hstack([corners, extents_of(frames)[:, 2:]])


def widened(walls: Walls, anchors: Array) -> tuple[Array, Array]:
    """Return where each column and row of pixels must go for the cells to hold their anchors.

    The anchors are in image pixels, and are those of the first cells.
    """
    down, across = np.divmod(np.arange(len(anchors)), walls.shape[0])
    places = []
    for lines, index, anchor in (walls.xs, across, anchors[:, 0]), (walls.ys, down, anchors[:, 1]):
        before, after = np.zeros((2, lines[-1] + 1), np.int64)  # Gaps, by the pixel that follows.
        first, end = lines[index] + 1, lines[index + 1]
        np.maximum.at(before, first, first - anchor)
        np.maximum.at(after, end, anchor + 1 - end)
        places.append(np.arange(lines[-1] + 1) + np.cumsum(before + after))
    xs, ys = places
    _check_size(*picture_shape(xs, ys))
    return xs, ys


def picture_shape(xs: Array, ys: Array) -> tuple[int, int]:
    """Return the `(height, width)` that holds these walls and the control pixels."""
    return max(int(ys[-1]) + 1, len(Controls._fields)), int(xs[-1]) + 1


def choose_columns(frames: list[Frame], *, padding: bool) -> int:
    """Return the number of columns that makes the smallest and squarest picture.

    Without `padding` the last row is full, unless that would make the picture a very long strip.
    """
    count, spans = len(frames), _spans(frames)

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


def _spans(frames: list[Frame]) -> Array:
    """Return the `(width, height)` of the least cell that holds each frame and its anchor."""
    sizes, anchors = extents_of(frames)[:, 2:], whole_anchors(frames)
    spans: Array = np.maximum(-anchors, 0) + np.maximum(sizes, anchors + 1)
    return spans


def _check_size(height: int, width: int) -> None:
    if width * height > MAX_PIXELS:
        raise ValueError(
            f"the template would be {width}x{height}, past the limit of {MAX_PIXELS:,} "
            "pixels; a cell spans its frame and its anchor, so look for a distant anchor"
        )


def _walls(spans: Array, columns: int) -> tuple[Array, Array]:
    padded = np.pad(spans, [(0, -len(spans) % columns), (0, 0)], constant_values=1)
    grid = padded.reshape(-1, columns, 2) + 1
    return np.cumsum([0, *grid[..., 0].max(axis=0)]), np.cumsum([0, *grid[..., 1].max(axis=1)])
