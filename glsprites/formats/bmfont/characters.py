"""Reads a BMFont's `char` and `kerning` records. A bad one is a fault, and is left out."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from glsprites.checks.values import Rect
from glsprites.errors import AssetError
from glsprites.formats.entry import Entry
from glsprites.formats.rects import whole_pixels
from glsprites.model.face import REPLACEMENT

_INVALID_GLYPH_IDS = (-1, 2**32 - 1)
_ALL_CHANNELS = 15
_SIDES = ("width", "height")

# The one-byte Windows character sets: the name in text and XML, the number in binary, the codec.
_CHARSETS = (
    ("ANSI", "0", "cp1252"),
    ("GREEK", "161", "cp1253"),
    ("TURKISH", "162", "cp1254"),
    ("VIETNAMESE", "163", "cp1258"),
    ("HEBREW", "177", "cp1255"),
    ("ARABIC", "178", "cp1256"),
    ("BALTIC", "186", "cp1257"),
    ("RUSSIAN", "204", "cp1251"),
    ("THAI", "222", "cp874"),
    ("EASTEUROPE", "238", "cp1250"),
)


class Character(NamedTuple):
    """A `char` record. `offset` leads from the line's top left to the glyph's."""

    where: str
    rect: Rect | None
    page: int
    channel: int
    offset: tuple[int, int]
    advance: float


def codec_of(info: Entry) -> str:
    """Return the codec of the ids from 128 to 255."""
    charset = "" if info.optional_flag("unicode") else str(info.fields.get("charset")).upper()
    return next((codec for *names, codec in _CHARSETS if charset in names), "latin-1")


def read_characters(
    entries: Iterable[Entry], codec: str, errors: list[str]
) -> dict[str, Character]:
    """Return the good records by their characters, and add to `errors` for each of the others."""
    characters = {}
    for entry in entries:
        try:
            key = _character(entry, "id", codec)
            characters[key] = _record(key, Entry(entry.fields, f"{entry.where} ({key!r})"))
        except AssetError as error:
            errors.append(str(error))
    return characters


def read_pairs(
    entries: Iterable[Entry], codec: str, errors: list[str]
) -> dict[tuple[str, str], float]:
    """Return the kerning of each good pair, and add to `errors` for each of the others."""
    pairs = {}
    for entry in entries:
        try:
            pair = _character(entry, "first", codec), _character(entry, "second", codec)
            pairs[pair] = entry.number("amount")
        except AssetError as error:
            errors.append(str(error))
    return pairs


def _character(entry: Entry, key: str, codec: str) -> str:
    code = entry.integer(key)
    if code in _INVALID_GLYPH_IDS:
        return REPLACEMENT
    if not 0 <= code <= sys.maxunicode:
        raise entry.error(f"{key!r} must be a Unicode code point, not {code}")
    return (bytes([code]).decode(codec, "ignore") if 128 <= code < 256 else "") or chr(code)


def _record(key: str, entry: Entry) -> Character:
    advance = entry.number("xadvance")
    blank = Character(entry.where, None, 0, _ALL_CHANNELS, (0, 0), advance)
    width, height = (entry.number(side, 0 if key.isspace() else None) for side in _SIDES)
    # Writers put a blank glyph anywhere, on any page. Negative padding can leave less than nothing.
    if not width or not height or (key.isspace() and min(width, height) < 0):
        return blank
    rect = whole_pixels(entry, entry.number("x"), entry.number("y"), width, height)
    if not rect[2] or not rect[3]:
        return blank
    offset = round(entry.number("xoffset", 0)), round(entry.number("yoffset", 0))
    channel = entry.optional_integer("chnl", _ALL_CHANNELS)
    return Character(entry.where, rect, entry.integer("page", 0), channel, offset, advance)
