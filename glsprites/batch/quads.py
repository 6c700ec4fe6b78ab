"""The quad record that every way of drawing ends in, and the arithmetic that places it.

Points are complex numbers, x + yj, so that numpy moves both coordinates in one pass. They are in
Direct3D 8's pre-transformed space: pixel centres are whole numbers, and edges lie at halves.
"""

from dataclasses import dataclass
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.checks.values import Array
from glsprites.model.texture import Picture

PLACE = np.dtype([("rect", "<u2", 4), ("page", "<u2"), ("filtered", "<u2")])
"""Where a device keeps a texture. It stays zero until the quad is submitted."""

QUAD = np.dtype(
    [
        ("corner", "<c8"),  # Where the source rectangle's top left lands.
        ("shadow_depth", "<f4"),
        ("lookup", "<f4"),  # The quad's scene, or its mesh counted from 1.
        ("across", "<c8"),  # From the corner to the top right.
        ("down", "<c8"),  # From the corner to the bottom left.
        ("source", "<f4", 4),  # x, y, width, height in texels.
        ("tint", "<u4"),  # The bytes R, G, B, A.
        ("place", f"V{PLACE.itemsize}"),
    ]
)

HALF_PIXEL = 0.5
WHITE = 0xFFFFFFFF

Features: TypeAlias = frozenset[str]
"""The shader options that some quads need; `varyings.glsl` says what each means."""

NO_FEATURES: Features = frozenset()
_QUAD_BYTES = np.dtype((np.void, QUAD.itemsize))  # Copying by fields is many times slower.


@dataclass(eq=False, slots=True)
class Templates:
    """Quads for runs to copy from, and for each the index of its picture in `pictures`."""

    quads: Array
    picture_indexes: Array
    pictures: tuple[Picture, ...]

    def placed(self, places: Array) -> Array:
        """Return a copy of the quads, given the `PLACE` of each picture."""
        quads = self.quads.view(_QUAD_BYTES).copy().view(QUAD)
        quads["place"] = places.view(QUAD["place"]).take(self.picture_indexes)
        return quads


_sheet_templates: WeakKeyDictionary[Sheet, Templates] = WeakKeyDictionary()


def sheet_templates(sheet: Sheet) -> Templates:
    """Return an unposed quad for each frame of a sheet."""
    if not isinstance(sheet, Sheet):
        raise TypeError(f"sheet must be a Sheet, not {sheet!r}; Sheet.from_images wraps textures")
    if sheet not in _sheet_templates:
        table = sheet._table
        quads = unposed(table.rects, table.rects[:, 2:], table.anchors)
        _sheet_templates[sheet] = Templates(quads, table.picture_indexes, table.pictures)
    return _sheet_templates[sheet]


def unposed(sources: Array, sizes: Array, anchors: Array) -> Array:
    """Return upright white quads with their anchors at the origin."""
    quads = np.zeros(len(sources), QUAD)
    quads["corner"] = -as_points(anchors)
    quads["across"].real = sizes[:, 0]
    quads["down"].imag = sizes[:, 1]
    quads["source"] = sources
    quads["tint"] = WHITE
    return quads


def pose(quads: Array, points: Array, scale: Array | None, rotation: Array | None) -> None:
    """Scale unposed quads, rotate them, and move their anchors to `points`, in place.

    Every path takes these steps in this order in float32, so all give the same pixels.
    """
    corner = quads["corner"]
    if scale is not None or rotation is not None:
        across, down = quads["across"], quads["down"]
        x, y, width, height = corner.real, corner.imag, across.real, down.imag
        if scale is not None:
            x, width = x * scale[:, 0], width * scale[:, 0]
            y, height = y * scale[:, 1], height * scale[:, 1]
        if rotation is not None:
            cos, sin = turn(rotation)
            x, y = x * cos - y * sin, x * sin + y * cos
            across.imag, down.real = width * sin, height * -sin
            width, height = width * cos, height * cos
        corner.real, corner.imag, across.real, down.imag = x, y, width, height
    corner += points


def turn(degrees: Array) -> tuple[Array, Array]:
    """Return float32 cosines and sines, which are exact for quarter turns."""
    radians = (degrees - 360 * np.rint(degrees / 360)) * np.float32(np.pi / 180)
    # Passing through 3 rounds off the last bits, where cos(90) differs from zero.
    return np.cos(radians) + 3 - 3, np.sin(radians) + 3 - 3


def as_points(pairs: Array) -> Array:
    """Return `(n, 2)` numbers as `(n,)` points."""
    return np.ascontiguousarray(pairs, np.float32).view(np.complex64)[:, 0]


def as_pairs(points: Array) -> Array:
    """Return points as `(..., 2)` numbers."""
    return np.stack([points.real, points.imag], axis=-1)


def pretransformed(positions: Array) -> Array:
    """Return `(n, 2)` positions as fresh points, offset by Direct3D's half pixel."""
    return as_points(np.subtract(positions, HALF_PIXEL, dtype=np.float32))


def features(**needed: object) -> Features:
    """Return the features whose keyword is true."""
    return frozenset([name.upper() for name in needed if needed[name]])
