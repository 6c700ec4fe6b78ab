"""The Tiled map: how it is drawn, and where one can stand on it."""

import numpy as np
from art import HERE

import glsprites as gs

# Painting order. Whatever stands on the ground lies between these two, at its own y.
GROUND, SKY = -1000, 1000
FOOT = (4, 2)  # How far a body reaches from the point that it stands on.


class World:
    def __init__(self):
        self.map = gs.TileMap.load(HERE / "map/glade.tmx")
        self.map.layers["ground"].order = self.map.layers["bridge"].order = GROUND
        self.size = np.array(self.map.bounds[2:])
        self.spawns = self.map.layers["spawns"].objects

        # A layer sorts as one item, so the props are drawn here, where people can go behind them.
        props = self.map.layers["props"].objects
        self.sheet = self.map.sheet.with_anchor("bottom")
        self.feet = np.array([prop.position for prop in props])
        self.frames = np.array([prop.tile for prop in props])
        self.shadows = np.array([prop.properties.get("shadow", 1) for prop in props])
        self.animated = {
            i: tile.animation for i, tile in enumerate(self.map.tiles) if tile.animation
        }

        # The tileset has the collision shapes, each measured from its tile's top left.
        self.walls = np.array(
            [
                (
                    prop.x - prop.width / 2 + box.x,
                    prop.y - prop.height + box.y,
                    box.width,
                    box.height,
                )
                for prop in props
                for box in self.map.tiles[prop.tile].objects
            ]
        )

    def is_free(self, point, swims):
        """Say whether a body fits at a point."""
        if (point < 24).any() or (point > self.size - 24).any():
            return False
        inside = point - self.walls[:, :2]
        if ((inside + FOOT > 0) & (inside - FOOT < self.walls[:, 2:])).all(axis=1).any():
            return False
        return swims or not self.is_wet(point)

    def is_wet(self, point):
        """The tiles' `wet` and `dry` properties have a bit for each quarter of a tile."""
        right, lower = point % 16 >= 8
        wet = self.tile_property("ground", "wet", point) & ~self.tile_property(
            "bridge", "dry", point
        )
        return bool(wet >> (right + 2 * lower) & 1)

    def tile_property(self, layer_name, name, point):
        layer = self.map.layers[layer_name]
        index = layer[layer.to_cell(point)]
        return self.map.tiles[index].properties.get(name, 0) if index >= 0 else 0

    def draw(self, manager, time):
        self.map.time = time
        manager.draw(self.map.layers["ground"])
        manager.draw(self.map.layers["bridge"])
        frames = self.frames.copy()
        for tile, animation in self.animated.items():
            frames[self.frames == tile] = animation.index_at(time)
        manager.draw_many(
            self.sheet, self.feet, frames, shadow_depth=self.shadows, order=self.feet[:, 1]
        )
