"""`TileLayer`: a grid of a sheet's frames, of which only the cells in view are drawn."""

import copy
import functools
from typing import Any, cast

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.checks import values
from glsprites.checks.arrays import Positions, array_of, as_pairs, finite
from glsprites.checks.arrays import points as checked_points
from glsprites.checks.values import Array, Color, Numbers, Size
from glsprites.drawables.tiles.cells import EMPTY, Cells, Key
from glsprites.drawables.tiles.content import Content, VisibleQuads
from glsprites.drawables.tiles.culling import Culler
from glsprites.drawables.tiles.grids import Grid, Layout, Stagger, make_grid
from glsprites.drawables.tiles.layer import MapLayer, content_of, total_offset
from glsprites.drawables.tiles.quads import TileQuads
from glsprites.kernel.look import Params
from glsprites.model.frame import ANCHOR_WORDS

_INDEXES_OR_NAMES = "integers or frame names"


class CellContent(Content):
    """The content of a tile layer: cells that index `quads`, laid out on a grid."""

    is_grid = True

    def __init__(self, quads: TileQuads, cells: Cells, grid: Grid) -> None:
        self.quads, self.cells, self.grid = quads, cells, grid
        self._culler, self.texel_size = Culler(cells, grid), quads.texel_size

    def visible_quads(self, low: Array, high: Array) -> VisibleQuads | None:
        least, greatest = self.quads.reach
        found = self._culler.cull(low - greatest, high - least)
        return None if found is None else self.quads.select(*found)

    def box(self) -> tuple[Array, Array] | None:
        corner, size = np.reshape(self.grid.bounds(*self.cells.ranges[-2:]), (2, 2))
        least, greatest = self.quads.reach
        return (corner + least, corner + size - self.grid.size + greatest) if size.all() else None

    def for_copy(self) -> "CellContent":
        copied = copy.copy(self)
        copied.cells = copy.deepcopy(self.cells)
        copied._culler = Culler(copied.cells, self.grid)
        return copied


class TileLayer(MapLayer):
    """A grid of indexes into `sheet`, with -1 for an empty cell. `tiles` is copied.

    `tiles` is `(rows, columns)`, or `(count, rows, columns)` to give each scene of a `SceneBatch`
    a grid of its own. `layer[row, column]` reads and sets cells; slices, `...`, index arrays and
    masks work as in numpy, but a single row or column outside the layer, even -1, is an
    `IndexError`. Both here and in assignment, a frame's name may stand for its index, and the
    masked cells of a masked array are empty. `copy.copy` gives a layer with cells of its own.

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
        opacity: float = 1,
        shadow_depth: float = 0,
        order: float = 0,
        effect_params: Params = None,
        window_z: float | None = None,
        mask_id: int | None = None,
    ) -> None:
        quads = TileQuads(sheet)
        array = _frame_indexes(tiles, sheet)
        if array.ndim not in (2, 3):
            raise ValueError(
                f"tiles must be (rows, columns) or (count, rows, columns), not {array.shape}"
            )
        size = values.size("tile_size", tile_size)
        grid = make_grid(layout, size, array.shape[-2], stagger, hex_side)
        super().__init__(CellContent(quads, Cells(array.astype(np.int32, order="C")), grid))
        self.offset = offset
        self.tint = tint
        self.opacity = opacity
        self.shadow_depth = shadow_depth
        self.order = order
        if effect_params is not None:
            self.effect_params = effect_params
        if window_z is not None:
            self.window_z = window_z
        if mask_id is not None:
            self.mask_id = mask_id

    @property
    def sheet(self) -> Sheet:
        """The sheet that the cells index."""
        return cell_content(self).quads.sheet

    @property
    def tile_size(self) -> Size:
        """The `(width, height)` of a cell's box."""
        return cell_content(self).grid.size

    @property
    def shape(self) -> tuple[int, ...]:
        """`(rows, columns)`, or `(count, rows, columns)`."""
        return tuple(map(len, cell_content(self).cells.ranges))

    @property
    def rows(self) -> range:
        """The rows' numbers. They start at 0, except in an infinite map."""
        return cell_content(self).cells.ranges[-2]

    @property
    def columns(self) -> range:
        """The columns' numbers. They start at 0, except in an infinite map."""
        return cell_content(self).cells.ranges[-1]

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The world rectangle round all the cells. Tiles larger than a cell may stick out."""
        x, y, width, height = cell_content(self).grid.bounds(self.rows, self.columns)
        offset = total_offset(self)
        return x + offset.real, y + offset.imag, width, height

    def __getitem__(self, key: Key) -> Any:
        """Return a cell's frame index, or a copy of many."""
        content = cell_content(self)
        indexes = content.quads.frame_indexes[content.cells.get(key)]
        return indexes if indexes.ndim else int(indexes)

    def __setitem__(self, key: Key, frames: int | str | Array | list[Any]) -> None:
        """Set cells to frame indexes or names. A -1 or a masked value empties its cell."""
        content = cell_content(self)
        content.cells.set(key, _frame_indexes(frames, content.quads.sheet))

    def to_world(self, row: int | Array, column: int | Array, *, anchor: str = "center") -> Array:
        """Return the world `(x, y)` of a cell, or `(..., 2)` for arrays of rows and columns.

        `anchor` is the place in the cell's box: `"center"`, a side such as `"bottom"`, or a
        corner such as `"topleft"`. The cell need not be inside the layer. Parallax is left out.
        """
        across, down = ANCHOR_WORDS[values.choice("anchor", anchor, ANCHOR_WORDS)]
        place = complex(across * self.tile_size[0], down * self.tile_size[1])
        # A narrow dtype such as int16 would overflow when it is multiplied by the tile size.
        rows = finite("row", row).astype(np.float64)
        columns = finite("column", column).astype(np.float64)
        by_row, by_column = cell_content(self).grid.points(rows, columns)
        return as_pairs(by_row + by_column + place + total_offset(self))

    def to_cell(self, points: Positions) -> tuple[Any, Any]:
        """Return the `(row, column)` under a world point, or two arrays for `(..., 2)` points.

        The cell may lie outside `rows` and `columns`. Parallax is left out.
        """
        local = checked_points(points) - total_offset(self)
        row, column = cell_content(self).grid.cell(local.real, local.imag)
        if not local.ndim:
            return int(row), int(column)
        return row.astype(np.int64), column.astype(np.int64)

    def __repr__(self) -> str:
        return f"<TileLayer {self.name!r} of the shape {self.shape}>"


