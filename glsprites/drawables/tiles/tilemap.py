"""`TileMap`: a Tiled map as drawable layers, with its objects and properties as data."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch.camera import View
from glsprites.checks import values
from glsprites.checks.values import RGBA, Array, Numbers, Rect, Size, StrPath
from glsprites.drawables.tiles.art import TileArt
from glsprites.drawables.tiles.cells import EMPTY, Cells, EndlessCells
from glsprites.drawables.tiles.grids import Grid, Layout, Orthogonal, Stagger, Staggered, make_grid
from glsprites.drawables.tiles.layer import MapLayer
from glsprites.drawables.tiles.parts import GroupLayer, ImageLayer, ObjectLayer
from glsprites.drawables.tiles.tile_layer import TileLayer
from glsprites.errors import AssetError
from glsprites.formats.tiled.reader import read_tiled
from glsprites.model.map import (
    Backdrop,
    Block,
    Geometry,
    LayerContents,
    MapContents,
    MapTile,
    Objects,
)

_CHUNK = 16
"""Tiled measures an infinite map in squares of this many cells."""

_HAIR = 1 / 512
"""A pixel's centre on an edge takes the texel after it here, and the one before it in Tiled.
Moving a quad by this much gives Tiled's choice."""


class TileMap(GroupLayer):
    """A map made with the Tiled editor; see `load`. `manager.draw(tilemap)` draws all of it.

    The map is the outermost group of its layers, so it has all that a `MapLayer` has: its
    `properties`, all the `objects`, and an `offset`, `tint` or `order` for the whole.
    """

    def __init__(self, _contents: MapContents) -> None:
        if not isinstance(contents := _contents, MapContents):
            raise TypeError("a map comes from TileMap.load(path)")
        super().__init__()
        self.type, self.properties = contents.type, contents.properties
        self._background_color = contents.background_color
        self._origin = complex(*contents.parallax_origin)
        self._tiles = tuple(contents.tiles)
        self._geometry = contents.geometry
        self._grid = _grid(contents.geometry)
        self._ranges = _ranges(contents)
        self._art = TileArt(contents, self._grid.size)
        self._layers = _Layers()
        self._fill(self, contents.layers, "")
        self._bounds = self._measured()
        self.time = 0

    @classmethod
    def load(cls, path: StrPath) -> "TileMap":
        """Read a map in TMX or JSON, with the tilesets, templates and images that it names.

        Raises `AssetError`, naming the layer at fault, for a map that cannot be understood or is
        past a limit. A tileset that cannot be read is only a warning if nothing uses it.
        """
        contents = read_tiled(Path(path))
        try:
            return cls(contents)
        except ValueError as error:
            raise AssetError(f"{path}: {error}") from None

    @property
    def layers(self) -> Mapping[str, Any]:
        """Every tile, object and image layer by name, in paint order. Each is a `MapLayer`.

        Tile layers are `TileLayer`s. Where a name repeats, the later ones are `"name#2"` and so
        on. A group is found by its name too, and any layer by a path such as `"house/roof"`, but
        neither is listed, so drawing all the values draws each layer once.
        """
        return self._layers

    @property
    def bounds(self) -> Rect:
        """The world rectangle that Tiled exports as a picture: the grid, and the layers' offsets.

        It is measured when the map is loaded. Tall tiles, objects and images may stick out.
        """
        return self._bounds

    @property
    def tile_size(self) -> Size:
        """The `(width, height)` of a cell's box."""
        return self._grid.size

    @property
    def sheet(self) -> Sheet:
        """The tiles of all the tilesets, in order. Cells and tile objects index it."""
        return self._art.sheet

    @property
    def tiles(self) -> tuple[MapTile, ...]:
        """The class, properties and collision shapes of each frame of `sheet`."""
        return self._tiles

    @property
    def background_color(self) -> RGBA | None:
        """The colour behind the map in the editor. It is not drawn: pass it as `clear`."""
        return self._background_color

    @property
    def time(self) -> float:
        """The seconds for which animated tiles have played. Set it, or add to it, each frame."""
        return self._time

    @time.setter
    def time(self, time: float) -> None:
        self._time = values.number("time", time)
        self._art.set_time(self._time)

    def tile_at(self, layer: str, point: Numbers) -> MapTile | None:
        """Return the tile under a world point on the tile layer of that name, as `layers` has it.

        An empty cell, or a point outside the layer, gives None. Parallax is left out.
        """
        found = self._layers[layer]
        if not isinstance(found, TileLayer):
            names = [name for name, each in self._layers.items() if isinstance(each, TileLayer)]
            raise ValueError(f"{layer!r} is not a tile layer; the map's are {names}")
        row, column = found.to_cell(values.point("point", point))
        index = found[row, column] if row in found.rows and column in found.columns else EMPTY
        return None if index == EMPTY else self._tiles[index]

    def __repr__(self) -> str:
        rows, columns = map(len, self._ranges)
        return f"<TileMap, {self._geometry.layout}, {columns}x{rows}, {len(self._layers)} layers>"

    def _fill(self, group: GroupLayer, layers: list[LayerContents], prefix: str) -> None:
        for contents in layers:
            layer = self._layer(contents, group._whole_offset() + complex(*contents.offset))
            layer._group = group
            for field in ("name", "type", "properties", "visible"):
                setattr(layer, field, getattr(contents, field))
            layer.offset, layer.parallax = contents.offset, contents.parallax
            layer.tint, layer.opacity = contents.tint, contents.opacity
            if layer._is_tinted():
                layer._recolored = self._art.lightened
            layer._nudge = self._nudge_for(layer)
            self._layers.add(layer, prefix + layer.name)
            if isinstance(layer, GroupLayer) and isinstance(contents.body, list):
                self._fill(layer, contents.body, f"{prefix}{layer.name}/")
            group._members.append(layer)
        group._objects = tuple(each for layer in group._members for each in layer._objects)

    def _layer(self, contents: LayerContents, origin: complex) -> MapLayer:
        match contents.body:
            case Block() as block:
                self._art.renumber(block.cells)
                return TileLayer._of(self._art.cells, self._cells(block), self._grid)
            case Backdrop() as backdrop:
                return ImageLayer(backdrop)
            case Objects() as objects:
                return ObjectLayer(objects, self._art, origin)
        return GroupLayer()

    def _nudge_for(self, layer: MapLayer) -> complex:
        """Return the move that rounds a layer's half pixels as Tiled's exported pictures do."""
        if isinstance(layer, ObjectLayer):
            return complex(_HAIR, _HAIR)
        if isinstance(layer, TileLayer) and self._geometry.layout == "isometric":
            odd_width, odd_height = (side % 2 for side in self.tile_size)
            if odd_width or odd_height:
                odd_rows = self._geometry.shape[0] % 2
                return complex(-odd_width * odd_rows, odd_height) / 2 + complex(_HAIR, _HAIR)
        offset = layer._whole_offset()
        return _HAIR * complex(offset.real % 1 > 0, offset.imag % 1 > 0)

    def _cells(self, block: Block) -> Cells:
        ranges = self._ranges
        if not self._geometry.is_infinite:
            if not block.rows[:1].any() and not block.columns[:1].any():
                return Cells(block.cells)
            ranges = [_spanning(numbers, 1) for numbers in block[1:]]
        return EndlessCells(*block, ranges)

    def _measured(self) -> Rect:
        x, y, width, height = self._grid.bounds(*self._ranges)
        if self._geometry.layout == "isometric":  # For infinite maps, Tiled's x can miss tiles.
            x = (self._ranges[0].start + self._ranges[1].start) * self.tile_size[0] / 2
        elif isinstance(self._grid, Staggered):
            width, height = self._grid.rounded_down((width, height), *self._ranges)
        offsets = np.array([0j, *(layer._whole_offset() for layer in self._layers.values())])
        left, top = math.floor(offsets.real.min()), math.floor(offsets.imag.min())
        right, bottom = math.ceil(offsets.real.max()), math.ceil(offsets.imag.max())
        return int(x) + left, int(y) + top, int(width) + right - left, int(height) + bottom - top

    def _parallax_origin(self, view: View) -> complex:
        """A view of the map's own size is a picture of the map, so layers align at its middle."""
        x, y, width, height = self._bounds
        return complex(x, y) + view.middle if view.size == (width, height) else self._origin


