"""Rectangles, lines and nine-slices, each recorded as one or more ordinary quads."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from glsprites.batch.drawlist import DrawList
from glsprites.batch.looks import Params
from glsprites.batch.quads import SCALED, TINTED, TURNED
from glsprites.batch.singles import Box, pack_look, pack_patch
from glsprites.checks import values
from glsprites.checks.values import Color, Numbers
from glsprites.model.frame import Border, Frame, checked_border
from glsprites.model.texture import Texture

_Range: TypeAlias = tuple[float, float]

WHITE_TEXEL = Texture(np.full((1, 1, 4), 255, np.uint8))
"""What plain shapes are drawn with, so that they are quads like any others."""

# A rectangle or a line is that one texel, scaled to its size and tinted.
SQUARE = pack_patch(WHITE_TEXEL, (1, 1), (0, 0, 1, 1), anchor=(0, 0))
BAR = pack_patch(WHITE_TEXEL, (1, 1), (0, 0, 1, 1), anchor=(0, 0.5))
BOX = SCALED | TINTED
TURNED_BOX = BOX | TURNED


def record_rect(
    draw_list: DrawList,
    rect: Numbers,
    color: Color,
    outline: float | None,
    opacity: float,
    order: float,
    shadow_depth: float,
    effect_params: Params,
) -> None:
    """Record `SpriteManager.draw_rect`, with the careful checks."""
    box, rgba = values.box("rect", rect), values.color("color", color)
    for x, y, width, height in [box] if outline is None else _outline_pieces(box, outline):
        look = pack_look(rgba, opacity, (width, height), 0, order, shadow_depth, effect_params)
        draw_list.add_single(look + SQUARE, x, y, None)


def record_line(
    draw_list: DrawList,
    start: Numbers,
    end: Numbers,
    color: Color,
    width: float,
    opacity: float,
    order: float,
    shadow_depth: float,
    effect_params: Params,
) -> None:
    """Record `SpriteManager.draw_line`, with the careful checks."""
    (x, y), (end_x, end_y) = values.point("start", start), values.point("end", end)
    if values.number("width", width) < 0:
        raise ValueError(f"width must not be negative, not {width}")
    size = values.number("the line's length", math.hypot(end_x - x, end_y - y)), float(width)
    angle = math.degrees(math.atan2(end_y - y, end_x - x))
    look = pack_look(
        values.color("color", color), opacity, size, angle, order, shadow_depth, effect_params
    )
    draw_list.add_single(look + BAR, x, y, None)


def record_nine_slice(
    draw_list: DrawList, frame: Frame, rect: Numbers, border: int | Numbers | None, look: bytes
) -> None:
    """Record `SpriteManager.draw_nine_slice`, given its packed look."""
    if border is None:
        _, _, width, height = frame.untrimmed
        border = frame.border or (width // 3, height // 3) * 2
    sides = checked_border(np.resize(border, np.shape(border) or 4), frame.untrimmed)
    for (x, y, across, down), source in _nine_slices(frame, values.box("rect", rect), sides):
        patch = pack_patch(frame.texture, (across, down), source, anchor=(0, 0))
        draw_list.add_single(look + patch, x, y, frame)


def _outline_pieces(box: Box, outline: float) -> list[Box]:
    """Return a box's border as four boxes that do not overlap, or as one if it fills the box."""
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


def _nine_slices(frame: Frame, box: Box, border: Border) -> Iterator[tuple[Box, Box]]:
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
