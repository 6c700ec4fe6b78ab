"""Stamps: what single-sprite calls record, at the least cost that Python allows.

A stamp is three numbers in a list: x, y and the number of a template. A template is an unposed
quad. It is checked and packed when it is first used in a frame, and found by a key after that, so
the sprites that share it pay for one dictionary look-up. The few stamps that are tinted, scaled,
rotated or ordered also get a style. Together they make the columns of one bulk call.
"""

import math
import struct
from collections.abc import Hashable
from typing import TypeAlias

import numpy as np

from glsprites.batch import columns
from glsprites.batch.quads import HALF_PIXEL, QUAD, WHITE, Templates
from glsprites.batch.runs import Run, look_features
from glsprites.checks import values
from glsprites.checks.values import Array, Color, Numbers, Point
from glsprites.model.frame import Frame
from glsprites.model.texture import Picture, check_picture

Box: TypeAlias = tuple[float, float, float, float]

_STAMP = np.dtype([("position", "c16"), ("template", "f8")])
_STYLE = np.dtype([("order", "f8"), ("scale", "f4", 2), ("rotation", "f4"), ("tint", "u4")])
_HALF_PIXEL = np.complex64(complex(HALF_PIXEL, HALF_PIXEL))

_pack_quad = struct.Struct("<12fI12x").pack

pack_checked_style = struct.Struct("d3fI").pack
"""Packs the fields of `_STYLE`, which must be sound."""


def pack_style(
    tint: Color | None = None, scale: float | Numbers = 1, rotation: float = 0, order: float = 0
) -> bytes:
    """Check and pack a style, which a caller may keep and use again."""
    order, rotation = values.number("order", order), values.number("rotation", rotation)
    rotation = math.remainder(rotation, 360)  # Before float32 loses its last degrees.
    return pack_checked_style(order, *columns.scale(scale), rotation, columns.tint(tint))


PLAIN = pack_style()


class Stamps:
    """One frame's stamps. Callers look a key up in `templates`, and may append to `rows`."""

    def __init__(self) -> None:
        self.rows: list[float] = []
        self.templates: dict[Hashable, float] = {}
        self.meshes: list[Array] = []
        self._styles: list[bytes] = []
        self._styled: list[int] = []  # For each style, its first stamp and how many it has.
        self._quads: list[bytes] = []
        self._pictures: dict[Picture, int] = {}
        self._picture_indexes: list[int] = []
        self._features: set[str] = set()
        self._keyed_by_id: list[object] = []  # Kept alive, so that no other takes their id.

    def __len__(self) -> int:
        return len(self.rows) // 3

    def add(self, x: float, y: float, template: float, style: bytes) -> None:
        """Record a stamp at a finite position."""
        self.rows += x, y, template
        self.style_last(1, style)

    def style_last(self, count: int, style: bytes) -> None:
        """Give a style to the stamps that were just recorded."""
        if style != PLAIN:
            self._styled += len(self.rows) // 3 - count, count
            self._styles.append(style)

    def truncate(self, count: int) -> None:
        """Forget all but the first `count` stamps."""
        del self.rows[3 * count :]
        while self._styles and self._styled[-2] >= count:
            del self._styles[-1], self._styled[-2:]

    def add_template(
        self,
        picture: Picture,
        size: Point,
        source: Box,
        anchor: Point = (0, 0),
        shadow_depth: float = 0,
        mesh: Array | None = None,
    ) -> float:
        """Return the number of a new template. All but the shadow's depth must be checked."""
        check_picture(picture)
        if values.number("shadow_depth", shadow_depth) > 0:
            self._features.add("SHADOWS")
        (width, height), (x, y), (left, top, across, down) = size, anchor, source
        if width != across or height != down or left % 1 or top % 1 or across % 1 or down % 1:
            self._features.add("MAPPED")
        limit_x, limit_y = picture._size
        is_inside = 0 <= left < left + across <= limit_x and 0 <= top < top + down <= limit_y
        if width and height and not is_inside:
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
        return len(self._quads) - 1.0  # A float, as those pack the quickest.

    def add_frame(self, frame: Frame | Picture, shadow_depth: float) -> float:
        """Return the number of a new template, which is keyed by `(id(frame), shadow_depth)`."""
        if isinstance(frame, Picture):  # Making a `Frame` would take longer than all the rest.
            picture, rect, anchor = frame, (0, 0, *frame._size), (0.0, 0.0)
        else:
            picture, rect, anchor = as_frame(frame).texture, frame.rect, frame.anchor
        number = self.add_template(picture, rect[2:], rect, anchor, shadow_depth)
        self.templates[id(frame), shadow_depth] = number
        self._keyed_by_id.append(frame)
        return number

    def run(self) -> Run:
        """Return all the stamps as one run."""
        try:
            rows = np.frombuffer(struct.Struct(f"{len(self.rows)}d").pack(*self.rows), _STAMP)
        except struct.error:  # An array of one number passes the callers' quick checks.
            raise TypeError("a position in this frame holds arrays; it must be (x, y)") from None
        quads = np.frombuffer(b"".join(self._quads), QUAD)
        run = Run(
            Templates(quads, np.array(self._picture_indexes, np.intp), tuple(self._pictures)),
            rows["template"].astype(np.intp),
            frozenset(self._features),
            rows["position"].astype(np.complex64) - _HALF_PIXEL,
        )
        if self._styles:
            styles = self._style_column()
            look = look_features(styles["scale"], styles["rotation"], styles["tint"], None)
            run.features |= look
            run.scale = styles["scale"] if "MAPPED" in look else None
            run.rotation = styles["rotation"] if "TURNED" in look else None
            run.tint, run.order = styles["tint"], styles["order"]
        return run

    def _style_column(self) -> Array:
        firsts, counts = np.array(self._styled).reshape(-1, 2).T
        numbers = np.arange(1, len(counts) + 1)
        steps = np.zeros(len(self) + 1, np.intp)  # Summed, these give each stamp's style or 0.
        np.add.at(steps, firsts, numbers)
        np.subtract.at(steps, firsts + counts, numbers)
        return np.frombuffer(b"".join([PLAIN, *self._styles]), _STYLE).take(steps[:-1].cumsum())


def as_frame(frame: Frame | Picture) -> Frame:
    """Return a frame as it is, and a texture or a target as one whole frame."""
    if isinstance(frame, Frame):
        return frame
    if not isinstance(frame, Picture):
        raise TypeError(f"frame must be a Frame, a Texture or a RenderTarget, not {frame!r}")
    return Frame(frame)


def _folded(start: float, length: float, anchor: float, size: float, limit: int) -> Box:
    """Start a source inside its picture, on one axis, and turn a reversed one into a mirror."""
    if length < 0:
        start, length, anchor, size = start + length, -length, anchor - size, -size
    return start % limit, length, anchor, size
