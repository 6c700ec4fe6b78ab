"""A frame that is read back, with its ids and without."""

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.scene import BACKGROUND, HEIGHT, WIDTH, Array, Scene


class Read(Ours):
    """One `draw_many`, and a `read` of the picture."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [pose.arrays for pose in scene.poses]
        self.pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
        self.ids: Array | None = None

    def draw(self, pose: int) -> gs.DrawStats:
        self.manager.draw_many(self.sheet, frames=self.scene.frames, **self.poses[pose])
        stats = self.manager.finish_draw(clear=BACKGROUND, ids=self.ids)
        self.device.read(out=self.pixels)
        return stats

    def finish(self) -> None:
        """Do nothing, as reading back has waited already."""


class WithIds(Read):
    """The same, with an id for each sprite."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.ids = np.zeros((HEIGHT, WIDTH), np.uint32)
        for arrays in self.poses:
            arrays["mask_id"] = np.arange(len(scene.frames), dtype=np.uint32) + 1
