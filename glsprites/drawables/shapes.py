"""Cuts outlined rectangles and nine-slices into the plain boxes that are drawn for them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from glsprites.batch.stamps import Box
from glsprites.checks import values
from glsprites.model.frame import Border, Frame
from glsprites.model.texture import Texture

_Range: TypeAlias = tuple[float, float]

WHITE_TEXEL = Texture(np.full((1, 1, 4), 255, np.uint8))
"""What plain shapes are drawn with, so that they are quads like any others."""


def rect_pieces(box: Box, outline: float | None) -> list[Box]:
    """Return the box itself, or its border as four boxes that do not overlap."""
    if outline is None:
        return [box]
    thick = values.number("outline", outline)
    if thick < 0:
        raise ValueError(f"outline must not be negative, not {outline}")
    x, y, width, height = box
    x, y, width, height = min(x, x + width), min(y, y + height), abs(width), abs(height)
    if 2 * thick >= min(width, height):
        return [box]
    return [
        (x, y, width, thick),
        (x, y + thick, thick, height - 2 * thick),
        (x + width - thick, y + thick, thick, height - 2 * thick),
        (x, y + height - thick, width, thick),
    ]


def nine_slices(frame: Frame, box: Box, border: Border) -> Iterator[tuple[Box, Box]]:
    """Yield the destination and the source of each slice that has any pixels.

    They come from the top left of the screen, so that no shadow falls on an earlier slice.
    """
    columns, rows = (sorted(_slices(frame, box, border, axis)) for axis in (0, 1))
    for (y, height), (top, source_height) in rows:
        for (x, width), (left, source_width) in columns:
            yield (x, y, width, height), (left, top, source_width, source_height)


def _slices(frame: Frame, box: Box, border: Border, axis: int) -> Iterator[tuple[_Range, _Range]]:
    start, length = box[axis::2]
    before, after = border[axis::2]
    origin, whole = frame.untrimmed[axis::2]
    offset, trimmed = frame.rect[axis::2]
    # Borders shrink together where they do not fit, and a negative length mirrors.
    fit = length / max(abs(length), before + after, 1e-9)
    edges = start, start + before * fit, start + length - after * fit, start + length
    cuts = origin, origin + before, origin + whole - after, origin + whole
    for (low, high), (first, last) in zip(pairwise(edges), pairwise(cuts), strict=True):
        if first == last and 0 < first - origin < whole:  # No middle: stretch the next texel.
            last += 1
        kept_first, kept_last = max(first, 0), min(last, trimmed)
        if kept_first < kept_last and low != high:
            stretch, size = (high - low) / (last - first), kept_last - kept_first
            yield (
                (low + (kept_first - first) * stretch, size * stretch),
                (offset + kept_first, size),
            )
