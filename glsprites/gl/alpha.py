"""Turns the premultiplied pixels that surfaces hold into straight ones."""

import numpy as np

from glsprites.checks.values import Pixels


def unpremultiply(pixels: Pixels) -> None:
    """Make contiguous RGBA pixels straight, in place."""
    words = pixels.reshape(-1, 4).view("<u4")[:, 0]
    if words.size and words.min() < 0xFF000000:
        soft = np.flatnonzero(words - np.uint32(0x01000000) < 0xFE000000)  # Alpha 1 to 254.
        colors = words[soft].view(np.uint8).reshape(-1, 4)
        alpha = colors[:, 3:].astype(np.uint16)
        colors[:, :3] = np.minimum((colors[:, :3] * np.uint16(255) + alpha // 2) // alpha, 255)
        words[soft] = colors.view("<u4")[:, 0]
