"""Where the cells of a grid lie, in each layout, and the order in which they are painted.

In every layout, the top left of a cell's box is the sum of two points: one that depends only on
its row, and one that depends only on its column. Points are complex numbers, x + yj.
"""

from abc import ABC, abstractmethod
from typing import Literal, TypeAlias, get_args

import numpy as np

from glsprites.checks import values
from glsprites.checks.values import Array, Point, Size

Layout: TypeAlias = Literal["orthogonal", "isometric", "staggered", "hexagonal"]
Stagger: TypeAlias = Literal["odd rows", "even rows", "odd columns", "even columns"]
Pair: TypeAlias = tuple[Array, Array]


class Grid(ABC):
    """An endless grid whose cells each fit a box of `size`. A `Pair` is (by row, by column)."""

    steps = (1, 1)
    """The direction in which rows, and columns, are painted: 1 is ascending and -1 descending."""

    is_slanted = False
    """Whether `span` includes so many cells outside the view that each cell must be tested too."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._sides = np.array(size, np.float64)

    @abstractmethod
    def points(self, rows: Array, columns: Array) -> Pair:
        """Return a point for each row and for each column. Their sum is a cell's top left."""

    @abstractmethod
    def cell(self, x: Array, y: Array) -> Pair:
        """Return the row and the column under each point, as floats with whole values."""

    @abstractmethod
    def span(self, low: Array, high: Array) -> Pair:
        """Return the first and last `(row, column)` whose top left may lie in each rectangle.

        `low` and `high` are the rectangles' corners. All four arrays are `(n, 2)`.
        """

    def ranks(self, rows: Array, columns: Array) -> Pair | None:
        """Return a rank for each row and column; cells are painted in order of their sum.

        None means that the cells are painted row by row.
        """
        return None

    def bounds(self, rows: range, columns: range) -> tuple[float, float, float, float]:
        """Return the rectangle round a block of cells."""
        if not rows or not columns:
            return 0, 0, 0, 0
        ends = (np.array([*numbers[:2], *numbers[-2:]]) for numbers in (rows, columns))
        corners = np.add.outer(*self.points(*ends))
        x, y = corners.real.min().item(), corners.imag.min().item()
        right, bottom = corners.real.max().item(), corners.imag.max().item()
        return x, y, right - x + self.size[0], bottom - y + self.size[1]


class Orthogonal(Grid):
    """Rectangles."""

    def points(self, rows: Array, columns: Array) -> Pair:
        return rows * complex(0, self.size[1]), columns * complex(self.size[0])

    def cell(self, x: Array, y: Array) -> Pair:
        return y // self.size[1], x // self.size[0]

    def span(self, low: Array, high: Array) -> Pair:
        return (low / self._sides)[:, ::-1], (high / self._sides)[:, ::-1]


class Oblique(Grid):
    """Parallelograms. Each row lies `skew[0]` further right, and each column `skew[1]` lower.

    A cell's box has the same centre as the cell.
    """

    is_slanted = True

    def __init__(self, size: Size, skew: Point) -> None:
        super().__init__(size)
        self._across, self._down = complex(size[0], skew[1]), complex(skew[0], size[1])
        self._first = complex(*skew) / 2
        self._area = size[0] * size[1] - skew[0] * skew[1]
        if not self._area:
            raise ValueError(f"a skew of {skew} flattens cells of {size[0]}x{size[1]} to a line")

    def points(self, rows: Array, columns: Array) -> Pair:
        return self._first + rows * self._down, columns * self._across

    def cell(self, x: Array, y: Array) -> Pair:
        rows, columns = self._unskewed(x, y)
        return np.floor(rows), np.floor(columns)

    def span(self, low: Array, high: Array) -> Pair:
        x, y = np.array([low.T, high.T]).swapaxes(0, 1)
        corners = self._unskewed(x[:, None] - self._first.real, y[None] - self._first.imag)
        cells = np.stack(corners, axis=-1)
        return cells.min(axis=(0, 1)), cells.max(axis=(0, 1))

    def bounds(self, rows: range, columns: range) -> tuple[float, float, float, float]:
        if not rows or not columns:
            return 0, 0, 0, 0
        x, y, width, height = super().bounds(rows, columns)
        wider, taller = abs(self._down.real), abs(self._across.imag)
        return x - wider / 2, y - taller / 2, width + wider, height + taller

    def _unskewed(self, x: Array, y: Array) -> Pair:
        """Return the fractional row and column of each point."""
        rows = (y * self._across.real - x * self._across.imag) / self._area
        return rows, (x * self._down.imag - y * self._down.real) / self._area


