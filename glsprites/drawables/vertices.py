"""Direct3D 8's vertex record, and the drawing of vertices that a `Sprite` subclass made itself."""

import numpy as np

from glsprites.batch.drawlist import DrawList
from glsprites.batch.extras import USUAL_Z, Extras, pack_extras
from glsprites.batch.quads import FREE_QUAD, HALF_PIXEL, MESH
from glsprites.batch.singles import Box, pack_look, pack_patch
from glsprites.checks.values import LARGEST, Array
from glsprites.model.texture import Picture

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
    shadow_depth: float,
    order: float,
    extras: Extras,
) -> None:
    """Record four vertices: as an ordinary quad if they make one, and otherwise as a mesh."""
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
        look = pack_look(colors[0], 1, 1, 90.0 * is_sideways, order, shadow_depth)
        mesh = None
    else:  # The whole texels round a mesh, at least one each way, are its source rectangle.
        first = np.floor(texels.min(axis=0))
        last = np.maximum(np.ceil(texels.max(axis=0)), first + 1)
        rows = (
            np.hstack([points - points[0], texels - first]),
            colors / 255,
            vertices["rhw"],
            depths,
        )
        size, mesh = last - first, np.vstack(rows)  # As shapes.glsl reads them.
        look = pack_look(order=order, shadow_depth=shadow_depth)
    (x, y), (width, height), (left, top) = points[0] + HALF_PIXEL, size, first
    source = left, top, last[0] - left, last[1] - top
    form = () if mesh is None else (FREE_QUAD, draw_list.geometry.add(mesh), MESH)
    patch = pack_patch(picture, (width, height), source, (0, 0), *form)
    packed = _with_depths(extras, depths, source)
    draw_list.add_single(packed + look + patch, float(x), float(y), picture)


def _with_depths(extras: Extras, depths: Array, source: Box) -> bytes:
    """Pack a sprite's extras, with its vertices' depths in place of its own."""
    params, _, mask_id = extras
    if (depths == USUAL_Z).all():
        return pack_extras(params, None, mask_id)
    # A source that runs backwards has its corner at the quad's other side.
    grid = depths.reshape(2, 2)[:: -1 if source[3] < 0 else 1, :: -1 if source[2] < 0 else 1]
    (z, right), (below, _) = grid.tolist()
    return pack_extras(params, z, mask_id, (right - z, below - z))


def _is_upright(corners: Array) -> bool:
    (left, top), (right, top_2), (left_2, bottom), (right_2, bottom_2) = corners.tolist()
    return (left, top, right, bottom) == (left_2, top_2, right_2, bottom_2)
