"""Replaces a still GIF's pixels, and leaves its palettes and extensions as they are."""

import struct

import numpy as np
from PIL import Image

from glsprites.checks.values import Array
from glsprites.files.samples import CannotKeep, StoredImage

LONGEST_SIDE = 65535

_EXTENSION, _IMAGE = b"!,"
_INTERLACED = 0x40
_CODE_BITS = 8  # Enough for any palette.


def stored_gif(file: bytes) -> StoredImage:
    """Open a GIF of one image that Pillow has accepted."""
    start = 13 + palette_bytes(file[10])
    while file[start] == _EXTENSION:
        start = past_chunks(file, start + 2)
    block, x, y, width, height, flags = struct.unpack_from("<B4HB", file, start)
    if (block, x, y, width, height) != (_IMAGE, 0, 0, *struct.unpack_from("<2H", file, 6)):
        raise CannotKeep("its layout, as it does not start with an image that fills the canvas")
    codes = start + 10 + palette_bytes(flags)
    interlaced = bool(flags & _INTERLACED)
    try:
        end = past_chunks(file, codes + 1)
    except IndexError:
        raise CannotKeep("its last block, as the file is cut off") from None

    def encode(samples: Array) -> bytes:
        if max(samples.shape) > LONGEST_SIDE:
            raise CannotKeep(f"its format, as GIF holds up to {LONGEST_SIDE} pixels a side")
        size = struct.pack("<2H", *samples.shape[::-1])
        head = file[:6] + size + file[10 : start + 5] + size + file[start + 9 : codes]
        chunks = Image.fromarray(samples).tobytes("gif", "L", _CODE_BITS, interlaced)
        return head + bytes([_CODE_BITS]) + chunks + b"\0" + file[end:]

    image = Image.frombytes("L", (width, height), file[codes + 1 :], "gif", file[codes], interlaced)
    return StoredImage(np.array(image), encode)


def palette_bytes(flags: int) -> int:
    """Return the length of the palette that follows the canvas's or an image's flags."""
    return 6 << (flags & 7) if flags & 0x80 else 0


def past_chunks(file: bytes, at: int) -> int:
    """Return where a chain of chunks, each led by its length, ends."""
    while length := file[at]:
        at += length + 1
    return at + 1
