"""Gathers loose images on a few textures, which cost less to draw from than one each."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from glsprites.checks.values import Pixels, Rect, Size
from glsprites.model.texture import SHARED_PIXELS, Texture, shares_atlas

_ROW_WIDTH = math.isqrt(SHARED_PIXELS)


def gather(images: list[Pixels]) -> list[tuple[Texture, Rect]]:
    """Return a place for each image, and empty the list so that each is freed once copied."""
    waiting = dict(enumerate(images))
    sizes = [(image.shape[1], image.shape[0]) for image in images]
    images.clear()
    places: dict[int, tuple[Texture, Rect]] = {}
    for rects in _pages(sizes):
        right = max(x + width for x, _, width, _ in rects.values())
        bottom = max(y + height for _, y, _, height in rects.values())
        pixels = np.zeros((bottom, right, 4), np.uint8)
        for index, (x, y, width, height) in rects.items():
            pixels[y : y + height, x : x + width] = waiting.pop(index)
        texture = Texture(pixels)
        places.update((index, (texture, rect)) for index, rect in rects.items())
    return [places[index] for index in range(len(sizes))]


def _pages(sizes: Sequence[Size]) -> Iterator[dict[int, Rect]]:
    """Lay the sizes out in rows, tallest first, on pages that are small enough to share the atlas.

    An image that is too large for that gets a page of its own.
    """
    rects: dict[int, Rect] = {}
    x = y = right = bottom = 0  # The next place in the row, and the size of the page so far.
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        width, height = sizes[index]
        if not shares_atlas((width, height)):
            yield {index: (0, 0, width, height)}
            continue
        if x + width > _ROW_WIDTH or not shares_atlas((max(right, x + width), bottom)):
            x, y = 0, bottom
        if not shares_atlas((max(right, x + width), max(bottom, y + height))):
            yield rects
            rects = {}
            x = y = right = bottom = 0
        rects[index] = (x, y, width, height)
        x += width
        right, bottom = max(right, x), max(bottom, y + height)
    if rects:
        yield rects
