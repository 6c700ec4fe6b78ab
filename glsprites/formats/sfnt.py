"""The few facts about a TrueType or OpenType file that Pillow does not tell.

Nothing here judges a file: what is cut off reads as zeros, and FreeType then refuses it.
"""

from typing import TypeAlias

Tables: TypeAlias = dict[bytes, memoryview]

_MOST_SIZES = 256


def tables(data: bytes) -> Tables:
    """Return the tables of a font, or of a collection's first font. A WOFF file gives none."""
    file = memoryview(data)
    if data.startswith(b"wOF"):
        return {}
    start = _number(file, 12, 4) if data.startswith(b"ttcf") else 0
    found = {}
    for index in range(_number(file, start + 4, 2)):
        record = file[start + 12 + 16 * index :][:16]
        found[bytes(record[:4])] = file[_number(record, 8, 4) :][: _number(record, 12, 4)]
    return found


def axis_tags(tables: Tables) -> list[bytes]:
    """Return the tag of each axis of a variable font, such as `wght`."""
    table = tables.get(b"fvar", memoryview(b""))
    first, count, size = (_number(table, at, 2) for at in (4, 8, 10))
    return [bytes(table[first + size * index :][:4]) for index in range(count)]


def bitmap_size(tables: Tables, size: float) -> int | None:
    """Return the size of the colour bitmaps that best serve `size`, if the font has any."""
    table = tables.get(b"CBLC") or tables.get(b"sbix") or memoryview(b"")
    strikes = range(min(_number(table, 4, 4), _MOST_SIZES))
    if b"CBLC" in tables:
        sizes = [_number(table, 8 + 48 * index + 45, 1) for index in strikes]
    else:
        sizes = [_number(table, _number(table, 8 + 4 * index, 4), 2) for index in strikes]
    return min((each for each in sizes if each >= size), default=max(sizes, default=0)) or None


def _number(data: memoryview, at: int, length: int) -> int:
    return int.from_bytes(data[at : at + length], "big")
