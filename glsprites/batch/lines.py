"""A line is a bar that is scaled to its length and turned to its angle.

Working those out takes Python a fifth of a `draw_line`, and numpy next to nothing. So a line's
single has its end point in place of a source, and all a frame's lines are measured together.
"""

import struct

import numpy as np

from glsprites.batch.quads import BAR, TURNED
from glsprites.checks.values import Array

END = struct.Struct("2d")
"""The last bytes of a line's single."""


def measured(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Return the lengths and the angles of lines, given their `(n, 2)` ends."""
    right, down = np.subtract(ends.T, starts.T, dtype=np.float64, order="C")
    return np.sqrt(right * right + down * down), np.arctan2(down, right) * (180 / np.pi)


def finish_lines(records: Array, positions: Array) -> None:
    """Make the lines among joined singles ordinary ones, given every single's `(x, y)`."""
    quads = records["quad"]
    is_line = quads["form"] == BAR
    rows = slice(None) if is_line.all() else np.flatnonzero(is_line)
    lengths, angles = measured(positions[rows], quads["source"][rows].view(np.float64))
    records["scale"][rows, 0], records["rotation"][rows] = lengths, angles
    quads["traits"][rows] |= (angles != 0) * np.uint16(TURNED)
    quads["source"][rows] = 0, 0, 1, 1
