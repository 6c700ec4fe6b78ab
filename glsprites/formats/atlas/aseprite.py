"""Aseprite's JSON: TexturePacker's layout with durations, inner padding, tags and slices."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from glsprites.checks import values
from glsprites.formats.atlas.json_frames import (
    animation_lists,
    frame_entries,
    named_animations,
    read_rect,
    read_region,
)
from glsprites.formats.atlas.regions import Page, PageImages, Region, border_around, cut_frames
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.model.animation import Animation, Direction
from glsprites.model.sheet import SheetContents


def is_aseprite(root: Entry) -> bool:
    """Tell whether JSON is from Aseprite, or from a tool that writes Aseprite's additions."""
    meta = root.child("meta", {})
    app = str(meta.fields.get("app")).lower()
    return "frames" in root and (
        "aseprite" in app or "libresprite" in app or "frameTags" in meta or "slices" in meta
    )


def read_aseprite(path: Path, root: Entry, images: PageImages | None) -> SheetContents:
    """Read the file at `path`, whose JSON is `root`."""
    budget = Budget(path)
    meta = root.child("meta", {})
    regions = [_unpadded(name, entry) for name, entry in frame_entries(root, budget)]
    if isinstance(root.fields["frames"], dict):
        regions = _in_frame_order(regions)
    budget.spend_steps(len(meta.array("frameTags")) + len(meta.array("slices")))
    budget.spend_steps(sum(len(piece.array("keys")) for piece in meta.children("slices")))
    _apply_slices(meta, regions)
    tags = _tags(root, [region.duration for region in regions], budget)
    frames = cut_frames(path, [Page(path, meta.text("image", ""), regions)], images, budget)
    return SheetContents(
        frames, named_animations(root, animation_lists(root, budget), frames) | tags
    )


def _unpadded(name: str | None, entry: Entry) -> Region:
    """Return a frame's region without inner padding, which is inferred from its two sizes."""
    region = read_region(name, entry)
    if "spriteSourceSize" in entry:
        x, y, width, height = region.stored
        _, _, kept_width, kept_height = read_rect(entry.child("spriteSourceSize"))
        padding = (width - kept_width) // 2
        if padding > 0 and width - kept_width == height - kept_height == 2 * padding:
            region.stored = (x + padding, y + padding, kept_width, kept_height)
    return region


def _in_frame_order(regions: list[Region]) -> list[Region]:
    """Restore frame order if a tool has sorted names that differ only in their frame number."""
    numbered: dict[int, Region] = {}
    patterns = set()
    for region in regions:
        # The name is matched backwards, to find its last number in one pass.
        if match := re.fullmatch(r"(\D*)(\d{1,9})(.*)", (region.name or "")[::-1]):
            numbered[int(match[2][::-1])] = region
            patterns.add((match[1], match[3]))
    if len(patterns) != 1 or len(numbered) != len(regions):
        return regions
    return [numbered[number] for number in sorted(numbered)]


def _apply_slices(meta: Entry, regions: list[Region]) -> None:
    """Give the regions their pivots and borders, which keys measure from the slice's corner."""
    for index, key in _keys_in_force(meta, "pivot", len(regions)):
        left, top, _, _ = read_rect(key.child("bounds"))
        pivot = key.child("pivot")
        regions[index].pivot = (left + pivot.number("x"), top + pivot.number("y"))
    for index, key in _keys_in_force(meta, "center", len(regions)):
        left, top, _, _ = read_rect(key.child("bounds"))
        x, y, width, height = read_rect(key.child("center"))
        region = regions[index]
        region.border = border_around((left + x, top + y, width, height), region.untrimmed_size)


def _keys_in_force(meta: Entry, field: str, count: int) -> Iterator[tuple[int, Entry]]:
    """Yield each frame's index with the key of the first slice that gives it `field`.

    A key holds from its frame until the slice's next key. One with empty bounds hides the slice.
    """
    keys: list[Entry] = []
    chosen = np.full(count, -1, np.int32)
    for piece in reversed(list(meta.children("slices"))):
        piece.where = f"{meta.where}: slice {piece.text('name', '')[:200]!r}"
        starts = {key.integer("frame", 0, minimum=0): key for key in piece.children("keys")}
        stop = count
        for start in sorted(starts, reverse=True):
            key = starts[start]
            if field in key and all(read_rect(key.child("bounds"))[2:]):
                chosen[start:stop] = len(keys)
                keys.append(key)
            stop = start
    return ((index, keys[key]) for index, key in enumerate(chosen.tolist()) if key >= 0)


def _tags(root: Entry, durations: Sequence[float], budget: Budget) -> dict[str, Animation]:
    animations: dict[str, Animation] = {}
    uses: Counter[str] = Counter()
    for tag in root.child("meta", {}).children("frameTags"):
        name = key = tag.text("name")
        tag.where = f"{root.where}: tag {name!r}"
        while key in animations:
            uses[name] += 1
            key = f"{name}#{uses[name] + 1}"
        with tag.checking():
            indexes = _playing_order(tag, len(durations), budget)
            animations[key] = Animation(indexes, [durations[index] for index in indexes])
    return animations


def _playing_order(tag: Entry, count: int, budget: Budget) -> list[int]:
    """Return a tag's frames with its repeats written out. A ping-pong repeats at each turn."""
    first, last = tag.integer("from"), tag.integer("to")
    if not 0 <= first <= last < count:
        raise tag.error(
            f"it runs from frame {first} to {last}, but the frames are 0 to {count - 1}"
        )
    direction = values.choice("'direction'", tag.text("direction", "forward"), get_args(Direction))
    repeat = tag.integer("repeat", 0, minimum=0)
    bounces = direction.startswith("pingpong") and first < last
    budget.spend_steps((last - first + 1) * (repeat or 1 + bounces))
    order = list(range(first, last + 1))[:: -1 if direction.endswith("reverse") else 1]
    if not bounces:
        return order * (repeat or 1)
    cycle = order + order[-2:0:-1]
    return (cycle * (repeat // 2 + 1))[: repeat * (last - first) + 1] if repeat else cycle
