"""The picture check: a slow, plain numpy painter that every contender must agree with."""

import cmath
import math
from collections.abc import Iterator

import numpy as np

from benchmarks.scene import BACKGROUND, CHARACTERS, SCREEN, SMALL_SCENE, Array, Pose, Scene

TOLERANCE = 4
"""How many levels a channel may be off: libraries round stacked alpha differently."""
EDGE_SHARE = 0.01
"""The share of a rotated or scaled scene's pixels that may differ, being centred on an edge."""
CIRCLE_SHARE = 0.05
"""The same for circles. pyglet's have 14 sides, which leave out 3.3% of the area."""
_OFF_THE_GRID = "changing", "sizes", "rotated", "lines", "strokes"
_ONE_SPRITES_EDGES = 10  # Pixels. A share of a whole crowd would hide its one turned sprite.


def expected(scene: Scene, index: int) -> Array:
    """Return the RGB picture of a pose. Small scenes are stacked from the top down."""
    scene = scene.with_shadows_as_sprites()
    pose = scene.poses[index]
    if scene.workload == "scenes":
        each = zip(scene.frames, pose.positions, strict=True)
        return np.vstack([_paint(SMALL_SCENE, scene.images, f, Pose(p)) for f, p in each])
    if scene.workload == "write":
        return scene.images[index, ..., :3]
    if scene.workload in ("multiplied", "large-sheet"):
        return _paint_multiplied(scene.images, scene.frames, pose)
    if pose.texts:
        width, height = scene.size
        centres = [
            (x + (column + 0.5) * width, y + height / 2)
            for text, (x, y) in zip(pose.texts, pose.positions, strict=True)
            for column in range(len(text))
        ]
        frames = np.array([CHARACTERS.index(character) for character in "".join(pose.texts)])
        return _paint(SCREEN, scene.images, frames, Pose(np.array(centres)))
    return _paint(SCREEN, scene.images, scene.frames if pose.frames is None else pose.frames, pose)


def mismatch(actual: Array, wanted: Array, workload: str, tolerance: int = TOLERANCE) -> str | None:
    """Say how two RGB pictures differ, or return None if they are the same picture."""
    if actual.shape != wanted.shape:
        return f"its shape is {actual.shape}, not {wanted.shape}"
    errors = np.abs(actual.astype(np.int16) - wanted).max(axis=-1)
    wrong = np.count_nonzero(errors > tolerance)
    painted = np.count_nonzero((wanted != BACKGROUND[:3]).any(axis=-1))
    allowed = {"one-turned": _ONE_SPRITES_EDGES, "circles": painted * CIRCLE_SHARE}.get(workload, 0)
    if wrong <= (painted * EDGE_SHARE if workload in _OFF_THE_GRID else allowed):
        return None
    return f"{wrong:,} pixels differ, by up to {errors.max()} levels"


def _paint(size: tuple[int, int], images: Array, frames: Array, pose: Pose) -> Array:
    canvas = np.full((*size[::-1], 3), BACKGROUND[:3], np.float64)
    for at, color in _texels(size, images, frames, pose):
        canvas[at] += (color[:, :3] - canvas[at]) * color[:, 3:] / 255
    return np.rint(canvas).astype(np.uint8)


def _paint_multiplied(images: Array, frames: Array, pose: Pose) -> Array:
    """Paint a shadow and a multiplied sprite by turns on nothing; lay that on the background."""
    canvas = np.zeros((*SCREEN[::-1], 4))  # Premultiplied, from 0 to 1.
    for index, (at, color) in enumerate(_texels(SCREEN, images, frames, pose)):
        over, under = color / 255, canvas[at]
        over[:, :3] *= over[:, 3:]
        is_shadow = index % 2 == 0
        weight = 1 if is_shadow else under + 1 - under[:, 3:]
        canvas[at] = over * weight + under * (1 - over[:, 3:])
    return np.rint(canvas[..., :3] * 255 + BACKGROUND[:3] * (1 - canvas[..., 3:])).astype(np.uint8)


def _texels(
    size: tuple[int, int], images: Array, frames: Array, pose: Pose
) -> Iterator[tuple[tuple[Array, Array], Array]]:
    """Yield the rows and columns of the pixels that each sprite covers, and its RGBA there."""
    height, width = images.shape[1:3]
    scales = pose.scales.tolist()
    for index, (x, y) in enumerate(pose.positions.tolist()):
        scale_x, scale_y = scales[index]
        angle = 0 if pose.rotation is None else math.radians(pose.rotation[index])
        reach = math.ceil(math.hypot(width * scale_x, height * scale_y) / 2)
        ys, xs = np.meshgrid(
            np.arange(max(int(y) - reach, 0), min(int(y) + reach, size[1])),
            np.arange(max(int(x) - reach, 0), min(int(x) + reach, size[0])),
            indexing="ij",
        )
        offsets = (xs + 0.5 - x + 1j * (ys + 0.5 - y)) / cmath.rect(1, angle)
        u, v = offsets.real / scale_x + width / 2, offsets.imag / scale_y + height / 2
        inside = (u >= 0) & (u < width) & (v >= 0) & (v < height)
        if pose.clips is not None:
            left, top, across, down = pose.clips[index]
            inside &= (xs >= left) & (xs < left + across) & (ys >= top) & (ys < top + down)
        texels = images[frames[index], v[inside].astype(int), u[inside].astype(int)]
        color = texels * (1.0 if pose.tint is None else pose.tint[index] / 255)
        if pose.brightness is not None:
            color[:, :3] *= pose.brightness[index]
        if pose.effect_params is not None:
            color[:, :3] += (255 - color[:, :3]) * pose.effect_params[index, 0]
        yield (ys[inside], xs[inside]), color
