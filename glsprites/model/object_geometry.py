"""The geometry of a Tiled object. Points are complex numbers, x + yj."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from glsprites.checks.values import Array

PLACES = 9
"""Results are rounded to this many decimals, which makes quarter turns and whole scales exact."""

_QUARTER_ARCS = np.exp(0.5j * np.pi * (np.arange(2, 6)[:, None] + np.linspace(0, 1, 7)))


class Pose(NamedTuple):
    """An affine transform: where an object's own `(0, 0)` lands, and its unit x and y vectors."""

    origin: complex
    across: complex = 1
    down: complex = 1j

    @classmethod
    def turned(cls, origin: complex, degrees: float) -> "Pose":
        """Return the pose of something that is turned clockwise about `origin`."""
        turn = cmath.rect(1, math.radians(degrees))
        return cls(origin, turn, turn * 1j)

    def within(self, outer: "Pose") -> "Pose":
        """Return the pose that applies this one first, and then `outer`."""
        origin, across, down = (each.real * outer.across + each.imag * outer.down for each in self)
        return Pose(outer.origin + origin, across, down)

    def placed(self, points: Array) -> Array:
        """Transform points from the object's own coordinates to an `(n, 2)` array in the world."""
        world = self.origin + points.real * self.across + points.imag * self.down
        return np.stack([world.real, world.imag], axis=-1).round(PLACES)


class Figure(NamedTuple):
    """A polygon, or a box with rounded corners, in an object's own coordinates.

    If `radii` is not zero, `corners` are the centres of the four arcs, clockwise from the top left.
    """

    corners: Array
    radii: complex = 0

    @classmethod
    def boxed(cls, shape: str, width: float, height: float) -> "Figure":
        """Return the shape that fills a box at the origin."""
        size = complex(width, height)
        if shape == "point" or not size:
            return cls(np.zeros(1, complex))
        radii = {"ellipse": size / 2, "capsule": min(width, height) * (0.5 + 0.5j)}.get(shape, 0j)
        inner = size - 2 * radii
        return cls(radii + np.array([0, inner.real, inner, inner.imag * 1j]), radii)

    def outline(self, pose: Pose) -> Array:
        """Return the `(n, 2)` world points of the edge."""
        if not self.radii:
            return pose.placed(self.corners)
        arcs = _QUARTER_ARCS.real * self.radii.real + _QUARTER_ARCS.imag * self.radii.imag * 1j
        points = pose.placed((self.corners[:, None] + arcs).ravel())
        return np.array(list(dict.fromkeys(map(tuple, points))))  # Neighbouring arcs may meet.

    def bounds(self, pose: Pose) -> tuple[float, float, float, float]:
        """Return the least upright world rectangle round the figure, with its arcs exact."""
        corners = pose.placed(self.corners)
        radii = np.array([self.radii.real, self.radii.imag * 1j])
        reach = np.hypot(*pose._replace(origin=0).placed(radii))
        low, high = corners.min(axis=0) - reach, corners.max(axis=0) + reach
        x, y, width, height = np.concatenate([low, high - low]).round(PLACES).tolist()
        return x, y, width, height
