"""The `.atlas` text of libGDX and Spine, in the layouts from before and after libGDX 1.9.13."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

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
from glsprites.model.animation import Animation
from glsprites.model.sheet import SheetContents

_PAGE_KEYS = {"size", "format", "filter", "repeat", "pma", "scale"}
_REGION_KEYS = {"xy", "size", "bounds", "orig", "offset", "offsets", "rotate", "index", "split"}
_KEYS = _PAGE_KEYS | _REGION_KEYS
_NUMBERS = re.compile(r"[-\d.,\s]+")
_QUARTER_TURNS = {"false": 0, "true": 1, "0": 0, "90": 1, "180": 2, "270": 3, "360": 0}


class _Block(NamedTuple):
    """A line that names a page or a region, and the `key: value` lines below it."""

    name: str
    line: int
    after_gap: bool
    fields: dict[str, str]

    @property
    def is_page(self) -> bool:
        """Say whether this is a page. In edited files a region may follow a blank line too."""
        return self.after_gap and "xy" not in self.fields and "bounds" not in self.fields


def read_libgdx(path: Path, images: PageImages | None) -> SheetContents:
    """Read the file at `path`. Regions with an index become `name_index` and an animation."""
    budget = Budget(path)
    blocks = list(islice(_blocks(path), MAX_FRAMES + MAX_PAGES + 1))  # Enough to pass a limit.
    page_count = sum(block.is_page for block in blocks)
    check_page_count(path, page_count)
    budget.spend_frames(len(blocks) - page_count)
    pages: list[Page] = []
    series: dict[str, list[tuple[int, int]]] = {}
    count = 0
    for block in blocks:
        name = block.name
        entry = Entry(block.fields, f"{path}: {name[:200]!r} at line {block.line}")
        if block.is_page:
            pages.append(Page(path, name, premultiplied=entry.flag("pma")))
            continue
        if not pages:
            raise entry.error("a region comes before any page; the image's name must be first")
        if (index := entry.integer("index", -1)) >= 0:
            series.setdefault(name, []).append((index, count))
            name = f"{name}_{index}"
        pages[-1].regions.append(_region(name, entry))
        count += 1
    animations = {
        name: Animation(frame for _, frame in sorted(steps)) for name, steps in series.items()
    }
    return SheetContents(cut_frames(path, pages, images, budget), animations)


def _blocks(path: Path) -> Iterator[_Block]:
    block: _Block | None = None
    after_gap = True
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        key, colon, value = (part.strip() for part in line.partition(":"))
        # A name may hold a colon too, as in "C:\art\sheet.png" or "ui:button".
        if colon and (key in _KEYS or line[0].isspace() or _NUMBERS.fullmatch(value)):
            if block is not None:  # Fields above the first page are a header that nothing uses.
                if block.fields.setdefault(key, value) != value:
                    raise AssetError(f"{path}: line {number}: {block.name!r} has a second {key!r}")
                after_gap = False
        elif key or colon:
            if block is not None:
                yield block
            block, after_gap = _Block(line.strip(), number, after_gap, {}), False
        else:
            after_gap = True
    if block is not None:
        yield block


def _region(name: str, entry: Entry) -> Region:
    """Return a region. Sides are given upright, turns anticlockwise, offsets from the bottom."""
    if "xy" in entry:
        x, y, width, height = entry.integers("xy", 2) + entry.integers("size", 2)
    else:
        x, y, width, height = entry.integers("bounds", 4)
    if "offsets" in entry:
        left, below, whole_width, whole_height = entry.integers("offsets", 4)
    else:
        left, below = entry.integers("offset", 2, "0, 0")
        whole_width, whole_height = entry.integers("orig", 2, "0, 0")
    if not whole_width and not whole_height:
        whole_width, whole_height = width, height
    rotate = entry.text("rotate", "false").lower()
    if rotate not in _QUARTER_TURNS:
        raise entry.error(f"'rotate' must be true, false, 0, 90, 180 or 270, not {rotate!r}")
    turns = -_QUARTER_TURNS[rotate] % 4
    region = Region(entry.where, name, turned((x, y, width, height), turns), turns)
    region.offset = (left, whole_height - height - below)
    region.whole = (whole_width, whole_height)
    if "split" in entry:
        left, right, top, bottom = (max(side, 0) for side in entry.integers("split", 4))
        region.border = (left, top, right, bottom)
    return region
