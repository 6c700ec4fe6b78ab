"""Rectangles, lines and circles from arrays. Each run has the very numbers of the single calls."""

from typing import Any

import numpy as np

from glsprites.batch import looks
from glsprites.batch.looks import LENGTHS, LOOKS, Checked, PerSprite, Shape, Tints
from glsprites.batch.quads import BAR, BOX, DISC, HALF_PIXEL, QuadTable, as_points, pretransformed
from glsprites.batch.runs import Run, with_looks
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Array
from glsprites.drawables.shapes.forms import white_table

_ANY_ROW = np.zeros((), np.intp)
_BLOCK = 4096
"""Outlines are cut this many at a time, so that the work stays in the CPU's cache."""


def rects_run(
    rects: Positions,
    colors: Tints,
    outline: PerSprite | None,
    are_hollow: bool,
    scenes: int | None,
    look: dict[str, Any],
) -> Run:
    """Return the run of `draw_rects`. With `are_hollow`, an outline is one quad and not four."""
    (boxes, masked), shape = looks.checked_positions(rects, scenes, "rects", 4)
    given = {"scale": Checked(boxes[:, 2:], masked)}
    if outline is None:
        return _run(white_table(BOX), boxes[:, :2], given, colors, shape, look)[0]
    thick = looks.per_sprite("outline", LENGTHS, outline, shape)
    if are_hollow:
        given = {
            "scale": Checked(boxes[:, 2:] * (thick.rows > 0)[:, None], masked),
            "detail": thick,
        }
        return _run(white_table(BOX, True), boxes[:, :2], given, colors, shape, look)[0]
    run, shown = _run(white_table(BOX), boxes[:, :2], {}, colors, shape, look, masked, thick.masked)
    rows = slice(None) if shown is None else shown
    return _in_pieces(run, boxes[rows], thick.rows[rows])


def lines_run(
    starts: Positions,
    ends: Positions,
    colors: Tints,
    width: PerSprite,
    scenes: int | None,
    look: dict[str, Any],
) -> Run:
    """Return the run of `draw_lines`."""
    (first, masked), shape = looks.checked_positions(starts, scenes, "starts")
    (last, masked_ends), other = looks.checked_positions(ends, scenes, "ends")
    if other != shape:
        raise ValueError(f"there are {shape[-1]} starts, but {other[-1]} ends")
    widths, masked_widths = looks.per_sprite("width", LENGTHS, width, shape)
    right, down = (np.subtract(last[:, axis], first[:, axis], dtype=np.float64) for axis in (0, 1))
    sizes = np.empty((len(first), 2), np.float32)
    sizes[:, 0], sizes[:, 1] = np.sqrt(right * right + down * down), widths
    given = {
        "scale": Checked(sizes, masked),
        "rotation": Checked(np.arctan2(down, right) * (180 / np.pi), masked_ends),
    }
    return _run(white_table(BAR), first, given, colors, shape, look, masked_widths)[0]


def circles_run(
    centers: Positions,
    radii: PerSprite,
    colors: Tints,
    outline: PerSprite | None,
    scenes: int | None,
    look: dict[str, Any],
) -> Run:
    """Return the run of `draw_circles`."""
    (points, masked), shape = looks.checked_positions(centers, scenes, "centers")
    sizes, masked_radii = looks.per_sprite("radii", LENGTHS, radii, shape)
    given = {}
    if outline is not None:
        given["detail"] = looks.per_sprite("outline", LENGTHS, outline, shape)
        sizes = sizes * (given["detail"].rows > 0)
    given["scale"] = Checked(np.broadcast_to(sizes[:, None], (len(sizes), 2)), masked_radii)
    return _run(white_table(DISC), points, given, colors, shape, look, masked)[0]


def _run(
    table: QuadTable,
    points: Array,
    given: dict[str, Checked],
    colors: Tints,
    shape: Shape,
    look: dict[str, Any],
    *masks: Array | None,
) -> tuple[Run, Array | None]:
    """Return the visible shapes and their indexes, given checked arrays for the run's looks."""
    if colors is None:
        raise TypeError("colors must be a colour, or one for each shape, not None")
    tints = looks.per_sprite("colors", LOOKS["tint"], colors, shape)
    run = Run(table, looks.repeated(_ANY_ROW, len(points)), pretransformed(as_points(points)))
    run.looks = {name: looks.snapshot(each.rows, np.float32) for name, each in given.items()}
    run.looks["tint"] = looks.snapshot(tints.rows, "<u4")
    hidden = [*masks, tints.masked, *(each.masked for each in given.values())]
    return with_looks(run, shape, hidden, look)


def _in_pieces(run: Run, boxes: Array, thick: Array) -> Run:
    """Return each box of a run as the top, left, right and bottom of its border."""
    corners, sizes = np.empty((2, len(run), 4, 2), np.float32)
    for start in range(0, len(run), _BLOCK):
        rows = slice(start, start + _BLOCK)
        _cut_borders(boxes[rows], thick[rows], corners[rows], sizes[rows])
    look = {name: _four_times(array) for name, array in run.looks.items()}
    return Run(
        run.table,
        looks.repeated(_ANY_ROW, 4 * len(run)),
        as_points(corners.reshape(-1, 2)),
        look | {"scale": sizes.reshape(-1, 2)},
        None if run.scenes is None else run.scenes.repeat(4),
    )


def _cut_borders(boxes: Array, thick: Array, corners: Array, sizes: Array) -> None:
    """Fill in the pre-transformed corners and the sizes of the four pieces of each box."""
    x, y, width, height = np.ascontiguousarray(boxes.T, np.float64)
    if (shortest := np.minimum(width, height)).min() < 0:
        x, y = np.minimum(x, x + width), np.minimum(y, y + height)
        width, height = abs(width), abs(height)
        shortest = np.minimum(width, height)
    below_top, between = y + thick, height - 2 * thick
    for piece, numbers in enumerate(
        [
            (x, y, width, thick),
            (x, below_top, thick, between),
            (x + width - thick, below_top, thick, between),
            (x, y + height - thick, width, thick),
        ]
    ):
        corners[:, piece, 0], corners[:, piece, 1], sizes[:, piece, 0], sizes[:, piece, 1] = numbers
    filled = np.flatnonzero(2 * thick >= shortest)
    corners[filled, 0], sizes[filled, 0] = boxes[filled, :2], boxes[filled, 2:]
    sizes[filled, 1:] = 0
    corners -= HALF_PIXEL


def _four_times(rows: Array) -> Array:
    if len(rows) and rows.strides[0] == 0:
        return looks.repeated(np.array(rows[0]), 4 * len(rows))
    return rows.repeat(4, axis=0)
