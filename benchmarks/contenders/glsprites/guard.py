"""glsprites attached to a host's context, to show what its guard and its depth test cost."""

from functools import cache

import numpy as np

import glsprites as gs
from benchmarks import internals
from benchmarks.contenders.bare import context
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.contenders.glsprites.calls import Blit
from benchmarks.scene import BACKGROUND, SCREEN, Scene


@cache
def _attached(guard: bool) -> gs.Device:
    context()
    return gs.Device.attach(guard=guard)


class Guarded(Blit):
    """A frame with `guard=True`."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, _attached(True))

    def finish(self) -> None:
        context().finish()


class Unguarded(Guarded):
    """A frame with `guard=False`."""

    def __init__(self, scene: Scene) -> None:
        Blit.__init__(self, scene, _attached(False))


class GuardAlone(Guarded):
    """All that a guarded frame does to check, save, set and restore state, with no drawing."""

    def draw(self, pose: int) -> gs.DrawStats:
        with internals.entered(self.device):
            return gs.DrawStats()


class Markers(Ours):
    """One `draw_many` with a depth for each sprite, tested against a host's empty depth buffer."""

    depth_test = True

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, _attached(True))
        self.framebuffer = context().simple_framebuffer(SCREEN)
        self.framebuffer.clear(depth=1)
        self.depths = np.linspace(0.1, 0.9, len(scene.frames), dtype=np.float32)

    def draw(self, pose: int) -> gs.DrawStats:
        self.framebuffer.use()
        positions = self.scene.poses[pose].positions
        self.manager.draw_many(self.sheet, positions, self.scene.frames, window_z=self.depths)
        return self.manager.finish_draw(clear=BACKGROUND, depth_test=self.depth_test)

    def finish(self) -> None:
        context().finish()


class UntestedMarkers(Markers):
    """The same frame with no depth test."""

    depth_test = False
