"""A stamp: one quad as a single-sprite call records it, for numpy to expand with all the rest.

Packing bytes is the cheapest thing that Python can do for each sprite. A stamp ends with its
style, the fields that seldom change, so that a caller can pack that part once.
"""

import struct

import numpy as np

from glsprites import values
from glsprites.assets.texture import Picture
from glsprites.recording import columns
from glsprites.recording.quads import Templates, features, pose, pretransformed, unposed
from glsprites.recording.runs import Run, look_features
from glsprites.values import LARGEST, Array, Color, Numbers

_FIELDS = (
    *("x", "y", "width", "height", "source_left", "source_top", "source_width", "source_height"),
    *("anchor_x", "anchor_y", "shadow_depth", "slot"),
    *("scale_x", "scale_y", "rotation", "order", "tint", "mesh"),
)
_STYLE = struct.Struct("6d")

pack_stamp = struct.Struct(f"12d{_STYLE.size}s").pack
"""Packs the first twelve of `_FIELDS` and a style. `slot` numbers the stamp's picture."""


def pack_style(
    tint: Color | None = None,
    scale: float | Numbers = 1,
    rotation: float = 0,
    order: float = 0,
    mesh: int = 0,
) -> bytes:
    """Check and pack the end of a stamp."""
    rotation, order = values.number("rotation", rotation), values.number("order", order)
    return _STYLE.pack(*columns.scale(scale), rotation, order, columns.tint(tint), mesh)


PLAIN = pack_style()


def expand(stamps: list[bytes], pictures: tuple[Picture, ...]) -> Run:
    """Turn stamps into finished quads. Raises `ValueError` if a field is not finite."""
    rows = np.frombuffer(b"".join(stamps)).reshape(len(stamps), len(_FIELDS))
    if not -LARGEST < rows.min() <= rows.max() < LARGEST:
        row, field = np.argwhere(~(abs(rows) < LARGEST))[0]
        values.number(f"the {_FIELDS[field]} of a sprite in this frame", rows[row, field])
    fields = rows.T.copy()  # Contiguous fields make every pass below several times quicker.
    position, size, source, anchor = fields[0:2], fields[2:4], fields[4:8], fields[8:10]
    shadow_depth, slot, scale = fields[10], fields[11].astype(np.intp), fields[12:14]
    rotation, order, tint, mesh = fields[14:]

    one_to_one = (size == source[2:]).all() and (source == np.floor(source)).all()
    picture_size = np.array([picture._size for picture in pictures]).T.take(slot, axis=1)
    wrapped = source.min() < 0 or (source[:2] + source[2:] > picture_size).any()
    if wrapped:
        _fold(source, size, anchor, picture_size)
    look = look_features(scale, rotation, tint, shadow_depth)

    quads = unposed(source.T, size.T, anchor.T)
    pose(
        quads,
        pretransformed(position.T),
        scale.T.astype(np.float32) if "MAPPED" in look else None,
        rotation.astype(np.float32) if "TURNED" in look else None,
    )
    quads["tint"], quads["shadow_depth"], quads["lookup"] = tint, shadow_depth, mesh
    needed = look | features(mapped=not one_to_one, wrapped=wrapped, meshes=mesh.any())
    return Run(Templates(quads, slot, pictures), np.arange(len(quads)), needed, order=order)


def _fold(source: Array, size: Array, anchor: Array, picture_size: Array) -> None:
    """Start each source inside its picture, and make a reversed source a mirrored quad."""
    reversed_ = source[2:] < 0
    source[:2] = (source[:2] + source[2:] * reversed_) % picture_size
    source[2:] = abs(source[2:])
    anchor -= size * reversed_
    size[reversed_] *= -1
