"""Reads BMFont's spellings, text, XML, JSON and binary, into the same records."""

import re
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from glsprites.errors import AssetError, LimitError
from glsprites.formats.budget import MAX_FRAMES
from glsprites.formats.entry import Entry, entry_or_empty
from glsprites.formats.parsing import opening_of, read_bytes, read_json, read_text, read_xml

Records: TypeAlias = dict[str, Iterator[Entry]]

MAX_RECORDS = {
    "info": 1,
    "common": 1,
    "distanceField": 1,
    "page": 1024,
    "char": MAX_FRAMES,
    "kerning": 500_000,
}
MAX_LINE = 4096

_OPENING = re.compile(r"BMF|(info|common)\s|(?=<).*<font\b", re.DOTALL)
_TAG = re.compile(r"\s*+(\w++)\s")
_FIELD = re.compile(r'\b(\w++)=(?:"([^"]*)"|([ \t]*+[-\d.]++(?!\S)|\S*))')  # Numbers may be padded.

_CHANNELS = "alphaChnl redChnl greenChnl blueChnl"
# For each type of binary block: its tag, and the layout and names of one record's fields.
_BLOCKS = {
    1: ("info", "<2xBB", "bits charset"),
    2: ("common", "<4H2x5B", "lineHeight base scaleW scaleH bits " + _CHANNELS),
    4: ("char", "<i4H3h2B", "id x y width height xoffset yoffset xadvance page chnl"),
    5: ("kerning", "<iih", "first second amount"),
}
_PAGES_BLOCK = 3
# BMFont counts a byte's bits from the top, and other writers from the bottom. Neither uses
# the bit where the other keeps these flags, so both bits can be tested.
_FLAG_BITS = {"info": ("unicode", 0x42), "common": ("packed", 0x81)}


def is_bmfont(head: bytes) -> bool:
    """Say whether a file's first bytes are those of a BMFont in text, XML or binary."""
    return _OPENING.match(opening_of(head)) is not None


def read_records(path: Path) -> Records:
    """Return the entries of each tag in `MAX_RECORDS`, in the file's order."""
    data = read_bytes(path)
    if data.startswith(b"BMF"):
        return _binary_records(path, data)
    readers = {"{": _json_records, "<": _xml_records}
    return readers.get(opening_of(data)[:1], _text_records)(path)


def _entries(
    path: Path, tag: str, items: Sequence[Any], read: Callable[[Any], Entry]
) -> Iterator[Entry]:
    """Refuse too many records at once, and parse the others only as they are asked for."""
    if len(items) > MAX_RECORDS[tag]:
        raise LimitError(
            f"{path}: {len(items):,} {tag!r} records are past the limit of {MAX_RECORDS[tag]:,}"
        )
    return map(read, items)


def _text_records(path: Path) -> Records:
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def read(index: int) -> Entry:
        where = f"{path}: line {index + 1}"
        # Some writers list every character as the `charset`.
        if len(lines[index]) > MAX_LINE and index not in indexes["info"]:
            raise LimitError(f"{where} is past the limit of {MAX_LINE:,} characters")
        return Entry({at[1]: at[2] or at[3] or "" for at in _FIELD.finditer(lines[index])}, where)

    indexes: dict[str, list[int]] = {tag: [] for tag in MAX_RECORDS}
    for index, line in enumerate(lines):
        if (tag := _TAG.match(line)) and tag[1] in indexes:
            indexes[tag[1]].append(index)
    return {tag: _entries(path, tag, found, read) for tag, found in indexes.items()}


def _xml_records(path: Path) -> Records:
    root = read_xml(path, is_untidy=True)
    return {
        tag: _listed_entries(path, tag, [element.attrib for element in root.iter(tag)])
        for tag in MAX_RECORDS
    }


def _json_records(path: Path) -> Records:
    root = Entry(read_json(path), str(path))
    found = {tag: [root.optional_child(tag).fields] for tag in ("info", "common", "distanceField")}
    found["page"] = [{"file": name} for name in root.array("pages")]
    found["char"], found["kerning"] = root.array("chars"), root.array("kernings")
    return {tag: _listed_entries(path, tag, items) for tag, items in found.items()}


def _listed_entries(path: Path, tag: str, items: Sequence[Any]) -> Iterator[Entry]:
    def read(index: int) -> Entry:
        return entry_or_empty(items[index], f"{path}: {tag}[{index}]")

    return _entries(path, tag, range(len(items)), read)


def _binary_records(path: Path, data: bytes) -> Records:
    if data[3:4] != b"\3":
        raise AssetError(f"{path}: only version 3 of binary BMFont is read; export it again")
    blocks: dict[int, bytes] = {}
    start = 4
    while start < len(data):
        kind, body = data[start], start + 5
        end = body + int.from_bytes(data[start + 1 : body], "little")
        if end > len(data):
            raise AssetError(f"{path}: the block at byte {start} is cut off")
        if kind in blocks:
            raise AssetError(f"{path}: the block at byte {start} is the second of type {kind}")
        blocks[kind], start = data[body:end], end
    records = {
        tag: _block_entries(path, tag, blocks.get(kind, b""), layout, names.split())
        for kind, (tag, layout, names) in _BLOCKS.items()
    }
    names = blocks.get(_PAGES_BLOCK, b"").split(b"\0", MAX_RECORDS["page"] + 1)[:-1]
    pages = [{"file": name.decode(errors="replace")} for name in names]
    return records | {"page": _listed_entries(path, "page", pages), "distanceField": iter([])}


def _block_entries(
    path: Path, tag: str, block: bytes, layout: str, names: list[str]
) -> Iterator[Entry]:
    size = struct.calcsize(layout)
    block = block[:size] if tag in _FLAG_BITS else block
    if len(block) % size:
        raise AssetError(f"{path}: the {tag!r} block ends inside a record")

    def read(index: int) -> Entry:
        fields = dict(zip(names, struct.unpack_from(layout, block, index * size), strict=True))
        if tag in _FLAG_BITS:
            flag, mask = _FLAG_BITS[tag]
            fields[flag] = bool(fields["bits"] & mask)
        return Entry(fields, f"{path}: {tag}[{index}]")

    return _entries(path, tag, range(len(block) // size), read)
