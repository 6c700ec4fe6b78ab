"""Replaces a PNG's pixels or one of its texts, and leaves every other chunk as it is."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from glsprites.checks.values import Array
from glsprites.files.samples import CannotKeep, StoredImage, rows_of, samples_of

_SIGNATURE_BYTES = 8
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # By colour type.
_TEXT_KINDS = b"tEXt", b"zTXt", b"iTXt"
# A capital last letter says that a chunk may depend on the pixels. These are known not to.
_INDEPENDENT = {
    *(b"IHDR", b"PLTE", b"IEND", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP", b"mDCV"),
    *(b"cLLI", b"sBIT", b"bKGD", b"hIST", b"sPLT", b"tIME", b"sCAL", b"pCAL"),
}
_PIXEL_KINDS = b"IDAT", b"iDOT"  # Apple's iDOT is only an index into the compressed pixels.
# By bits a pixel: a Pillow mode of that size, and the raw modes that copy its bytes unchanged.
# Pillow has no 16-bit colour, so that is read twice: for the high bytes, then for the low.
_RAW_MODES = {
    1: ("P", "P;1"),
    2: ("P", "P;2"),
    4: ("P", "P;4"),
    8: ("P", "P"),
    16: ("LA", "LA"),
    24: ("RGB", "RGB"),
    32: ("RGBA", "RGBA"),
    48: ("RGB", "RGB;16B", "RGB;16L"),
    64: ("RGBA", "RGBA;16B", "RGBA;16L"),
}
# The passes of an interlaced picture: first row, first column, and the steps down and across.
_PASSES = [
    *((0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4)),
    *((2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)),
]
_NO_FILTER, _UP_FILTER = 0, 2


class _Chunk(NamedTuple):
    kind: bytes
    body: bytes


def stored_png(file: bytes) -> StoredImage:
    """Open a PNG that Pillow has accepted."""
    chunks, trailer = _split(file)
    for kind, _ in chunks:
        if kind[3:].isupper() and kind not in {*_INDEPENDENT, *_PIXEL_KINDS}:
            raise CannotKeep(f"its {kind.decode('latin-1')} chunk, which depends on the pixels")
    kinds = [chunk.kind for chunk in chunks]
    header = chunks[kinds.index(b"IHDR")].body
    width, height, depth, color_type, _, _, interlaced = struct.unpack_from(">2I5B", header)
    bits = depth * _CHANNELS[color_type]
    compressed = b"".join(body for kind, body in chunks if kind == b"IDAT")
    mode, *raw_modes = _RAW_MODES[bits]
    halves = [
        np.asarray(Image.frombytes(mode, (width, height), compressed, "zip", raw, interlaced))
        for raw in raw_modes
    ]

    def encode(samples: Array) -> bytes:
        new = list(chunks)
        new[kinds.index(b"IHDR")] = _Chunk(
            b"IHDR", struct.pack(">2I", *samples.shape[::-1]) + header[8:]
        )
        first = kinds.index(b"IDAT")
        new[first] = _Chunk(b"IDAT", _compressed(samples, bits, interlaced))
        kept = [c for index, c in enumerate(new) if index == first or c.kind not in _PIXEL_KINDS]
        return _joined(file, kept, trailer)

    rows = np.stack(halves, axis=-1).reshape(height, -1)
    return StoredImage(samples_of(rows, width, max(bits, 8)), encode)


def with_text(file: bytes, keyword: str, text: str) -> bytes:
    """Return a PNG with `text`, which is ASCII, in place of any that it has under `keyword`."""
    chunks, trailer = _split(file)
    label = keyword.encode() + b"\0"
    chunks = [c for c in chunks if c.kind not in _TEXT_KINDS or not c.body.startswith(label)]
    first = [chunk.kind for chunk in chunks].index(b"IDAT")
    chunks.insert(first, _Chunk(b"tEXt", label + text.encode("ascii")))
    return _joined(file, chunks, trailer)


def _split(file: bytes) -> tuple[list[_Chunk], bytes]:
    """Return the chunks, and whatever follows the last."""
    chunks, at = [], _SIGNATURE_BYTES
    while at + 12 <= len(file):
        length, kind = struct.unpack_from(">I4s", file, at)
        chunks.append(_Chunk(kind, file[at + 8 : at + 8 + length]))
        at += length + 12
        if kind == b"IEND":
            return chunks, file[at:]
    raise CannotKeep("its last chunk, as the file is cut off")


def _joined(file: bytes, chunks: list[_Chunk], trailer: bytes) -> bytes:
    parts = [file[:_SIGNATURE_BYTES]]
    for kind, body in chunks:
        checksum = zlib.crc32(body, zlib.crc32(kind))
        parts += [len(body).to_bytes(4), kind, body, checksum.to_bytes(4)]
    return b"".join([*parts, trailer])


def _compressed(samples: Array, bits: int, interlaced: int) -> bytes:
    """Return the smaller of two encodings: no filter suits flat art, and "up" suits shaded art."""

    def filtered(filter: int) -> Iterator[bytes]:
        for y, x, down, across in _PASSES if interlaced else [(0, 0, 1, 1)]:
            if (part := samples[y::down, x::across]).size:
                rows = np.insert(rows_of(part, bits), 0, filter, axis=1)
                if filter == _UP_FILTER:
                    rows[1:, 1:] = np.diff(rows[:, 1:], axis=0)
                yield rows.tobytes()

    return min((zlib.compress(b"".join(filtered(f))) for f in (_NO_FILTER, _UP_FILTER)), key=len)
