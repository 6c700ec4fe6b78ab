"""Where finished quads land on the screen. It follows the vertex stage, and errs on the large side.

A box is its left, top, right and bottom, in pixels.
"""

from typing import NamedTuple

import numpy as np

from glsprites.batch.state import EVERYWHERE, State
from glsprites.batch.view import View
from glsprites.checks.values import Array
from glsprites.kernel.record import BAR, BOX, DISC, FREE_QUAD, HALF_PIXEL, SEGMENT, TRIANGLE

OUTWARD = -1, -1, 1, 1
"""Added to a box, this grows it by a pixel on each side."""

_GLYPH_REACH = 2  # A glyph that is drawn again for its size may reach so many texels further.
_HALF = complex(HALF_PIXEL, HALF_PIXEL)
_MESH_CORNERS = {FREE_QUAD: (0, 1, 2, 3), TRIANGLE: (0, 3, 6, 6)}  # Their rows; see shapes.glsl.


class Placing(NamedTuple):
    """What a quad does not say itself: its effect's pad, its edges, its space and its kind."""

    pad: Array
    is_soft: Array
    is_pinned: Array
    is_on_screen: Array
    is_glyph: Array


def screen_boxes(
    quads: Array, pins: Array | None, placing: Placing, view: View, geometry: Array | None
) -> Array:
    """Return the `(n, 4)` boxes round quads, with their shadows and their effects' pads."""
    form, scenes = quads["form"], quads["scene"].astype(np.intp)
    lens = np.where(placing.is_on_screen, 1, view.each_lens[scenes])
    position = np.where(placing.is_on_screen, view.middle, view.positions[scenes])
    corner = quads["corner"].astype(np.complex128) + _HALF
    if pins is None:
        origin = (corner - position) * lens + view.middle
    else:
        seen = (np.where(placing.is_pinned, pins + _HALF, corner) - position) * lens + view.middle
        origin = seen + corner * placing.is_pinned
    size_lens = np.where(placing.is_pinned, 1, lens)
    spans_world = np.isin(form, (BOX, BAR, TRIANGLE, SEGMENT))

    offsets, reach = _outlines(quads, geometry)
    reach += np.where(placing.is_pinned & (form == BAR), 1.5 * abs(quads["down"]), 0)
    offsets *= np.where(spans_world, lens, size_lens)[:, None]
    reach *= abs(size_lens)
    width, height = quads["source"][:, 2:].T
    is_resampled = (offsets[:, 1] != width) | (offsets[:, 2] != height * 1j)
    if (pad := placing.pad + _GLYPH_REACH * (placing.is_glyph & is_resampled)).any():
        reach += pad * _texel_reach(offsets, reach, quads["source"])
    reach += placing.is_soft  # A tilted corner gives a faint share to a pixel that it misses.
    points = origin[:, None] + offsets
    shadows = np.maximum(quads["shadow_depth"], 0) * (1 + 1j) * size_lens
    points = np.hstack([points, points + shadows[:, None]])
    least = np.stack([points.real.min(axis=1), points.imag.min(axis=1)], axis=1)
    most = np.stack([points.real.max(axis=1), points.imag.max(axis=1)], axis=1)
    return np.hstack([least - reach[:, None], most + reach[:, None]])


def clips_of(states: list[State]) -> Array:
    """Return the box of each state's clip."""
    return np.array([state.clip or EVERYWHERE for state in states], np.float64).reshape(-1, 4)


def has_area(boxes: Array) -> Array:
    """Say which boxes are not empty."""
    return np.asarray((boxes[:, 2:] > boxes[:, :2]).all(axis=1))


def overlap(one: Array, other: Array) -> Array:
    """Return the box that each pair of boxes has in common."""
    return np.hstack([np.maximum(one[:, :2], other[:, :2]), np.minimum(one[:, 2:], other[:, 2:])])


def enclosing(boxes: Array, owners: Array, total: int) -> Array:
    """Return, for each of so many owners, the box round its boxes. With none, that is empty."""
    is_used = has_area(boxes)
    enclosed = np.tile(np.negative(EVERYWHERE, dtype=np.float64), (total, 1))
    for side, join in enumerate([np.minimum, np.minimum, np.maximum, np.maximum]):
        join.at(enclosed[:, side], owners[is_used], boxes[is_used, side])
    return enclosed


def around(holes: Array, boxes: Array) -> Array:
    """Return four boxes in turn for each box: its parts above, below, left and right of a hole."""
    left, top, right, bottom = boxes.T
    hole_left, hole_right = holes[:, 0::2].T.clip(left, right)
    hole_top, hole_bottom = holes[:, 1::2].T.clip(top, bottom)
    parts = [
        (left, top, right, hole_top),
        (left, hole_bottom, right, bottom),
        (left, hole_top, hole_left, hole_bottom),
        (hole_right, hole_top, right, hole_bottom),
    ]
    return np.array(parts).transpose(2, 0, 1).reshape(-1, 4)


def _outlines(quads: Array, geometry: Array | None) -> tuple[Array, Array]:
    """Return four points from each quad's corner, and how far round them its shape may reach."""
    form, across, down = quads["form"], quads["across"], quads["down"]
    offsets = np.stack([across * 0, across, down, across + down], axis=1).astype(np.complex128)
    offsets[form == DISC] = 0
    reach = np.where(form == DISC, abs(across), 0).astype(np.float64)
    if geometry is not None:
        points = geometry.view(np.complex64)
        for mesh, corners in _MESH_CORNERS.items():
            rows = quads["detail"][form == mesh].astype(np.intp)
            offsets[form == mesh] = points[rows[:, None] + corners, 0]
        rows = quads["detail"][form == SEGMENT].astype(np.intp)
        start, along = points[rows, 0], points[rows, 1] * geometry[rows + 1, 0]
        offsets[form == SEGMENT] = start[:, None] + along[:, None] * (0, 0, 1, 1)
        reach[form == SEGMENT] = 2.25 * abs(across[form == SEGMENT]) + 1  # A joint's point.
    return offsets, reach


def _texel_reach(offsets: Array, reach: Array, source: Array) -> Array:
    """Return how far one texel of an effect's pad can take each quad's outline."""
    across, down = (offsets[:, 1:3] - offsets[:, :1]).T
    width, height = np.maximum(source[:, 2:].T, 1e-6)
    is_upright = (across.real * across.imag == 0) & (reach == 0)
    longest = np.maximum((abs(across) + 2 * reach) / width, (abs(down) + 2 * reach) / height)
    return np.asarray(longest * np.where(is_upright, 1, 1.5))
