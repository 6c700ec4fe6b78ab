"""The layout of a quad as the GPU reads it, and of the record that `push` writes.

Points are complex numbers, x + yj, so that numpy moves both coordinates in one pass.
"""

from typing import Any

import numpy as np

QUAD = np.dtype(
    [
        ("tint", "<u4"),  # The bytes R, G, B, A.
        ("scene", "<f4"),
        ("shadow_depth", "<f4"),
        ("traits", "<u2"),
        ("form", "u1"),
        ("is_only_shadow", "u1"),  # A shape of many quads casts all its shadows first.
        ("image", "<f4"),  # Its picture's number in the image table.
        ("detail", "<f4"),  # What its form needs: an outline's thickness, or a row of the geometry.
        ("corner", "<c8"),  # Where the source rectangle's top left lands.
        ("across", "<c8"),  # From the corner to the top right.
        ("down", "<c8"),  # From the corner to the bottom left.
        ("source", "<f4", 4),  # x, y, width, height in texels.
    ]
)
"""64 bytes, which is one cache line."""

EXTRAS = np.dtype(
    [
        ("effect_params", "<f4", 4),
        ("window_z", "<f4"),
        ("z_slopes", "<f4", 2),  # How much `window_z` grows across the quad, and down it.
        ("mask_id", "<f4"),
        ("pin", "<c8"),  # The pre-transformed world point from which a screen-sized quad hangs.
        ("radius", "<f4"),  # Of a box's corners.
        ("margins", "<f4", 4),  # The texels trimmed off its frame's left, top, right and bottom.
    ]
)
"""The values that few quads have. They travel beside the quads, in frames that use them."""

RECORD = np.dtype(
    [
        ("quad", QUAD),  # Not yet posed: it is upright, and its anchor is at the origin.
        ("position", "<c8"),
        ("scale", "<f4", 2),
        ("rotation", "<f8"),  # It becomes a float32 once whole turns are taken off.
        ("order", "<f8"),
        ("extras", EXTRAS),
    ],
    align=True,
)

# A quad's traits are the ways in which it differs from a plain copy of some texels. They are
# noted when it is made, so that nothing has to inspect every field of every quad at each frame.
SCALED = 1  # It is not one texel to one pixel.
TURNED = 2
TINTED = 4
SHADOWED = 8
WRAPS = 16  # Its source leaves its picture.
MESH = 32  # Four free vertices take the place of its corner and edges.
TILE = 64  # It is a cell of a grid, and shares its edges with its neighbours.
SHAPED = 128  # The fragment stage cuts a shape out of it.
GRADED = 256  # It is a piece of a polyline that has a width and a colour for each point.

# A quad's form says what its corner and edges stand for. `shaders/shapes.glsl` has the details.
PICTURE, BOX, BAR, DISC, FREE_QUAD, TRIANGLE, SEGMENT = range(7)

HALF_PIXEL = 0.5
WHITE = 0xFFFFFFFF
USUAL_Z = 0.5


def offset_of(*names: str) -> int:
    """Return where a field of `RECORD`, or a field of that field, starts, counted in four bytes."""
    field: Any = RECORD
    offset = 0
    for name in names:
        field, start = field.fields[name]
        offset += start
    return offset // 4
