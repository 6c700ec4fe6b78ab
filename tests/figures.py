"""Plane figures in numpy: which points each holds, and how much of each pixel. Points are complex.

None of this is worked out as the shaders do it.
"""

from itertools import pairwise

import numpy as np

SIZE = WIDTH, HEIGHT = 64, 48
CORNERS = np.arange(WIDTH) + 1j * np.arange(HEIGHT)[:, None]
CENTERS = CORNERS + (0.5 + 0.5j)


def pairs(points):
    return np.stack([np.real(points), np.imag(points)], axis=-1)


def area_of(polygon):
    return abs((polygon.conj() * np.roll(polygon, -1)).imag.sum()) / 2


def rectangle(x, y, width, height):
    return complex(x, y) + np.array([0, width, width + 1j * height, 1j * height])


def bar(start, end, width):
    side = (end - start) / abs(end - start) * 0.5j * width
    return np.array([start - side, end - side, end + side, start + side])


def regular(center, radius, sides=256):
    return center + radius * np.exp(2j * np.pi * np.arange(sides) / sides)


def star(rng, center, radius, count):
    """A concave polygon that does not cross itself."""
    angles = (np.arange(count) + rng.uniform(0, 0.8, count)) / count
    return center + rng.uniform(0.2, 1, count) * radius * np.exp(2j * np.pi * angles)


def in_polygon(polygon, points):
    """Count the edges to the right of each point. Left and top edges are inside."""
    inside = np.zeros(points.shape, bool)
    for a, b in pairwise([*polygon, polygon[0]]):
        a, b = (a, b) if a.imag < b.imag else (b, a)
        is_level_with = (a.imag <= points.imag) & (points.imag < b.imag)
        inside ^= is_level_with & ((np.conj(b - a) * (points - a)).imag > 0)
    return inside


def stroke(points, width, closed=False):
    """Return a polyline as polygons: a bar for each piece, and a mitre for each joint."""
    points = [*points, points[0]] if closed else list(points)
    polygons = [bar(a, b, width) for a, b in pairwise(points)]
    points += points[1:2] * closed
    for before, joint, after in zip(points, points[1:], points[2:], strict=False):
        into, out = ((b - a) / abs(b - a) for a, b in [(before, joint), (joint, after)])
        turn = np.angle(out / into)
        outward = -0.5j * width * np.sign(turn)
        sine, cosine = np.sin(abs(turn) / 2), np.cos(turn / 2)
        is_cut = width / 2 > max(width, 0.75) * cosine
        reach = (
            (max(width, 0.75) - width / 2 * cosine) / sine if is_cut else width / 2 * sine / cosine
        )
        one, other = joint + into * outward, joint + out * outward
        polygons.append(np.array([joint, one, one + into * reach, other - out * reach, other]))
    return polygons


def in_any(polygons, points):
    return np.any([in_polygon(polygon, points) for polygon in polygons], axis=0)


def assert_covers(drawn, holds):
    """Check which pixels are drawn, but for those whose centres are all but on an edge."""
    nearby = np.array([holds(CENTERS + step) for step in regular(0, 0.005, 4) * (0.8 + 0.6j)])
    is_sure = (nearby == nearby[0]).all(axis=0)
    assert nearby.any()
    assert np.argwhere(is_sure & (drawn != nearby[0])).tolist() == []


def shares(polygon):
    """Return the area of a polygon in each pixel: that left of each edge, added or taken away."""
    total, rows = np.zeros((HEIGHT, WIDTH)), np.arange(HEIGHT)
    a, b = polygon[:, None], np.roll(polygon, -1)[:, None]
    start, end = a.imag.clip(rows, rows + 1), b.imag.clip(rows, rows + 1)
    edges, rows = crossed = np.nonzero(start != end)
    a, step, start, end = a[edges], (b - a)[edges], start[crossed][:, None], end[crossed][:, None]
    x0, x1 = (
        a.real + (y - a.imag) * step.real / step.imag - np.arange(WIDTH) for y in (start, end)
    )
    x1 = np.where(abs(x1 - x0) < 1e-6, x0 + 1e-6, x1)
    integrals = [x.clip(0, 1) ** 2 / 2 + (x - 1).clip(min=0) for x in (x0, x1)]
    np.add.at(total, rows, (integrals[1] - integrals[0]) / (x1 - x0) * (end - start))
    return abs(total)


def union_shares(polygons):
    """Return the share of each pixel that any polygon holds, from 233 points spread over it."""
    spread = (np.arange(233) + 0.5) / 233 + 1j * ((np.arange(233) * 144 % 233) + 0.5) / 233
    held = np.zeros((HEIGHT, WIDTH, 233), bool)
    for polygon in polygons:
        (left, top), (right, bottom) = pairs(polygon).min(axis=0), pairs(polygon).max(axis=0)
        near = np.s_[max(int(top), 0) : int(bottom) + 1, max(int(left), 0) : int(right) + 1]
        held[near] |= in_polygon(polygon, CORNERS[near][..., None] + spread)
    return held.mean(axis=-1)
