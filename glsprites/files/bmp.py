"""Replaces a BMP's pixels, and leaves its header, palette and colour profile as they are."""

import struct

import numpy as np

from glsprites.checks.values import Array
from glsprites.files.samples import CannotKeep, StoredImage, rows_of, samples_of

# Where fields lie in the file.
_FILE_BYTES, _PIXELS_START, _SIZE, _COMPRESSION, _PIXEL_BYTES, _PROFILE = 2, 10, 18, 30, 34, 126
_HEADER = 14  # The profile's place is counted from here.
_OLDEST_HEADER_BYTES, _PROFILE_HEADER_BYTES = 12, 124
_UNCOMPRESSED = 0, 3  # Plain, and with a bit mask for each channel.


def stored_bmp(file: bytes) -> StoredImage:
    """Open a BMP that Pillow has accepted."""
    start, header_bytes = struct.unpack_from("<2I", file, _PIXELS_START)
    if header_bytes == _OLDEST_HEADER_BYTES:
        raise CannotKeep("its OS/2 header")
    width, signed_height, _, bits = struct.unpack_from("<2i2H", file, _SIZE)
    if _field(file, _COMPRESSION) not in _UNCOMPRESSED:
        raise CannotKeep("its run-length compression")
    height, stride = abs(signed_height), (width * bits + 31) // 32 * 4
    end = start + height * stride
    leaves_room_for_palette = start >= _HEADER + header_bytes + (bits <= 8)
    if not leaves_room_for_palette or end > len(file):
        raise CannotKeep("its header, which is wrong about where the pixels are")
    order = -1 if signed_height > 0 else 1  # Rows run upwards, unless the height is negative.

    def encode(samples: Array) -> bytes:
        rows = rows_of(samples[::order], bits)
        pixels = np.pad(rows, [(0, 0), (0, -rows.shape[1] % 4)]).tobytes()
        new = bytearray(file[:start] + pixels + file[end:])
        struct.pack_into("<I", new, _FILE_BYTES, len(new))
        struct.pack_into("<2i", new, _SIZE, samples.shape[1], -order * len(samples))
        if _field(file, _PIXEL_BYTES):
            struct.pack_into("<I", new, _PIXEL_BYTES, len(pixels))
        if header_bytes == _PROFILE_HEADER_BYTES and _HEADER + _field(file, _PROFILE) >= end:
            struct.pack_into("<I", new, _PROFILE, _field(file, _PROFILE) + len(new) - len(file))
        return bytes(new)

    rows = np.frombuffer(file, np.uint8, end - start, start).reshape(height, stride)
    return StoredImage(samples_of(rows[::order], width, bits), encode)


def _field(file: bytes, at: int) -> int:
    return int.from_bytes(file[at : at + 4], "little")
