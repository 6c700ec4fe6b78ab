"""Many small scenes, drawn and read back."""

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours, headless
from benchmarks.scene import BACKGROUND, SMALL_SCENE, Array, Scene


class _Scenes(Ours):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, headless(SMALL_SCENE))
        self.pixels = np.zeros((len(scene.frames), *SMALL_SCENE[::-1], 4), np.uint8)

    def finish(self) -> None:
        """Do nothing, as reading back has waited already."""

    def read(self) -> Array:
        return np.vstack(list(self.pixels))[..., :3]


class Batch(_Scenes):
    """All the scenes in a `SceneBatch`."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.batch = gs.SceneBatch(self.device, len(scene.frames), SMALL_SCENE)

    def draw(self, pose: int) -> None:
        self.batch.draw_many(self.sheet, self.scene.poses[pose].positions, self.scene.frames)
        self.batch.render(clear=BACKGROUND, channels=4, out=self.pixels)


class OneByOne(_Scenes):
    """Each scene drawn with `draw_many` and read by itself."""

    def draw(self, pose: int) -> None:
        each = zip(self.scene.poses[pose].positions, self.scene.frames, self.pixels, strict=True)
        for positions, frames, out in each:
            self.manager.draw_many(self.sheet, positions, frames)
            self.manager.finish_draw(clear=BACKGROUND)
            self.device.read(out=out)
