"""Turns the premultiplied pixels that surfaces hold into straight ones."""

from functools import cache

import numpy as np

from glsprites.checks.values import Array, Pixels

_STRIP = 1 << 16  # Pixels. So many, and the arrays made from them, stay in the CPU's cache.


def unpremultiply(pixels: Pixels) -> None:
    """Make contiguous RGBA pixels straight, in place."""
    words = pixels.reshape(-1, 4).view("<u4")[:, 0]
    if not words.size or words.min() >= 0xFF000000:
        return
    scattered = []
    for start in range(0, words.size, _STRIP):
        strip = words[start : start + _STRIP]
        (found,) = (strip - np.uint32(0x01000000) < 0xFE000000).nonzero()  # Alpha 1 to 254.
        if found.size > strip.size // 2:  # Picking so many out takes longer than doing them all.
            _straighten(strip)
        elif found.size:
            scattered.append(found + start)
    if scattered:
        indexes = np.concatenate(scattered)
        for start in range(0, indexes.size, _STRIP):
            some = indexes[start : start + _STRIP]
            soft = words.take(some)
            _straighten(soft)
            words[some] = soft


def _straighten(words: Array) -> None:
    """Replace the colour of each pixel, given as one 32-bit word, with the straight one."""
    channels, levels = words.view(np.uint8).reshape(-1, 4), _straight_levels()
    alpha_times_256 = (words >> 16) & 0xFF00
    for channel in range(3):
        channels[:, channel] = levels.take(alpha_times_256 | channels[:, channel])


@cache
def _straight_levels() -> Array:
    """Return the straight level for every `256 * alpha + premultiplied level`."""
    alpha, level = np.mgrid[:256, :256]
    alpha[0] = 255  # Nothing can be divided by an alpha of 0, so its colour is left as it is.
    return np.asarray(np.minimum((level * 255 + alpha // 2) // alpha, 255), np.uint8).ravel()
