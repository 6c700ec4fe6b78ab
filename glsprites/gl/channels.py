"""Turns the pixels that surfaces hold into straight RGBA."""

import numpy as np

from glsprites.checks.values import Array, Pixels

_STRIP = 1 << 16  # Pixels. So many, and the arrays made from them, stay in the CPU's cache.
# With this for a half, a tie goes up despite float32's error. No other quotient is within 1/510.
_ROUNDS_UP = 0.501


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


def swap_red_and_blue(pixels: Pixels) -> None:
    """Make contiguous BGRA pixels RGBA, in place."""
    words = pixels.reshape(-1, 4).view("<u4")[:, 0]
    for start in range(0, words.size, _STRIP):
        strip = words[start : start + _STRIP]
        red_and_blue = strip & 0x00FF00FF
        strip ^= red_and_blue
        strip |= red_and_blue << 16
        strip |= red_and_blue >> 16


def _straighten(words: Array) -> None:
    """Replace the colour of each pixel, given as one 32-bit word, with the straight one."""
    channels, alpha = words.view(np.uint8).reshape(-1, 4), _as_floats(words >> 24)
    alpha[alpha == 0] = 255  # Nothing can be divided by 0, so such a colour is left as it is.
    factor = 255 / alpha
    for channel in range(3):
        levels = _as_floats(words >> 8 * channel & 255)
        levels *= factor
        levels += _ROUNDS_UP
        channels[:, channel] = levels.clip(0, 255, out=levels).astype(np.uint8)


def _as_floats(levels: Array) -> Array:
    return levels.view(np.int32).astype(np.float32)  # Signed ones convert more quickly.
