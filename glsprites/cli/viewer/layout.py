"""Where a sheet's cards lie. All are of one size, so their places are computed as arrays."""

import math
from typing import NamedTuple

import numpy as np

from glsprites.checks.values import Array, Size

MARGIN, GAP, PADDING = 16, 8, 10
HEADING, CAPTION = 28, 36

_SCALES = (16, 12, 8, 6, 4, 3, 2, 1)
_NEVER_OUTSIZE = 128  # Sides up to this long are not reduced, however small the other frames are.
_LEAST_ART, _ROOMY_STAGE = 30, 160
_MOST_SCREENS = 4  # A longer board is made wider too, so that zooming out fills the window.


class Layout(NamedTuple):
    """Cards in rows.

    For each card, `corners` has its top left, `origins` the place of its anchor from there, and
    `scales` the scale of its art. `card` is the size of every card, and `scale` the usual scale.
    """

    corners: Array
    card: Array
    origins: Array
    scales: Array
    scale: float
    headings: list[tuple[int, int]]
    size: Size


def lay_out(lows: Array, highs: Array, counts: list[int], caption: int, room: Size) -> Layout:
    """Lay out art that reaches from `lows` to `highs` round its anchors, as large as fits `room`.

    `counts` splits the cards into sections, and `caption` is the width that their labels need.
    Art that dwarfs the rest is reduced to fit its card.
    """
    sizes = np.maximum(highs - lows, 1)
    sides = sizes.max(axis=1)
    usual = sides <= max(_NEVER_OUTSIZE, 2 * np.quantile(sides, 0.75, method="lower"))
    stage, middles = sizes[usual].max(axis=0), (lows + highs) / 2
    low, high = lows[usual].min(axis=0), highs[usual].max(axis=0)
    if (high - low <= 1.5 * stage).all():  # There is room to put all the anchors in one place.
        stage, middles[usual] = np.maximum(high - low, 1), (low + high) / 2
    if not usual.all():
        stage = np.maximum(stage, sizes[usual].max())

    for scale in _scales(stage, float(np.median(sides)), room):
        card = np.ceil(stage * scale) + 2 * PADDING + (0, CAPTION)
        card[0] = max(card[0], caption + PADDING)
        pitch = card + GAP
        columns = max(int((room[0] - 2 * MARGIN + GAP) // pitch[0]), 1)
        if (height := _rows(counts, columns, pitch)[2]) <= room[1]:
            break
    if height > _MOST_SCREENS * room[1]:
        columns = math.ceil(math.sqrt(sum(counts) * pitch[1] / pitch[0] * room[0] / room[1]))
    corners, headings, height = _rows(counts, columns, pitch)
    inside = card - 2 * PADDING - (0, CAPTION)
    scales = np.where(usual, scale, np.minimum((inside / sizes).min(axis=1), scale))
    origins = np.floor(PADDING + inside / 2 - middles * scales[:, None])
    width = int(corners[:, 0].max() + card[0] + MARGIN)
    return Layout(corners, card, origins, scales, scale, headings, (width, height))


def _scales(stage: Array, median: float, room: Size) -> list[float]:
    """Return the scales to try, largest first. Art is reduced only if it would fill the window."""
    fit = (np.divide(room, (1.5, 1.5)) / stage).min()
    if fit < 1:
        return [1 / math.ceil(1 / fit)]
    least = min(_LEAST_ART / median, _ROOMY_STAGE / stage.max(), _SCALES[0])
    return [scale for scale in _SCALES if scale >= least]


def _rows(counts: list[int], columns: int, pitch: Array) -> tuple[Array, list[Size], int]:
    """Return the cards' corners, the headings' corners and the height of it all."""
    corners, headings, top = [], [], MARGIN
    for count in counts:
        headings.append((MARGIN, top))
        rows, places = np.divmod(np.arange(count), columns)
        corners.append(np.stack([places, rows], axis=1) * pitch + (MARGIN, top + HEADING))
        top += HEADING + int(math.ceil(count / columns) * pitch[1]) + MARGIN - GAP
    return np.concatenate(corners), headings, top
