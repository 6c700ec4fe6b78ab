"""Chooses the reader for a font file."""

from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from glsprites.errors import AssetError
from glsprites.formats import truetype
from glsprites.formats.bmfont.reader import read_bmfont
from glsprites.formats.bmfont.records import is_bmfont
from glsprites.formats.bmfont.sources import FontImages
from glsprites.formats.parsing import opening_of, read_bytes, read_head
from glsprites.formats.template.notes import FIRST_CHARACTER
from glsprites.formats.template.reader import read_template
from glsprites.formats.truetype import TrueTypeFace
from glsprites.model.face import BitmapFace, Face
from glsprites.model.texture import Filter, set_filters

DEFAULT_SIZE = 16

_Kind: TypeAlias = Literal["scalable", "bmfont", "template"]

_TRUETYPE_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
_BMFONT_SUFFIXES = (".fnt", ".xml", ".txt", ".json")


def read_face(
    path: Path,
    size: float | None,
    antialias: bool,
    filter: Filter | None,
    images: FontImages | None,
    weight: float | None = None,
) -> Face:
    """Read a font in the format that its first bytes show, or else that its name suggests."""
    kind = _kind_of(path)
    if size is not None and kind != "scalable":
        raise ValueError(f"{path} is not a TrueType or OpenType font: draw it with scale, not size")
    if images is not None and kind != "bmfont":
        raise ValueError(f"{path} is not a BMFont, so it has no pages for image to replace")
    size = DEFAULT_SIZE if size is None else size
    face = _read(path, kind, size, antialias, filter, images, weight)
    if weight is not None:
        if not isinstance(face, TrueTypeFace) or face.weights is None:
            raise ValueError(
                f"{path} is not a variable font with weights; load the bold one's file"
            )
        least, most = face.weights
        if not least <= weight <= most:
            raise ValueError(f"{path} has weights from {least:g} to {most:g}, not {weight:g}")
    return face


def default_face(
    size: float, antialias: bool = True, filter: Filter | None = None, style: str = "Regular"
) -> Face:
    """Return Source Sans Pro, which comes in a package of its own. `style` ends a file's name."""
    data = (files("font_source_sans_pro") / "files" / f"SourceSansPro-{style}.ttf").read_bytes()
    return TrueTypeFace(data, size, antialias, filter, "the default font")


def read_fallback(
    path: Path, first: Face, antialias: bool, filter: Filter | None, weight: float | None
) -> Face:
    """Read a font to go beside another: as near to its size and weight as this one can be."""
    size = first.size if isinstance(first, TrueTypeFace) else max(first.baseline, 1)
    return _read(path, _kind_of(path), size, antialias, filter, None, weight)


def _kind_of(path: Path) -> _Kind:
    head, suffix = read_head(path), path.suffix.lower()
    if head.startswith(truetype.SIGNATURES) or suffix in _TRUETYPE_SUFFIXES:
        return "scalable"
    is_description = is_bmfont(head) or opening_of(head).startswith(("<", "{"))
    return "bmfont" if is_description or suffix in _BMFONT_SUFFIXES else "template"


def _read(
    path: Path,
    kind: _Kind,
    size: float,
    antialias: bool,
    filter: Filter | None,
    images: FontImages | None,
    weight: float | None,
) -> Face:
    if kind == "bmfont":
        return read_bmfont(path, filter or "nearest", images)
    if kind == "template":
        return _template_face(path, filter or "nearest")
    data = read_bytes(path, truetype.MAX_FILE_BYTES)
    return TrueTypeFace(data, size, antialias, filter, str(path), weight)


def _template_face(path: Path, filter: Filter) -> BitmapFace:
    contents = read_template(path)
    set_filters((frame.texture for frame in contents.frames), filter)
    characters = contents.characters or map(chr, count(FIRST_CHARACTER))
    face = BitmapFace.from_frames(zip(characters, contents.frames, strict=False), filter)
    if not face.line_height:
        raise AssetError(f"{path}: no cell of the template holds a glyph")
    return face
