"""Records whatever `SpriteManager.draw` and `draw_all` are given."""

from collections.abc import Iterable, Sized
from functools import partial
from itertools import groupby
from typing import Any, TypeAlias

from glsprites.batch.drawlist import DrawList
from glsprites.drawables.layer import SpriteLayer, retained_sprites
from glsprites.drawables.sprite import (
    Sprite,
    is_plain,
    notice_new_classes,
    record_plain_sprites,
    record_sprite,
)
from glsprites.drawables.tiles.layer import MapLayer, visible_runs

Thing: TypeAlias = Sprite | SpriteLayer | MapLayer

_WORTH_GATHERING = 50  # For fewer sprites, numpy's fixed cost is more than it saves.
_GATHERED_AT_ONCE = 4096  # Each is read several times, and so many stay in the CPU's cache.


def record_thing(thing: Thing, draw_list: DrawList) -> None:
    """Copy a sprite now, or note a layer or a map to be read at `finish_draw`."""
    if isinstance(thing, Sprite):
        record_sprite(thing, draw_list)
    elif isinstance(thing, SpriteLayer):
        draw_list.add(partial(retained_sprites, thing))
    elif isinstance(thing, MapLayer):
        draw_list.add(partial(visible_runs, thing))
    else:
        raise TypeError(f"cannot draw {thing!r}; blit draws frames, and draw_all lists of sprites")


def record_things(things: Iterable[Thing], draw_list: DrawList) -> None:
    """Do what `record_thing` of each would, taking neighbouring plain sprites together."""
    if isinstance(things, Thing) or not isinstance(things, Iterable):
        raise TypeError(f"draw_all takes a list of sprites, not {things!r}; draw takes one")
    with draw_list.all_or_nothing():
        groups, has_subclasses = _groups(things)
        for are_plain, group in groups:
            if are_plain and len(group) >= _WORTH_GATHERING and not draw_list.state.screen_sized:
                if has_subclasses:
                    notice_new_classes(group)
                for start in range(0, len(group), _GATHERED_AT_ONCE):
                    record_plain_sprites(group[start : start + _GATHERED_AT_ONCE], draw_list)
            else:
                for thing in group:
                    record_thing(thing, draw_list)


def _groups(things: Iterable[Thing]) -> tuple[list[tuple[bool, Any]], bool]:
    """Cut things into lists of neighbours that all are, or all are not, plain sprites.

    Also say whether any plain one is of a subclass.
    """
    if not isinstance(things, Sized):
        return [(False, things)], False  # A generator may change a sprite and yield it again.
    listed = things if isinstance(things, list) else list(things)
    plainness = {kind: is_plain(kind) for kind in set(map(type, listed))}
    has_subclasses = any(plainness[kind] for kind in plainness.keys() - {Sprite})
    if all(plainness.values()):
        return [(True, listed)], has_subclasses
    groups, start = [], 0
    for are_plain, members in groupby(map(plainness.__getitem__, map(type, listed))):
        stop = start + len(list(members))
        groups.append((are_plain, listed[start:stop]))
        start = stop
    return groups, has_subclasses
