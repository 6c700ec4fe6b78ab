"""Gathers loose images on a few textures, which cost less to draw from than one each."""

from collections.abc import Iterator, Sequence

import numpy as np

from glsprites.checks.values import Pixels, Rect, Size
from glsprites.model.texture import PAGE_SIZE, Texture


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
    """Lay the sizes out in rows, tallest first. One too large for a page gets its own."""
    rects: dict[int, Rect] = {}
    x = y = row_height = 0
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        width, height = sizes[index]
        if max(width, height) > PAGE_SIZE:
            yield {index: (0, 0, width, height)}
            continue
        if x + width > PAGE_SIZE:
            x, y, row_height = 0, y + row_height, 0
        if y + height > PAGE_SIZE:
            yield rects
            rects, y = {}, 0
        rects[index] = (x, y, width, height)
        x, row_height = x + width, max(row_height, height)
    if rects:
        yield rects
