"""Tile layers that scroll under a camera."""

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.scene import BACKGROUND, HEIGHT, WIDTH, Scene


class Tiles(Ours):
    """A `TileLayer` for each layer of the map, all on one sheet. Only the camera changes."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        assert scene.tiles is not None
        self.sheet = gs.Sheet.grid(scene.strip, scene.size)  # Tiles are anchored at their corners.
        self.layers = [gs.TileLayer(self.sheet, grid, scene.size) for grid in scene.tiles]
        scrolls = [pose.scroll for pose in scene.poses]
        self.cameras = [gs.Camera((x + WIDTH / 2, y + HEIGHT / 2)) for x, y in scrolls]

    def draw(self, pose: int) -> gs.DrawStats:
        for layer in self.layers:
            self.manager.draw(layer)
        return self.manager.finish_draw(clear=BACKGROUND, camera=self.cameras[pose])
