"""Turns a frame's groups into passes that draw their members, and quads that show the results.

All the groups at one depth are drawn together. Each has a *slot* for each scene: the box of the
screen that it covers, and a place for that box on a scratch target. The pass takes each slot for a
scene of its own, so members are drawn by the frame's own camera, in the screen's own pixels.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple, cast

import numpy as np

from glsprites.batch.bounds import Placing, screen_boxes
from glsprites.batch.commands import Command, Group, Item, RunPart, joined
from glsprites.batch.geometry import Geometry
from glsprites.batch.looks import LOOKS, faded, traits_of_looks
from glsprites.batch.quads import QuadTable, pretransformed, unposed
from glsprites.batch.runs import Run, extents
from glsprites.batch.scratch import Scratch, packed
from glsprites.batch.state import EVERYWHERE, State
from glsprites.batch.view import View
from glsprites.checks.arrays import as_points
from glsprites.checks.values import Array, Size
from glsprites.effect import pad_of
from glsprites.kernel.images import image_of
from glsprites.kernel.record import SCALED, SHAPED, TURNED, USUAL_Z, WHITE
from glsprites.model.glyph_pages import Page
from glsprites.model.texture import RenderTarget

_LEFT_OUT = {"tint": WHITE, "opacity": 1, "window_z": USUAL_Z}  # The other options are zero.
_GLYPH_REACH = 2  # A glyph that is drawn again for its size may reach so many texels further.
_OUTWARD = -1, -1, 1, 1
_WIPING = "replace", "mask"
"""Under these, transparent pixels count too, so a group is as large as the view."""


class Pass(NamedTuple):
    """Commands to draw into the top left of a target, which is first cleared."""

    commands: list[Command]
    view: View
    target: RenderTarget
    size: Size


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
    def __init__(self, view: View, geometry: Array | None, scratch: Scratch) -> None:
        self.passes: list[Pass] = []
        self._view, self._geometry, self._scratch = view, geometry, scratch
        self._scenes, self._numbers = len(view.positions), count(1)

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
        look = _look_of_slots(groups, self._scenes)
        seen = _needed(groups, seen, look)
        has_effect = under_effect or any(group.state.effect is not None for group in groups)
        members = _interleaved(self.commands_of([each.items for each in groups], seen, has_effect))
        run, boxes, wholes = self._measured(members, seen, has_effect)
        wipes = np.repeat([group.state.blend in _WIPING for group in groups], self._scenes)
        boxes[wipes] = wholes[wipes] = seen.repeat(self._scenes, axis=0)[wipes]
        if has_effect:  # What the view crops off a group is like a trimmed frame's margins.
            look["margins"] = (wholes - boxes) * _OUTWARD
        commands: list[list[Command]] = [[] for _ in groups]
        if len(slots := np.flatnonzero(_has_area(boxes))):
            quads = self._add_passes(members, run, boxes, slots)
            shown = _shown(quads, slots % self._scenes, {name: look[name][slots] for name in look})
            for number, start, stop in self._by_group(slots):
                commands[number] += self._showing(groups[number].state, shown, start, stop)
        if under_effect and len(slots := np.flatnonzero(_has_area(wholes))):
            corners, ends = wholes[slots, :2], wholes[slots, 2:]
            run = extents(as_points(corners), ends - corners, slots % self._scenes)
            if "shadow_depth" in look:
                run.looks["shadow_depth"] = look["shadow_depth"][slots]
            for number, start, stop in self._by_group(slots):
                commands[number].append(Command(_on_screen(groups[number].state), run, start, stop))
        return commands

    def _by_group(self, slots: Array) -> Iterator[tuple[int, int, int]]:
        """Yield each group that has any of some slots, and where its own start and stop."""
        numbers, starts, counts = np.unique(
            slots // self._scenes, return_index=True, return_counts=True
        )
        return zip(numbers.tolist(), starts.tolist(), (starts + counts).tolist(), strict=True)

    def _add_passes(
        self, members: list[tuple[int, Command]], run: Run, boxes: Array, slots: Array
    ) -> Array:
        """Add the passes that draw some slots, and return a white quad that shows each."""
        sizes = (boxes[slots, 2:] - boxes[slots, :2]).astype(np.intp)
        places, pages = packed(sizes)
        targets = [self._scratch.take(size) for size in pages]
        for page, (target, size) in enumerate(zip(targets, pages, strict=True)):
            here = places[:, 0] == page
            self._add_pass(members, run, boxes, slots[here], places[here, 1:], target, size)

        images = np.array([image_of(target) for target in targets])[places[:, 0]]
        quads = unposed(images, np.hstack([places[:, 1:], sizes]), np.zeros((len(slots), 2)))
        quads["corner"] = pretransformed(as_points(boxes[slots, :2]))
        return quads

    def _measured(
        self, members: list[tuple[int, Command]], seen: Array, wants_wholes: bool
    ) -> tuple[Run, Array, Array]:
        """Return one run of all the members' quads, with slots for scenes, and each slot's box.

        The third result has, if `wants_wholes`, the boxes that they would have in an endless view.
        """
        parts: list[RunPart] = []
        for _, (_, payload, start, stop) in members:
            assert isinstance(payload, Run)  # A layer in a group has been streamed.
            parts.append((payload, start, stop))
        run, counts = joined(parts), [stop - start for _, start, stop in parts]
        quads, states = run.table.quads, [command.state for _, command in members]
        owners = np.array([owner for owner, _ in members], np.intp).repeat(counts)
        pads = np.repeat([_pad(state) for state in states], counts)
        if (run.traits() | self._view.traits) & (SCALED | TURNED):
            pages = [n for n, picture in run.table.pictures.items() if isinstance(picture, Page)]
            pads = pads + _GLYPH_REACH * np.isin(quads["image"], pages)
        placing = Placing(
            pads,
            np.array([state.antialias for state in states], np.bool_).repeat(counts),
            np.array([state.screen_sized for state in states], np.bool_).repeat(counts),
            np.array([state.on_screen for state in states], np.bool_).repeat(counts),
        )
        each = screen_boxes(quads, run.looks.get("pin"), placing, self._view, self._geometry)
        each = _overlap(each, _clips(states).repeat(counts, axis=0))
        slots, total = (
            owners * self._scenes + quads["scene"].astype(np.intp),
            len(seen) * self._scenes,
        )
        quads["scene"] = slots
        roles = np.array([payload.role for payload, _, _ in parts], str).repeat(counts)
        touched = np.hstack([np.floor(each[:, :2]), np.ceil(each[:, 2:])])
        is_drawn, is_whole = roles != "extent", roles != "cropped"
        boxes = _enclosing(_overlap(touched, seen[owners])[is_drawn], slots[is_drawn], total)
        if not wants_wholes:
            return run, boxes, boxes
        # These are the pixels whose centres are covered, so they move just when the picture does.
        covered = np.ceil(each - 0.5)
        wholes = _enclosing(covered[is_whole], slots[is_whole], total)
        return run, boxes, np.where(_has_area(wholes)[:, None], wholes, boxes)

    def _add_pass(
        self,
        members: list[tuple[int, Command]],
        run: Run,
        boxes: Array,
        slots: Array,
        corners: Array,
        target: RenderTarget,
        size: Size,
    ) -> None:
        """Add the pass that draws some slots at their corners of a target. The rest are empty."""
        rows, groups = np.zeros((len(boxes), 6)), len(boxes) // self._scenes
        rows[slots] = np.hstack([corners - boxes[slots, :2], boxes[slots]])
        view = self._view
        lenses = None if view.lenses is None else np.tile(view.lenses, groups)
        positions = np.tile(view.positions, groups)
        margin = max(0, -boxes[slots, :2].min(), (boxes[slots, 2:] - view.size).max())
        view = replace(
            view, positions=positions, lenses=lenses, in_scenes=True, slots=rows, margin=margin
        )
        commands, start, wanted = [], 0, set((slots // self._scenes).tolist())
        for owner, command in members:
            stop = start + command.stop - command.start
            if owner in wanted and cast(Run, command.payload).role != "extent":
                commands.append(Command(command.state, run, start, stop))
            start = stop
        self.passes.append(Pass(commands, view, target, size))

    def _showing(self, state: State, shown: Run, start: int, stop: int) -> list[Command]:
        """Return the commands that show one group."""
        state = _on_screen(state)
        if state.backdrop is None:
            return [Command(state, shown, start, stop)]
        # It mixes with what is under it, which must by then have its shadow and all earlier groups.
        mixed = Command(
            state._replace(backdrop=(state.backdrop[0], next(self._numbers))), shown, start, stop
        )
        if not (shown.table.quads["shadow_depth"][start:stop] > 0).any():
            return [mixed]
        shadows = joined([(shown, start, stop)])
        shadows.role = shown.role
        shadows.table.quads["is_only_shadow"] = True
        shadows.table.quads["traits"] |= SHAPED
        shadows.table.traits |= SHAPED
        shown.table.quads["shadow_depth"][start:stop] = 0
        return [Command(state._replace(backdrop=None), shadows, 0, stop - start), mixed]


def _on_screen(state: State) -> State:
    """Return the state under which a group's picture is drawn."""
    # A group's partial alpha is no artist's soft texel, so its shadow is black and not grey.
    color = state.shadow_color or (0, 0, 0, 0x80)
    return state._replace(on_screen=True, screen_sized=False, antialias=False, shadow_color=color)


