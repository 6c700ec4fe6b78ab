"""Makes the PNGs that a notebook shows. They are bounded in size, whatever they are made from."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from glsprites.checks.values import Pixels
from glsprites.files.images import encoded_png

LONGEST_SIDE = 1024
"""The most pixels across or down of any preview."""
MOST_FRAMES = 144
"""The most frames on a contact sheet."""

_LARGEST_CELL = 128
_SMALLEST_CELL = 24  # Wide enough for a frame's number.
_MAGNIFIED_SIDE = 64  # Small frames are magnified, by a whole factor, to at most this.
_GAP = 4
_LINE_HEIGHT = 13
_CAPTION_WIDTH = 200
_CHECKER_SIDE = 8
_CHECKER_LEVELS = np.array([150, 175], np.uint8)  # Both white and black art show on these.


def preview_png(pixels: Pixels) -> bytes | None:
    """Return pixels as a PNG, shrunk if they are past `LONGEST_SIDE`, or None if there are none."""
    return encoded_png(np.asarray(_shrunk(pixels, LONGEST_SIDE))) if pixels.size else None


def contact_sheet_png(frames: Sequence[Pixels | None], total: int) -> bytes:
    """Return a PNG of the first `frames` of `total`, numbered. None leaves its cell blank.

    There must be from 1 to `MOST_FRAMES` of them.
    """
    columns = math.ceil(math.sqrt(len(frames)))
    rows = math.ceil(len(frames) / columns)
    room = (LONGEST_SIDE - 2 * _GAP - _LINE_HEIGHT) // columns - _GAP - _LINE_HEIGHT
    images = _thumbnails(frames, min(room, _LARGEST_CELL))
    width = max([_SMALLEST_CELL, *(image.width for image in images.values())])
    height = max([_SMALLEST_CELL, *(image.height for image in images.values())])
    across, down = width + _GAP, height + _LINE_HEIGHT + _GAP
    right, bottom = _GAP + columns * across, _GAP + rows * down
    is_cut = total > len(frames)
    size = (max(right, _CAPTION_WIDTH), bottom + _LINE_HEIGHT + _GAP) if is_cut else (right, bottom)
    sheet = Image.new("RGB", size, "white")
    canvas, checkers = ImageDraw.Draw(sheet), _checkers(width, height)
    for index in range(len(frames)):
        x, y = _GAP + index % columns * across, _GAP + index // columns * down
        sheet.paste(checkers, (x, y))
        if (image := images.get(index)) is not None:
            corner = x + (width - image.width) // 2, y + (height - image.height) // 2
            sheet.paste(image, corner, mask=image)
        canvas.text((x, y + height), str(index), "black")
    if is_cut:
        canvas.text((_GAP, bottom), f"The first {len(frames)} of {total:,} frames", "black")
    return encoded_png(np.asarray(sheet))


def _thumbnails(frames: Sequence[Pixels | None], side: int) -> dict[int, Image.Image]:
    """Return each frame that has pixels, by its index, as an image no larger than `side`."""
    images = {
        index: _shrunk(pixels, side)
        for index, pixels in enumerate(frames)
        if pixels is not None and pixels.size
    }
    longest = max((max(image.size) for image in images.values()), default=1)
    zoom = max(min(side, _MAGNIFIED_SIDE) // longest, 1)
    return {
        index: image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
        for index, image in images.items()
    }


def _shrunk(pixels: Pixels, side: int) -> Image.Image:
    """Return pixels as an image no larger than `side`, without copying all of a huge picture."""
    step = max(max(pixels.shape[:2]) // (2 * side), 1)
    image = Image.fromarray(pixels[::step, ::step])
    image.thumbnail((side, side), Image.Resampling.BOX)
    return image


def _checkers(width: int, height: int) -> Image.Image:
    rows, columns = np.indices((height, width)) // _CHECKER_SIDE
    return Image.fromarray(_CHECKER_LEVELS[(rows + columns) % 2])
