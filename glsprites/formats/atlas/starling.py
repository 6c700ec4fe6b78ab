"""The `TextureAtlas` XML of Starling, Sparrow, Adobe Animate and Kenney's packs."""

import string
from pathlib import Path

from glsprites.checks.values import Point
from glsprites.formats.atlas.regions import Page, PageImages, Region, cut_frames
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.formats.parsing import read_xml
from glsprites.formats.rects import whole_pixels
from glsprites.formats.tiled.documents import refuse_as_sheet
from glsprites.model.sheet import SheetContents

_FRAME_KEYS = ("frameX", "frameY", "frameWidth", "frameHeight")


def read_starling(path: Path, images: PageImages | None) -> SheetContents:
    """Read the file at `path`."""
    root = read_xml(path, is_untidy=True)
    refuse_as_sheet(path, root.tag)
    atlas = Entry(root.attrib, str(path))
    elements = root.findall("SubTexture")
    if root.tag != "TextureAtlas" or not elements:
        raise atlas.error(
            f"expected <SubTexture> elements in a <TextureAtlas>, and this <{root.tag}> is not "
            "that; export the sheet for Starling or Sparrow"
        )
    budget = Budget(path)
    budget.spend_frames(len(elements))
    page = Page(path, atlas.text("imagePath", ""))
    pivots: dict[str, Point] = {}
    for index, element in enumerate(elements):
        name = element.get("name")
        entry = Entry(element.attrib, f"{path}: SubTexture {index if name is None else name!r}")
        region = _region(name, entry)
        # Adobe Animate writes a pivot on only the first frame of a numbered series.
        series = (name or "").rstrip(string.digits)
        if "pivotX" in entry or "pivotY" in entry:
            with region.optional("it is anchored at its top left"):
                region.pivot = entry.number("pivotX", 0), entry.number("pivotY", 0)
            if series != name:
                pivots[series] = region.pivot
        elif series != name:
            region.pivot = pivots.get(series, (0, 0))
        page.regions.append(region)
    return SheetContents(cut_frames(path, [page], images, budget))


def _region(name: str | None, entry: Entry) -> Region:
    """Return an element's region. Its sides are given as they lie on the page, rotated or not."""
    region = Region(entry.where, name)
    with region.essential():
        sides = ("w", "h") if "w" in entry and "width" not in entry else ("width", "height")
        region.stored = whole_pixels(entry, *map(entry.number, ("x", "y", *sides)))
        region.turns = int(entry.flag("rotated"))
        left, top, width, height = (round(entry.number(key, 0)) for key in _FRAME_KEYS)
        if width > 0 and height > 0:
            region.offset, region.whole = (-left, -top), (width, height)
    region.flips = entry.optional_flag("flipX"), entry.optional_flag("flipY")
    return region
