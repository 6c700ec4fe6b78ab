"""What a call that draws one quad records: a *single*, and the position to put it at.

A single is the bytes of a *look* (tint, scale, rotation and so on) followed by those of a *patch*
(which texels, at what size). A frame's patch lasts as long as the frame, and a `Sprite` keeps its
whole single until it changes.

The few singles that have *extras* start with those, and so are longer than the rest.

At `finish_draw`, numpy reads all the singles as one array and poses them together.

Every sprite of every frame comes this way, so the usual arguments get a *quick check*, written
out in place. `float(+x)` raises for what is not a number, strings too, and a comparison with
1e15, which is `LARGEST`, fails for NaN. Only then do the careful checks run, to convert a value or
to say what is wrong.
"""

import struct
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from glsprites.batch.extras import NONE_PACKED, PACKED_FIELDS
from glsprites.batch.images import image_of, pictures_of
from glsprites.batch.looks import LOOKS, reduced_angles
from glsprites.batch.memo import Memo
from glsprites.batch.quads import (
    PICTURE,
    QUAD,
    SCALED,
    SHADOWED,
    TINTED,
    TURNED,
    WRAPS,
    QuadTable,
    pose,
    pretransformed,
    traits_of,
)
from glsprites.batch.runs import Run
from glsprites.checks import values
from glsprites.checks.values import RGBA, Array, Point
from glsprites.model.frame import Frame
from glsprites.model.texture import Picture

Box: TypeAlias = tuple[float, float, float, float]

_SINGLE_FIELDS: list[tuple[str, Any]] = [
    ("order", LOOKS["order"].dtype),
    ("rotation", "f8"),  # It becomes a float32 once whole turns are taken off.
    ("scale", LOOKS["scale"].dtype),
    ("quad", QUAD),
]
SINGLE = np.dtype(_SINGLE_FIELDS)
_LONG_SINGLE = np.dtype(PACKED_FIELDS + _SINGLE_FIELDS)

Cutout: TypeAlias = tuple[int, float, bytes, float, float]
"""A source rectangle: its traits, its image, its four packed numbers, its width and its height."""

_LOOK = "2d2f4B4xfB"  # Up to the first byte of the quad's traits.
_PATCH = "2Bx5f8xf16s"  # From the second byte of the traits to the quad's end.
_pack_look, _pack_both = struct.Struct(_LOOK).pack, struct.Struct(_LOOK + _PATCH).pack
_pack_patch = struct.Struct("=" + _PATCH).pack  # Alone, it must not be aligned.
_pack_rect = struct.Struct("4f").pack

_PATCH_SIZE = struct.calcsize("=" + _PATCH)

pack_box = struct.Struct(f"16x2f4B8xB{_PATCH_SIZE}s").pack
"""Packs a width, a height, R, G, B, A, traits and a packed patch."""

pack_line = struct.Struct(f"20xf4B8xB{_PATCH_SIZE - 16}s2d").pack
"""Packs a width, R, G, B, A, traits, a packed patch without its source, and the end's x and y."""

UNTINTED = 255, 255, 255, 255

_ONE_NUMBER = float, int, np.generic
_JOINED_AT_ONCE = 1024  # `join` takes 80 bytes of scratch memory for each item.

QUICK_CHECK_FAILED = TypeError, ValueError, OverflowError, struct.error

ZERO, ONE = 0, 1
"""Defaults are known by identity, which is quick and never raises."""


