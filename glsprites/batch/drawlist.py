"""The draw list: one frame's drawing in call order, as a manager or a scene batch records it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from glsprites.batch.geometry import Geometry
from glsprites.batch.looks import reduced_angles
from glsprites.batch.quads import QuadTable, pose, pretransformed
from glsprites.batch.recording import Deferred, Entry, Members, Read, Recording
from glsprites.batch.runs import Run, pinned, transformed, with_margins
from glsprites.batch.state import State
from glsprites.batch.transform import IDENTITY, Transform, transform_pins, transform_quads
from glsprites.checks.values import Array
from glsprites.effect import UNIFORMS_LOCK
from glsprites.kernel.buffer import Buffer, push, start_afresh
from glsprites.kernel.look import checked_look
from glsprites.kernel.quad import Quad
from glsprites.kernel.record import EXTRAS, RECORD, SCALED, TURNED


class _Span(NamedTuple):
    """The pushed records from `start` on, as far as the next span."""

    start: int
    transform: Transform
    is_pinned: bool


class DrawList(Buffer):
    """A call that draws a few quads pushes them, and every other call goes through `add`.

    `geometry` has the vertices of what is no rectangle.
    """

    def __init__(self) -> None:
        super().__init__()
        self.state, self.transform = State(), IDENTITY
        self._outer: list[list[Entry]] = []  # The entries round each group that is open.
        self.clear()

    @property
    def open_groups(self) -> int:
        """How many groups what is recorded now lies inside."""
        return len(self._outer)

    def clear(self) -> None:
        """Forget all that is recorded. The state, the transform and the open groups stay."""
        with UNIFORMS_LOCK:
            start_afresh(self)
            self._entries: list[Entry] = []
            self._outer = [[] for _ in self._outer]
            self._entered = 0  # How many of the pushed records the entries cover.
            self._spans = [_Span(0, self.transform, self.is_screen_sized)]
        self.geometry = Geometry()

    def add(self, run: Run) -> None:
        """Record a run."""
        run = with_margins(run) if self.has_effect else run
        needs_pins = self.state.screen_sized and "pin" not in run.looks
        self._enter(transformed(pinned(run) if needs_pins else run, self.transform), len(run))

    def defer(self, read: Read) -> None:
        """Record something that is read when the frame is finished."""
        self._enter(Deferred(read, self.transform), 0)

    def set_state(self, state: State, transform: Transform) -> None:
        """Record what follows under a state and a transform."""
        begins_span = transform != self.transform or state.screen_sized != self.is_screen_sized
        if state != self.state:
            self._enter_pushed()
            self.state = state
            self.is_screen_sized, self.is_soft = state.screen_sized, state.antialias
            self.has_effect = state.effect is not None
        if begins_span:
            self.transform = transform
            self._begin_span()

    def refresh_state(self) -> None:
        """Record what follows with the effect's present uniforms."""
        self.set_state(self.state.refreshed(), self.transform)

    def open_group(self) -> None:
        """Record what follows as the members of a group."""
        self._enter_pushed()
        self._outer.append(self._entries)
        self._entries = []

    def close_group(self, state: State, look: dict[str, Any]) -> None:
        """End the innermost group, which is to be drawn under a state and with a look."""
        self._enter_pushed()
        members, self._entries = Members(self._entries, look), self._outer.pop()
        self._entries.append((state, members, 0, 0))

    @contextmanager
    def untransformed(self) -> Iterator[None]:
        """Apply no transform to what is recorded inside, since its points have had it already."""
        transform = self.transform
        self.set_state(self.state, IDENTITY)
        try:
            yield
        finally:
            self.set_state(self.state, transform)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Forget what is recorded inside, if an exception ends the block."""
        with UNIFORMS_LOCK:
            entries, spans = self._entries, len(self._spans)
            count, length, entered = self.count, len(entries), self._entered
        try:
            yield
        except BaseException:
            with UNIFORMS_LOCK:
                if self._entries is entries:  # Otherwise the frame was finished inside.
                    self.count, self._entered = count, entered
                    del entries[length:], self._spans[spans:]
                    self._begin_span()
            raise

    def check_can_finish(self) -> None:
        """Raise if a group is open."""
        if self._outer:
            raise RuntimeError("a frame cannot be finished inside a group; leave the block first")

    def take(self) -> Recording:
        """Return what is recorded, and start afresh."""
        try:
            return Recording(self._entries, self._finish_pushed(in_place=True), self.geometry)
        finally:
            self.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        """Give a copy the pushed records as a run, whose table renumbers the copied pictures."""
        self.check_can_finish()
        entries = _with_run(self._entries, self._finish_pushed(in_place=False))
        return DrawList, (), (self.state, self.transform, self.geometry, entries)

    def __setstate__(self, saved: tuple[State, Transform, Geometry, list[Entry]]) -> None:
        state, transform, self.geometry, self._entries = saved
        self.set_state(state, transform)

    def _enter(self, content: Run | Deferred, count: int) -> None:
        self._enter_pushed()
        self._entries.append((self.state, content, 0, count))

    def _enter_pushed(self) -> None:
        with UNIFORMS_LOCK:
            if (count := self.count) > self._entered:
                self._entries.append((self.state, None, self._entered, count))
                self._entered = count

    def _begin_span(self) -> None:
        if self._spans and self._spans[-1].start == self.count:
            self._spans.pop()
        self._spans.append(_Span(self.count, self.transform, self.is_screen_sized))

    def _finish_pushed(self, in_place: bool) -> Run | None:
        """Return the run of all the pushed records, posed and transformed."""
        self._enter_pushed()
        if not self.count:
            return None
        run, spans = posed(self, in_place), self._spans
        if all(span.transform == IDENTITY for span in spans):
            return run
        counts = [b - a for a, b in pairwise([*(span.start for span in spans), self.count])]
        if counts[-1] == 0:
            spans, counts = spans[:-1], counts[:-1]
        transforms = [span.transform for span in spans]
        if self.has_extras and any(span.is_pinned for span in spans):  # Their pins take the offset.
            transform_pins(run.looks["pin"], transforms, counts)
            transforms = [each._replace(offset=0) if hangs else each for _, each, hangs in spans]
        if self.has_extras:
            scales = np.array([abs(each.scale) for each in transforms], np.float32)
            run.looks["radius"] *= scales.repeat(counts)
        transform_quads(run.table.quads, transforms, counts)
        for transform in transforms:
            run.table.traits |= transform.traits
        return run


def _with_run(entries: list[Entry], run: Run | None) -> list[Entry]:
    """Return entries that name the run of the pushed records."""
    named: list[Entry] = []
    for state, content, start, stop in entries:
        if isinstance(content, Members):
            content = Members(_with_run(content.entries, run), content.look)
        named.append((state, run if content is None else content, start, stop))
    return named


def pushed(buffer: Buffer) -> Array:
    """Return the records that have been pushed into a buffer, uncopied."""
    return buffer.records[: buffer.count] if buffer.count else np.empty(0, RECORD)


def table_of(quads: list[Quad]) -> QuadTable:
    """Return a table of some of the kernel's quads, white and not yet posed."""
    buffer, look = Buffer(), checked_look()
    for quad in quads:
        push(buffer, quad, look, 0, 0, 0, 0)
    return QuadTable(pushed(buffer)["quad"].copy(), buffer.pictures, buffer.traits)


def posed(buffer: Buffer, in_place: bool = True) -> Run:
    """Pose all a buffer's records together, and return their pre-transformed quads."""
    records = pushed(buffer) if in_place else pushed(buffer).copy()
    quads, traits = records["quad"], buffer.traits
    scale = records["scale"] if traits & SCALED else None
    rotation = reduced_angles(records["rotation"]).astype(np.float32) if traits & TURNED else None
    pose(quads, pretransformed(records["position"]), scale, rotation)
    run = Run(QuadTable(quads, buffer.pictures, traits))
    if buffer.has_order:
        run.looks["order"] = records["order"]
    if buffer.has_extras:
        run.looks |= {name: records["extras"][name] for name in EXTRAS.names or ()}
    return run
