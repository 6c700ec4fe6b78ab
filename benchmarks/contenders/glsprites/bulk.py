"""Many sprites from arrays, with no Python work for each."""

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.scene import BACKGROUND, Scene


class Layer(Ours):
    """A `SpriteLayer`, updated from arrays unless the scene is still."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [pose.arrays for pose in scene.poses]
        self.layer = gs.SpriteLayer(
            self.sheet, frames=scene.frames, shadow_depth=scene.shadow_depth, **self.poses[0]
        )

    def draw(self, pose: int) -> gs.DrawStats:
        if len(self.poses) > 1:
            self.layer.update(**self.poses[pose])
        self.manager.draw(self.layer)
        return self.manager.finish_draw(clear=BACKGROUND)


class DrawMany(Ours):
    """One `draw_many` a frame."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [pose.arrays for pose in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        frames, depth = self.scene.frames, self.scene.shadow_depth
        self.manager.draw_many(self.sheet, frames=frames, shadow_depth=depth, **self.poses[pose])
        return self.manager.finish_draw(clear=BACKGROUND)
