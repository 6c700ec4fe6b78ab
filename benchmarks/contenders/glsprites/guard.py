"""glsprites attached to a host's context, to show what guarding the host's state costs."""

from functools import cache

import glsprites as gs
from benchmarks import internals
from benchmarks.contenders.bare import context
from benchmarks.contenders.glsprites.calls import Blit
from benchmarks.scene import Scene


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
