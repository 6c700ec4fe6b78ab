"""Aseprite's JSON: TexturePacker's layout with durations, inner padding, tags and slices."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from glsprites.errors import AssetError
from glsprites.formats.aseprite.timeline import slice_marks, tag_animations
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
from glsprites.formats.faults import skipping, warn
from glsprites.model.sheet import SheetContents

# How Aseprite ends a frame's name, unless it is given another format: "slime 2.aseprite".
_USUAL_ENDING = re.compile(r" \d+\.(ase|aseprite)$", re.IGNORECASE)
_SPLIT_BY_TAG = re.compile(r"[^#]* #(.*?)( \d+)?\.(ase|aseprite)", re.IGNORECASE)
# These versions took the frames that "Ignore Empty" left out off the tags' numbers themselves.
_SHIFTS_TAGS = re.compile(r"1\.2\.(1[4-9]|2\d|3[0-4])\b")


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
    if isinstance(root.fields["frames"], dict) and (named := _numbers_in_names(regions)):
        # A tool may have sorted the keys as text.
        regions = [region for _, region in sorted(zip(named, regions, strict=True))]
    tags, slices = _listed(meta, "frameTags"), _listed(meta, "slices")
    last_tagged, by_name = _last_tagged(tags), _split_by_tags(regions, tags)
    numbers = _sprite_numbers(regions, last_tagged, str(meta.fields.get("version")))
    if by_name is None and _is_mixed(regions, last_tagged):
        warn(
            f"{path}: the frames are of several sprites or layers, so a tag may play the wrong "
            "ones; export each by itself"
        )
    marks = slice_marks(root.where, slices, numbers, budget)
    for region, (pivot, centre) in zip(regions, marks, strict=True):
        region.pivot = pivot or region.pivot
        region.border = border_around(centre, region.untrimmed_size) if centre else region.border
    durations = [region.duration for region in regions]
    animations = tag_animations(root.where, tags, numbers, durations, budget, by_name)
    frames = cut_frames(path, [Page(path, meta.text("image", ""), regions)], images, budget)
    return SheetContents(
        frames, named_animations(root, animation_lists(root, budget), frames) | animations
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


def _listed(meta: Entry, key: str) -> list[Any]:
    with skipping():
        return meta.array(key) if meta.fields.get(key) else []
    return []


def _parsed_names(regions: list[Region]) -> list[tuple[str, int]]:
    """Return each name without its last number, and that number, if every name has one."""
    # A name is matched backwards, to find its last number in one pass.
    found = [re.fullmatch(r"(\D*)(\d{1,9})(.*)", (each.name or "")[::-1]) for each in regions]
    parsed = [(f"{each[1]}\0{each[3]}"[::-1], int(each[2][::-1])) for each in found if each]
    return parsed if len(parsed) == len(regions) else []


def _numbers_in_names(regions: list[Region], may_differ: bool = False) -> list[int]:
    """Return each name's last number, if those are distinct and the rest the same; else none."""
    parsed = _parsed_names(regions)
    numbers = [number for _, number in parsed]
    are_alike = may_differ or len({rest for rest, _ in parsed}) == 1
    return numbers if are_alike and len(set(numbers)) == len(regions) else []


def _split_by_tags(regions: list[Region], tags: list[Any]) -> dict[str, Iterator[int]] | None:
    """Return the frames of each tag, if their names say, as in "slime #hop 0.aseprite"."""
    names = {str(tag.get("name")) for tag in tags if isinstance(tag, dict)}
    frames: dict[str, list[int]] = {}
    for index, region in enumerate(regions):
        if (found := _SPLIT_BY_TAG.fullmatch((region.name or "")[:1000])) and found[1] in names:
            frames.setdefault(found[1], []).append(index)
    return {name: iter(indexes) for name, indexes in frames.items()} or None


def _is_mixed(regions: list[Region], last_tagged: int) -> bool:
    """Say whether the usual names show several sprites, or layers of which the first has gaps."""
    parsed = _parsed_names(regions)
    if last_tagged < 0 or not parsed or not _USUAL_ENDING.search(regions[0].name or ""):
        return False
    if _numbers_in_names(regions, may_differ=True) or len({rest for rest, _ in parsed}) == 1:
        return False
    sprites = {rest.partition(" (")[0] for rest, _ in parsed}  # A layer's name is in brackets.
    numbers = [number for _, number in parsed[: last_tagged + 1]]
    return len(sprites) > 1 or numbers != list(range(len(numbers)))


def _last_tagged(tags: list[Any]) -> int:
    last = -1
    for fields in tags:
        with suppress(AssetError):  # `tag_animations` warns of it.
            last = max(last, Entry(fields, "").integer("to"))
    return last


def _sprite_numbers(regions: list[Region], last_tagged: int, version: str) -> Sequence[int]:
    """Return each frame's number in the sprite, which an export of only some frames has in names.

    A name's format may also count from 1, or hold some other number. So a way of counting that ends
    where the tags end is preferred.
    """
    positions = range(len(regions))
    named = _numbers_in_names(regions, may_differ=last_tagged >= len(regions))
    if not named or named != sorted(named):
        return positions
    has_gaps = named[-1] - named[0] >= len(named)
    if has_gaps and last_tagged < len(regions) and _SHIFTS_TAGS.match(version):
        return positions
    is_usual = _USUAL_ENDING.search(regions[0].name or "")
    if named[0] == 1 and named[-1] - 1 == last_tagged:
        return [number - 1 for number in named]
    if is_usual or last_tagged >= len(regions):
        return named
    return named if named[0] == 0 and last_tagged != positions[-1] else positions
