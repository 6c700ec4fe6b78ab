"""`TileLayer`: a grid of frames, of which each frame draws only the cells in view."""

from typing import Any

import numpy as np

from glsprites import values
from glsprites.assets.frame import ANCHOR_WORDS
from glsprites.assets.sheet import Sheet
from glsprites.recording import columns
from glsprites.recording.cells import EMPTY, Cells, Key
from glsprites.recording.columns import Positions
from glsprites.recording.grids import Grid, Layout, Stagger, make_grid
from glsprites.recording.map_layer import MapLayer, Seen
from glsprites.recording.palette import Palette
from glsprites.values import Array, Color, Numbers, Size


class TileLayer(MapLayer):
    """A grid of indexes into `sheet`, with -1 for an empty cell. `tiles` is copied.

    `tiles` is `(rows, columns)`, or `(count, rows, columns)` to give each scene of a `SceneBatch`
    a grid of its own. `layer[row, column]` reads and sets cells; slices, index arrays and masks
    work as in numpy, but a single row or column outside the layer, even -1, is an `IndexError`.

    A frame's anchor lands on the top left of its cell's box, which is `tile_size`, and the frame
    may be of any size. `layout` is `"orthogonal"`, `"isometric"`, `"staggered"` or `"hexagonal"`.
    In the last two, `stagger` says which lines move by half a cell: `"odd rows"`, `"even rows"`,
    `"odd columns"` or `"even columns"`. `hex_side` is the length of a hexagon's upright or level
    side; by default, half the tile. The other options are those of `MapLayer`.
    """

    def __init__(
        self,
        sheet: Sheet,
        tiles: Array | list[Any],
        tile_size: Numbers,
        *,
        layout: Layout = "orthogonal",
        stagger: Stagger = "odd rows",
        hex_side: int | None = None,
        offset: Numbers = (0, 0),
        tint: Color | None = None,
        order: float = 0,
    ) -> None:
        palette = Palette(sheet)
        array = _frame_indexes(tiles, sheet)
        if array.ndim not in (2, 3):
            raise ValueError(
                f"tiles must be (rows, columns) or (count, rows, columns), not {array.shape}"
            )
        size = values.size("tile_size", tile_size)
        grid = make_grid(layout, size, array.shape[-2], stagger, hex_side)
        self._set_up(palette, Cells(array.astype(np.int32, order="C")), grid)
        self.offset = offset
        self.tint = tint
        self.order = values.number("order", order)

    @property
    def sheet(self) -> Sheet:
        """The sheet that the cells index."""
        return self._palette.sheet

    @property
    def tile_size(self) -> Size:
        """The `(width, height)` of a cell's box."""
        return self._grid.size

    @property
    def shape(self) -> tuple[int, ...]:
        """`(rows, columns)`, or `(count, rows, columns)`."""
        return tuple(map(len, self._cells.ranges))

    @property
    def rows(self) -> range:
        """The rows' numbers. They start at 0, except in an infinite map."""
        return self._cells.ranges[-2]

    @property
    def columns(self) -> range:
        """The columns' numbers. They start at 0, except in an infinite map."""
        return self._cells.ranges[-1]

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The world rectangle round all the cells. Tiles larger than a cell may stick out."""
        x, y, width, height = self._grid.bounds(self.rows, self.columns)
        offset = self._whole_offset()
        return x + offset.real, y + offset.imag, width, height

    def __getitem__(self, key: Key) -> Any:
        """Return a cell's frame index, or a copy of many."""
        frames = self._palette.frames[self._cells.get(key)]
        return frames if frames.ndim else int(frames)

    def __setitem__(self, key: Key, frames: int | str | Array | list[Any]) -> None:
        """Set cells to frame indexes, to a frame's name, or to -1."""
        indexes = self.sheet.index(frames) if isinstance(frames, str) else frames
        self._cells.set(key, _frame_indexes(indexes, self.sheet))

    def to_world(self, row: int | Array, column: int | Array, *, anchor: str = "center") -> Array:
        """Return the world `(x, y)` of a cell, or `(..., 2)` for arrays of rows and columns.

        `anchor` is the place in the cell's box: `"center"`, a side such as `"bottom"`, or a
        corner such as `"topleft"`. The cell need not be inside the layer. Parallax is left out.
        """
        across, down = ANCHOR_WORDS[values.choice("anchor", anchor, ANCHOR_WORDS)]
        place = complex(across * self.tile_size[0], down * self.tile_size[1])
        first, second = self._grid.points(
            columns.finite("row", row), columns.finite("column", column)
        )
        points = first + second + place + self._whole_offset()
        return np.stack([points.real, points.imag], axis=-1)

    def to_cell(self, points: Positions) -> tuple[Any, Any]:
        """Return the `(row, column)` under a world point, or two arrays for `(..., 2)` points.

        The cell may lie outside `rows` and `columns`. Parallax is left out.
        """
        array = columns.finite("points", points).astype(np.float64)
        if array.shape[-1:] != (2,):
            raise ValueError(f"points must be (x, y) or have the shape (n, 2), not {array.shape}")
        offset = self._whole_offset()
        row, column = self._grid.cell(array[..., 0] - offset.real, array[..., 1] - offset.imag)
        if array.ndim == 1:
            return int(row), int(column)
        return row.astype(np.int64), column.astype(np.int64)

    def __repr__(self) -> str:
        return f"<TileLayer {self.name!r} of the shape {self.shape}>"

    @classmethod
    def _of(cls, palette: Palette, cells: Cells, grid: Grid) -> "TileLayer":
        layer = cls.__new__(cls)
        layer._set_up(palette, cells, grid)
        return layer

    def _set_up(self, palette: Palette, cells: Cells, grid: Grid) -> None:
        super().__init__()
        self._palette, self._cells, self._grid = palette, cells, grid

    def _seen(self, low: Array, high: Array) -> Seen | None:
        cells, grid, palette = self._cells, self._grid, self._palette
        if cells.array.ndim == 3 and len(cells.array) != len(low):
            raise ValueError(
                f"a tile layer of {len(cells.array)} grids needs a SceneBatch of as many scenes, "
                f"not {len(low)}"
            )
        low, high = low - palette.reach[1], high - palette.reach[0]
        tiles, rows, columns = _windows(cells, grid, low, high)
        if not tiles.size:
            return None
        first, second = (part.astype(np.complex64) for part in grid.points(rows, columns))
        points = first[:, :, None] + second[:, None, :]
        is_drawn = tiles != EMPTY
        if grid.is_slanted:
            for axis, place in enumerate((points.real, points.imag)):
                is_drawn &= place >= low[:, axis, None, None].astype(np.float32)
                is_drawn &= place <= high[:, axis, None, None].astype(np.float32)
        indexes, points = tiles[is_drawn], points[is_drawn]
        counts = is_drawn.sum(axis=(1, 2)) if len(low) > 1 else np.array([len(indexes)])
        if ranks := grid.ranks(rows, columns):
            ranking = _ranking(*ranks, is_drawn)
            indexes, points = indexes.take(ranking), points.take(ranking)
        return Seen(palette.templates, indexes, palette.features(indexes), points, counts)