class Isometric(Grid):
    """Diamonds. Column numbers rise down to the right, and row numbers down to the left.

    The grid is placed so that the last of `rows` rows touches x = 0.
    """

    steps = (-1, 1)  # Cells of one rank are then painted from left to right.
    is_slanted = True

    def __init__(self, size: Size, rows: int) -> None:
        super().__init__(size)
        self._left = (rows - 1) * size[0] / 2
        self._origin = np.array([self._left, 0])

    def points(self, rows: Array, columns: Array) -> Pair:
        step = complex(*self.size) / 2
        return self._left - rows * step.conjugate(), columns * step

    def cell(self, x: Array, y: Array) -> Pair:
        across, down = (x - self._left) / self.size[0] - 0.5, y / self.size[1]
        return np.floor(down - across), np.floor(down + across)

    def span(self, low: Array, high: Array) -> Pair:
        (left, top), (right, bottom) = (
            ((low - self._origin) / self._sides).T,
            ((high - self._origin) / self._sides).T,
        )
        return np.array([top - right, top + left]).T, np.array([bottom - left, bottom + right]).T

    def ranks(self, rows: Array, columns: Array) -> Pair:
        return rows, columns


class Staggered(Grid):
    """Hexagons, or diamonds if `side` is 0, with every other row or column moved by half a cell.

    A line is a row or a column, whichever is moved. Sizes round down to even, as Tiled's do.
    """

    def __init__(self, size: Size, stagger: Stagger, side: int) -> None:
        if min(size) < 2:
            raise ValueError(f"staggered and hexagonal tiles must be at least 2x2, not {size}")
        super().__init__((size[0] & ~1, size[1] & ~1))
        self._in_rows = stagger.endswith("rows")
        self._parity = int(stagger.startswith("odd"))
        self._breadth, depth = self.size if self._in_rows else self.size[::-1]
        self._slope = int((depth - side) / 2)
        # With an odd side, Tiled rounds down the distance between rows, but not between columns.
        self._pitch = self._slope + side if self._in_rows else (depth + side) / 2
        self._phase = self._pitch % 1 * (1 - self._parity)

    def points(self, rows: Array, columns: Array) -> Pair:
        lines, places = self._swapped(rows, columns)
        along, across = (1 + 0j, 1j) if self._in_rows else (1j, 1 + 0j)
        starts = np.floor(lines * self._pitch + self._phase) * across + self._start(lines) * along
        return self._swapped(starts, places * self._breadth * along)

    def cell(self, x: Array, y: Array) -> Pair:
        across, along = self._swapped(y, x)
        lines, depth = np.divmod(across - self._phase, self._pitch)
        from_tip = abs((along - self._start(lines)) % self._breadth * 2 / self._breadth - 1)
        lines = lines - (depth < from_tip * self._slope)
        return self._swapped(lines, (along - self._start(lines)) // self._breadth)

    def span(self, low: Array, high: Array) -> Pair:
        order = 1 if self._in_rows else -1
        pitches, slack = (self._pitch, self._breadth)[::order], (0, 0.5)[::order]
        return (low[:, ::-1] - 1) / pitches - slack, (high[:, ::-1] + 1) / pitches

    def ranks(self, rows: Array, columns: Array) -> Pair | None:
        return None if self._in_rows else (2 * rows, (columns + self._parity + 1) % 2)

    def rounded_down(self, size: Point, rows: range, columns: range) -> Point:
        """Return a block's size as Tiled measures it, which is too small if `side` is odd."""
        lines = rows if self._in_rows else columns
        extent = len(lines) * int(self._pitch) + self._slope
        return (size[0], extent) if self._in_rows else (extent, size[1])

    def _start(self, lines: Array) -> Array:
        return np.where(lines % 2 == self._parity, self._breadth // 2, 0)

    def _swapped(self, first: Array, second: Array) -> Pair:
        """Turn rows and columns into lines and places along them, or back."""
        return (first, second) if self._in_rows else (second, first)


def make_grid(layout: Layout, size: Size, rows: int, stagger: Stagger, side: int | None) -> Grid:
    """Check the options of a layout, and return its grid for a map of `rows` rows."""
    values.choice("layout", layout, get_args(Layout))
    values.choice("stagger", stagger, get_args(Stagger))
    if layout == "hexagonal":
        depth = size[stagger.endswith("rows")]
        side = depth // 2 if side is None else values.integer("hex_side", side, 0)
        return Staggered(size, stagger, side)
    if side is not None:
        raise ValueError(f"hex_side is for the hexagonal layout, not the {layout} one")
    if layout == "staggered":
        return Staggered(size, stagger, 0)
    return Isometric(size, rows) if layout == "isometric" else Orthogonal(size)
