"""Checks for the small values that every layer takes: numbers, points, sizes and colours.

Each function takes the argument's name for its message, and returns the value in normal form.
"""

import math
import os
from collections.abc import Collection, Iterable, Sequence, Sized
from functools import lru_cache
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = NDArray[np.uint8]
StrPath: TypeAlias = str | os.PathLike[str]
Numbers: TypeAlias = Sequence[float] | Array
Color: TypeAlias = str | Sequence[float] | Array
RGBA: TypeAlias = tuple[int, int, int, int]
Point: TypeAlias = tuple[float, float]
Size: TypeAlias = tuple[int, int]
Rect: TypeAlias = tuple[int, int, int, int]

LARGEST = 1e15
"""No coordinate, scale or angle may be this large, so that products of two fit a float32."""

_NUMPY = np.generic, np.ndarray
_NUMBERS = float, int, Real  # `Real` is slow to test, so the usual types come first.
_Choice = TypeVar("_Choice")


def number(name: str, value: Any) -> float:
    """Return a finite number as a float."""
    if type(value) is not float and type(value) is not int:
        value = plain(value)
        if not isinstance(value, _NUMBERS):
            raise TypeError(f"{name} must be a number, not {value!r}")
    if value < 1e15 and value > -1e15:  # `LARGEST`, which is quicker as a literal.
        return float(value)
    raise ValueError(f"{name} must be finite and within ±{LARGEST:g}, not {value}")


def plain(value: Any) -> Any:
    """Return a numpy scalar as a Python number, which cannot overflow, and all else as it is."""
    if isinstance(value, _NUMPY) and not value.ndim and not getattr(value, "mask", False):
        return value.item()
    return value


def fraction(name: str, value: Any) -> float:
    """Return a number from 0 to 1 as a float."""
    if not 0 <= (checked := number(name, value)) <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}")
    return checked


def length(name: str, value: Any) -> float:
    """Return a number that is not negative as a float."""
    if (checked := number(name, value)) < 0:
        raise ValueError(f"{name} must not be negative, not {value}")
    return checked


def integer(name: str, value: Any, minimum: int | None = None) -> int:
    """Return a whole number as an int. A float such as 3.0 counts; 3.5 does not."""
    if not number(name, value).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}")
    if minimum is not None and int(value) < minimum:
        raise ValueError(f"{name} must be at least {minimum}, not {value}")
    return int(value)


def is_sequence(value: Any) -> bool:
    """Say whether a value holds items, as a tuple, an array or another library's vector does."""
    if isinstance(value, _NUMPY):
        return value.ndim > 0
    # Some types, such as pygame's `Color`, can be indexed but are not `Iterable`.
    has_items = isinstance(value, Iterable) or hasattr(value, "__getitem__")
    return has_items and isinstance(value, Sized) and not isinstance(value, str)


def numbers(name: str, value: Any, fields: str) -> tuple[float, ...]:
    """Return one finite float for each of the comma-separated `fields`."""
    if type(value) is not tuple and not is_sequence(value):
        raise TypeError(f"{name} must be ({fields}), not {value!r}")
    if len(value) != fields.count(",") + 1:
        raise ValueError(f"{name} must be ({fields}), not {value!r}")
    return tuple([number(name, item) for item in value])


def point(name: str, value: Any) -> Point:
    """Return `(x, y)` as floats."""
    if type(value) is tuple and len(value) == 2:  # The usual case, spared a loop.
        x, y = value
        if type(x) is float is type(y) and x < 1e15 and x > -1e15 and y < 1e15 and y > -1e15:
            return value
        return number(name, x), number(name, y)
    x, y = numbers(name, value, "x, y")
    return x, y


def scale(name: str, value: Any) -> Point:
    """Return one number for both axes, or an x and a y, as two floats."""
    if is_sequence(value):
        return point(name, value)
    both = number(name, value)
    return both, both


def angle(name: str, value: Any) -> float:
    """Return degrees from -180 to 180, which float32 holds without losing the last of them."""
    return math.remainder(number(name, value), 360)


def size(name: str, value: Any) -> Size:
    """Return `(width, height)` as ints of at least 1."""
    width, height = (integer(name, side, 1) for side in numbers(name, value, "width, height"))
    return width, height


def box(name: str, value: Any) -> tuple[float, float, float, float]:
    """Return `(x, y, width, height)` as floats."""
    if type(value) is tuple and len(value) == 4:  # The usual case, spared a loop.
        x, y, width, height = value
        return number(name, x), number(name, y), number(name, width), number(name, height)
    x, y, width, height = numbers(name, value, "x, y, width, height")
    return x, y, width, height


def rect(name: str, value: Any) -> Rect:
    """Return `(x, y, width, height)` as ints, with no negative side."""
    x, y, width, height = box(name, value)
    return integer(name, x), integer(name, y), integer(name, width, 0), integer(name, height, 0)


def choice(name: str, value: _Choice, choices: Collection[_Choice]) -> _Choice:
    """Return `value` if it is among `choices`."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def color(name: str, value: Any) -> RGBA:
    """Return straight RGBA for 3 or 4 numbers 0-255, or a string that Pillow knows.

    Fractions are rounded.
    """
    if type(value) is tuple and len(value) == 4:  # The usual case, at a third of the cost.
        red, green, blue, alpha = value
        are_ints = type(red) is type(green) is type(blue) is type(alpha) is int
        if are_ints and 0 <= red | green | blue | alpha <= 255:
            return red, green, blue, alpha
    if isinstance(value, str):
        return _named_color(value)
    try:
        items = tuple(value)
        try:
            levels = bytes(items)
        except TypeError:
            levels = bytes([round(plain(item)) for item in items])
        red, green, blue, alpha = levels if len(levels) == 4 else levels + b"\xff"
    except (TypeError, ValueError, OverflowError) as error:
        message = f"{name} must be 3 or 4 numbers 0-255 or a colour string, not {value!r}"
        raise (TypeError if isinstance(error, TypeError) else ValueError)(message) from None
    return red, green, blue, alpha


@lru_cache(maxsize=1024)
def _named_color(text: str) -> RGBA:
    return color("colour", ImageColor.getrgb(text))
