"""Chooses the reader for a sheet file."""

import re
from pathlib import Path

from glsprites.checks import values
from glsprites.errors import AssetError
from glsprites.files.images import unread_format
from glsprites.formats import truetype
from glsprites.formats.animated import is_animated, read_animated
from glsprites.formats.aseprite.chunks import is_aseprite_file
from glsprites.formats.aseprite.reader import read_aseprite_file
from glsprites.formats.atlas.aseprite import is_aseprite, read_aseprite
from glsprites.formats.atlas.libgdx import read_libgdx
from glsprites.formats.atlas.plist import read_plist
from glsprites.formats.atlas.regions import PageImages
from glsprites.formats.atlas.starling import read_starling
from glsprites.formats.atlas.texturepacker import read_texturepacker
from glsprites.formats.bmfont.records import is_bmfont
from glsprites.formats.entry import Entry
from glsprites.formats.folder import read_folder
from glsprites.formats.locate import IMAGE_SUFFIXES
from glsprites.formats.parsing import opening_of, read_head, read_json, root_tag
from glsprites.formats.template.reader import read_template
from glsprites.formats.template.unpacked import INDEX, read_unpacked
from glsprites.formats.tiled.documents import refuse_as_sheet
from glsprites.model.sheet import SheetContents

FORMATS = (
    "template",
    "aseprite",
    "texturepacker",
    "starling",
    "libgdx",
    "plist",
    "animated",
    "folder",
)

_IMAGE_READERS = {
    "template": read_template,
    "ase": read_aseprite_file,
    "animated": read_animated,
    "folder": read_folder,
    "unpacked": read_unpacked,
}
_ATLAS_READERS = {"starling": read_starling, "libgdx": read_libgdx, "plist": read_plist}
_TEXT_SUFFIXES = {
    ".json": "json",
    ".xml": "starling",
    ".atlas": "libgdx",
    ".pack": "libgdx",
    ".plist": "plist",
}
_LIBGDX = re.compile(r"[^\0]*[\r\n][ \t]*(size|format|filter|bounds)[ \t]*:")


def read_sheet(path: Path, format: str | None, image: PageImages | None) -> SheetContents:
    """Read a sheet in one of `FORMATS`, or in the format that the file turns out to have.

    `image` stands in for the image that a description names; a sequence, for its pages.
    """
    kind = _detect(path) if format is None else values.choice("format", format, FORMATS)
    if kind == "aseprite" and is_aseprite_file(read_head(path)):
        kind = "ase"
    if kind in _IMAGE_READERS:
        if image is not None:
            raise ValueError(f"image is only for a description file, and {path} holds its own")
        return _IMAGE_READERS[kind](path)
    if kind in _ATLAS_READERS:
        return _ATLAS_READERS[kind](path, image)
    root = Entry(read_json(path), str(path))
    if "tilewidth" in root and "frames" not in root:  # Tiled's older files have no "type".
        refuse_as_sheet(path, "map" if "layers" in root else "tileset")
    if kind == "aseprite" or (kind == "json" and is_aseprite(root)):
        return read_aseprite(path, root, image)
    return read_texturepacker(path, root, image)


def _detect(path: Path) -> str:
    """Return a file's format, or "json" for either of the two that only parsing tells apart."""
    if path.is_dir():
        return "unpacked" if (path / INDEX).is_file() else "folder"
    suffix = path.suffix.lower()
    if suffix not in IMAGE_SUFFIXES and not unread_format(path.name):
        head = read_head(path)
        if is_aseprite_file(head):  # It starts with its size, which may look like "{" or "<".
            return "ase"
        # Contents come first: engines rename descriptions to ".txt", and JSON to ".atlas".
        opening = opening_of(head)
        if opening.startswith("bplist00") or root_tag(opening) == "plist":
            return "plist"
        if opening.startswith(("{", "<")):
            return "json" if opening[0] == "{" else "starling"
        if _LIBGDX.match(opening):
            return "libgdx"
        if suffix in _TEXT_SUFFIXES:
            return _TEXT_SUFFIXES[suffix]
        if head.startswith(truetype.SIGNATURES) or is_bmfont(head):
            raise AssetError(f"{path}: this is a font, not a sheet; load it with Font.load")
        if suffix in (".ase", ".aseprite"):
            return "ase"
    return "animated" if is_animated(path) else "template"
