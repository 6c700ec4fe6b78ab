"""Direct3D 8's vertex record, and the drawing of vertices that a `Sprite` subclass made itself."""

from contextlib import nullcontext

import numpy as np

from glsprites.batch.drawlist import DrawList
from glsprites.checks import arrays
from glsprites.checks.arrays import as_pairs
from glsprites.checks.values import LARGEST, Array, Point
from glsprites.kernel.buffer import push
from glsprites.kernel.look import Look, packed_color
from glsprites.kernel.quad import cut, quad_of
from glsprites.kernel.record import FREE_QUAD, HALF_PIXEL, MESH
from glsprites.model.texture import Picture, check_picture

VERTEX_DTYPE = np.dtype(
    [
        (name, "<u4" if name == "color" else "<f4")
        for name in ("x", "y", "z", "rhw", "color", "tu", "tv")
    ]
)
"""A pre-transformed vertex: `x y z rhw color tu tv` in 28 bytes, with `color` as 0xAARRGGBB."""


def check_vertex_array(name: str, array: object) -> Array:
    """Return `array` if it holds exactly four vertices."""
    if not isinstance(array, np.ndarray) or array.dtype != VERTEX_DTYPE:
        raise TypeError(f"{name} must be an array of VERTEX_DTYPE, not {array!r}")
    if array.shape != (4,):
        raise ValueError(f"{name} must have the shape (4,), not {array.shape}")
    return array


def checked_fields(vertices: Array) -> Array:
    """Return each vertex's x, y, tu, tv and rhw, if they can be drawn."""
    fields = np.stack([vertices[name] for name in ("x", "y", "tu", "tv", "rhw")], axis=1)
    if not (abs(fields) < LARGEST).all() or (vertices["rhw"] <= 0).any():
        raise ValueError(f"vertices must be finite, with rhw above zero, not {vertices}")
    return fields


def rgba_of(vertices: Array) -> Array:
    """Return each vertex's colour as four bytes."""
    return vertices["color"].copy().view(np.uint8).reshape(-1, 4)[:, [2, 1, 0, 3]]


def record_vertices(
    draw_list: DrawList,
    vertices: Array,
    picture: Picture,
    look: Look,
    pin: Point,
) -> None:
    """Record four vertices: as an ordinary quad if they make one, and otherwise as a mesh.

    Their colour, turn and depths are put into `look`.
    """
    check_picture(picture)
    fields = checked_fields(vertices)
    points = fields[:, :2].astype(np.float64)
    # Rounding to 256ths of a texel undoes the error of dividing by the texture's size.
    texels = np.rint(fields[:, 2:4] * np.array(picture.size) * 256) / 256
    colors = rgba_of(vertices)

    depths = np.nan_to_num(vertices["z"]).clip(0, 1)
    is_even = (colors == colors[0]).all() and (vertices["rhw"] == vertices["rhw"][0]).all()
    is_sideways = _is_upright(points[:, ::-1]) and not _is_upright(points)
    if is_even and (is_sideways or _is_upright(points)) and _is_upright(texels):
        first, last, size = texels[0], texels[3], points[3] - points[0]
        size = size[::-1] * (1, -1) if is_sideways else size
        look.tint, look.rotation = packed_color("color", colors[0]), 90.0 * is_sideways
        mesh = None
    else:  # The whole texels round a mesh, at least one each way, are its source rectangle.
        transform = draw_list.transform
        points = as_pairs(transform.of(arrays.points(points + HALF_PIXEL))) - HALF_PIXEL
        moved = transform.of(complex(*pin))
        pin = moved.real, moved.imag
        first = np.floor(texels.min(axis=0))
        last = np.maximum(np.ceil(texels.max(axis=0)), first + 1)
        rows = (
            np.hstack([points - points[0], texels - first]),
            colors / 255,
            vertices["rhw"],
            depths,
        )
        size, mesh = last - first, np.vstack(rows)  # As shapes.glsl reads them.
    (x, y), (width, height), (left, top) = (points[0] + HALF_PIXEL).tolist(), size.tolist(), first
    across, down = (last - first).tolist()
    quad = cut(quad_of(picture), left, top, across, down, 0, 0, width, height)
    if mesh is not None:
        quad.form, quad.detail = FREE_QUAD, draw_list.geometry.add(mesh)
        quad.traits |= MESH
        draw_list.geometry.has_free_quads = True
    # A source that runs backwards has its corner at the quad's other side.
    grid = depths.reshape(2, 2)[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
    (z, right), (below, _) = grid.tolist()
    look.window_z, look.z_across, look.z_down = z, right - z, below - z
    with nullcontext() if mesh is None else draw_list.untransformed():
        push(draw_list, quad, look, *pin, x - pin[0], y - pin[1])


def _is_upright(corners: Array) -> bool:
    (left, top), (right, top_2), (left_2, bottom), (right_2, bottom_2) = corners.tolist()
    return (left, top, right, bottom) == (left_2, top_2, right_2, bottom_2)
