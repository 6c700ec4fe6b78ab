"""Direct3D 8's vertex record, and the drawing of vertices that a `Sprite` subclass made itself."""

import numpy as np

from glsprites.batch.drawlist import DrawList
from glsprites.batch.quads import HALF_PIXEL
from glsprites.batch.singles import pack_look, pack_patch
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


def record_vertices(
    draw_list: DrawList,
    vertices: Array,
    picture: Picture,
    shadow_depth: float,
    order: float,
    params: bytes,
) -> None:
    """Record four vertices: as an ordinary quad if they make one, and otherwise as a mesh."""
    fields = np.stack([vertices[name] for name in ("x", "y", "tu", "tv", "rhw")], axis=1)
    if not (abs(fields) < LARGEST).all() or (vertices["rhw"] <= 0).any():
        raise ValueError(f"vertices must be finite, with rhw above zero, not {vertices}")
    points = fields[:, :2].astype(np.float64)
    # Rounding to 256ths of a texel undoes the error of dividing by the texture's size.
    texels = np.rint(fields[:, 2:4] * np.array(picture.size) * 256) / 256
    colors = vertices["color"].copy().view(np.uint8).reshape(4, 4)[:, [2, 1, 0, 3]]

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
        rows = np.hstack([points - points[0], texels - first]), colors / 255, vertices["rhw"]
        size, mesh = last - first, np.vstack(rows)  # As quad.glsl reads them.
        look = pack_look(order=order, shadow_depth=shadow_depth)
    (x, y), (width, height), (left, top) = points[0] + HALF_PIXEL, size, first
    source = left, top, last[0] - left, last[1] - top
    number = 0 if mesh is None else len(draw_list.meshes) + 1
    patch = pack_patch(picture, (width, height), source, (0, 0), number)
    if mesh is not None:
        draw_list.meshes.append(mesh)
    draw_list.add_single(params + look + patch, float(x), float(y), picture)


def _is_upright(corners: Array) -> bool:
    (left, top), (right, top_2), (left_2, bottom), (right_2, bottom_2) = corners.tolist()
    return (left, top, right, bottom) == (left_2, top_2, right_2, bottom_2)
