"""One frame's drawing, in call order, and its resolution into what a device can draw."""

from abc import ABC, abstractmethod
from typing import NamedTuple, TypeAlias

import numpy as np

from glsprites.batch.camera import View
from glsprites.batch.quads import NO_FEATURES, QUAD, Templates
from glsprites.batch.runs import Run
from glsprites.batch.stamps import Stamps
from glsprites.batch.state import State
from glsprites.checks import values
from glsprites.checks.values import Array
from glsprites.drawables.layer import SpriteLayer
from glsprites.model.texture import Picture


class Scenery(ABC):
    """Something too large to draw whole, which gives just the quads that a view can see."""

    @abstractmethod
    def _visible_runs(self, view: View) -> list[Run]:
        """Return runs in paint order. For a view in scenes, each has ascending `scenes`."""


class Item(NamedTuple):
    """Quads or a layer, with the state that they are drawn under."""

    state: State
    content: Run | SpriteLayer

    @property
    def templates(self) -> Templates:
        """The quads that the content indexes."""
        return self.content.templates if isinstance(self.content, Run) else self.content._templates

    @property
    def indexes(self) -> Array:
        """For each quad, which of the templates it is."""
        content = self.content
        return content.indexes if isinstance(content, Run) else content._column("frames")

    def shows(self, picture: Picture) -> bool:
        """Say whether any quad is cut from a picture."""
        pictures, numbers = self.templates.pictures, self.templates.picture_indexes
        return picture in pictures and pictures.index(picture) in numbers[self.indexes]


Recorded: TypeAlias = Run | SpriteLayer | Scenery


class DrawList:
    """Single-sprite calls use `stamps` directly; everything else goes through `add`."""

    def __init__(self, state: State) -> None:
        self.stamps = Stamps()
        self.state = state
        self._entries: list[tuple[State, Recorded | slice]] = []
        self._stamps_entered = 0

    def add(self, content: Recorded) -> None:
        """Record a run, or something that is read when the frame is finished."""
        self._enter_stamps()
        self._entries.append((self.state, content))

    def set_state(self, state: State) -> None:
        """Record what follows under `state`."""
        if state != self.state:
            self._enter_stamps()
            self.state = state

    def resolve(self, view: View, *, sort: bool) -> list[Item]:
        """Return the non-empty items in paint order."""
        self._enter_stamps()
        stamps = self.stamps.run() if self.stamps else None
        items: list[Item] = []
        for state, content in self._entries:
            if isinstance(content, Scenery):
                items += (Item(state, run) for run in content._visible_runs(view))
            elif not isinstance(content, slice):
                items.append(Item(state, content))
            elif stamps is not None:
                is_all = content.stop - content.start == len(stamps)
                items.append(Item(state, stamps if is_all else stamps[content]))
        items = [item for item in items if len(item.content)]
        return in_order(items) if sort else items

    def _enter_stamps(self) -> None:
        if (count := len(self.stamps)) > self._stamps_entered:
            self._entries.append((self.state, slice(self._stamps_entered, count)))
            self._stamps_entered = count


def in_order(items: list[Item]) -> list[Item]:
    """Sort quads and layers by their order, stably, and group them into items again."""
    if not items:
        return []
    orders, kinds, rows = [], [], []
    groups: dict[tuple[State, SpriteLayer | None, int], int] = {}
    runs = [item.content for item in items if isinstance(item.content, Run)]
    first_row = 0
    for state, content in items:
        if isinstance(content, Run):
            orders.append(np.zeros(len(content)) if content.order is None else content.order)
            rows.append(np.arange(first_row, first_row + len(content)))
            first_row += len(content)
            kind = groups.setdefault((state, None, 0), len(groups))
        else:
            orders.append(np.array([values.number("a layer's order", content.order)]))
            rows.append(np.array([0]))
            kind = groups.setdefault((state, content, len(groups)), len(groups))
        kinds.append(np.full(len(rows[-1]), kind))

    ranking = _stable_ranking(np.concatenate(orders))
    kind_of, row_of = np.concatenate(kinds)[ranking], np.concatenate(rows)[ranking]
    starts = [0, *(np.flatnonzero(np.diff(kind_of)) + 1).tolist()]
    templates, keys = _finished(runs), list(groups)
    needed = NO_FEATURES.union(*(run.features for run in runs))
    result = []
    for start, stop in zip(starts, [*starts[1:], len(ranking)], strict=True):
        state, layer, _ = keys[kind_of[start]]
        quads = Run(templates, row_of[start:stop], needed)
        result.append(Item(state, quads if layer is None else layer))
    return result


def _stable_ranking(orders: Array) -> Array:
    """Do what a stable `argsort` does with two of numpy's SIMD sorts, which take half its time."""
    rough = np.argsort(orders)
    ascending = orders[rough]
    keys = np.zeros(len(orders), np.int64)
    np.cumsum(ascending[1:] != ascending[:-1], out=keys[1:])
    return np.sort(keys << 32 | rough) & 0xFFFFFFFF


def _finished(runs: list[Run]) -> Templates:
    """Return every quad of the runs, over one list of pictures."""
    count = sum(map(len, runs))
    quads, picture_indexes = np.empty(count, QUAD), np.empty(count, np.intp)
    slots: dict[Picture, int] = {}
    renumbered: dict[Templates, Array] = {}
    start = 0
    for run in runs:
        templates, stop = run.templates, start + len(run)
        if templates not in renumbered:
            numbers = np.array([slots.setdefault(each, len(slots)) for each in templates.pictures])
            renumbered[templates] = numbers[templates.picture_indexes]
        run.fill(quads[start:stop], templates.quads)
        picture_indexes[start:stop] = renumbered[templates][run.indexes]
        start = stop
    return Templates(quads, picture_indexes, tuple(slots))
