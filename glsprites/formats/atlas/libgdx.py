"""The `.atlas` text of libGDX and Spine, in the layouts from before and after libGDX 1.9.13."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from glsprites.errors import AssetError
from glsprites.formats.atlas.regions import (
    MAX_PAGES,
    Page,
    PageImages,
    Region,
    check_page_count,
    cut_frames,
    turned,
)
from glsprites.formats.budget import MAX_FRAMES, Budget
from glsprites.formats.entry import Entry
from glsprites.formats.parsing import read_text
from glsprites.formats.rects import whole_pixels
from glsprites.model.animation import Animation
from glsprites.model.sheet import SheetContents

Series: TypeAlias = dict[str, list[tuple[int, int]]]
"""For each name that has indexes: each index, with its region's number in the whole file."""

_PAGE_KEYS = {"size", "format", "filter", "repeat", "pma", "scale"}
_REGION_KEYS = {"xy", "size", "bounds", "orig", "offset", "offsets", "rotate", "index", "split"}
_KEYS = _PAGE_KEYS | _REGION_KEYS
_QUARTER_TURNS = {"false": 0, "true": 1, "0": 0, "90": 1, "180": 2, "270": 3, "360": 0}


@dataclass
class _Block:
    """A line that names a page or a region, and the `key: value` lines below it."""

    name: str
    line: int
    after_gap: bool
    fields: dict[str, str] = field(default_factory=dict)
    repeated: str | None = None

    @property
    def is_placed(self) -> bool:
        return "xy" in self.fields or "bounds" in self.fields

    @property
    def is_page(self) -> bool:
        """Say whether this is a page. In edited files a region may follow a blank line too."""
        return self.after_gap and not self.is_placed

    def add(self, key: str, value: str) -> None:
        if self.fields.setdefault(key, value) != value:
            self.repeated = key


def read_libgdx(path: Path, images: PageImages | None) -> SheetContents:
    """Read the file at `path`. Regions with an index become `name_index` and an animation."""
    budget = Budget(path)
    pages, series = parse_libgdx(path, budget)
    animations = {
        name: Animation(frame for _, frame in sorted(steps)) for name, steps in series.items()
    }
    return SheetContents(cut_frames(path, pages, images, budget), animations)


def parse_libgdx(path: Path, budget: Budget) -> tuple[list[Page], Series]:
    """Return what the file at `path` describes, without looking at any image."""
    enough = MAX_FRAMES + MAX_PAGES + 1  # To pass one limit or the other.
    blocks = list(islice(_without_custom_fields(_blocks(path)), enough))
    page_count = sum(block.is_page for block in blocks)
    check_page_count(path, page_count)
    budget.spend_frames(len(blocks) - page_count)
    pages: list[Page] = []
    series: Series = {}
    count = 0
    for block in blocks:
        entry = Entry(block.fields, f"{path}: {block.name[:200]!r} at line {block.line}")
        if block.is_page:
            pages.append(Page(path, block.name, premultiplied=entry.flag("pma"), stretches=True))
            with suppress(AssetError):
                width, height = entry.integers("size", 2)
                pages[-1].size = width, height
            continue
        if not pages:
            raise entry.error("a region comes before any page; the image's name must be first")
        region = _region(block, entry)
        with region.optional("it is in no animation"):
            if (index := entry.integer("index", -1)) >= 0:
                series.setdefault(block.name, []).append((index, count))
                region.name = f"{block.name}_{index}"
        pages[-1].regions.append(region)
        count += 1
    return pages, series


def _blocks(path: Path) -> Iterator[_Block]:
    """Start a block at each line that may be a name, which includes an unindented custom field."""
    block: _Block | None = None
    after_gap = True
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if colon and block is None and not value.startswith(("/", "\\")):
            continue  # Fields above the first page are a header that nothing uses.
        if colon and block is not None and (key in _KEYS or line[0].isspace()):
            if key in _KEYS:
                block.add(key, value)
            after_gap = False
        elif key or colon:
            if block is not None:
                yield block
            block, after_gap = _Block(line.strip(), number, after_gap), False
        else:
            after_gap = True
    if block is not None:
        yield block


def _without_custom_fields(blocks: Iterator[_Block]) -> Iterator[_Block]:
    """Give the lines below a custom field back to the page or region that it belongs to.

    `ui:button` and `tag:enemy` look alike. The first is a name as it has a rectangle of its own.
    """
    owner = next(blocks, None)
    if owner is None:
        return
    for block in blocks:
        starts_region = block.is_placed and (owner.is_placed or owner.is_page)
        if ":" in block.name and not block.after_gap and not starts_region:
            for key, value in block.fields.items():
                owner.add(key, value)
        else:
            yield owner
            owner = block
    yield owner


def _region(block: _Block, entry: Entry) -> Region:
    """Return a region. Sides are given upright, turns anticlockwise, offsets from the bottom."""
    region = Region(entry.where, block.name)
    with region.essential():
        if block.repeated:
            raise entry.error(f"it has a second {block.repeated!r}")
        if "xy" in entry:
            rect = entry.numbers("xy", 2) + entry.numbers("size", 2)
        else:
            rect = entry.numbers("bounds", 4)
        x, y, width, height = whole_pixels(entry, *rect)
        if "offsets" in entry:
            trim = entry.numbers("offsets", 4, "0, 0, 0, 0")
        else:
            trim = entry.numbers("offset", 2, "0, 0") + entry.numbers("orig", 2, "0, 0")
        left, below, whole_width, whole_height = whole_pixels(entry, *trim)
        if not whole_width and not whole_height:
            whole_width, whole_height = width, height
        rotate = entry.text("rotate", "").lower() or "false"
        if rotate not in _QUARTER_TURNS:
            raise entry.error(f"'rotate' must be true, false, 0, 90, 180 or 270, not {rotate!r}")
        region.turns = -_QUARTER_TURNS[rotate] % 4
        region.stored = turned((x, y, width, height), region.turns)
        region.offset = (left, whole_height - height - below)
        region.whole = (whole_width, whole_height)
    if "split" in entry:
        with region.optional("the frame has no border"):
            left, right, top, bottom = (max(side, 0) for side in entry.integers("split", 4))
            region.border = (left, top, right, bottom)
    return region