def pack_look(
    tint: Any = None,
    opacity: Any = 1,
    scale: Any = 1,
    rotation: Any = 0,
    order: Any = 0,
    shadow_depth: Any = 0,
) -> bytes:
    """Check and pack the look options of a single call. An option left alone costs one test."""
    traits = 0
    red = green = blue = alpha = 255
    across: Any = 1.0
    down: Any = 1.0
    turn = rank = depth = 0.0
    try:
        if tint is not None:
            rgba = tint if type(tint) is tuple else values.color("tint", tint)
            red, green, blue, alpha = rgba if len(rgba) == 4 else (*rgba, 255)
            traits = TINTED
        if opacity is not ONE:
            level = values.color("tint", (red, green, blue, alpha))[3]
            alpha, traits = round(level * LOOKS["opacity"].check_one("opacity", opacity)), TINTED
        if scale is not ONE:
            across, down = (scale, scale) if isinstance(scale, _ONE_NUMBER) else scale
            across, down = float(+across), float(+down)
            if not (across < 1e15 and across > -1e15 and down < 1e15 and down > -1e15):
                raise ValueError
            if across != 1.0 or down != 1.0:
                traits += SCALED
        if rotation is not ZERO:
            if not -1e15 < (turn := float(+rotation)) < 1e15:
                raise ValueError
            if turn != 0.0:
                traits += TURNED
        if order is not ZERO and not -1e15 < (rank := float(+order)) < 1e15:
            raise ValueError
        if shadow_depth is not ZERO:
            if not -1e15 < (depth := float(+shadow_depth)) < 1e15:
                raise ValueError
            if depth > 0.0:
                traits += SHADOWED
        return _pack_look(rank, turn, across, down, red, green, blue, alpha, depth, traits)
    except QUICK_CHECK_FAILED:
        pass
    given = {
        "opacity": opacity, "scale": scale, "rotation": rotation,
        "order": order, "shadow_depth": shadow_depth,
    }  # fmt: skip
    checked = {name: LOOKS[name].check_one(name, value) for name, value in given.items()}
    return pack_look(None if tint is None else values.color("tint", tint), **checked)


# A rotation alone and a tint alone are the commonest looks. Setting just those bytes between the
# others, which are packed already, takes a third of the time of `pack_look`.
_pack_turned = struct.Struct(f"8xd21s{_PATCH_SIZE}s").pack
_pack_tinted = struct.Struct(f"24s4B9s{_PATCH_SIZE}s").pack
_AFTER_ROTATION = pack_look(rotation=1)[16:]
_BEFORE_TINT, _AFTER_TINT = pack_look()[:24], pack_look(UNTINTED)[28:]


def turned_single(rotation: Any, patch: bytes) -> bytes:
    """Return `pack_look(rotation=rotation) + patch`."""
    if type(rotation) is float and rotation < 1e15 and rotation > -1e15 and rotation != 0.0:
        return _pack_turned(rotation, _AFTER_ROTATION, patch)
    return pack_look(None, 1, 1, rotation) + patch


def tinted_single(tint: Any, patch: bytes) -> bytes:
    """Return `pack_look(tint) + patch`."""
    if type(tint) is tuple:
        try:
            red, green, blue, alpha = tint if len(tint) == 4 else (*tint, 255)
            return _pack_tinted(_BEFORE_TINT, red, green, blue, alpha, _AFTER_TINT, patch)
        except QUICK_CHECK_FAILED:
            pass
    return pack_look(tint) + patch


@lru_cache(maxsize=64)
def shadow_look(shadow_depth: float) -> bytes:
    """Return the look that has a shadow and nothing else. A program uses few depths."""
    return pack_look(shadow_depth=shadow_depth)


def alpha_and_shadow(look: bytes) -> tuple[int, bool]:
    """Return the alpha of a packed look's tint, and whether it has a shadow."""
    *_, alpha, depth, _ = struct.unpack(_LOOK, look[-struct.calcsize(_LOOK) :])
    return alpha, depth > 0


def pack_patch(
    picture: Picture,
    size: Point,
    source: Box,
    anchor: Point,
    form: int = PICTURE,
    detail: float = 0,
    traits: int = 0,
) -> bytes:
    """Pack a `source` rectangle of a picture, shown at `size`. The numbers must be checked."""
    (width, height), (x, y), (left, top, across, down) = size, anchor, source
    if width != across or height != down:
        traits |= SCALED
    if across < 0:  # A source that runs backwards is a mirror image of one that runs forwards.
        left, across, x, width, traits = left + across, -across, x - width, -width, traits | WRAPS
    if down < 0:
        top, down, y, height, traits = top + down, -down, y - height, -height, traits | WRAPS
    more, image, rect, _, _ = cut_out(picture, left, top, across, down)
    return _pack_patch(traits | more, form, image, detail, -x, -y, width, height, rect)


