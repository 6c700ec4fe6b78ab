"""`Sprite` objects. The loops are written out, as a shared helper would add a call a sprite."""

from typing import Any

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.scene import BACKGROUND, Array, Pose, Scene, rows


class _WithSprites(Ours):
    """Has the `sprites`, and for each pose the lists of values that its loop sets."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [self._values(pose) for pose in scene.poses]
        first = scene.poses[0]
        each = zip(rows(scene.frames), rows(self._corners(first)), strict=True)
        self.sprites = [self._sprite(frame, corner) for frame, corner in each]
        if scene.workload == "sizes":
            for sprite, size in zip(self.sprites, rows(self._sizes(first)), strict=True):
                sprite.width, sprite.height = size

    def _sprite(self, index: int, corner: tuple[float, float]) -> gs.Sprite:
        box, frame = (*corner, *self.scene.size), self.sheet[index]
        if self.scene.workload == "animated":  # `current_frame` counts along the whole strip.
            sprite = gs.Sprite(self.manager, box, frame.texture, frames_across=len(self.sheet))
        else:
            sprite = gs.Sprite(self.manager, box, frame.texture, frame.rect[:2])
        sprite.shadow_depth = self.scene.shadow_depth
        return sprite

    def _values(self, pose: Pose) -> list[list[Any]]:
        if self.scene.workload == "animated":
            return [rows(pose.frames)]
        corners = rows(self._corners(pose))
        if self.scene.workload == "changing":
            sizes = self._sizes(pose)
            sides, origins = rows(sizes[:, 0]), rows(sizes / 2)
            return [corners, sides, origins, rows(pose.rotation), rows(pose.tint)]
        if self.scene.workload == "tinted":
            return [corners, rows(pose.tint)]
        if self.scene.workload == "flash":
            return [corners, rows(pose.arrays["effect_params"][:, 0])]
        return [corners]

    def _sizes(self, pose: Pose) -> Array:
        return pose.scales * np.array(self.scene.size)

    def _corners(self, pose: Pose) -> Array:
        return pose.positions - self._sizes(pose) / 2


class Sprites(_WithSprites):
    """Each sprite is changed, and then drawn by its own `draw`."""

    def draw(self, pose: int) -> gs.DrawStats:
        each = zip(self.sprites, *self.poses[pose], strict=True)
        if self.scene.workload == "still":
            for sprite in self.sprites:
                sprite.draw()
        elif self.scene.workload == "changing":
            for sprite, corner, side, origin, rotation, tint in each:
                sprite.left, sprite.top = corner
                sprite.width = sprite.height = side
                sprite.origin, sprite.rotation, sprite.tint = origin, rotation, tint
                sprite.draw()
        elif self.scene.workload == "animated":
            for sprite, frame in each:
                sprite.current_frame = frame
                sprite.draw()
        elif self.scene.workload == "tinted":
            for sprite, corner, tint in each:
                sprite.left, sprite.top = corner
                sprite.tint = tint
                sprite.draw()
        else:
            for sprite, corner in each:
                sprite.left, sprite.top = corner
                sprite.draw()
        return self.manager.finish_draw(clear=BACKGROUND)


class DrawAll(_WithSprites):
    """Each sprite is changed, and then one `draw_all` draws them."""

    def draw(self, pose: int) -> gs.DrawStats:
        each = zip(self.sprites, *self.poses[pose], strict=True)
        if self.scene.workload == "changing":
            for sprite, corner, side, origin, rotation, tint in each:
                sprite.left, sprite.top = corner
                sprite.width = sprite.height = side
                sprite.origin, sprite.rotation, sprite.tint = origin, rotation, tint
        elif self.scene.workload == "animated":
            for sprite, frame in each:
                sprite.current_frame = frame
        elif self.scene.workload != "still":
            for sprite, corner in each:
                sprite.left, sprite.top = corner
        self.manager.draw_all(self.sprites)
        return self.manager.finish_draw(clear=BACKGROUND)
