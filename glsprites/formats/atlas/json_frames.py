"""The JSON layout that TexturePacker began and that Aseprite and many other tools write."""

from collections.abc import Iterator, Mapping, Sequence

from glsprites.checks.values import Rect, Size
from glsprites.errors import AssetError
from glsprites.formats.atlas.polygons import read_triangles
from glsprites.formats.atlas.regions import Region, border_around, turned
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry, entry_or_empty
from glsprites.formats.faults import blaming, skipping, warn
from glsprites.formats.rects import first_pixel, whole_pixels
from glsprites.model.animation import Animation
from glsprites.model.frame import DEFAULT_DURATION, Border, Frame


def frame_entries(owner: Entry, budget: Budget) -> Iterator[tuple[str | None, Entry]]:
    """Yield the name and entry of each of `owner`'s frames, from a hash or an array."""
    if "frames" not in owner:
        raise owner.error("'frames' is missing, so this is no Aseprite or TexturePacker sheet")
    if isinstance(owner.fields["frames"], dict):
        members = owner.child("frames").members()
        budget.spend_frames(len(members))
        for name, fields in members:
            yield name, entry_or_empty(fields, f"{owner.where}: frame {name!r}")
        return
    budget.spend_frames(len(owner.array("frames")))
    for index, fields in enumerate(owner.array("frames")):
        entry = entry_or_empty(fields, f"{owner.where}: frames[{index}]")
        given = entry.fields.get("filename" if "filename" in entry else "name")
        if isinstance(given, str | int):
            yield str(given), Entry(entry.fields, f"{owner.where}: frame {str(given)!r}")
        else:
            yield None, entry


def read_rect(entry: Entry) -> Rect:
    """Return an object's `x`, `y`, `w` and `h`."""
    return whole_pixels(entry, *map(entry.number, "xywh"))


def read_region(name: str | None, entry: Entry) -> Region:
    """Return the region of a frame's entry. Its sides are given upright even if it is rotated."""
    region = Region(entry.where, name)
    with region.essential():
        region.turns = int(entry.flag("rotated"))
        region.stored = turned(read_rect(entry.child("frame")), region.turns)
        # Some tools fill these two with the place on the page when nothing is trimmed.
        if entry.flag("trimmed", True):
            kept = entry.child("spriteSourceSize", {})
            region.offset = first_pixel(kept.number("x", 0)), first_pixel(kept.number("y", 0))
            if (whole := entry.child("sourceSize", {})).fields:
                region.whole = whole_pixels(whole, 0, 0, whole.number("w"), whole.number("h"))[2:]
    if "duration" in entry:
        with region.optional(f"it lasts {DEFAULT_DURATION} seconds"):
            if (milliseconds := entry.number("duration", DEFAULT_DURATION * 1000)) < 0:
                raise entry.error(f"'duration' must not be negative, not {milliseconds:g}")
            region.duration = milliseconds / 1000
    if "anchor" in entry or "pivot" in entry:
        with region.optional("it is anchored at its top left"):
            pivot = entry.child("anchor" if "anchor" in entry else "pivot")
            region.set_pivot(pivot.number("x"), pivot.number("y"))
    if "borders" in entry or "scale9Borders" in entry:
        with region.optional("the frame has no border"):
            region.border = _border(entry, region.untrimmed_size)
    if entry.fields.get("triangles"):
        with region.optional("its whole rectangle is used"):
            corners, indexes = entry.array("verticesUV"), entry.array("triangles")
            region.triangles = read_triangles(entry, corners, indexes)
    return region


def _border(entry: Entry, size: Size) -> Border:
    if "borders" not in entry:
        return border_around(read_rect(entry.child("scale9Borders")), size)
    sides = entry.child("borders")
    left, top, right, bottom = (sides.integer(key, 0) for key in ("left", "top", "right", "bottom"))
    return left, top, right, bottom


def animation_lists(root: Entry, budget: Budget) -> dict[str, list[str]]:
    """Return the frame names that `animations` lists under each of its keys."""
    lists: dict[str, list[str]] = {}
    if not root.fields.get("animations"):
        return lists
    with skipping("no animation is read from it"):
        for name, names in root.child("animations").fields.items():
            budget.spend_steps(len(names) if isinstance(names, list) else 1)
            if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
                warn(f"{root.where}: animation {name!r} is no list of frame names; it is left out")
            elif names:
                lists[name] = names
    return lists


def named_animations(
    root: Entry, lists: Mapping[str, Sequence[str]], frames: Sequence[Frame]
) -> dict[str, Animation]:
    """Return an animation for each list of frame names."""
    index_of = {frame.name: index for index, frame in reversed(list(enumerate(frames)))}
    animations = {}
    for name, names in lists.items():
        where = f"{root.where}: animation {name!r}"
        with skipping(), blaming(where):
            indexes = [index_of[frame] for frame in names if frame in index_of]
            if unknown := [frame for frame in names if frame not in index_of]:
                error = AssetError(f"{where}: there is no frame named {unknown[0]!r}")
                if not indexes:
                    raise error
                warn(f"{error}; it plays the frames that there are")
            animations[name] = Animation(indexes, [frames[index].duration for index in indexes])
    return animations
