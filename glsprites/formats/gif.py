"""Splits a GIF into its images without decoding them.

A GIF does not say how many images it has, so counting them here is the only quick way to refuse
one that is too long. Pillow's own playback also loses transparency when the first image is opaque,
so Pillow is given one image at a time.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from glsprites.checks.values import Rect
from glsprites.errors import LimitError
from glsprites.files.gif import palette_bytes, past_chunks
from glsprites.formats.parsing import MAX_PARTS, read_bytes

_BLOCK = re.compile(rb"[!,;]")  # An extension, an image, the end. Viewers skip anything else.
_CONTROL = b"!\xf9\x04"


class GifImage(NamedTuple):
    """One image's place, delay and disposal code, and that image alone as a GIF file.

    `file` is None for what remains of a file that is cut off.
    """

    rect: Rect
    delay: float
    disposal: int
    file: bytes | None


def gif_images(path: Path) -> Iterator[GifImage]:
    """Yield the images of a file whose header Pillow has accepted."""
    data = read_bytes(path)
    at = 13 + palette_bytes(data[10])
    screen = data[10:at]
    no_control = control = _CONTROL + bytes(5)
    try:
        for _ in range(MAX_PARTS):
            block = _BLOCK.search(data, at)
            if block is None or block[0] == b";":
                return
            start = block.start()
            if block[0] == b"!":
                at = past_chunks(data, start + 2)
                if data.startswith(_CONTROL, start):
                    control = data[start : start + 7] + b"\0"
                continue
            x, y, width, height, flags = struct.unpack_from("<4HB", data, start + 1)
            at = past_chunks(data, start + 11 + palette_bytes(flags))
            head = b"GIF89a" + data[start + 5 : start + 9] + screen + control
            file = head + b",\0\0\0\0" + data[start + 5 : at] + b";"
            options, hundredths = struct.unpack_from("<BH", control, 3)
            yield GifImage((x, y, width, height), hundredths / 100, options >> 2 & 7, file)
            control = no_control
    except (IndexError, struct.error):
        yield GifImage((0, 0, 0, 0), 0, 0, None)
        return
    raise LimitError(f"{path}: the file is past the limit of {MAX_PARTS:,} parts")
