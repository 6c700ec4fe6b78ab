"""Polygons and free triangles. Each triangle is one quad, whose vertices are in the geometry."""

import mapbox_earcut
import numpy as np

from glsprites.batch import looks
from glsprites.batch.drawlist import DrawList
from glsprites.batch.extras import USUAL_Z
from glsprites.batch.looks import LOOKS, Tints
from glsprites.batch.quads import HALF_PIXEL, TRIANGLE, QuadTable, as_pairs
from glsprites.checks import arrays, values
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Array
from glsprites.drawables.shapes.forms import WHITE_TEXEL
from glsprites.drawables.shapes.pieces import checked_points, origin_of, pieces_run, pieces_table
from glsprites.drawables.vertices import VERTEX_DTYPE, checked_fields, rgba_of
from glsprites.model.texture import Picture, check_picture

# A vertex's three rows, as shapes.glsl reads them.
_VERTEX = np.dtype(
    [
        ("point", "<c8"),
        ("texel", "<c8"),
        ("color", "<f4", 4),
        ("nudge", "<c8"),
        ("rhw", "<f4"),
        ("z", "<f4"),
    ]
)
_VERTEX_BYTES = np.dtype((np.void, _VERTEX.itemsize))  # numpy copies these far faster than records.
_WHITE_TABLE = pieces_table(WHITE_TEXEL, (0, 0, 1, 1), TRIANGLE)
_LONGEST_NUDGE = 2


def record_polygon(
    draw_list: DrawList, points: Positions, color: Tints, opacity: float, look: dict[str, Array]
) -> None:
    """Record `draw_polygon`, given its checked look."""
    corners = checked_points(points, 3)
    if color is None:
        raise TypeError("color must be a colour, or one for each point, not None")
    tints = looks.per_sprite("color", LOOKS["tint"], color, (len(corners),)).rows
    tints = looks.faded(tints, np.array(values.fraction("opacity", opacity)))
    pairs = as_pairs(corners)
    indexes = mapbox_earcut.triangulate_float64(pairs, np.array([len(pairs)], np.uint32))
    vertices, origin = np.zeros(len(corners), _VERTEX), origin_of(corners)
    vertices["point"], vertices["rhw"] = corners - origin, 1
    vertices["color"] = tints.view(np.uint8).reshape(-1, 4) / 255
    vertices["z"] = look.get("window_z", USUAL_Z)
    uv = (pairs - pairs.min(axis=0)) / np.ptp(pairs, axis=0).clip(min=1e-9)  # For an effect.
    vertices["texel"] = uv[:, 0] + 1j * uv[:, 1]
    _record(draw_list, _WHITE_TABLE, origin, vertices, indexes, look)


def record_triangles(
    draw_list: DrawList,
    texture: Picture | None,
    given: Array,
    indexes: Array | list[int] | None,
    opacity: float,
    look: dict[str, Array],
) -> None:
    """Record `draw_triangles`, given its checked look."""
    check_picture(picture := WHITE_TEXEL if texture is None else texture)
    if not isinstance(given, np.ndarray) or given.dtype != VERTEX_DTYPE:
        raise TypeError(f"vertices must be an array of VERTEX_DTYPE, not {given!r}")
    given, fraction = given.ravel(), values.fraction("opacity", opacity)
    fields, numbers = checked_fields(given), _checked_indexes(indexes, len(given))
    if not len(numbers):
        return
    corners = fields[:, 0].astype(np.float64) + 1j * fields[:, 1] + complex(HALF_PIXEL, HALF_PIXEL)
    vertices, origin = np.zeros(len(given), _VERTEX), origin_of(corners)
    vertices["point"], vertices["rhw"] = corners - origin, given["rhw"]
    vertices["z"] = arrays.finite("the vertices' z", given["z"]).clip(0, 1)
    vertices["color"] = rgba_of(given) / 255
    vertices["color"][:, 3] = np.rint(rgba_of(given)[:, 3] * fraction) / 255
    # The whole texels round the triangles, at least one each way, are their source rectangle.
    texels = np.rint(fields[:, 2:4] * np.array(picture.size) * 256) / 256
    first = np.floor(texels.min(axis=0))
    width, height = np.maximum(np.ceil(texels.max(axis=0)) - first, 1).tolist()
    vertices["texel"] = (texels - first) @ [1, 1j]
    table = pieces_table(picture, (first[0], first[1], width, height), TRIANGLE)
    look = look | {"window_z": np.array(USUAL_Z, np.float32)}  # The vertices' own are read.
    _record(draw_list, table, origin, vertices, numbers, look)


def _checked_indexes(indexes: Array | list[int] | None, count: int) -> Array:
    numbers = np.arange(count) if indexes is None else arrays.as_array("indexes", indexes).ravel()
    if len(numbers) % 3:
        what = "vertices" if indexes is None else "indexes"
        raise ValueError(f"each triangle takes three {what}, but there are {len(numbers)}")
    if len(numbers):
        numbers = arrays.array_of("indexes", numbers, "iu", "integers")
        for index in (int(numbers.min()), int(numbers.max())):
            if not 0 <= index < count:
                raise IndexError(f"index {index} is outside the {count} vertices")
    return numbers


def _record(
    draw_list: DrawList,
    table: QuadTable,
    origin: complex,
    vertices: Array,
    indexes: Array,
    look: dict[str, Array],
) -> None:
    triangles = indexes.astype(np.intp).reshape(-1, 3)
    if draw_list.state.antialias:
        vertices, triangles = _with_fringe(vertices, triangles)
    # Starting at the longest edge gives the smallest rectangle round a triangle.
    corners = vertices["point"][triangles]
    longest = abs(corners[:, [1, 2, 0]] - corners).argmax(axis=1)
    triangles = np.take_along_axis(triangles, (longest[:, None] + [0, 1, 2]) % 3, axis=1)
    rows = vertices.view(_VERTEX_BYTES).take(triangles.ravel()).view(np.float32).reshape(-1, 4)
    first = draw_list.geometry.add(rows)
    draw_list.add(pieces_run(table, origin, first + np.arange(0, len(rows), 9), look))


def _with_fringe(vertices: Array, triangles: Array) -> tuple[Array, Array]:
    """Draw the rim in by half a pixel, and add a band that fades out half a pixel beyond it."""
    points = vertices["point"].astype(np.complex128)
    a, b, c = points[triangles].T
    areas = ((b - a).conj() * (c - a)).imag
    triangles = np.where((areas < 0)[:, None], triangles[:, ::-1], triangles)[areas != 0]
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    place = np.unique(points, return_inverse=True)[1]  # Vertices at one point are one corner.
    forward, back = place[starts] << 32 | place[ends], place[ends] << 32 | place[starts]
    on_rim = ~np.isin(forward, back)
    starts, ends = starts[on_rim], ends[on_rim]

    edges, outward = points[ends] - points[starts], np.zeros(len(points), np.complex128)
    for each in (starts, ends):
        np.add.at(outward, place[each], edges / abs(edges) * -1j)
    # The sum of two unit normals, over its length squared, is half a pixel from both edges.
    lengths = abs(outward).clip(min=1e-9)
    nudges = (outward / lengths * np.minimum(1 / lengths, _LONGEST_NUDGE))[place]
    inner, outer = vertices.copy(), vertices.copy()
    inner["nudge"], outer["nudge"], outer["color"][:, 3] = -nudges, nudges, 0
    far_starts, far_ends = starts + len(points), ends + len(points)
    band = np.stack([starts, far_starts, ends, ends, far_starts, far_ends], axis=1).reshape(-1, 3)
    return np.concatenate([inner, outer]), np.concatenate([triangles, band])
