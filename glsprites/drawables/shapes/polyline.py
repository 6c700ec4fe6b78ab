"""A joined line. Each piece is one quad, and where pieces overlap only one of them draws."""

import numpy as np

from glsprites.batch.drawlist import DrawList
from glsprites.batch.looks import LOOKS, faded
from glsprites.batch.quads import SEGMENT
from glsprites.checks import values
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Array, Color
from glsprites.drawables.shapes.forms import WHITE_TEXEL
from glsprites.drawables.shapes.pieces import checked_points, origin_of, pieces_run, pieces_table
from glsprites.drawables.shapes.tree import tree_rows

_TABLE = pieces_table(WHITE_TEXEL, (0, 0, 1, 1), SEGMENT)
_PIECE = np.dtype(
    [
        ("start", "<c8"),
        ("direction", "<c8"),
        ("length", "<f4"),
        ("slants", "<f4", 2),  # How far each end's cut leans, to meet the next piece's.
        ("unused", "<f4"),
        ("is_joined", "<f4", 2),
        ("tree", "<f4"),
        ("before", "<f4"),
    ]
)
_ROWS_A_PIECE = 3
_NO_TREE = -1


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
    origin = origin_of(corners)
    corners = (corners - origin).astype(np.complex64)
    corners = corners[np.append(True, corners[1:] != corners[:-1])]
    if len(corners) < 2:
        return

    state, tree_row = draw_list.state, _NO_TREE
    is_solid = tint >> 24 == 255 and look.get("shadow_depth", 0) <= 0
    if not is_solid or state.antialias or state.blend != "alpha" or state.effect is not None:
        # A pixel that was drawn twice would show it, so the pieces have to find each other.
        tree_row = draw_list.geometry.add(tree_rows(corners[:-1], corners[1:]))
    firsts = len(draw_list.geometry) + _ROWS_A_PIECE * np.arange(len(corners) - 1)
    draw_list.geometry.add(_piece_rows(corners, closed, tree_row, firsts))
    draw_list.add(pieces_run(_TABLE, origin, firsts, look))


def _piece_rows(corners: Array, closed: bool, tree_row: int, firsts: Array) -> Array:
    """Return the rows of each piece, as shapes.glsl describes them."""
    edges = np.diff(corners.astype(np.complex128))
    before = np.arange(len(edges)) - 1
    turns = np.angle(edges * edges[before].conj())
    pieces = np.ones(len(edges), _PIECE)
    pieces["start"], pieces["length"] = corners[:-1], abs(edges)
    pieces["direction"] = edges / abs(edges)
    pieces["slants"][:, 0] = pieces["slants"][before, 1] = -np.tan(turns / 2).clip(-1000, 1000)
    pieces["is_joined"][0, 0] = pieces["is_joined"][-1, 1] = closed
    pieces["tree"], pieces["before"] = tree_row, firsts[before]
    return pieces.view(np.float32).reshape(-1, 4)
