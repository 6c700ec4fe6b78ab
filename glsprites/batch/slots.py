"""The slots of all the groups at one depth: measuring them, and the passes that draw them.

A group has a *slot* for each scene: the box of the screen that it covers, and a place for that box
on a scratch target. A pass takes each slot for a scene of its own, so members are drawn by the
frame's own camera, in the screen's own pixels. Slots are numbered by group, and then by scene.
"""

from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from glsprites.batch.bounds import Placing, clips_of, enclosing, has_area, overlap, screen_boxes
from glsprites.batch.commands import Command, joined
from glsprites.batch.quads import pretransformed, unposed
from glsprites.batch.runs import Run
from glsprites.batch.scratch import Scratch, packed
from glsprites.batch.view import View
from glsprites.checks.arrays import as_points
from glsprites.checks.values import Array, Size
from glsprites.kernel.images import image_of
from glsprites.model.glyph_pages import Page
from glsprites.model.texture import RenderTarget


class Pass(NamedTuple):
    """Commands to draw into the top left of a target, which is first cleared."""

    commands: list[Command]
    view: View
    target: RenderTarget
    size: Size


class Slots:
    """Measures groups, given each one's commands and the box of it that is `needed`.

    `boxes` has each slot's box, and `wholes` the box that it would have in an endless view.
    """

    def __init__(
        self, lists: list[list[Command]], needed: Array, view: View, geometry: Array | None
    ) -> None:
        self._members, self._view, self._scenes = _interleaved(lists), view, len(view.positions)
        commands = [command for _, command in self._members]
        self._run = joined([(_run_of(each), each.start, each.stop) for each in commands])
        counts = [each.stop - each.start for each in commands]
        each_box = _boxes_of(self._run, commands, counts, view, geometry)

        groups = np.array([group for group, _ in self._members], np.intp).repeat(counts)
        quads, total = self._run.table.quads, len(lists) * self._scenes
        slots = groups * self._scenes + quads["scene"].astype(np.intp)
        quads["scene"] = slots
        roles = np.array([_run_of(each).role for each in commands], str)

        takes_room = np.isin(roles, ("whole", "cropped")).repeat(counts)
        touched = np.hstack([np.floor(each_box[:, :2]), np.ceil(each_box[:, 2:])])
        touched = overlap(touched, needed[groups])
        self.boxes = enclosing(touched[takes_room], slots[takes_room], total)

        is_whole = np.isin(roles, ("whole", "extent")).repeat(counts)
        # These are the pixels whose centres are covered, so they move just when the picture does.
        wholes = enclosing(np.ceil(each_box[is_whole] - 0.5), slots[is_whole], total)
        self.wholes = np.where(has_area(wholes)[:, None], wholes, self.boxes)

    def draw(self, slots: Array, scratch: Scratch) -> tuple[list[Pass], Array]:
        """Return the passes that draw some slots, and a white quad that shows each."""
        boxes = self.boxes[slots]
        sizes = (boxes[:, 2:] - boxes[:, :2]).astype(np.intp)
        places, page_sizes = packed(sizes)
        pages, corners = places[:, 0], places[:, 1:]
        passes = []
        for page, size in enumerate(page_sizes):
            here = slots[pages == page]
            view = self._view_of(here, corners[pages == page])
            passes.append(Pass(self._commands_of(here), view, scratch.take(size), size))

        images = np.array([image_of(each.target) for each in passes])[pages]
        quads = unposed(images, np.hstack([corners, sizes]), np.zeros((len(slots), 2)))
        quads["corner"] = pretransformed(as_points(boxes[:, :2]))
        quads["scene"] = slots % self._scenes
        return passes, quads

    def _view_of(self, slots: Array, corners: Array) -> View:
        """Return the view that puts some slots at their corners of a target. The rest are empty."""
        view, boxes, groups = self._view, self.boxes[slots], len(self.boxes) // self._scenes
        rows = np.zeros((len(self.boxes), 6))
        rows[slots] = np.hstack([corners - boxes[:, :2], boxes])
        return replace(
            view,
            positions=np.tile(view.positions, groups),
            lenses=None if view.lenses is None else np.tile(view.lenses, groups),
            in_scenes=True,
            slots=rows,
            margin=max(0, -boxes[:, :2].min(), (boxes[:, 2:] - view.size).max()),
        )

    def _commands_of(self, slots: Array) -> list[Command]:
        """Return the commands that draw the groups which have any of some slots."""
        commands, start, wanted = [], 0, set((slots // self._scenes).tolist())
        for group, command in self._members:
            stop = start + command.stop - command.start
            if group in wanted and _run_of(command).role != "extent":
                commands.append(Command(command.state, self._run, start, stop))
            start = stop
        return commands


def _run_of(member: Command) -> Run:
    return cast(Run, member.payload)  # A layer in a group has been streamed.


def _interleaved(lists: list[list[Command]]) -> list[tuple[int, Command]]:
    """Return every group's commands with its number, so that groups which are alike share batches.

    No two groups overlap on a scratch target, so only the order within each matters.
    """
    ranked = []
    for group, commands in enumerate(lists):
        changes, last = 0, None
        for command in commands:
            kind = command.state, _run_of(command).role == "blank"  # That has another texture.
            changes, last = changes + (kind != last), kind
            ranked.append((changes, group, command))
    ranked.sort(key=lambda each: each[0])
    return [(group, command) for _, group, command in ranked]


def _boxes_of(
    run: Run, commands: list[Command], counts: list[int], view: View, geometry: Array | None
) -> Array:
    """Return the clipped box round each quad of a run that was joined from some commands."""
    quads, states = run.table.quads, [each.state for each in commands]
    pages = [image for image, picture in run.table.pictures.items() if isinstance(picture, Page)]
    placing = Placing(
        np.repeat([state.pad for state in states], counts),
        np.array([state.antialias for state in states], np.bool_).repeat(counts),
        np.array([state.screen_sized for state in states], np.bool_).repeat(counts),
        np.array([state.on_screen for state in states], np.bool_).repeat(counts),
        np.isin(quads["image"], pages),
    )
    boxes = screen_boxes(quads, run.looks.get("pin"), placing, view, geometry)
    return overlap(boxes, clips_of(states).repeat(counts, axis=0))
