"""Who takes part, and in what. A contender's module is imported only in its own worker."""

from typing import NamedTuple

from benchmarks.plan import Job

_UPRIGHT = ("still", "moving", "shadowed", "textures")
_SPRITES = (*_UPRIGHT, "changing")
_CAP = 100_000  # For those that run Python for each sprite.


class Entry(NamedTuple):
    """A contender. `maker` is its `module:class`, and `package` is what it needs installed."""

    name: str
    maker: str
    package: str
    workloads: tuple[str, ...]
    modes: tuple[str, ...] = ("cpu", "frame")
    most: int | None = None
    draws: bool = True
    needs_display: bool = False
    weighed: bool = False

    def runs(self, job: Job) -> bool:
        """Say whether it has a way to do a job, whatever the count."""
        return job.workload in self.workloads and job.mode in self.modes


_IN = "benchmarks.contenders"
ENTRIES = (
    Entry("SpriteLayer", f"{_IN}.glsprites:Layer", "glsprites", _SPRITES, weighed=True),
    Entry("draw_many", f"{_IN}.glsprites:DrawMany", "glsprites", _SPRITES, weighed=True),
    Entry("Sprite", f"{_IN}.glsprites:Sprites", "glsprites", _SPRITES, most=_CAP),
    Entry("blit", f"{_IN}.glsprites:Blit", "glsprites", (*_SPRITES, "guard"), most=_CAP),
    Entry("draw_text", f"{_IN}.glsprites:Text", "glsprites", ("text",)),
    Entry("SceneBatch", f"{_IN}.glsprites:Batch", "glsprites", ("scenes",), ("frame",)),
    Entry("one-by-one", f"{_IN}.glsprites:OneByOne", "glsprites", ("scenes",), ("frame",)),
    Entry("guarded", f"{_IN}.guard:Guarded", "glsprites", ("guard",)),
    Entry("unguarded", f"{_IN}.guard:Unguarded", "glsprites", ("guard",)),
    Entry("guard-alone", f"{_IN}.guard:GuardAlone", "glsprites", ("guard",), draws=False),
    Entry("arcade", f"{_IN}.arcade:make", "arcade", (*_SPRITES, "text"), most=_CAP),
    Entry("pyglet", f"{_IN}.pyglet:make", "pyglet", (*_SPRITES, "text"), most=_CAP),
    Entry(
        "raylib",
        f"{_IN}.raylib:make",
        "raylib",
        (*_SPRITES, "text"),
        ("frame",),
        most=_CAP,
        needs_display=True,
    ),
    Entry("pygame-ce", f"{_IN}.pygame:Blitter", "pygame-ce", _UPRIGHT, ("frame",), most=_CAP),
    Entry("bare-draw", f"{_IN}.bare:Draw", "moderngl", _UPRIGHT, ("frame",)),
    Entry("bare-upload", f"{_IN}.bare:Upload", "moderngl", ("moving",), ("cpu",), draws=False),
    Entry("ctypes-pass", f"{_IN}.state_pass:StatePass", "moderngl", ("guard",), draws=False),
)