def tile_layer_of(content: CellContent) -> TileLayer:
    """Return a layer for cells that are already checked, without copying them."""
    layer = TileLayer.__new__(TileLayer)
    MapLayer.__init__(layer, content)
    return layer


def cell_content(layer: TileLayer) -> CellContent:
    """Return a tile layer's cells, with their grid and their quads."""
    return cast(CellContent, content_of(layer))


def _frame_indexes(tiles: Any, sheet: Sheet) -> Array:
    """Return checked frame indexes for indexes, names or masked arrays of any shape."""
    if np.ma.isMaskedArray(tiles):
        # The data under the mask may be anything, and an unsigned dtype cannot hold -1.
        indexes = np.full(tiles.shape, EMPTY, np.int32)
        indexes[~np.ma.getmaskarray(tiles)] = _frame_indexes(np.asarray(tiles.compressed()), sheet)
        return indexes
    if isinstance(tiles, list | tuple) and any(map(np.ma.isMaskedArray, tiles)):
        tiles = [_frame_indexes(each, sheet) for each in tiles]  # `asarray` would drop the masks.
    array = array_of("tiles", tiles, "iuUTO", _INDEXES_OR_NAMES)
    if array.dtype.kind in "UTO":
        array = _names_as_indexes(tiles, sheet)
    for index in (array.min(), array.max()) if array.size else ():
        if not EMPTY <= int(index) < len(sheet):
            raise IndexError(
                f"frame {index} is outside a sheet of {len(sheet)} frames; an empty cell is -1"
            )
    return array


def _names_as_indexes(tiles: Any, sheet: Sheet) -> Array:
    """Replace each frame name by its index. Integers may be mixed in, and are kept."""
    array = np.asarray(tiles, object)  # A string dtype would turn -1 into the name "-1".
    items = array.ravel().tolist()
    index_of = functools.cache(sheet.index)
    indexes = [index_of(item) if isinstance(item, str) else item for item in items]
    return array_of("tiles", indexes, "iu", _INDEXES_OR_NAMES).reshape(array.shape)
