"""Cocos2d's property lists, in the formats 0 to 3 that Zwoptex and TexturePacker write."""

from contextlib import suppress
from pathlib import Path

from glsprites.checks.values import Point
from glsprites.errors import AssetError
from glsprites.formats.atlas.polygons import read_triangles
from glsprites.formats.atlas.regions import Page, PageImages, Region, cut_frames, turned
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry, entry_or_empty
from glsprites.formats.parsing import read_property_list
from glsprites.formats.rects import first_pixel, whole_pixels
from glsprites.model.sheet import SheetContents

_FORMATS = range(4)


def read_plist(path: Path, images: PageImages | None) -> SheetContents:
    """Read the file at `path`. Each alias is one more frame, after all the others."""
    root = Entry(read_property_list(path), str(path))
    if not isinstance(root.fields.get("frames"), dict):
        raise root.error("this property list has no dictionary of 'frames', so it is no atlas")
    members = root.child("frames").members()
    budget = Budget(path)
    budget.spend_frames(len(members))
    page = _page(path, root)
    aliases: list[Region] = []
    for name, fields in members:
        entry = entry_or_empty(fields, f"{path}: frame {name!r}")
        page.regions.append(_region(str(name), entry, budget))
        if isinstance(others := entry.fields.get("aliases"), list):
            budget.spend_frames(len(others))
            aliases += (page.regions[-1].named(other) for other in others if isinstance(other, str))
    page.regions += aliases
    return SheetContents(cut_frames(path, [page], images, budget))


def _page(path: Path, root: Entry) -> Page:
    """Return what the metadata says of the image. Format 0 has none, and none is needed."""
    metadata = root.optional_child("metadata")
    if (format := metadata.optional_integer("format", 0)) not in _FORMATS:
        raise metadata.error(f"only formats 0 to 3 are read, not {format}")
    page = Page(path, metadata.optional_text("textureFileName"))
    if not page.image:  # Zwoptex keeps the name here, and its suffix apart.
        target = metadata.optional_child("target")
        name, suffix = map(target.optional_text, ("textureFileName", "textureFileExtension"))
        page.image = f"{name}.{suffix.lstrip('.')}" if name and suffix else name
    page.premultiplied = any(
        map(metadata.optional_flag, ("premultiplyAlpha", "premultipliedAlpha"))
    )
    with suppress(AssetError):
        page.size = _sides(metadata.numbers("size", 2))
    return page


def _region(name: str, entry: Entry, budget: Budget) -> Region:
    """Return a frame's region. Its keys show its format, whatever the metadata says."""
    region = Region(entry.where, name)
    with region.essential():
        if "textureRect" in entry:
            x, y, width, height = entry.numbers("textureRect", 4)
            if "spriteSize" in entry:
                width, height = entry.numbers("spriteSize", 2)
            region.turns = int(entry.flag("textureRotated"))
            shift = entry.numbers("spriteOffset", 2, "0, 0")
            whole = entry.numbers("spriteSourceSize", 2, "0, 0")
        elif "frame" in entry:
            x, y, width, height = entry.numbers("frame", 4)
            region.turns = int(entry.flag("rotated"))
            shift = entry.numbers("offset", 2, "0, 0")
            whole = entry.numbers("sourceSize", 2, "0, 0")
        else:
            x, y, width, height = (entry.number(key) for key in ("x", "y", "width", "height"))
            shift = entry.number("offsetX", 0), entry.number("offsetY", 0)
            whole = entry.number("originalWidth", 0), entry.number("originalHeight", 0)
        # Sides are given upright, and turns are clockwise.
        region.stored = turned(whole_pixels(entry, x, y, width, height), region.turns)
        _untrim(region, (shift[0], shift[1]), _sides(whole))
    if "anchor" in entry:
        with region.optional("it is anchored at its top left"):
            across, up = entry.numbers("anchor", 2)
            region.set_pivot(across, 1 - up)
    if "triangles" in entry:
        with region.optional("its whole rectangle is used"):
            corners, indexes = (entry.text(key).split() for key in ("verticesUV", "triangles"))
            budget.spend_values(len(corners) // 2 + len(indexes))
            region.triangles = read_triangles(entry, corners, indexes)
    return region


def _sides(numbers: tuple[float, ...]) -> tuple[int, int]:
    """Return a size. Zwoptex's Flash version wrote negative ones, and Cocos2d drops the sign."""
    return round(abs(numbers[0])), round(abs(numbers[1]))


def _untrim(region: Region, shift: Point, whole: tuple[int, int]) -> None:
    """Place a region whose centre is `shift`, with y up, from that of the untrimmed image."""
    width, height = region.untrimmed_size
    region.whole = across, down = whole if all(whole) else (width, height)
    region.offset = (
        first_pixel((across - width) / 2 + shift[0]),
        first_pixel((down - height) / 2 - shift[1]),
    )
