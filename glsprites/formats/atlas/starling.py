"""The `TextureAtlas` XML of Starling, Sparrow, Adobe Animate and Kenney's packs."""

import string
from pathlib import Path

from glsprites.checks.values import Point
from glsprites.formats.atlas.regions import Page, PageImages, Region, cut_frames
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.formats.parsing import read_xml
from glsprites.formats.tiled.documents import refuse_as_sheet
from glsprites.model.sheet import SheetContents


def read_starling(path: Path, images: PageImages | None) -> SheetContents:
    """Read the file at `path`."""
    root = read_xml(path)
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
            region.pivot = entry.number("pivotX", 0), entry.number("pivotY", 0)
            if series != name:
                pivots[series] = region.pivot
        elif series != name:
            region.pivot = pivots.get(series, (0, 0))
        page.regions.append(region)
    return SheetContents(cut_frames(path, [page], images, budget))


def _region(name: str | None, entry: Entry) -> Region:
    """Return an element's region. Its sides are given as they lie on the page, rotated or not."""
    x, y = entry.integer("x"), entry.integer("y")
    width, height = entry.integer("width", minimum=0), entry.integer("height", minimum=0)
    region = Region(entry.where, name, (x, y, width, height), int(entry.flag("rotated")))
    left, top, whole_width, whole_height = (
        round(entry.number(key, 0)) for key in ("frameX", "frameY", "frameWidth", "frameHeight")
    )
    if whole_width and whole_height:
        region.offset, region.whole = (-left, -top), (whole_width, whole_height)
    return region
