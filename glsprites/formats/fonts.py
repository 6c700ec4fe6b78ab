"""Chooses the reader for a font file."""

from itertools import count
from pathlib import Path

from glsprites.errors import AssetError
from glsprites.formats import truetype
from glsprites.formats.bmfont.reader import read_bmfont
from glsprites.formats.bmfont.records import is_bmfont
from glsprites.formats.parsing import read_bytes
from glsprites.formats.template.notes import FIRST_CHARACTER
from glsprites.formats.template.reader import read_template
from glsprites.model.face import BitmapFace, Face
from glsprites.model.texture import Filter

DEFAULT_SIZE = 16

_TRUETYPE_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
_BMFONT_SUFFIXES = (".fnt", ".xml", ".txt", ".json")


def read_face(
    path: Path, size: float | None, antialias: bool, filter: Filter, images: list[Path] | None
) -> Face:
    """Read a font in the format that its first bytes show, or else that its name suggests."""
    with path.open("rb") as file:
        head = file.read(64)
    suffix = path.suffix.lower()
    scalable = head.startswith(truetype.SIGNATURES) or suffix in _TRUETYPE_SUFFIXES
    if size is not None and not scalable:
        raise ValueError(f"{path} is not a TrueType or OpenType font: draw it with scale, not size")
    if not scalable and (is_bmfont(head) or suffix in _BMFONT_SUFFIXES):
        return read_bmfont(path, filter, images)
    if images is not None:
        raise ValueError(f"{path} is not a BMFont, so it has no pages for image to replace")
    if not scalable:
        return _template_face(path, filter)
    size = DEFAULT_SIZE if size is None else size
    data = read_bytes(path, truetype.MAX_FILE_BYTES)
    return truetype.TrueTypeFace(data, size, antialias, filter, str(path))


def _template_face(path: Path, filter: Filter) -> BitmapFace:
    contents = read_template(path)
    for frame in contents.frames:
        frame.texture.filter = filter
    characters = contents.characters or map(chr, count(FIRST_CHARACTER))
    face = BitmapFace.from_frames(zip(characters, contents.frames, strict=False), filter)
    if not face.line_height:
        raise AssetError(f"{path}: no cell of the template holds a glyph")
    return face
