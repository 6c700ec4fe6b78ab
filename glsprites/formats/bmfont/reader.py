"""AngelCode's BMFont: what its records mean, whichever way they were spelled."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from glsprites.errors import AssetError
from glsprites.formats.bmfont.pages import Page
from glsprites.formats.bmfont.records import read_records
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.formats.locate import find_image
from glsprites.model.face import REPLACEMENT, BitmapFace, Glyph, has_ink
from glsprites.model.frame import Frame
from glsprites.model.texture import Filter

_INVALID_GLYPH_IDS = (-1, 2**32 - 1)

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


def read_bmfont(path: Path, filter: Filter, images: list[Path] | None = None) -> BitmapFace:
    """Read a description and its pages, or `images` in their place."""
    records = read_records(path)
    common = next(records["common"], None)
    if common is None:
        raise AssetError(f"{path}: not a BMFont in text, XML or binary: it has no 'common' record")
    face = BitmapFace(common.integer("lineHeight", minimum=1), common.integer("base"), filter, {})
    character = _character_reader(next(records["info"], None))
    budget, glyph_budget = Budget(path), Budget(path)
    files = _page_files(path, records["page"], images)
    for file in [*files.values()] * 2:  # A page may need a whitened copy.
        budget.spend_image(file)
    pages = {number: Page(file, common, filter, budget) for number, file in files.items()}
    for entry in records["char"]:
        key = character(entry, "id")
        named = Entry(entry.fields, f"{entry.where} ({key!r})")
        face.glyphs[key] = _glyph(named, pages, face.baseline, glyph_budget)
    if not face.glyphs:
        raise AssetError(f"{path}: the font has no 'char' records")
    for entry in records["kerning"]:
        face.pairs[character(entry, "first"), character(entry, "second")] = entry.number("amount")
    return face


def _page_files(path: Path, pages: Iterable[Entry], images: list[Path] | None) -> dict[int, Path]:
    names = {page.integer("id"): page.text("file") for page in pages}
    if not names:
        raise AssetError(f"{path}: the font has no 'page' records")
    if images is None:
        return {
            number: find_image(path, name, own_stem=len(names) == 1)
            for number, name in names.items()
        }
    if len(images) != len(names):
        raise ValueError(f"{path} has {len(names)} pages, but image gives {len(images)}")
    return dict(zip(sorted(names), images, strict=True))


def _character_reader(info: Entry | None) -> Callable[[Entry, str], str]:
    """Return a function that reads an id as a character of the font's character set."""
    charset = str(info.fields.get("charset")).upper() if info and not info.flag("unicode") else ""
    codec = next((codec for *names, codec in _CHARSETS if charset in names), "latin-1")

    def character(entry: Entry, key: str) -> str:
        code = entry.integer(key)
        if code in _INVALID_GLYPH_IDS:
            return REPLACEMENT
        if not 0 <= code <= sys.maxunicode:
            raise entry.error(f"{key!r} must be a Unicode code point, not {code}")
        return (bytes([code]).decode(codec, "ignore") if 128 <= code < 256 else "") or chr(code)

    return character


def _glyph(entry: Entry, pages: dict[int, Page], baseline: int, budget: Budget) -> Glyph:
    x, y, width, height = (entry.integer(key) for key in ("x", "y", "width", "height"))
    anchor = -round(entry.number("xoffset")), baseline - round(entry.number("yoffset"))
    advance = entry.number("xadvance")
    if not width or not height:  # Writers put such a glyph anywhere, on any page.
        return Glyph(None, advance)
    number = entry.integer("page", 0)
    if number not in pages:
        raise entry.error(f"it is on page {number}, which the font does not list")
    with entry.checking():
        frame = Frame(pages[number].image, (x, y, width, height), anchor)
    budget.spend_pixels(width * height)
    texture = pages[number].texture_for(frame, entry.integer("chnl", 15))
    if texture is not frame.texture:
        frame = replace(frame, texture=texture)
    return Glyph(frame if has_ink(frame) else None, advance)
