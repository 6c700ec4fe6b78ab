"""What a job draws, as plain arrays: the same for every contender, and made before any timing."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from benchmarks.plan import Job

Array: TypeAlias = NDArray[Any]

SCREEN = WIDTH, HEIGHT = 1280, 720
BACKGROUND = (40, 60, 90, 255)
SMALL_SCENE, SPRITES_A_SCENE = (64, 64), 50
CHARACTERS, GLYPH = "0123456789HP:", (8, 12)
_POSES = 2


class Pose(NamedTuple):
    """One frame's values, a row for each sprite. What changes does so for every sprite.

    Positions are whole pixels with y down: a sprite's centre, or a label's top left.
    """

    positions: Array
    rotation: Array | None = None
    scale: Array | None = None
    tint: Array | None = None
    texts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scene:
    """Straight RGBA `images` of one size, each sprite's index among them, and the poses."""

    workload: str
    images: Array
    frames: Array
    poses: list[Pose]
    shadow_depth: int = 0

    @classmethod
    def of(cls, job: Job) -> Self:
        """Make a job's scene, which is the same in every process."""
        rng = np.random.default_rng(0)
        images = _glyphs() if job.workload == "text" else _balls(job)
        shape = (job.count, SPRITES_A_SCENE) if job.workload == "scenes" else (job.count,)
        start = rng.integers(0, SMALL_SCENE if job.workload == "scenes" else SCREEN, (*shape, 2))
        step = 0 if job.workload == "text" else rng.choice([-3, -2, -1, 1, 2, 3], start.shape)
        poses = [
            _pose(job, (start + index * step).astype(np.float32), index)
            for index in range(1 if job.workload == "still" else _POSES)
        ]
        frames = (np.arange(np.prod(shape), dtype=np.int32) % len(images)).reshape(shape)
        return cls(job.workload, images, frames, poses, 3 if job.workload == "shadowed" else 0)

    @property
    def size(self) -> tuple[int, int]:
        """Each image's width and height."""
        return self.images.shape[2], self.images.shape[1]

    @property
    def strip(self) -> Array:
        """The images side by side, as an atlas."""
        return np.hstack(list(self.images))

    def with_shadows_as_sprites(self) -> Self:
        """Put a ready-made shadow before each sprite, for a library that has no shadows."""
        if not self.shadow_depth:
            return self
        alpha = self.images[..., 3:]
        shadows = np.concatenate([255 - alpha] * 3 + [np.rint(alpha * (128 / 255))], axis=-1)
        poses = [
            Pose(np.hstack([pose.positions + self.shadow_depth, pose.positions]).reshape(-1, 2))
            for pose in self.poses
        ]
        return replace(
            self,
            images=np.concatenate([self.images, shadows.astype(np.uint8)]),
            frames=np.stack([self.frames + len(self.images), self.frames], axis=1).ravel(),
            poses=poses,
            shadow_depth=0,
        )

    def save_font(self, folder: str) -> Path:
        """Write the glyphs as a BMFont, and return its path."""
        (width, height), strip = self.size, self.strip
        Image.fromarray(strip).save(Path(folder, "font.png"))
        lines = [
            f'info face="benchmark" size={height}',
            f"common lineHeight={height} base={height} scaleW={strip.shape[1]} scaleH={height} "
            "pages=1",
            'page id=0 file="font.png"',
            f"chars count={len(CHARACTERS)}",
            *(
                f"char id={ord(character)} x={index * width} y=0 width={width} height={height} "
                f"xoffset=0 yoffset=0 xadvance={width} page=0 chnl=15"
                for index, character in enumerate(CHARACTERS)
            ),
        ]
        path = Path(folder, "font.fnt")
        path.write_text("\n".join(lines) + "\n")
        return path


def rows(array: Array | None) -> list[Any]:
    """Return Python numbers or tuples of them, which per-sprite calls take fastest."""
    if array is None:
        return []
    return list(map(tuple, array.tolist())) if array.ndim > 1 else list(array.tolist())


def y_up(positions: Array) -> Array:
    """Return positions measured from the screen's bottom left."""
    return positions * (1, -1) + (0, HEIGHT)


def _pose(job: Job, positions: Array, index: int) -> Pose:
    rng = np.random.default_rng(index + 1)
    if job.workload == "text":
        scores = rng.integers(500, 5000, job.count) * _POSES + index
        return Pose(positions, texts=tuple(f"HP:{score}" for score in scores))
    if job.workload == "changing":
        rotation = rng.uniform(0, 360, job.count).astype(np.float32)
        scale = rng.uniform(0.5, 1.5, job.count).astype(np.float32)
        tint = rng.integers(64, 128, (job.count, 4), np.uint8) * _POSES + index
        tint[:, 3] = 255
        return Pose(positions, rotation, scale, tint)
    return Pose(positions)


def _balls(job: Job) -> Array:
    """Return soft-edged discs, shaded so that a flip or a turn shows."""
    count, radius = 64 if job.workload == "textures" else 4, job.size / 2
    y, x = np.mgrid[: job.size, : job.size] + 0.5
    colors = np.random.default_rng(0).integers(90, 256, (count, 1, 1, 3))
    images = np.empty((count, job.size, job.size, 4), np.uint8)
    images[..., :3] = colors * (1 - (0.2 * x + 0.5 * y) / job.size)[..., None]
    images[..., 3] = 255 * np.clip(radius - np.hypot(x - radius, y - radius), 0, 1)
    return images


def _glyphs() -> Array:
    images = np.full((len(CHARACTERS), *GLYPH[::-1], 4), 255, np.uint8)
    for image, character in zip(images, CHARACTERS, strict=True):
        coverage = Image.new("L", GLYPH)
        ImageDraw.Draw(coverage).text((0, -1), character, 255, ImageFont.load_default(11))
        image[..., 3] = np.asarray(coverage)
    return images
