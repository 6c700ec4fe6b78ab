"""What is compared: the workloads, the two modes, and the jobs of a full run."""

from collections.abc import Sequence
from typing import NamedTuple

MODES = {"cpu": "CPU cost", "frame": "Whole frame"}
WORKLOADS = {
    "still": "nothing changes",
    "moving": "every position changes",
    "changing": "every position, rotation, scale and tint changes",
    "shadowed": "moving, each with a shadow",
    "textures": "moving, from 64 interleaved textures",
    "text": "labels whose text changes",
    "numbers": "labels of two digits that change",
    "sentences": "labels of 56 characters that change",
    "scenes": "64x64 scenes of 50 moving sprites, read back",
    "guard": "a moving sprite in a host's context",
    "sizes": "moving, each with a width and a height of its own",
    "animated": "every sprite's frame changes",
    "calls": "moving, by plain, rotated and tinted blits, and as rectangles and lines",
    "single": "a frame of one moving sprite",
    "clips": "moving, each in a clip of its own",
    "uniforms": "moving, each with its own value of an effect's uniform",
    "flash": "moving, each with a flash of its own",
    "boxes": "moving outlined boxes",
    "strokes": "moving lines",
    "circles": "moving circles",
    "markers": "moving, each at a depth of its own in a host's depth buffer",
    "ids": "moving, each with an id of its own that is read back",
    "widgets": "moving, each with a clip and a texture of its own",
    "images": "a still layer with an image of its own for each sprite",
    "tiles": "a screen of three tile layers that scroll",
    "write": "Texture.write of a 1920x1080 RGB array",
    "read": "device.read of a translucent screen",
    "label": "a 200x40 texture is made, drawn and dropped",
    "multiplied": "a multiplied, shadowed sprite on a transparent screen",
}
SHAPES = "boxes", "strokes", "circles"
TEXTS = "text", "numbers", "sentences"
_UNITS = {
    **dict.fromkeys(TEXTS, "labels"),
    "scenes": "of 64x64",
    "write": "of 1920x1080",
    "read": "of 1280x720",
    "label": "of 200x40",
}
_FIXED_COUNT = "tiles", "write", "read"


class Job(NamedTuple):
    """One comparison, of `count` sprites, labels, scenes or layers. `size` is a sprite's side."""

    mode: str
    workload: str
    count: int  # type: ignore[assignment]  # It hides `tuple.count`.
    size: int = 32

    @property
    def subject(self) -> str:
        """What is drawn, in words."""
        layers = "layers " if self.workload == "tiles" else ""
        things = _UNITS.get(self.workload, f"{layers}of {self.size}x{self.size}")
        return f"{self.workload}, {self.count:,} {things}"

    def __str__(self) -> str:
        return f"{MODES[self.mode]}, {self.subject}"


# The jobs that the targets or the release's contenders refer to by name.
MOVING = Job("cpu", "moving", 10_000)
CHANGING = Job("cpu", "changing", 10_000)
SIZES = Job("cpu", "sizes", 10_000)
ANIMATED = Job("cpu", "animated", 10_000)
CALLS = Job("cpu", "calls", 10_000)
SINGLE = Job("cpu", "single", 1)
CLIPS = Job("cpu", "clips", 1000)
UNIFORMS = Job("cpu", "uniforms", 1000)
FLASH = Job("cpu", "flash", 5000)
BOXES = Job("cpu", "boxes", 100_000)
STROKES = Job("cpu", "strokes", 100_000)
CIRCLES = Job("cpu", "circles", 100_000)
TEXT = Job("cpu", "text", 1000)
NUMBERS = Job("cpu", "numbers", 5000)
SENTENCES = Job("cpu", "sentences", 1000)
MARKERS = Job("cpu", "markers", 2000)
WIDGETS = Job("cpu", "widgets", 10_000, 16)
IMAGES = Job("cpu", "images", 10_000, 16)
PLAIN_FRAME = Job("frame", "moving", 10_000)
SMALL_SPRITES_FRAME = Job("frame", "moving", 100_000, 8)
SHADOWED_FRAME = Job("frame", "shadowed", 10_000)
TEXT_FRAME = Job("frame", "text", 1000)
SCENES = Job("frame", "scenes", 256, 8)
IDS = Job("frame", "ids", 10_000)
TILES = Job("frame", "tiles", 3, 16)
WRITE = Job("frame", "write", 1)
READ = Job("frame", "read", 1)
LABEL = Job("frame", "label", 1)
MULTIPLIED = Job("frame", "multiplied", 1)
_SPRITE_FRAMES = (
    Job("frame", "still", 10_000),
    PLAIN_FRAME,
    SMALL_SPRITES_FRAME,
    Job("frame", "changing", 10_000),
    SHADOWED_FRAME,
    Job("frame", "textures", 10_000),
)
BULK = (Job("cpu", "moving", 100_000), Job("cpu", "changing", 100_000), *_SPRITE_FRAMES)
"""Where `draw_many` and `SpriteLayer` are compared with the release's."""

FULL_RUN = (
    *(Job("cpu", "still", count) for count in (1000, 1_000_000)),
    *(Job("cpu", "moving", 10**power) for power in range(2, 7)),
    CHANGING,
    Job("cpu", "changing", 100_000),
    Job("cpu", "shadowed", 10_000),
    Job("cpu", "textures", 10_000),
    *(TEXT, NUMBERS, SENTENCES),
    Job("cpu", "guard", 1),
    *(SIZES, ANIMATED, CALLS, SINGLE, CLIPS, UNIFORMS, FLASH, WIDGETS, IMAGES),
    *(BOXES, STROKES, CIRCLES, MARKERS),
    *_SPRITE_FRAMES,
    *(TEXT_FRAME, SCENES, IDS, TILES, WRITE, READ, LABEL, MULTIPLIED),
)
ON_HARDWARE = Job("frame", "moving", 2_000_000, 8)


def choose(
    jobs: Sequence[Job],
    modes: Sequence[str] | None,
    workloads: Sequence[str] | None,
    counts: Sequence[int] | None,
    size: int | None,
) -> list[Job]:
    """Return the jobs of some modes and workloads, at other counts or another size if given."""
    chosen = []
    for job in jobs:
        if job.mode in (modes or MODES) and job.workload in (workloads or WORKLOADS):
            for count in counts if counts and job.workload not in _FIXED_COUNT else [job.count]:
                # A count that the full run has keeps its size, so that its targets apply.
                alike = [each for each in jobs if each[:3] == (job.mode, job.workload, count)]
                first = next(each for each in jobs if each[:2] == job[:2])
                chosen.append(job._replace(count=count, size=size or (*alike, first)[0].size))
    return list(dict.fromkeys(chosen))
