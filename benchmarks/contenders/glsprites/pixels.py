"""Pixels in and out. Only the one call is timed; the drawing round it is for the picture check."""

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import TRANSPARENT, Ours, headless
from benchmarks.scene import BACKGROUND, Array, Scene, over_background


class Write(Ours):
    """One `Texture.write` of an RGB array, over the whole of a texture that has been drawn."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, headless(scene.size))
        self.poses = [np.ascontiguousarray(image[..., :3]) for image in scene.images]
        self.texture = gs.Texture(np.zeros_like(self.poses[0]))
        self.read()

    def draw(self, pose: int) -> None:
        self.texture.write(self.poses[pose])

    def finish(self) -> None:
        """Do nothing, as nothing was drawn."""

    def read(self) -> Array:
        self.manager.blit(self.texture, (0, 0))
        self.manager.finish_draw(clear=BACKGROUND)
        return super().read()


class Read(Ours):
    """One `device.read`, as straight RGBA, of a screen whose every pixel has partial alpha."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.manager.draw_many(self.sheet, scene.poses[0].positions, scene.frames)
        self.manager.finish_draw(clear=TRANSPARENT)

    def draw(self, pose: int) -> None:
        self.pixels = self.device.read()

    def finish(self) -> None:
        """Do nothing, as reading has waited already."""

    def read(self) -> Array:
        return over_background(self.pixels)
