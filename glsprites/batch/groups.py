"""Replaces a frame's groups by commands that show their pictures, innermost first.

All the groups at one depth are drawn together, as slots.py describes.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from glsprites.batch.bounds import OUTWARD, around, clips_of, has_area, overlap
from glsprites.batch.commands import Command, Group, Item, joined
from glsprites.batch.geometry import Geometry
from glsprites.batch.looks import LOOKS, faded, traits_of_looks
from glsprites.batch.quads import QuadTable
from glsprites.batch.runs import Run, blanks, extents
from glsprites.batch.scratch import Scratch
from glsprites.batch.slots import Pass, Slots
from glsprites.batch.state import State
from glsprites.batch.view import View
from glsprites.checks.arrays import as_points
from glsprites.checks.values import Array
from glsprites.kernel.record import SHAPED, USUAL_Z, WHITE

_LEFT_OUT = {"tint": WHITE, "opacity": 1, "window_z": USUAL_Z}  # The other options are zero.
_WIPING = "replace", "mask"
"""Under these, transparent pixels count too, so a group changes the whole view."""


def without_groups(
    items: list[Item], view: View, geometry: Geometry | None, scratch: Scratch
) -> tuple[list[Pass], list[Command]]:
    """Return the passes that a frame's groups need, innermost first, and then its own commands."""
    plain = [item for item in items if isinstance(item, Command)]
    if len(plain) == len(items):
        return [], plain
    planner = _Planner(view, geometry.rows() if geometry else None, scratch)
    (commands,) = planner.commands_of([items], np.array([(0, 0, *view.size)], np.float64))
    return planner.passes, commands


class _Planner:
    """Here a `look` has an array for each option, with a row for each slot."""

    def __init__(self, view: View, geometry: Array | None, scratch: Scratch) -> None:
        self.passes: list[Pass] = []
        self._view, self._geometry, self._scratch = view, geometry, scratch
        self._scenes, self._backdrop_numbers = len(view.positions), count(1)

    def commands_of(
        self, lists: list[list[Item]], seen: Array, under_effect: bool = False
    ) -> list[list[Command]]:
        """Replace the groups in some lists by commands. `seen` has the box that each list needs."""
        owners = [n for n, items in enumerate(lists) for item in items if isinstance(item, Group)]
        groups = [item for items in lists for item in items if isinstance(item, Group)]
        drawn = iter(self._draw(groups, seen[owners], under_effect) if groups else ())
        return [
            [
                each
                for item in items
                for each in (next(drawn) if isinstance(item, Group) else [item])
            ]
            for items in lists
        ]

    def _draw(self, groups: list[Group], seen: Array, under_effect: bool) -> list[list[Command]]:
        """Add the passes of the groups at one depth, and return the commands that stand for each.

        Those show it and, if it is `under_effect` of an outer group, give its extent.
        """
        states = [_on_screen(group.state) for group in groups]
        look = _look_of_slots(groups, self._scenes)
        needed = _needed(states, seen, look)
        has_effect = any(state.effect is not None for state in states)
        members = self.commands_of([g.items for g in groups], needed, under_effect or has_effect)
        slots = Slots(members, needed, self._view, self._geometry)
        if has_effect:  # What the view crops off a group is like a trimmed frame's margins.
            look["margins"] = (slots.wholes - slots.boxes) * OUTWARD

        commands: list[list[Command]] = [[] for _ in groups]
        for group, command in (
            *self._pictures(states, look, slots),
            *self._blanks(states, look, slots, seen),
            *(self._extents(states, look, slots) if under_effect else ()),
        ):
            commands[group].append(command)
        return commands

    def _pictures(
        self, states: list[State], look: dict[str, Array], slots: Slots
    ) -> Iterator[tuple[int, Command]]:
        """Add the groups' passes, and yield the commands that show the results."""
        if not len(shown := np.flatnonzero(has_area(slots.boxes))):
            return
        passes, quads = slots.draw(shown, self._scratch)
        self.passes += passes
        run = _with_look(quads, {name: rows[shown] for name, rows in look.items()})
        for group, start, stop in self._by_group(shown):
            state = states[group]
            if state.backdrop is not None:
                # It mixes with what is under it, which by then has its shadow and earlier groups.
                if (quads["shadow_depth"][start:stop] > 0).any():
                    shadows = _shadows_taken_from(run, start, stop)
                    yield group, Command(state._replace(backdrop=None), shadows, 0, len(shadows))
                state = state._replace(backdrop=(state.backdrop[0], next(self._backdrop_numbers)))
            yield group, Command(state, run, start, stop)

    def _blanks(
        self, states: list[State], look: dict[str, Array], slots: Slots, seen: Array
    ) -> Iterator[tuple[int, Command]]:
        """Yield the commands with which groups wipe all that is seen round their pictures."""
        wipes = np.repeat([state.blend in _WIPING for state in states], self._scenes)
        if not len(wiping := np.flatnonzero(wipes)):
            return
        groups = wiping // self._scenes
        pictures = slots.boxes[wiping] + np.outer([states[group].pad for group in groups], OUTWARD)
        boxes = around(pictures, seen[groups])
        is_used = has_area(boxes)
        boxes, owners = boxes[is_used], wiping.repeat(4)[is_used]
        run = blanks(as_points(boxes[:, :2]), boxes[:, 2:] - boxes[:, :2], owners % self._scenes)
        run.looks |= {name: look[name][owners] for name in look.keys() & {"order", "window_z"}}
        for group, start, stop in self._by_group(owners):
            yield group, Command(states[group]._replace(effect=None, uniforms=()), run, start, stop)

    def _extents(
        self, states: list[State], look: dict[str, Array], slots: Slots
    ) -> Iterator[tuple[int, Command]]:
        """Yield the commands that tell an outer group how large these are, in view or not."""
        owners = np.flatnonzero(has_area(slots.wholes))
        boxes = slots.wholes[owners]
        run = extents(as_points(boxes[:, :2]), boxes[:, 2:] - boxes[:, :2], owners % self._scenes)
        if "shadow_depth" in look:
            run.looks["shadow_depth"] = look["shadow_depth"][owners]
        for group, start, stop in self._by_group(owners):
            yield group, Command(states[group], run, start, stop)

    def _by_group(self, slots: Array) -> Iterator[tuple[int, int, int]]:
        """Yield each group that has any of some ascending slots, and where those start and stop."""
        groups, starts, counts = np.unique(
            slots // self._scenes, return_index=True, return_counts=True
        )
        return zip(groups.tolist(), starts.tolist(), (starts + counts).tolist(), strict=True)


