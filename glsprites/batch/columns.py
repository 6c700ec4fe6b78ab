"""Checks the arguments of bulk calls and turns each into a column with a row for every sprite.

A number, string or tuple is one value for all, which becomes a view and costs no memory. An
array or a list has one value for each sprite. Columns may alias the caller's arrays.
"""

import math
from typing import Any, TypeAlias, cast

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch.quads import WHITE
from glsprites.checks import values
from glsprites.checks.values import LARGEST, Array, Color, Numbers, Point

Shape: TypeAlias = tuple[int, ...]
PerSprite: TypeAlias = float | list[float] | Array
Positions: TypeAlias = Array | list[Any] | tuple[Any, ...]
Frames: TypeAlias = int | str | list[int] | list[str] | Array
Scales: TypeAlias = PerSprite | tuple[float, float] | list[tuple[float, float]]
Tints: TypeAlias = Color | list[Color] | None
Mask: TypeAlias = bool | list[bool] | Array


def pairs(name: str, value: Positions) -> Array:
    """Return `(n, 2)` finite numbers."""
    array = finite(name, value)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"{name} must have the shape (n, 2), not {array.shape}")
    return array


def points(value: Positions) -> Array:
    """Return one `(x, y)`, or any array of them, as complex numbers in double precision."""
    array = finite("points", value)
    if array.shape[-1:] != (2,):
        raise ValueError(f"points must be (x, y) or have the shape (n, 2), not {array.shape}")
    return np.ascontiguousarray(array, np.float64).view(np.complex128)[..., 0]


def finite(name: str, value: Any) -> Array:
    """Return an array of finite numbers, of any shape."""
    array = array_of(name, value, "iuf", "numbers")
    if array.dtype == np.float32 and np.vdot(array, array) < LARGEST**2:
        return array  # One pass instead of two. BLAS would spread float64 over threads.
    if array.size and not -LARGEST < float(array.min()) <= float(array.max()) < LARGEST:
        where = np.argwhere(~(abs(array.astype(np.float64)) < LARGEST))[0].tolist()
        values.number(f"{name}{where or ''}", array[tuple(where)])
    return array


def positions(value: Positions, shape: Shape) -> Array:
    """Return a position for each sprite."""
    array = finite("positions", value)
    if array.shape == (2,):
        return _repeated(array.copy(), shape)
    return _per_sprite("positions", array, shape, (2,))


def numbers(name: str, value: PerSprite, shape: Shape) -> Array:
    """Return a number for each sprite."""
    if not _is_array(value):
        return _repeated(np.array(values.number(name, value)), shape)
    return _per_sprite(name, finite(name, value), shape)


def angles(value: PerSprite, shape: Shape) -> Array:
    """Return degrees for each sprite, small enough for float32 to hold."""
    if not _is_array(value):
        return numbers("rotation", math.remainder(values.number("rotation", value), 360), shape)
    degrees = numbers("rotation", value, shape)
    return degrees if degrees.dtype == np.float32 else degrees - 360 * np.rint(degrees / 360)


def frames(value: Frames, shape: Shape, sheet: Sheet) -> Array:
    """Return an index into `sheet` for each sprite."""
    if isinstance(value, str):
        value = sheet.index(value)
    elif isinstance(value, list) and value and isinstance(value[0], str):
        value = list(map(sheet.index, value))
    if _is_array(value):
        indexes = _per_sprite("frames", array_of("frames", value, "iu", "integers"), shape)
        extremes = [indexes.min(), indexes.max()] if indexes.size else []
    else:
        extremes = [values.integer("frames", value)]
        indexes = _repeated(np.array(extremes[0]), shape)
    for index in extremes:
        if indexes.size and not 0 <= index < len(sheet):
            raise IndexError(f"frame {index} is outside a sheet of {len(sheet)} frames")
    return indexes


def scales(value: Scales, shape: Shape) -> Array:
    """Return an x and a y scale for each sprite."""
    if not _is_array(value):
        return _repeated(np.array(scale(value)), shape)
    array = finite("scale", value)
    if array.ndim <= len(shape):
        return np.broadcast_to(_per_sprite("scale", array, shape)[:, None], (math.prod(shape), 2))
    return _per_sprite("scale", array, shape, (2,))


def tints(value: Tints, shape: Shape, name: str = "tint") -> Array:
    """Return a packed colour for each sprite."""
    if not _is_array(value):
        return _repeated(np.array(tint(value), "<u4"), shape)
    if isinstance(value, list) and value and isinstance(value[0], str):
        value = np.array([values.color(name, color) for color in cast(list[Color], value)])
    array = array_of(name, value, "iu", "integers 0-255")
    if array.size and array.dtype != np.uint8 and not 0 <= array.min() <= array.max() <= 255:
        raise ValueError(f"{name} must hold integers 0-255, not {array.min()} to {array.max()}")
    channels = 3 if array.shape[-1:] == (3,) else 4
    rgba = _per_sprite(name, array, shape, (channels,))
    if channels == 3:
        rgb, rgba = rgba, np.full((len(rgba), 4), 255, np.uint8)
        for channel in range(3):  # Three long loops are far quicker than n short ones.
            rgba[:, channel] = rgb[:, channel]
    return np.ascontiguousarray(rgba, np.uint8).view("<u4")[:, 0]


def mask(name: str, value: Mask, shape: Shape) -> Array:
    """Return a boolean for each sprite."""
    array = array_of(name, value, "b", "booleans")
    return _per_sprite(name, array, shape) if array.ndim else _repeated(array, shape)


def scale(value: float | Numbers | Any) -> Point:
    """Return one scale as x and y."""
    if isinstance(value, tuple) or _is_array(value):
        return values.point("scale", value)
    both = values.number("scale", value)
    return both, both


def tint(value: Color | Any) -> int:
    """Return one colour packed as a quad holds it. None is white."""
    return WHITE if value is None else int.from_bytes(values.color("tint", value), "little")


def snapshot(column: Array, dtype: Any) -> Array:
    """Return a column that no longer aliases its argument. A repeated value stays one value."""
    if len(column) and column.strides[0] == 0:
        return _repeated(np.array(column[0], dtype), column.shape[:1])
    return column.astype(dtype)


def array_of(name: str, value: Any, kinds: str, what: str) -> Array:
    """Return an array whose dtype is of one of numpy's `kinds`; `what` names them in errors."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if array.size and array.dtype.kind not in kinds:
        raise TypeError(f"{name} must hold {what}, not {array.dtype}")
    return array


def _is_array(value: object) -> bool:
    return isinstance(value, (list, range)) or getattr(value, "ndim", 0) > 0


def _repeated(value: Array, shape: Shape) -> Array:
    """Do what `np.broadcast_to` does, in a tenth of its time."""
    count = math.prod(shape)
    return np.ndarray((count, *value.shape), value.dtype, value, 0, (0, *value.strides))


def _per_sprite(name: str, array: Array, shape: Shape, item: Shape = ()) -> Array:
    """Flatten the leading axes. Of `(scenes, n)`, the first may be left out and either be 1."""
    if array.shape != shape + item:
        in_scenes = [shape[1:], (1, *shape[1:]), (shape[0], 1)] if len(shape) > 1 else []
        if array.size == 0 == math.prod(shape):
            return array.reshape(0, *item)
        if all(array.shape != leading + item for leading in in_scenes):
            raise ValueError(
                f"{name} must have the shape {shape + item}, one for each sprite, not "
                f"{array.shape}; a number, string or tuple is one value for all"
            )
        array = np.broadcast_to(array, shape + item)
    return array.reshape(math.prod(shape), *item)
