"""The three kinds of palette chunk. Each changes some of the 256 colours that pixels can name."""

from glsprites.formats.aseprite.fields import Fields

COLORS = 256
BLANK = bytes(4 * COLORS)

_HAS_NAME = 1


def with_colors(palette: bytes, chunk: Fields) -> bytes:
    """Return `palette` changed by a chunk of RGBA colours."""
    colors = bytearray(palette)
    first, last = chunk.unpack("4x2I8x")
    for index in range(first, min(last + 1, COLORS)):
        flags, colors[4 * index : 4 * index + 4] = chunk.unpack("H4s")
        if flags & _HAS_NAME:
            chunk.text()
    return bytes(colors)


def with_opaque_colors(palette: bytes, chunk: Fields, white: int) -> bytes:
    """Return `palette` changed by a chunk of RGB colours, whose levels run up to `white`."""
    colors = bytearray(palette)
    index = 0
    for _ in range(*chunk.unpack("H")):
        skipped, count = chunk.unpack("2B")
        index += skipped
        for _ in range(count or COLORS):
            if index >= COLORS:
                return bytes(colors)
            levels = [min(round(level * 255 / white), 255) for level in chunk.take(3)]
            colors[4 * index : 4 * index + 4] = [*levels, 255]
            index += 1
    return bytes(colors)
