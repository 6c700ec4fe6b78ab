"""A finished draw list, and the commands that it gives once the view is known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from glsprites.batch.commands import Command, Group, Item, Payload
from glsprites.batch.geometry import Geometry
from glsprites.batch.looks import repeated
from glsprites.batch.retained import Retained
from glsprites.batch.runs import Run, pinned, transformed, with_margins
from glsprites.batch.state import State
from glsprites.batch.transform import IDENTITY, Transform
from glsprites.batch.view import View
from glsprites.checks import values

Read: TypeAlias = Callable[[View], Sequence[Payload]]
"""Reads a layer or a map at `finish_draw`, and gives only what the view can see."""


class Deferred(NamedTuple):
    """A layer or a map, and the transform that it was drawn under."""

    read: Read
    transform: Transform


class Members(NamedTuple):
    """What was recorded inside a group, and the group's look."""

    entries: list["Entry"]
    look: dict[str, Any]


Entry: TypeAlias = tuple[State, Run | Deferred | Members | None, int, int]
"""A state, what was drawn under it, and which of its quads. None stands for what was pushed."""


@dataclass(slots=True)
class Recording:
    """A draw list's contents, which still wait for a view."""

    entries: list[Entry]
    pushed: Run | None
    geometry: Geometry

    def commands(self, view: View) -> list[Item]:
        """Cull what was deferred, and return the commands and the groups, in call order."""
        return self._items(self.entries, view, streams_layers=view.in_scenes)

    def _items(self, entries: list[Entry], view: View, streams_layers: bool) -> list[Item]:
        items: list[Item] = []
        for state, content, start, stop in entries:
            if isinstance(content, Members):
                is_deferred = any(isinstance(e[1], Deferred | Members) for e in content.entries)
                wider = _widened(view, state, content.look) if is_deferred else view
                members = self._items(content.entries, wider, streams_layers=True)
                items.append(_group(state, content.look, members))
            elif isinstance(content, Deferred):
                items += _read(content, state, view, streams_layers)
            elif start < stop:
                run = self.pushed if content is None else content
                assert run is not None
                items.append(_in_every_scene(Command(state, run, start, stop), view))
        return items


def _widened(view: View, state: State, look: dict[str, Any]) -> View:
    """Return a view that also sees what a group's effect or its shadow may bring into sight."""
    depth = float(np.max(look.get("shadow_depth", 0), initial=0))
    wants_extents = view.wants_extents or state.effect is not None
    return replace(view, margin=view.margin + state.pad + depth, wants_extents=wants_extents)


def _group(state: State, look: dict[str, Any], items: list[Item]) -> Group:
    """Return a group. Mixing with a backdrop is an effect, so with another it takes two."""
    if state.backdrop is None or state.effect is None:
        return Group(state, look, items)
    inner = {name: look[name] for name in look.keys() & {"tint", "effect_params"}}
    outer = {name: look[name] for name in look.keys() - inner.keys()}
    with_effect = Group(state._replace(backdrop=None, clip=None), inner, items)
    return Group(state._replace(effect=None, uniforms=()), outer, [with_effect])


def _read(deferred: Deferred, state: State, view: View, streams_layers: bool) -> list[Item]:
    read, transform = deferred
    if transform.scale == 0:
        return []
    seen = view if transform == IDENTITY else view.inside(transform)
    items: list[Item] = []
    for payload in read(seen if state.effect is None else replace(seen, pad=state.pad)):
        if not payload:
            continue
        if isinstance(payload, Retained):
            if not streams_layers and transform == IDENTITY:
                items.append(Command(state, payload, 0, len(payload)))
                continue
            run, own = _streamed(payload, state), state
        else:  # A map is always in the world, so it is never screen-sized.
            run, own = payload, state._replace(screen_sized=False).with_blend(payload.blend)
        if run:
            run = run if own.effect is None else with_margins(run)
            command = _in_every_scene(Command(own, transformed(run, transform), 0, len(run)), view)
            items.append(command if own.backdrop is None else _as_group(command, run, view))
    return items


def _as_group(command: Command, run: Run, view: View) -> Group:
    """Return a map's layer, whose blend mode only a group can have.

    The group takes the layer's id and depth, which all its quads share, and their lowest order.
    """
    state, look = command.state, {}
    for name in run.looks.keys() & {"order", "mask_id", "window_z"}:
        least = run.looks[name].min()
        look[name] = np.full(len(view.positions), least) if view.in_scenes else least
    member = command._replace(state=state._replace(backdrop=None))
    return Group(state._replace(effect=None, uniforms=()), look, [member])


def _streamed(layer: Retained, state: State) -> Run:
    """Return a layer's visible sprites as a run, which can be repeated or transformed."""
    run = layer.as_run()[np.flatnonzero(layer.drawn("visible"))]
    if order := values.order("a layer's order", layer.order):
        run.looks["order"] = repeated(np.array(order), len(run))
    return pinned(run) if state.screen_sized else run


def _in_every_scene(command: Command, view: View) -> Command:
    if not view.in_scenes:
        return command
    state, run, start, stop = command
    assert isinstance(run, Run)
    if run.scenes is not None:
        return command
    scenes = len(view.positions)
    copies = run[np.tile(np.arange(start, stop), scenes)]
    copies.scenes = np.arange(scenes, dtype=np.int32).repeat(stop - start)
    return Command(state, copies, 0, len(copies))
