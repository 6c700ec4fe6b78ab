"""What runs inside a worker process, which holds one contender at a time.

Only the contender imports glsprites, so that a worker can be given the release's instead.
"""

import cProfile
import gc
import io
import os
import pkgutil
import pstats
import tracemalloc
from dataclasses import asdict
from time import perf_counter
from typing import Any

from benchmarks import egl
from benchmarks.contenders.base import Contender
from benchmarks.contenders.entry import Entry
from benchmarks.plan import Job
from benchmarks.processes import NO_DRAWING
from benchmarks.recipes import scene_of
from benchmarks.scene import Array, Scene

_WARM_UP_FRAMES = 2


class Bench:
    """A contender with its scene. Each frame shows the pose after the last one's."""

    def __init__(self, entry: Entry, scene: Scene) -> None:
        self._contender: Contender = pkgutil.resolve_name(entry.maker)(scene)
        self._poses, self._pose = len(scene.poses), 0
        self.renderer: str | None = self._contender.renderer
        skips_drawing = NO_DRAWING.items() <= os.environ.items()
        self._rebind = egl.rebinder() if skips_drawing and entry.draws else None
        self._hand_over()
        self._stats = []
        for _ in range(_WARM_UP_FRAMES):
            self._stats.append(self._draw())
            self._contender.finish()

    def time(self, seconds: float, waiting: str) -> float:
        """Draw for at least `seconds`, and return a frame's mean time.

        `waiting` says when the driver is waited for: after `"each"` frame, once at the `"end"`,
        or after each frame but `"untimed"`.
        """
        frames, untimed, start = 0, 0.0, perf_counter()
        while not frames or perf_counter() - start < seconds:
            self._draw()
            frames += 1
            if waiting != "end":
                drawn = perf_counter()
                self._contender.finish()
                untimed += perf_counter() - drawn if waiting == "untimed" else 0
        if waiting == "end":
            self._contender.finish()
        return (perf_counter() - start - untimed) / frames

    def pictures(self) -> list[Array]:
        """Draw each pose, and return the pictures."""
        pictures = []
        self._pose = -1
        for _ in range(self._poses):
            self._draw()
            self._contender.finish()
            pictures.append(self._contender.read())
        return pictures

    def stats(self) -> dict[str, int]:
        """Return glsprites' own counts for a frame after the first; a peer has none."""
        first, later = self._stats[0], self._stats[-1]
        if later is None:
            return {}
        return asdict(later) | {"first_bytes_uploaded": first.bytes_uploaded}

    def profile(self, seconds: float, waiting: str) -> str:
        """Return the functions that take the most time."""
        with cProfile.Profile() as profiler:
            self.time(seconds, waiting)
        text = io.StringIO()
        pstats.Stats(profiler, stream=text).strip_dirs().sort_stats("tottime").print_stats(12)
        return text.getvalue().strip()

    def _draw(self) -> Any:
        self._pose = (self._pose + 1) % self._poses
        stats = self._contender.draw(self._pose)
        self._hand_over()
        return stats

    def _hand_over(self) -> None:
        """Let go of the context and take it again, as a headless device does for every frame.

        Mesa 22.3's no-op driver crashes on a write to a buffer that a queued draw uses, and
        `glFinish` does not wait for its queue. This does.
        """
        if self._rebind is not None:
            self._rebind()


_held: list[Bench] = []


def load(entry: Entry, job: Job) -> str | None:
    """Set a job up and warm it, and return the GL renderer's name."""
    unload()
    _held.append(Bench(entry, scene_of(entry.work(job))))
    gc.collect()
    gc.freeze()  # The collector stays on, but nobody pays for it to walk their long-lived sprites.
    return _held[0].renderer


def ask(method: str, *arguments: Any) -> Any:
    """Call a method of the loaded `Bench`."""
    return getattr(_held[0], method)(*arguments)


def unload() -> None:
    """Free the loaded job."""
    _held.clear()
    gc.unfreeze()
    gc.collect()


def peak_bytes(entry: Entry, job: Job) -> int:
    """Return the most that Python and numpy hold at once to set a job up and draw it.

    The scene's own arrays belong to the application, and are left out.
    """
    unload()
    scene = scene_of(entry.work(job))
    tracemalloc.start()
    try:
        Bench(entry, scene)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
