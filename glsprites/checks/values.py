"""Checks for the small values that every layer takes: numbers, points, sizes and colours.

Each function takes the argument's name for its message, and returns the value in normal form.
"""

import os
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = NDArray[np.uint8]
StrPath: TypeAlias = str | os.PathLike[str]
Numbers: TypeAlias = Sequence[float] | Array
Color: TypeAlias = str | Sequence[int] | Array
RGBA: TypeAlias = tuple[int, int, int, int]
Point: TypeAlias = tuple[float, float]
Size: TypeAlias = tuple[int, int]
Rect: TypeAlias = tuple[int, int, int, int]

LARGEST = 1e15
"""No coordinate, scale or angle may be this large, so that products of two fit a float32."""

_NUMBERS = float, int, np.floating, np.integer
_Choice = TypeVar("_Choice")


def number(name: str, value: Any) -> float:
    """Return a finite number as a float."""
    if not isinstance(value, _NUMBERS):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not -LARGEST < value < LARGEST:
        raise ValueError(f"{name} must be finite and within ±{LARGEST:g}, not {value}")
    return float(value)


def integer(name: str, value: Any, minimum: int | None = None) -> int:
    """Return a whole number as an int. A float such as 3.0 counts; 3.5 does not."""
    if not number(name, value).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}")
    if minimum is not None and value < minimum:
        raise ValueError(f"{name} must be at least {minimum}, not {value}")
    return int(value)


def numbers(name: str, value: Any, fields: str) -> tuple[float, ...]:
    """Return one finite float for each of the comma-separated `fields`."""
    if type(value) is not tuple and (isinstance(value, str) or not isinstance(value, Collection)):
        raise TypeError(f"{name} must be ({fields}), not {value!r}")
    if len(value) != fields.count(",") + 1:
        raise ValueError(f"{name} must be ({fields}), not {value!r}")
    return tuple([number(name, item) for item in value])


def point(name: str, value: Any) -> Point:
    """Return `(x, y)` as floats."""
    if type(value) is tuple and len(value) == 2:  # The usual case, spared a loop.
        return number(name, value[0]), number(name, value[1])
    x, y = numbers(name, value, "x, y")
    return x, y


def size(name: str, value: Any) -> Size:
    """Return `(width, height)` as ints of at least 1."""
    width, height = (integer(name, side, 1) for side in numbers(name, value, "width, height"))
    return width, height


def box(name: str, value: Any) -> tuple[float, float, float, float]:
    """Return `(x, y, width, height)` as floats."""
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


def color(name: str, value: Color) -> RGBA:
    """Return straight RGBA for 3 or 4 integers 0-255, or a string that Pillow knows."""
    if isinstance(value, str):
        return _named_color(value)
    try:
        levels = bytes(tuple(value))
        red, green, blue, alpha = levels + b"\xff" if len(levels) == 3 else levels
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"{name} must be 3 or 4 integers 0-255 or a colour string, not {value!r}"
        ) from None
    return red, green, blue, alpha


@lru_cache(maxsize=1024)
def _named_color(text: str) -> RGBA:
    return color("colour", ImageColor.getrgb(text))
