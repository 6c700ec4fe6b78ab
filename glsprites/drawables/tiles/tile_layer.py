"""`TileLayer`: a grid of frames, of which each frame draws only the cells in view."""

from typing import Any

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch import columns
from glsprites.batch.columns import Positions
from glsprites.batch.quads import as_pairs
from glsprites.checks import values
from glsprites.checks.values import Array, Color, Numbers, Size
from glsprites.drawables.tiles.cells import EMPTY, Cells, Key
from glsprites.drawables.tiles.culling import Culler
from glsprites.drawables.tiles.grids import Grid, Layout, Stagger, make_grid
from glsprites.drawables.tiles.layer import MapLayer, Seen
from glsprites.drawables.tiles.palette import Palette
from glsprites.model.frame import ANCHOR_WORDS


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
        shadow_depth: float = 0,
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
        self.shadow_depth = shadow_depth
        self.order = order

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
        return as_pairs(first + second + place + self._whole_offset())

    def to_cell(self, points: Positions) -> tuple[Any, Any]:
        """Return the `(row, column)` under a world point, or two arrays for `(..., 2)` points.

        The cell may lie outside `rows` and `columns`. Parallax is left out.
        """
        local = columns.points(points) - self._whole_offset()
        row, column = self._grid.cell(local.real, local.imag)
        if not local.ndim:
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
        self._culler = Culler(cells, grid)

    def _seen(self, low: Array, high: Array) -> Seen | None:
        palette = self._palette
        found = self._culler.cull(low - palette.reach[1], high - palette.reach[0])
        if found is None:
            return None
        indexes, points, counts = found
        return Seen(palette.templates, indexes, palette.features(indexes), points, counts)


def _frame_indexes(tiles: object, sheet: Sheet) -> Array:
    array = columns.array_of("tiles", tiles, "iu", "integers")
    for index in (array.min(), array.max()) if array.size else ():
        if not EMPTY <= int(index) < len(sheet):
            raise IndexError(
                f"frame {index} is outside a sheet of {len(sheet)} frames; an empty cell is -1"
            )
    return array
