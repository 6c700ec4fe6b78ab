"""How each workload's scene is made. It comes out the same in every process.

Besides the workloads of `plan`, there are the scenes that variants draw: `rotated`, `tinted`,
`rects`, `lines`, `fewer-images`, `one-turned`, `label-crowded` and `large-sheet`. A workload that
is named nowhere here only moves.
"""

import numpy as np

from benchmarks import art, tile_scene
from benchmarks.plan import SHAPES, TEXTS, Job
from benchmarks.scene import (
    LABEL,
    LINE_WIDTH,
    SCREEN,
    SMALL_SCENE,
    SPRITES_A_SCENE,
    VIDEO,
    Array,
    Pose,
    Scene,
)

_POSES = 2
_STRIP = 4  # The images of an ordinary scene, which share one texture.

_UNCHANGING = "still", "images", "fewer-images"
_IN_PLACE = *TEXTS, "animated"
_ROTATED = "changing", "rotated", "lines", "strokes"
_TINTED = "changing", "tinted", "rects", "lines", *SHAPES
_SHADOWED = "shadowed", "multiplied", "large-sheet"


def scene_of(job: Job) -> Scene:
    """Make a job's scene."""
    match job.workload:
        case "tiles":
            return tile_scene.make(job.size)
        case "write":
            return _whole_pictures(job, art.noise(_POSES, VIDEO))
        case "read":
            return _whole_pictures(job, art.noise(1, SCREEN, translucent=True))
    return _sprites(job)


def _whole_pictures(job: Job, images: Array) -> Scene:
    """Return a scene with a pose for each image, which fills a screen of its own size."""
    centre = np.array([images.shape[2:0:-1]], np.float32) / 2
    poses = [Pose(centre, frames=np.array([index])) for index in range(len(images))]
    return Scene(job.workload, images, np.array([0]), poses)


def _sprites(job: Job) -> Scene:
    rng, workload = np.random.default_rng(0), job.workload
    shape = (job.count, SPRITES_A_SCENE) if workload == "scenes" else (job.count,)
    start = rng.integers(0, SMALL_SCENE if workload == "scenes" else SCREEN, (*shape, 2))
    step = 0 if workload in _IN_PLACE else rng.choice([-3, -2, -1, 1, 2, 3], start.shape)
    poses = [
        _pose(job, (start + index * step).astype(np.float32), index)
        for index in range(1 if workload in _UNCHANGING else _POSES)
    ]
    images = _images(job)
    frames = (np.arange(np.prod(shape), dtype=np.int32) % len(images)).reshape(shape)
    depth = 3 if workload in _SHADOWED else 0
    return Scene(workload, images, frames, poses, depth, _separate_images(job) is not None)


def _separate_images(job: Job) -> int | None:
    """Return how many images a scene has, if each is a texture of its own."""
    tenth = max(job.count // 10, 1)
    counts = {"textures": 64, "widgets": job.count, "images": job.count, "fewer-images": tenth}
    return counts.get(job.workload)


def _images(job: Job) -> Array:
    match job.workload:
        case "text" | "numbers" | "sentences":
            return art.glyphs()
        case "rects":
            return art.white(job.size, job.size)
        case "lines" | "strokes":
            return art.white(job.size, LINE_WIDTH)
        case "boxes":
            return art.hollow_square(job.size, LINE_WIDTH)
        case "circles":
            return art.disc(job.size)
        case "label" | "label-crowded":
            return art.noise(_STRIP, LABEL, translucent=True)
        case "multiplied" | "large-sheet":
            return art.cut_outs(_STRIP, job.size)
    return art.balls(_separate_images(job) or _STRIP, job.size)


def _pose(job: Job, positions: Array, index: int) -> Pose:
    rng, count, pose = np.random.default_rng(index + 1), job.count, Pose(positions)
    if job.workload in SHAPES:  # A shape only moves: its angle and colour are the first pose's.
        rng, index = np.random.default_rng(1), 0
    if job.workload in _ROTATED:
        pose = pose._replace(rotation=rng.uniform(0, 360, count).astype(np.float32))
    match job.workload:
        case "changing":
            pose = pose._replace(scale=rng.uniform(0.5, 1.5, count).astype(np.float32))
        case "sizes":  # A seed of its own, so that a sprite has the same size in every pose.
            pose = pose._replace(scale=np.random.default_rng(99).uniform(0.5, 1.5, (count, 2)))
        case "one-turned":
            rotation = np.zeros(count, np.float32)
            rotation[count // 2] = 25 + 10 * index
            pose = pose._replace(rotation=rotation)
        case "animated" | "label" | "label-crowded":
            pose = pose._replace(frames=(np.arange(count) + index) % _STRIP)
        case "clips" | "widgets":  # Each clip cuts all four sides off its sprite.
            half = np.full((count, 2), max(job.size * 3 // 8, 1))
            pose = pose._replace(clips=np.hstack([positions.astype(int) - half, 2 * half]))
        case "uniforms":
            pose = pose._replace(brightness=rng.uniform(0.3, 1, count))
        case "flash":
            params = np.zeros((count, 4), np.float32)
            params[:, 0] = rng.uniform(0, 1, count)
            pose = pose._replace(effect_params=params)
        case "text" | "sentences":
            scores = rng.integers(500, 5000, count) * _POSES + index
            times = 8 if job.workload == "sentences" else 1
            pose = pose._replace(texts=tuple(f"HP:{score}" * times for score in scores))
        case "numbers":
            pose = pose._replace(texts=tuple(map(str, rng.integers(5, 50, count) * _POSES + index)))
    if job.workload in _TINTED:
        tint = rng.integers(64, 128, (count, 4), np.uint8) * _POSES + index
        tint[:, 3] = 255
        pose = pose._replace(tint=tint)
    return pose