class _Layers(Mapping[str, MapLayer]):
    """Lists the layers that draw something themselves, and also finds groups and paths."""

    def __init__(self) -> None:
        self._listed: dict[str, MapLayer] = {}
        self._unlisted: dict[str, MapLayer] = {}
        self._repeats: dict[str, int] = {}

    def add(self, layer: MapLayer, path: str) -> None:
        names = self._unlisted if isinstance(layer, GroupLayer) else self._listed
        key = layer.name
        while key in names:
            self._repeats[layer.name] = self._repeats.get(layer.name, 1) + 1
            key = f"{layer.name}#{self._repeats[layer.name]}"
        names[key] = layer
        if path != layer.name:
            self._unlisted.setdefault(path, layer)

    def __getitem__(self, name: str) -> MapLayer:
        for names in (self._listed, self._unlisted):
            if name in names:
                return names[name]
        raise KeyError(f"the map has no layer named {name!r}; it has {list(self)}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)

    def __repr__(self) -> str:
        return repr(self._listed)


def _grid(geometry: Geometry) -> Grid:
    layout, stagger = cast(Layout, geometry.layout), cast(Stagger, geometry.stagger)
    grid = make_grid(layout, geometry.tile_size, geometry.shape[0], stagger, geometry.hex_side)
    if isinstance(grid, Orthogonal):  # Tiled ignores the render order in the other layouts.
        grid.steps = geometry.steps
    return grid


def _ranges(contents: MapContents) -> list[range]:
    """Return the map's rows and columns. An infinite map's are those round its tiles."""
    if not contents.geometry.is_infinite:
        return [range(length) for length in contents.geometry.shape]
    rows, columns = [np.arange(0)], [np.arange(0)]
    for block in _blocks(contents.layers):
        is_filled = block.cells != EMPTY
        rows.append(block.rows[is_filled.any(axis=1)])
        columns.append(block.columns[is_filled.any(axis=0)])
    return [_spanning(np.concatenate(numbers), _CHUNK) for numbers in (rows, columns)]


def _blocks(layers: list[LayerContents]) -> Iterator[Block]:
    for layer in layers:
        if isinstance(layer.body, Block):
            yield layer.body
        elif isinstance(layer.body, list):
            yield from _blocks(layer.body)


def _spanning(numbers: Array, step: int) -> range:
    if not numbers.size:
        return range(1)
    return range(numbers.min() // step * step, numbers.max() // step * step + step)
