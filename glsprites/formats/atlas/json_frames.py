"""The JSON layout that TexturePacker began and that Aseprite and many other tools write."""

from collections.abc import Iterator, Mapping, Sequence

from glsprites.checks.values import Rect
from glsprites.formats.atlas.regions import Region, border_around, turned
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.model.animation import Animation
from glsprites.model.frame import DEFAULT_DURATION, Frame


def frame_entries(owner: Entry, budget: Budget) -> Iterator[tuple[str | None, Entry]]:
    """Yield the name and entry of each of `owner`'s frames, from a hash or an array."""
    if "frames" not in owner:
        raise owner.error("'frames' is missing, so this is no Aseprite or TexturePacker sheet")
    if isinstance(owner.fields["frames"], dict):
        members = owner.child("frames").members()
        budget.spend_frames(len(members))
        for name, fields in members:
            yield name, Entry(fields, f"{owner.where}: frame {name!r}")
        return
    budget.spend_frames(len(owner.array("frames")))
    for entry in owner.children("frames"):
        if key := next((key for key in ("filename", "name") if key in entry), None):
            value = entry.fields[key]
            name = str(value) if isinstance(value, int) else entry.text(key)
            yield name, Entry(entry.fields, f"{owner.where}: frame {name!r}")
        else:
            yield None, entry


def read_rect(entry: Entry) -> Rect:
    """Return an object's `x`, `y`, `w` and `h`."""
    x, y = entry.integer("x"), entry.integer("y")
    return x, y, entry.integer("w", minimum=0), entry.integer("h", minimum=0)


def read_region(name: str | None, entry: Entry) -> Region:
    """Return the region of a frame's entry. Its sides are given upright even if it is rotated."""
    turns = int(entry.flag("rotated"))
    region = Region(entry.where, name, turned(read_rect(entry.child("frame")), turns), turns)
    region.duration = entry.number("duration", DEFAULT_DURATION * 1000) / 1000
    # Some tools fill these two with the place on the page when nothing is trimmed.
    if entry.flag("trimmed", True):
        kept = entry.child("spriteSourceSize", {})
        region.offset = kept.integer("x", 0), kept.integer("y", 0)
        if "sourceSize" in entry:
            whole = entry.child("sourceSize")
            region.whole = whole.integer("w", minimum=0), whole.integer("h", minimum=0)
    width, height = region.untrimmed_size
    if "anchor" in entry or "pivot" in entry:
        pivot = entry.child("anchor" if "anchor" in entry else "pivot")
        region.pivot = _pixels(pivot.number("x"), width), _pixels(pivot.number("y"), height)
    if "borders" in entry:
        sides = entry.child("borders")
        left, top, right, bottom = (sides.integer(k, 0) for k in ("left", "top", "right", "bottom"))
        region.border = left, top, right, bottom
    elif "scale9Borders" in entry:
        region.border = border_around(read_rect(entry.child("scale9Borders")), (width, height))
    return region


def animation_lists(root: Entry, budget: Budget) -> dict[str, list[str]]:
    """Return the frame names that `animations` lists under each of its keys."""
    animations = root.child("animations", {})
    lists = {name: names for name in animations.fields if (names := animations.array(name))}
    budget.spend_steps(sum(map(len, lists.values())))
    for name, names in lists.items():
        if not all(isinstance(frame, str) for frame in names):
            raise animations.error(f"{name!r} must be a list of frame names")
    return lists


def named_animations(
    root: Entry, lists: Mapping[str, Sequence[str]], frames: Sequence[Frame]
) -> dict[str, Animation]:
    """Return an animation for each list of frame names."""
    index_of = {frame.name: index for index, frame in reversed(list(enumerate(frames)))}
    animations = {}
    for name, names in lists.items():
        entry = Entry({}, f"{root.where}: animation {name!r}")
        if unknown := [frame for frame in names if frame not in index_of]:
            raise entry.error(f"there is no frame named {unknown[0]!r}")
        indexes = [index_of[frame] for frame in names]
        with entry.checking():
            animations[name] = Animation(indexes, [frames[index].duration for index in indexes])
    return animations


def _pixels(fraction: float, side: int) -> float:
    """Return a fraction of a side in pixels. Fractions have six digits: 0.333333 of 48 is 16."""
    exact = fraction * side
    tidy = round(exact * 2) / 2
    return tidy if abs(tidy - exact) <= side * 1e-6 else exact
