"""What all of glsprites' contenders have: a device, a manager, and the scene's sheet."""

from functools import cache

import glsprites as gs
from benchmarks.contenders.base import Contender
from benchmarks.scene import BACKGROUND, SCREEN, Array, Scene

TRANSPARENT = (0, 0, 0, 0)


@cache
def headless(size: tuple[int, int]) -> gs.Device:
    """Return this process's headless device of a size."""
    return gs.Device.headless(size)


class Ours(Contender):
    """Draws on `device`, or else on a headless screen. Frames are anchored at their centres."""

    def __init__(self, scene: Scene, device: gs.Device | None = None) -> None:
        self.scene = scene
        self.device = device or headless(SCREEN)
        self.manager = gs.SpriteManager(self.device)
        self.renderer = self.device.renderer
        if scene.separate_images:
            self.sheet = gs.Sheet.from_images(list(scene.images), anchor="center")
        else:
            self.sheet = gs.Sheet.grid(scene.strip, scene.size, anchor="center")
        self._last_pixel = gs.RenderTarget((1, 1))

    def finish(self) -> None:
        # The only public way to wait is to read pixels, and the whole screen would take too
        # long. The driver works in order, so a pixel that is cleared last is ready last.
        self.manager.finish_draw(target=self._last_pixel, clear=BACKGROUND)
        self.device.read(self._last_pixel, premultiplied=True)

    def read(self) -> Array:
        return self.device.read()[..., :3]
