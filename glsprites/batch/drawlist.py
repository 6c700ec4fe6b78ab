"""The draw list: one frame's drawing in call order, as a manager or a scene batch records it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ContextDecorator, contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from glsprites.batch.camera import View
from glsprites.batch.commands import Command, Payload
from glsprites.batch.effect import UNIFORMS_LOCK, Effect, pad_of, watchers_of
from glsprites.batch.runs import Run
from glsprites.batch.singles import as_floats, joined, patch_of, shadow_look, singles_run
from glsprites.batch.state import Change, State
from glsprites.checks.values import Array
from glsprites.model.frame import Frame
from glsprites.model.texture import Picture

Deferred: TypeAlias = Callable[[View], Sequence[Payload]]
"""Something that is read at `finish_draw`, and gives only what the view can see."""

Entry: TypeAlias = tuple[State, Run | Deferred | None, int, int]
"""A state, what was drawn under it, and which of its quads. None stands for the singles."""


class DrawList:
    """A call that draws one quad goes through `add_single`, and everything else through `add`.

    `owners` keeps the singles' pictures alive. `meshes` has the vertices of quads that are not
    rectangles. In `packed`, the calls of one frame share what they have packed.
    """

    coordinates: list[float]
    singles: list[bytes]
    owners: list[object]
    meshes: list[Array]
    packed: dict[Hashable, Any]
    _entries: list[Entry]

    def __init__(self) -> None:
        self.state = State()
        self.clear()

    def clear(self) -> None:
        """Forget all that is recorded. The state stays."""
        with UNIFORMS_LOCK:
            self.coordinates, self.singles, self._entries, self._singles_entered = [], [], [], 0
        self.packed, self.owners, self.meshes = {}, [], []

    def add_single(self, single: bytes, x: float, y: float, owner: object) -> None:
        """Record a single at a position. The hottest paths do the same in place, to save a call."""
        self.owners.append(owner)
        try:
            self.coordinates.append(x)
            self.coordinates.append(y)
            self.singles.append(single)
        except BaseException:
            self.drop_unfinished()
            raise

    def note_frame(self, frame: Frame | Picture) -> tuple[bytes, bytes]:
        """Keep a frame alive, and put its patch and its plain single in `packed` by its id."""
        patch = patch_of(frame)
        self.owners.append(frame)
        both = self.packed[id(frame)] = patch, shadow_look(0) + patch
        return both

    def drop_unfinished(self) -> None:
        """Drop the position of a single whose recording was interrupted."""
        del self.coordinates[2 * len(self.singles) :]

    def add(self, content: Run | Deferred) -> None:
        """Record a run, or something that is read when the frame is finished."""
        self._enter_singles()
        count = len(content) if isinstance(content, Run) else 0
        self._entries.append((self.state, content, 0, count))

    def set_state(self, state: State) -> None:
        """Record what follows under `state`."""
        if state != self.state:
            self._enter_singles()
            self.state = state

    def refresh_state(self) -> None:
        """Record what follows with the effect's present uniforms."""
        self.set_state(self.state.refreshed())

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Forget what is recorded inside, if an exception ends the block."""
        with UNIFORMS_LOCK:
            size, entries, entered = len(self.singles), len(self._entries), self._singles_entered
        try:
            yield
        except BaseException:
            with UNIFORMS_LOCK:
                del self.coordinates[2 * size :], self.singles[size:]
                del self._entries[entries:]
                self._singles_entered = entered
            raise

    def take(self) -> "Recording":
        """Return what is recorded, and start afresh."""
        self._enter_singles()
        try:
            return Recording(self._entries, self._singles_run(), self.meshes)
        finally:
            self.clear()

    def __getstate__(self) -> dict[str, Any]:
        """Give a copy the singles as a run, whose table renumbers the copied pictures."""
        self._enter_singles()
        run = self._singles_run()
        entries = [(s, run if each is None else each, a, b) for s, each, a, b in self._entries]
        return vars(DrawList()) | {"state": self.state, "meshes": self.meshes, "_entries": entries}

    def _singles_run(self) -> Run | None:
        if not self.singles:
            return None
        return singles_run(joined(self.singles), as_floats(self.coordinates))

    def _enter_singles(self) -> None:
        with UNIFORMS_LOCK:
            count = len(self.singles)
            if count > self._singles_entered:
                self._entries.append((self.state, None, self._singles_entered, count))
                self._singles_entered = count


@dataclass(slots=True)
class Recording:
    """A draw list's contents, which still wait for a view."""

    entries: list[Entry]
    singles: Run | None
    meshes: list[Array]

    def commands(self, view: View) -> list[Command]:
        """Cull what was deferred, and return the commands that have quads, in call order."""
        commands = []
        for state, content, start, stop in self.entries:
            payload = self.singles if content is None else content
            if callable(payload):
                seen = payload(
                    view if state.effect is None else replace(view, pad=pad_of(state.effect))
                )
                commands += [Command(state, each, 0, len(each)) for each in seen if each]
            elif payload is not None and start < stop:
                if view.in_scenes and payload.scenes is None:
                    payload = _in_every_scene(payload, start, stop, len(view.positions))
                    start, stop = 0, len(payload)
                commands.append(Command(state, payload, start, stop))
        return commands


def _in_every_scene(run: Run, start: int, stop: int, scenes: int) -> Run:
    copies = run[np.tile(np.arange(start, stop), scenes)]
    copies.scenes = np.arange(scenes, dtype=np.int32).repeat(stop - start)
    return copies


class StateBlock(ContextDecorator):
    """The `with` block of `SpriteManager.state`, in which the list follows an effect's uniforms."""

    def __init__(self, draw_list: DrawList, change: Change) -> None:
        self._list, self._change, self._effect = draw_list, change, change.effect
        self._outer: list[State] = []  # A function that the block decorates may call itself.

    def __enter__(self) -> None:
        with UNIFORMS_LOCK:
            outer = self._list.state
            self._list.set_state(outer.nested(self._change))
            self._outer.append(outer)
            if isinstance(self._effect, Effect):
                watchers_of(self._effect).append(self._list.refresh_state)

    def __exit__(self, *exception: object) -> None:
        with UNIFORMS_LOCK:
            if isinstance(self._effect, Effect):
                watchers_of(self._effect).remove(self._list.refresh_state)
            self._list.set_state(self._outer.pop().refreshed())


class Recorder:
    """The base of what owns a draw list, so that a `Sprite` can find its manager's."""

    def __init__(self) -> None:
        self._gs_draw_list = DrawList()  # A user's subclass may have a `_draw_list` of its own.


def draw_list_of(recorder: Recorder) -> DrawList:
    """Return a manager's draw list, which is the same one for all its life."""
    try:
        return recorder._gs_draw_list
    except AttributeError:
        raise TypeError(f"manager must be a SpriteManager, not {recorder!r}") from None
