"""Stamps: what single-sprite calls record, at the least cost that Python allows.

A stamp is one row of a bulk call's columns, packed as bytes: a position, a template's number and
a style. A template is an unposed quad. It is checked and packed when it is first used in a frame,
and found by a key after that, so the sprites that share it pay for one dictionary look-up.
"""

import struct
from collections.abc import Hashable
from typing import TypeAlias

import numpy as np

from glsprites import values
from glsprites.assets.frame import Frame
from glsprites.assets.texture import Picture
from glsprites.recording import columns
from glsprites.recording.quads import HALF_PIXEL, NO_FEATURES, QUAD, WHITE, Templates
from glsprites.recording.runs import Run, look_features
from glsprites.values import Array, Color, Numbers, Point

Box: TypeAlias = tuple[float, float, float, float]

_STAMP = np.dtype(
    [
        ("position", "c16"),
        ("template", "i8"),
        ("order", "f8"),  # The style starts here.
        ("scale", "f4", 2),
        ("rotation", "f4"),
        ("tint", "u4"),
    ]
)
_STYLE = struct.Struct("d3fI")
_pack_quad = struct.Struct("<12fI12x").pack  # A `QUAD`.

pack_stamp = struct.Struct(f"2dq{_STYLE.size}s").pack
"""Packs x, y, a template's number and a style. The position must be finite."""


def pack_style(
    tint: Color | None = None, scale: float | Numbers = 1, rotation: float = 0, order: float = 0
) -> bytes:
    """Check and pack the end of a stamp, which a caller may keep and use again."""
    order, rotation = values.number("order", order), values.number("rotation", rotation)
    return _STYLE.pack(order, *columns.scale(scale), rotation, columns.tint(tint))


PLAIN = pack_style()
_PLAIN_LOOK = PLAIN[_STAMP["order"].itemsize :]
_HALF_PIXEL = np.complex64(complex(HALF_PIXEL, HALF_PIXEL))


class Stamps:
    """One frame's stamps. Callers look a key up in `templates`, and append to `rows`."""

    def __init__(self) -> None:
        self.rows: list[bytes] = []
        self.templates: dict[Hashable, int] = {}
        self.meshes: list[Array] = []
        self._quads: list[bytes] = []
        self._pictures: dict[Picture, int] = {}
        self._picture_indexes: list[int] = []
        self._features: set[str] = set()
        self._keyed_by_id: list[object] = []  # Kept alive, so that no other takes their id.

    def add_template(
        self,
        picture: Picture,
        size: Point,
        source: Box,
        anchor: Point = (0, 0),
        shadow_depth: float = 0,
        mesh: Array | None = None,
    ) -> int:
        """Return the number of a new template. All but the shadow's depth must be checked."""
        if not isinstance(picture, Picture):
            raise TypeError(f"texture must be a Texture or a RenderTarget, not {picture!r}")
        if values.number("shadow_depth", shadow_depth) > 0:
            self._features.add("SHADOWS")
        (width, height), (x, y), (left, top, across, down) = size, anchor, source
        if width != across or height != down or left % 1 or top % 1 or across % 1 or down % 1:
            self._features.add("MAPPED")
        limit_x, limit_y = picture._size
        if not (0 <= left <= left + across <= limit_x and 0 <= top <= top + down <= limit_y):
            self._features.add("WRAPPED")
            left, across, x, width = _folded(left, across, x, width, limit_x)
            top, down, y, height = _folded(top, down, y, height, limit_y)
        lookup = 0
        if mesh is not None:
            self._features.add("MESHES")
            self.meshes.append(mesh)
            lookup = len(self.meshes)
        self._quads.append(
            _pack_quad(
                -x, -y, shadow_depth, lookup, width, 0, 0, height, left, top, across, down, WHITE
            )
        )
        self._picture_indexes.append(self._pictures.setdefault(picture, len(self._pictures)))
        return len(self._quads) - 1

    def add_frame(self, frame: Frame | Picture, shadow_depth: float) -> int:
        """Return the number of a new template, which is keyed by `(id(frame), shadow_depth)`."""
        if isinstance(frame, Frame):
            picture, rect, anchor = frame.texture, frame.rect, frame.anchor
        elif isinstance(frame, Picture):
            picture, rect, anchor = frame, (0, 0, *frame._size), (0, 0)
        else:
            raise TypeError(f"frame must be a Frame, a Texture or a RenderTarget, not {frame!r}")
        number = self.add_template(picture, rect[2:], rect, anchor, shadow_depth)
        self.templates[id(frame), shadow_depth] = number
        self._keyed_by_id.append(frame)
        return number

    def run(self) -> Run:
        """Return all the stamps as one run."""
        packed = b"".join(self.rows)
        rows = np.frombuffer(packed, _STAMP)
        quads = np.frombuffer(b"".join(self._quads), QUAD)
        look = NO_FEATURES
        if packed.count(_PLAIN_LOOK) < len(rows):
            look = look_features(rows["scale"], rows["rotation"], rows["tint"], None)
        return Run(
            Templates(quads, np.array(self._picture_indexes, np.intp), tuple(self._pictures)),
            rows["template"],
            look | self._features,
            rows["position"].astype(np.complex64) - _HALF_PIXEL,
            scale=rows["scale"] if "MAPPED" in look else None,
            rotation=rows["rotation"] if "TURNED" in look else None,
            tint=rows["tint"] if "TINTED" in look else None,
            order=rows["order"],
        )


def _folded(start: float, length: float, anchor: float, size: float, limit: int) -> Box:
    """Start a source inside its picture, on one axis, and turn a reversed one into a mirror."""
    if length < 0:
        start, length, anchor, size = start + length, -length, anchor - size, -size
    return start % limit, length, anchor, size
