"""Checks arrays of grey, RGB or RGBA pixels, and copies them to RGBA."""

import sys
from typing import Any, Protocol, TypeAlias

import numpy as np

from glsprites.checks.values import RGBA, Array, Pixels


class _Convertible(Protocol):
    def __array__(self) -> Any: ...


class _Surface(Protocol):
    def get_colorkey(self) -> Any: ...


ArraySource: TypeAlias = Array | memoryview | _Convertible | _Surface
"""An array that numpy can convert, such as a tensor, or a pygame `Surface`."""

ARRAYS_TAKEN = "a uint8 numpy array of shape (height, width) or (height, width, 3 or 4)"

_ARRAY_PROTOCOLS = "__array__", "__array_interface__", "__array_struct__"
_OPAQUE = np.uint32(0xFF000000)
_STRIP = 1 << 16  # Pixels. So many stay in the CPU's cache from one pass to the next.


def is_array_source(source: object) -> bool:
    """Say whether `source` is an `ArraySource`. A Pillow image is one too, so ask of that first."""
    is_array = any(hasattr(source, name) for name in _ARRAY_PROTOCOLS)
    return is_array or isinstance(source, memoryview) or _is_surface(source)


def checked_array(source: object) -> Array:
    """Return an `ArraySource` as a plain `ndarray`, uncopied if it can be, or raise."""
    array = _surface_pixels(source) if _is_surface(source) else np.asarray(source)
    if array.dtype != np.uint8:
        raise TypeError(f"pixels must be {ARRAYS_TAKEN}, from 0 to 255, not {array.dtype}")
    if array.ndim != 2 and array.shape[2:] not in ((3,), (4,)):
        raise ValueError(f"pixels must be {ARRAYS_TAKEN}, not of shape {array.shape}")
    return array


def as_rgba(array: Array) -> Pixels:
    """Return a checked array as fresh RGBA pixels."""
    pixels = np.empty((*array.shape[:2], 4), np.uint8)
    copy_as_rgba(array, pixels)
    return pixels


def copy_as_rgba(array: Array, out: Pixels) -> None:
    """Copy a checked array to RGBA pixels of the same size, which must not overlap it.

    numpy is very slow to copy three bytes at a time, as `out[..., :3] = array` would have it do.
    So this copies RGBA pixels as 32-bit words, and any others a channel at a time.
    """
    if not array.size:
        return
    if array.shape[2:] == (4,) and array.strides[2] == 1:
        out.view("<u4")[...] = array.view("<u4")
        return
    rows = _STRIP // array.shape[1] + 1
    for top in range(0, len(array), rows):
        _copy_channels(array[top : top + rows], out[top : top + rows])


def clear_color(pixels: Pixels, color: RGBA) -> None:
    """Zero the contiguous RGBA pixels whose RGB is that of `color`."""
    words, key = pixels.reshape(-1).view("<u4"), int.from_bytes(color[:3], "little")
    for start in range(0, words.size, _STRIP):
        strip = words[start : start + _STRIP]
        strip *= (strip & 0xFFFFFF) != key


def _is_surface(source: object) -> bool:
    """A program that has a surface has imported pygame, so this never has to."""
    return isinstance(source, getattr(sys.modules.get("pygame"), "Surface", ()))


def _surface_pixels(surface: Any) -> Pixels:
    """Return what a blit would show. `image.tobytes` drops alpha where there is a colour key."""
    arrays, key = sys.modules["pygame"].surfarray, surface.get_colorkey()
    colors, alpha = arrays.array3d(surface), arrays.array_alpha(surface)
    if key is not None and surface.get_masks()[3]:  # Then the key matches at any alpha.
        alpha[(colors == key[:3]).all(axis=2)] = 0
    elif key is not None:
        alpha = arrays.array_colorkey(surface)
    if (opacity := surface.get_alpha()) not in (None, 255):
        alpha = np.rint(alpha * (opacity / 255)).astype(np.uint8)
    return np.dstack([colors, alpha]).swapaxes(0, 1)


def _copy_channels(array: Array, out: Pixels) -> None:
    words = out.view("<u4")[..., 0]
    if array.ndim == 2:
        np.multiply(array, np.uint32(0x010101), out=words)
        words |= _OPAQUE
        return
    if array.shape[2] == 3:
        words[...] = array[..., 0]  # Widening a channel is quicker than placing it.
        words |= _OPAQUE
    else:
        out[..., 0] = array[..., 0]
    for channel in range(1, array.shape[2]):
        out[..., channel] = array[..., channel]
