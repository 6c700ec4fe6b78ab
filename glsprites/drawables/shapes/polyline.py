"""A joined line. Each piece is one quad, and where pieces overlap only one of them draws."""

from functools import partial

import numpy as np

from glsprites.batch.camera import View
from glsprites.batch.drawlist import DrawList
from glsprites.batch.geometry import Geometry
from glsprites.batch.looks import LOOKS, faded
from glsprites.batch.quads import SEGMENT, as_pairs
from glsprites.batch.runs import Run, pinned
from glsprites.batch.state import State
from glsprites.checks import values
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Array, Color
from glsprites.drawables.shapes.forms import WHITE_TEXEL
from glsprites.drawables.shapes.pieces import checked_points, origin_of, pieces_run, pieces_table

_TABLE = pieces_table(WHITE_TEXEL, (0, 0, 1, 1), SEGMENT)
_MOST_PAIRS = 500_000
"""In a line with more pairs of pieces than this near each other, only neighbours are compared."""


def record_polyline(
    draw_list: DrawList,
    points: Positions,
    color: Color,
    opacity: float,
    width: float,
    closed: bool,
    look: dict[str, Array],
) -> None:
    """Record `draw_polyline`, given its checked look."""
    corners, half = checked_points(points, 3 if closed else 2), values.length("width", width) / 2
    tint = np.array(LOOKS["tint"].check_one("color", values.color("color", color)), "<u4")
    tint = faded(tint, np.array(values.fraction("opacity", opacity)))
    look = look | {"tint": tint, "scale": np.array([half, half], np.float32)}
    corners = np.append(corners, corners[:1]) if closed else corners
    corners = corners[np.append(True, corners[1:] != corners[:-1])]
    if len(corners) > 1:
        draw_list.add(partial(_runs, corners, closed, look, draw_list.state, draw_list.geometry))


def _runs(
    corners: Array,
    closed: bool,
    look: dict[str, Array],
    state: State,
    geometry: Geometry,
    view: View,
) -> list[Run]:
    """Return a line's run. Which pieces overlap depends on how large a pixel is."""
    origin = origin_of(corners)
    starts, edges = corners[:-1] - origin, np.diff(corners)
    count, directions = len(edges), edges / abs(edges)
    turns = directions * np.roll(directions, 1).conj()
    slants = (-turns.imag / np.maximum(1 + turns.real, 1e-6)).clip(-1000, 1000)
    is_joined = np.ones((count, 2))
    is_joined[0, 0] = is_joined[-1, 1] = closed

    pieces = others = np.arange(count)
    is_solid = look["tint"] >> 24 == 255 and look.get("shadow_depth", 0) <= 0
    if not is_solid or state.antialias or state.blend != "alpha" or state.effect is not None:
        pixel = 1 / abs(view.each_lens).min()
        half = float(look["scale"][0]) * (pixel if state.screen_sized else 1)
        sharpest = np.minimum(np.maximum(abs(slants), abs(np.roll(slants, -1))), 2)
        reach = half * np.hypot(1, sharpest) + pixel * state.antialias
        pieces, others = _overlaps(starts, starts + edges, reach)

    first, sizes = len(geometry), np.bincount(pieces, minlength=count)
    rows = np.zeros((3 * count + len(others), 4), np.float32)
    own = rows[: 3 * count].reshape(count, 12)  # As shapes.glsl reads them.
    own[:, 0:2], own[:, 2:4] = as_pairs(starts), as_pairs(directions)
    own[:, 4], own[:, 5], own[:, 6] = abs(edges), slants, np.roll(slants, -1)
    own[:, 8:10], own[:, 10], own[:, 11] = (
        is_joined,
        first + 3 * count + sizes.cumsum() - sizes,
        sizes,
    )
    rows[3 * count :, 0] = first + 3 * others
    geometry.add(rows)
    run = pieces_run(_TABLE, origin, first + 3 * np.arange(count), look)
    return [pinned(run) if state.screen_sized else run]


def _overlaps(starts: Array, ends: Array, reach: Array) -> tuple[Array, Array]:
    """Return each piece with each one whose box meets its own, itself included, in order."""
    starts, ends, count = as_pairs(starts), as_pairs(ends), len(starts)
    low, high = np.minimum(starts, ends) - reach[:, None], np.maximum(starts, ends) + reach[:, None]
    # Sorted along an axis, a box can meet only those after it that start before it ends.
    sweeps = []
    for axis in (0, 1):
        order = low[:, axis].argsort()
        sweeps.append(
            (order, low[order, axis].searchsorted(high[order, axis], "right") - np.arange(count))
        )
    order, followers = min(sweeps, key=lambda sweep: int(sweep[1].sum()))
    a = np.arange(count)
    b = (a + 1) % count
    if followers.sum() <= 8 * _MOST_PAIRS:
        earlier = a.repeat(followers)
        later = (
            earlier + np.arange(len(earlier)) - (followers.cumsum() - followers).repeat(followers)
        )
        one, other = order[earlier], order[later]
        meet = ((low[one] <= high[other]) & (low[other] <= high[one])).all(axis=1)
        if meet.sum() <= _MOST_PAIRS:
            a, b = one[meet], other[meet]
    pairs = np.unique(
        np.concatenate([a * count + b, b * count + a, np.arange(count) * (count + 1)])
    )
    return pairs // count, pairs % count
