"""Tags and slices, in the form of Aseprite's JSON, turned into animations, pivots and borders.

Both count the frames of the sprite, of which a sheet may hold only some. So `numbers` gives each
frame of the sheet its number in the sprite, in rising order.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, get_args

import numpy as np

from glsprites.checks import values
from glsprites.checks.values import Point, Rect
from glsprites.formats.atlas.json_frames import read_rect
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.formats.faults import blaming, skipping, warn
from glsprites.model.animation import Animation, Direction


def tag_animations(
    where: str,
    tags: list[Any],
    numbers: Sequence[int],
    durations: Sequence[float],
    budget: Budget,
    by_name: dict[str, Iterator[int]] | None = None,
) -> dict[str, Animation]:
    """Return an animation for each tag. A second `walk` becomes `walk#2`.

    A sheet that is split by tags has no use for `numbers`, and gives each tag's frames `by_name`.
    """
    budget.spend_steps(len(tags))
    animations: dict[str, Animation] = {}
    uses: Counter[str] = Counter()
    for name, tag in _named(f"{where}: tag", tags):
        key = name
        while key in animations:
            uses[name] += 1
            key = f"{name}#{uses[name] + 1}"
        own = None if by_name is None else by_name.get(name, iter(()))
        with skipping(), blaming(tag.where):
            indexes, direction = _playing_order(tag, _tagged(tag, numbers, own), budget)
            times = [durations[index] for index in indexes]
            animations[key] = Animation(indexes, times, direction=direction)
    return animations


def slice_marks(
    where: str, slices: list[Any], numbers: Sequence[int], budget: Budget
) -> list[tuple[Point | None, Rect | None]]:
    """Return each frame's pivot and nine-slice centre, from the first slice that has one there."""
    budget.spend_steps(len(slices))
    pivots: list[Point | None] = [None]
    centres: list[Rect | None] = [None]
    # Each frame's place in those lists. Earlier slices come last, and overwrite the others.
    chosen = np.zeros((2, len(numbers)), np.int32)
    for _, piece in reversed(list(_named(f"{where}: slice", slices))):
        with skipping():
            budget.spend_steps(len(piece.array("keys")))
            for frames, pivot, centre in list(_keys(piece, numbers)):
                if pivot is not None:
                    chosen[0, frames] = len(pivots)
                    pivots.append(pivot)
                if centre is not None:
                    chosen[1, frames] = len(centres)
                    centres.append(centre)
    return [(pivots[pivot], centres[centre]) for pivot, centre in chosen.T.tolist()]


def _named(kind: str, items: list[Any]) -> Iterator[tuple[str, Entry]]:
    """Yield each tag or slice with its name. An empty field counts as missing."""
    for index, fields in enumerate(items):
        with skipping():
            members = Entry(fields, f"{kind} {index}").members()
            name = "" if fields.get("name") is None else str(fields["name"])
            filled = {key: value for key, value in members if value != ""}
            yield name, Entry(filled, f"{kind} {name[:200]!r}")


def _tagged(tag: Entry, numbers: Sequence[int], own: Iterator[int] | None) -> Sequence[int]:
    """Return the sheet's frames that a tag covers."""
    first, last = tag.integer("from"), tag.integer("to")
    frames: Sequence[int] = range(bisect_left(numbers, first), bisect_right(numbers, last))
    if own is not None:
        frames = list(islice(own, max(last - first + 1, 0)))
    span = f"it runs from frame {first} to {last}"
    if not frames:
        raise tag.error(f"{span}, and the sheet has no such frame")
    if len(frames) <= last - first:
        warn(f"{tag.where}: {span}, but plays only the {len(frames)} that the sheet has")
    return frames


def _playing_order(
    tag: Entry, frames: Sequence[int], budget: Budget
) -> tuple[list[int], Direction]:
    """Return a tag's frames with its repeats written out, and the direction to play those in.

    A ping-pong repeats at each turn.
    """
    direction = values.choice("'direction'", tag.text("direction", "forward"), get_args(Direction))
    repeat = tag.integer("repeat", 0, minimum=0)
    bounces = direction.startswith("pingpong") and len(frames) > 1
    budget.spend_steps(len(frames) * (repeat or 1 + bounces))
    order = list(frames)[:: -1 if direction.endswith("reverse") else 1]
    if not bounces:
        return order * (repeat or 1), "forward"
    if not repeat:
        return order, "pingpong"
    cycle = order + order[-2:0:-1]
    return (cycle * (repeat // 2 + 1))[: repeat * (len(frames) - 1) + 1], "forward"


def _keys(
    piece: Entry, numbers: Sequence[int]
) -> Iterator[tuple[slice, Point | None, Rect | None]]:
    """Yield the sheet's frames on which each key holds, with its pivot and centre on the canvas.

    A key holds from its frame until the slice's next key. One with empty bounds hides the slice.
    """
    keys = {key.integer("frame", 0, minimum=0): key for key in piece.children("keys")}
    stop = len(numbers)
    for number, key in sorted(keys.items(), reverse=True):
        start = bisect_left(numbers, number)
        frames, stop = slice(start, stop), start
        if "pivot" not in key and "center" not in key:
            continue
        left, top, width, height = read_rect(key.child("bounds"))
        if not width or not height:
            continue
        pivot = centre = None
        if "pivot" in key:
            pivot = left + key.child("pivot").number("x"), top + key.child("pivot").number("y")
        if "center" in key:
            x, y, width, height = read_rect(key.child("center"))
            centre = left + x, top + y, width, height
        yield frames, pivot, centre
