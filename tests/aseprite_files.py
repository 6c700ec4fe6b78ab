"""Writes small `.aseprite` files. A sprite is a list of frames, and a frame a list of chunks."""

import struct
import zlib

import numpy as np

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
VISIBLE, BACKGROUND, REFERENCE = 1, 8, 64
X_FLIP, Y_FLIP, DIAGONAL_FLIP = 1 << 31, 1 << 30, 1 << 29


def pack(layout, *values):
    return struct.pack(f"<{layout}", *values)


def text(name):
    data = name if isinstance(name, bytes) else name.encode()
    return pack("H", len(data)) + data


def chunk(kind, data):
    return pack("IH", len(data) + 6, kind) + data


def sprite(size, *frames, depth=32, flags=1, durations=None, transparent=0, ratio=(1, 1)):
    body = b""
    for chunks, duration in zip(frames, durations or [100] * len(frames), strict=True):
        data, count = b"".join(chunks), len(chunks)
        body += pack("I3H2xI", len(data) + 16, 0xF1FA, min(count, 0xFFFF), duration, count) + data
    head = pack("I5HIH", len(body) + 128, 0xA5E0, len(frames), *size, depth, flags, 70)
    return head + pack("8xB5x2B92x", transparent, *ratio) + body


def layer(name="ink", *, flags=VISIBLE, kind=0, level=0, mode=0, opacity=255, tileset=None):
    head = pack("3H4xHB3x", flags, kind if tileset is None else 2, level, mode, opacity)
    return chunk(0x2004, head + text(name) + (b"" if tileset is None else pack("I", tileset)))


def group(name="group", **options):
    return layer(name, kind=1, **options)


def any_cel(index, kind, data, *, at=(0, 0), opacity=255, z=0):
    return chunk(0x2005, pack("H2hBHh5x", index, *at, opacity, kind, z) + data)


def cel(index, rows, *, raw=False, **options):
    pixels = np.array(rows, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels)
    return any_cel(index, 0 if raw else 2, pack("2H", *pixels.shape[1::-1]) + data, **options)


def link(index, frame, **options):
    return any_cel(index, 1, pack("H", frame), **options)


def tilemap(index, rows, *, bits=32, **options):
    cells = np.array(rows, f"<u{bits // 8}")
    masks = [mask >> (32 - bits) for mask in (DIAGONAL_FLIP - 1, X_FLIP, Y_FLIP, DIAGONAL_FLIP)]
    head = pack("3H4I10x", *cells.shape[::-1], bits, *masks)
    return any_cel(index, 3, head + zlib.compress(cells), **options)


def tileset(number, tiles, *, flags=2 | 4):
    pixels = np.array(tiles, np.uint8)
    count, height, width = pixels.shape[:3]
    data, packed = pack("3I2H16x", number, flags, count, width, height), zlib.compress(pixels)
    data += text("ground") + pack("2I", 1, 0) * (flags & 1)
    return chunk(0x2023, data + (pack("I", len(packed)) + packed if flags & 2 else b""))


def palette(colors, first=0):
    """The first colour has a name."""
    data = pack("3I8x", 256, first, first + len(colors) - 1)
    data += pack("H4B", 1, *colors[0]) + text("named")
    return chunk(0x2019, data + b"".join(pack("H4B", 0, *color) for color in colors[1:]))


def old_palette(kind, *packets):
    """A packet is a number of colours to skip, and a list of RGB colours."""
    data = pack("H", len(packets))
    for skipped, colors in packets:
        data += pack("2B", skipped, len(colors) % 256) + np.array(colors, np.uint8).tobytes()
    return chunk(kind, data)


def tags(*rows):
    """A row is a name, the first and last frames, a direction and a number of repeats."""
    data = b"".join(pack("2HBH10x", *fields) + text(name) for name, *fields in rows)
    return chunk(0x2018, pack("H8x", len(rows)) + data)


def piece(name, *keys, flags=3):
    """A slice. A key is a frame, its bounds, and a centre and a pivot as `flags` say."""
    data = b"".join(pack(f"{len(key)}i", *key) for key in keys)
    return chunk(0x2022, pack("2I4x", len(keys), flags) + text(name) + data)


def everything():
    """Return an indexed sprite of three frames with every kind of chunk that is read."""
    first = [
        old_palette(4, (0, [[9, 9, 9]])),
        palette([CLEAR, RED, GREEN, [0, 0, 255, 128]]),
        tileset(0, [[[0, 0], [0, 0]], [[1, 2], [3, 0]]]),
        layer("paper", flags=VISIBLE | BACKGROUND),
        group(opacity=200),
        layer("floor", level=1, tileset=0),
        layer("shade", level=1, mode=12),
        tags(("walk", 0, 2, 2, 0), ("hit", 1, 1, 0, 2)),
        piece("body", (0, 1, 1, 3, 3, 1, 1, 1, 1, 2, 3)),
        cel(0, [[2] * 4] * 4),
        tilemap(2, [[1, 0], [1 | X_FLIP, 1]]),
        cel(3, [[1, 3]], raw=True),
    ]
    later = [[link(0, 0), link(2, 0, z=2), cel(3, [[3], [1]], at=(x, 1))] for x in (1, 2)]
    return sprite((4, 4), first, *later, depth=8, flags=3)
