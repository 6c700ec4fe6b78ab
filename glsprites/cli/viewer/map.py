"""A Tiled map as the viewer shows it: every visible layer, with its objects marked and named."""

import numpy as np

from glsprites.camera import Camera
from glsprites.checks.values import Array, Size
from glsprites.cli.options import counted, map_summary
from glsprites.cli.viewer import paint
from glsprites.cli.viewer.paint import Box, Painter
from glsprites.drawables.tiles.layer import is_shown
from glsprites.drawables.tiles.tile_layer import TileLayer
from glsprites.drawables.tiles.tilemap import TileMap, set_filter
from glsprites.model.map import MapObject

_MOST_CELLS = 500_000  # Each cell in view is a quad, so this is where zooming out stops.
_MOST_MARKED = 400
_NAME_ROOM = 160


class MapBoard:
    """Shows a map. The board's coordinates are the map's world coordinates."""

    def __init__(self, tilemap: TileMap) -> None:
        self.tilemap, self._is_shrunk = tilemap, False
        self.bounds: Box = tilemap.bounds
        self._grids = [each for each in tilemap.layers.values() if isinstance(each, TileLayer)]
        self.summary = f"{map_summary(tilemap)}, {counted(len(tilemap.objects), 'object')}"
        self._marked = [
            each
            for layer in tilemap.layers.values()
            if is_shown(layer)
            for each in layer.objects
            if each.visible and (each.tile is None or each.name)
        ]
        self._outlines = [_outline(each) for each in self._marked]
        corners = [[f(each, axis=0) for f in (np.min, np.max)] for each in self._outlines]
        self._boxes = np.reshape(corners, (-1, 2, 2))

    def least_zoom(self, size: Size) -> float:
        if not self._grids:
            return 0
        rows, columns = self._grids[0].shape
        if rows * columns <= _MOST_CELLS:
            return 0
        width, height = self.tilemap.tile_size
        return float(np.sqrt(size[0] * size[1] / (_MOST_CELLS * width * height)))

    def home(self, room: Size) -> Camera:
        return paint.fitted(self.bounds, room)

    def draw(self, painter: Painter, camera: Camera, size: Size, time: float) -> None:
        manager = painter.manager
        self.tilemap.time = time
        if self._is_shrunk != (camera.zoom < 1):
            self._is_shrunk = camera.zoom < 1
            set_filter(self.tilemap, "mipmap" if self._is_shrunk else "nearest")
        is_own = painter.backdrop == paint.BACKDROPS[0] and self.tilemap.background_color
        manager.draw_rect(self.bounds, is_own or painter.backdrop)
        manager.draw(self.tilemap)
        manager.finish_draw(camera=camera)
        boxes = camera.to_screen(self._boxes, size)
        seen = np.flatnonzero(((boxes[:, 0] < size) & (boxes[:, 1] >= 0)).all(axis=1))
        if not painter.marks or not 0 < len(seen) <= _MOST_MARKED:
            return
        for index in seen:
            points = camera.to_screen(self._outlines[index], size).round() + 0.5
            manager.draw_lines(points[:-1], points[1:], paint.EXTENT, width=painter.density)
        places = camera.to_screen([self._marked[index].position for index in seen], size).round()
        painter.crosses(places)
        for index, place in zip(seen, places + 6 * painter.density, strict=True):
            name = self._marked[index].name or self._marked[index].text
            for shift, color in ((painter.density, paint.BAR), (0, paint.TEXT)):
                painter.label(name, place + shift, _NAME_ROOM * painter.density, color)

    def look_at(self, point: Array) -> tuple[str, Box] | None:
        for layer in reversed(self._grids):
            row, column = layer.to_cell(point)
            if not is_shown(layer) or row not in layer.rows or column not in layer.columns:
                continue
            if (index := layer[row, column]) >= 0:
                tile = self.tilemap.tiles[index]
                x, y = layer.to_world(row, column, anchor="topleft")
                place = f"{point[0]:.0f},{point[1]:.0f}    row {row}, column {column}"
                what = f"{layer.name}: tile {tile.id} of {tile.tileset}    {tile.type}"
                return f"{place}    {what}", (x, y, *layer.tile_size)
        return None


def _outline(thing: MapObject) -> Array:
    """Return the `(n, 2)` world points of the line round a shape; one point if it has none."""
    points = thing.outline if thing.tile is None else np.array([thing.position])
    is_open = thing.shape == "polyline" or len(points) == 1
    return points if is_open else np.vstack([points, points[:1]])