def cut_out(picture: Picture, left: float, top: float, across: float, down: float) -> Cutout:
    """Return a source rectangle, of no negative size, moved to start inside its picture."""
    image = image_of(picture)
    traits = SCALED if left % 1 or top % 1 or across % 1 or down % 1 else 0
    width, height = picture.size
    if not (0 <= left < left + across <= width and 0 <= top < top + down <= height):
        left, top, traits = left % width, top % height, traits | (WRAPS if across and down else 0)
    return traits, float(image), _pack_rect(left, top, across, down), across, down


def pack_sprite(
    cutout: Cutout,
    width: float,
    height: float,
    origin: Point,
    tint: RGBA,
    rotation: float,
    order: float,
    depth: float,
) -> bytes:
    """Pack a whole single from checked values. This takes half the time of a look and a patch."""
    traits, image, rect, across, down = cutout
    (x, y), (red, green, blue, alpha) = origin, tint
    if width != across or height != down:
        traits |= SCALED
    look_traits = (0 if tint == UNTINTED else TINTED) + (TURNED if rotation else 0)
    if depth > 0:
        look_traits += SHADOWED
    return _pack_both(
        order, rotation, 1.0, 1.0, red, green, blue, alpha, depth, look_traits,
        traits, PICTURE, image, 0.0, -x, -y, width, height, rect,
    )  # fmt: skip


def _frame_patch(frame: Frame | Picture) -> bytes:
    if isinstance(frame, Picture):  # Making a `Frame` of it would take longer than all the rest.
        return pack_patch(frame, frame.size, (0, 0, *frame.size), (0, 0))
    return pack_patch(as_frame(frame).texture, frame.rect[2:], frame.rect, frame.anchor)


patch_of: Memo[Frame | Picture, bytes] = Memo(_frame_patch)
"""Return the packed patch of a frame, or of a whole picture."""


def as_frame(frame: Frame | Picture) -> Frame:
    """Return a frame as it is, and a texture or a target as one whole frame."""
    if isinstance(frame, Frame):
        return frame
    if not isinstance(frame, Picture):
        message = f"frame must be a Frame, a Texture or a RenderTarget, not {frame!r}"
        raise TypeError(message) from None  # `blit` comes here from a failed look-up.
    return Frame(frame)


def as_floats(numbers: list[Any], code: str = "f") -> Array:
    """Return float32s, or float64s for the code "d". `struct` is three times as quick as numpy."""
    return np.frombuffer(struct.Struct(f"{len(numbers)}{code}").pack(*numbers), code)


def joined(singles: list[bytes]) -> Array:
    """Return singles as a fresh array. If any has extras, so has every record."""
    if (records := _joined_as(singles, SINGLE)) is None:
        short = SINGLE.itemsize
        singles = [NONE_PACKED + each if len(each) == short else each for each in singles]
        records = _joined_as(singles, _LONG_SINGLE)
    assert records is not None
    return records


def _joined_as(singles: list[bytes], dtype: np.dtype[Any]) -> Array | None:
    """Return singles as records of a dtype, or None if some are longer than that."""
    size = dtype.itemsize
    if len(singles) <= _JOINED_AT_ONCE:
        data = bytearray().join(singles)
        return np.frombuffer(data, dtype) if len(data) == len(singles) * size else None
    records = np.empty(len(singles), dtype)
    memory = records.view(np.uint8).data
    for start in range(0, len(singles), _JOINED_AT_ONCE):
        some = singles[start : start + _JOINED_AT_ONCE]
        if len(joint := b"".join(some)) != len(some) * size:
            return None
        memory[start * size : start * size + len(joint)] = joint
    return records


def singles_run(records: Array, coordinates: Array) -> Run:
    """Pose joined singles at float32 x, y, x, y..., and return their pre-transformed quads."""
    quads = records["quad"]
    traits = traits_of(quads["traits"])
    is_scaled = traits & SCALED and traits_of(quads["traits"] & 0xFF) & SCALED  # By a look.
    scale = records["scale"] if is_scaled else None
    rotation = reduced_angles(records["rotation"]).astype(np.float32) if traits & TURNED else None
    pose(quads, pretransformed(coordinates.view(np.complex64)), scale, rotation)
    table = QuadTable(quads, pictures_of(quads["image"]), traits)
    run = Run(table, looks={"order": records["order"]})
    if records.dtype is _LONG_SINGLE:
        run.looks |= {name: records[name] for name, _ in PACKED_FIELDS}
    return run
