"""Finds room for rectangles on a page, and takes it back. Pure arithmetic; no GL."""

import bisect
from dataclasses import dataclass
from typing import NamedTuple

from glsprites.checks.values import Size


class Line:
    """Hands out stretches of a line, first fit, and joins them again as they come back."""

    def __init__(self, length: int) -> None:
        self._length = self.longest = length
        self._gaps = [(0, length)]

    @property
    def is_empty(self) -> bool:
        """Whether nothing is taken."""
        return self.longest == self._length

    def take(self, length: int) -> int:
        """Return the start of a free stretch, which must be no longer than `longest`."""
        index = next(i for i, (start, stop) in enumerate(self._gaps) if stop - start >= length)
        start, stop = self._gaps[index]
        self._replace(index, index + 1, start + length, stop)
        return start

    def give_back(self, start: int, length: int) -> None:
        """Free what `take` returned."""
        stop = start + length
        first = last = bisect.bisect(self._gaps, (start, stop))
        if last < len(self._gaps) and self._gaps[last][0] == stop:
            stop, last = self._gaps[last][1], last + 1
        if first and self._gaps[first - 1][1] == start:
            start, first = self._gaps[first - 1][0], first - 1
        self._replace(first, last, start, stop)

    def _replace(self, first: int, last: int, start: int, stop: int) -> None:
        self._gaps[first:last] = [(start, stop)] if stop > start else []
        self.longest = max((stop - start for start, stop in self._gaps), default=0)


@dataclass(eq=False)
class Shelf:
    """A strip across a page, for rectangles of about one height."""

    y: int
    height: int
    room: Line


class Spot(NamedTuple):
    """The room that one rectangle was given."""

    shelf: Shelf
    x: int
    width: int


class Packer:
    """Packs rectangles on the shelves of one page. A rectangle never moves once it is placed."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._rows = Line(size[1])
        self._shelves: dict[int, list[Shelf]] = {}

    def place(self, size: Size) -> Spot | None:
        """Find room for a rectangle, if there is any."""
        width, height = size
        step = max(4, 1 << height.bit_length() >> 4)  # Wastes at most an eighth.
        height = -(-height // step) * step
        shelves = self._shelves.setdefault(height, [])
        shelf = next((shelf for shelf in reversed(shelves) if shelf.room.longest >= width), None)
        if shelf is None:
            if width > self.size[0] or height > self._rows.longest:
                return None
            shelves.append(shelf := Shelf(self._rows.take(height), height, Line(self.size[0])))
        return Spot(shelf, shelf.room.take(width), width)

    def free(self, spot: Spot) -> None:
        """Make a rectangle's room available again."""
        shelf = spot.shelf
        shelf.room.give_back(spot.x, spot.width)
        if shelf.room.is_empty:
            self._shelves[shelf.height].remove(shelf)
            self._rows.give_back(shelf.y, shelf.height)