def _frame_indexes(tiles: object, sheet: Sheet) -> Array:
    array = columns._array("tiles", tiles, "iu", "integers")
    for index in (array.min(), array.max()) if array.size else ():
        if not EMPTY <= int(index) < len(sheet):
            raise IndexError(
                f"frame {index} is outside a sheet of {len(sheet)} frames; an empty cell is -1"
            )
    return array


def _windows(cells: Cells, grid: Grid, low: Array, high: Array) -> tuple[Array, Array, Array]:
    """Return for each scene the block of cells round a rectangle, with its rows and columns.

    The blocks are all of one shape, and run in the directions in which the grid is painted.
    """
    first, last = grid.span(low, high)
    places = []
    for axis, numbers in enumerate((cells.rows, cells.columns)):
        # Whole bounds spare searchsorted a conversion of every number to a float.
        starts = numbers.searchsorted(_whole(np.ceil(first[:, axis])))
        stops = numbers.searchsorted(_whole(np.floor(last[:, axis])), "right")
        length = (stops - starts).max()
        steps = np.arange(length)[:: grid.steps[axis]]
        places.append(np.minimum(starts, len(numbers) - length)[:, None] + steps)
    rows, columns = places
    array = cells.array
    if len(low) == 1 and rows.size and columns.size:
        top, left = min(rows[0, 0], rows[0, -1]), min(columns[0, 0], columns[0, -1])
        block = array[..., top : top + rows.size, left : left + columns.size]
        tiles = block.reshape(1, rows.size, -1)[:, :: grid.steps[0], :: grid.steps[1]]
    else:
        lines = rows + np.arange(len(low))[:, None] * array.shape[1] if array.ndim == 3 else rows
        tiles = array.take(lines[:, :, None] * array.shape[-1] + columns[:, None, :])
    return tiles, cells.rows[rows], cells.columns[columns]


def _whole(numbers: Array) -> Array:
    return np.maximum(np.minimum(numbers, 2.0**62), -(2.0**62)).astype(np.int64)


def _ranking(by_row: Array, by_column: Array, is_drawn: Array) -> Array:
    """Return the order in which to paint the drawn cells, scene by scene."""
    by_row, by_column = (
        part - part.min(axis=1, keepdims=True).astype(np.int64) for part in (by_row, by_column)
    )
    by_row += np.arange(len(by_row))[:, None] * (by_row.max() + by_column.max() + 1)
    small = np.min_scalar_type(by_row.max() + by_column.max())  # Up to 16 bits sort by radix.
    ranks = by_row.astype(small)[:, :, None] + by_column.astype(small)[:, None, :]
    return np.argsort(ranks[is_drawn], kind="stable")