def _on_screen(state: State) -> State:
    """Return the state under which a group's picture is drawn."""
    # A group's partial alpha is no artist's soft texel, so its shadow is black and not grey.
    color = state.shadow_color or (0, 0, 0, 0x80)
    return state._replace(on_screen=True, screen_sized=False, antialias=False, shadow_color=color)


def _look_of_slots(groups: list[Group], scenes: int) -> dict[str, Array]:
    """Return an array for each look option that any of the groups was given."""
    look: dict[str, Array] = {}
    for number, group in enumerate(groups):
        for name, value in group.look.items():
            if value is not None:
                if name not in look:
                    look[name] = np.empty(len(groups) * scenes, LOOKS[name].dtype)
                    look[name][:] = _LEFT_OUT.get(name, 0)
                look[name][number * scenes : (number + 1) * scenes] = value
    return look


def _needed(states: list[State], seen: Array, look: dict[str, Array]) -> Array:
    """Return the box of each group's members that can reach what is `seen` of the group."""
    needed = overlap(seen, clips_of(states))
    needed += np.outer(np.ceil([state.pad for state in states]), OUTWARD)
    if "shadow_depth" in look:
        depths = look["shadow_depth"].reshape(len(states), -1).max(axis=1, initial=0)
        needed[:, :2] -= np.ceil(depths)[:, None]
    return needed


def _with_look(quads: Array, look: dict[str, Array]) -> Run:
    """Return the run that shows slots, given their white quads and their look."""
    quads["tint"] = faded(look.pop("tint", quads["tint"]), look.pop("opacity", np.ones(1)))
    quads["shadow_depth"] = look.pop("shadow_depth", 0)
    table = QuadTable.of(quads)
    table.traits = traits_of_looks({name: quads[name] for name in ("tint", "shadow_depth")})
    return Run(table, looks=look, role="cropped")


def _shadows_taken_from(run: Run, start: int, stop: int) -> Run:
    """Return a run of just the shadows of some finished quads, which then cast none."""
    shadows = joined([(run, start, stop)])
    shadows.role = run.role
    shadows.table.quads["is_only_shadow"] = True
    shadows.table.quads["traits"] |= SHAPED
    shadows.table.traits |= SHAPED
    run.table.quads["shadow_depth"][start:stop] = 0
    return shadows