def _has_area(boxes: Array) -> Array:
    return np.asarray((boxes[:, 2:] > boxes[:, :2]).all(axis=1))


def _enclosing(boxes: Array, slots: Array, total: int) -> Array:
    """Return, for so many slots, the box round those of some boxes that are in each."""
    has_area = _has_area(boxes)
    enclosing = np.tile(np.negative(EVERYWHERE, dtype=np.float64), (total, 1))
    for side, join in enumerate([np.minimum, np.minimum, np.maximum, np.maximum]):
        join.at(enclosing[:, side], slots[has_area], boxes[has_area, side])
    return enclosing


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


def _needed(groups: list[Group], seen: Array, look: dict[str, Array]) -> Array:
    """Return the box of each group's members that can reach what is `seen` of the group."""
    states = [group.state for group in groups]
    needed = _overlap(seen, _clips(states))
    needed += np.ceil([_pad(state) for state in states])[:, None] * _OUTWARD
    if "shadow_depth" in look:
        depths = look["shadow_depth"].reshape(len(groups), -1).max(axis=1, initial=0)
        needed[:, :2] -= np.ceil(depths)[:, None]
    return needed


def _interleaved(lists: list[list[Command]]) -> list[tuple[int, Command]]:
    """Return every group's commands with its number, so that groups which are alike share batches.

    No two groups overlap on a scratch target, so only the order within each matters.
    """
    ranked = []
    for owner, commands in enumerate(lists):
        changes, state = 0, None
        for command in commands:
            changes, state = changes + (command.state != state), command.state
            ranked.append((changes, owner, command))
    ranked.sort(key=lambda each: each[0])
    return [(owner, command) for _, owner, command in ranked]


def _shown(quads: Array, scenes: Array, look: dict[str, Array]) -> Run:
    """Return the run that shows slots, given their white quads and their look."""
    quads["scene"] = scenes
    quads["tint"] = faded(look.pop("tint", quads["tint"]), look.pop("opacity", np.ones(1)))
    quads["shadow_depth"] = look.pop("shadow_depth", 0)
    table = QuadTable.of(quads)
    table.traits = traits_of_looks({name: quads[name] for name in ("tint", "shadow_depth")})
    return Run(table, looks=look, role="cropped")


def _pad(state: State) -> float:
    return 0 if state.effect is None else pad_of(state.effect)


def _clips(states: list[State]) -> Array:
    return np.array([state.clip or EVERYWHERE for state in states], np.float64).reshape(-1, 4)


def _overlap(one: Array, other: Array) -> Array:
    return np.hstack([np.maximum(one[:, :2], other[:, :2]), np.minimum(one[:, 2:], other[:, 2:])])
