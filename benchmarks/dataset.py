"""A detection data set with occlusion, by `SceneBatch` and by Pillow.

Run `python benchmarks/dataset.py`. Each makes RGB pictures, a map of instance ids for each, and
every instance's visible box. Saving them would be the same work for both, and is left out.
"""

import statistics
import time
from importlib.resources import files

import numpy as np
from PIL import Image

import glsprites as gs

ROUNDS = 9
NAMES = ["rose_bush", "boulder", "mushroom", "stump", "barrel", "pumpkin", "lantern", "well"]
JOBS = [(256, 64, 4, False), (64, 256, 40, False), (64, 256, 40, True)]
"""The number of scenes, their side, the objects in each, and whether those are turned."""


class Job:
    """What both draw. Objects are painted in order, and have a shadow that belongs to none."""

    def __init__(self, count, side, objects, is_turned):
        rng, shape = np.random.default_rng(0), (count, objects)
        props = gs.Sheet.load(files("glsprites.cli") / "art/props.png", anchor="topleft")
        self.images = [props[name].pixels for name in NAMES]
        self.side, self.is_turned = side, is_turned
        self.labels = rng.integers(len(NAMES), size=shape)
        self.centers = rng.integers(0, side, (*shape, 2))
        self.backgrounds = rng.integers(80, 220, (count, 3))
        self.scales = rng.uniform(1, 2, shape) if is_turned else np.ones(shape)
        self.angles = rng.uniform(0, 360, shape) * is_turned


class Ours:
    def __init__(self, job, device):
        self.job = job
        self.sheet = gs.Sheet(
            gs.Frame(image, anchor=(image.shape[1] // 2, image.shape[0] // 2))
            for image in job.images
        )
        self.batch = gs.SceneBatch(device, len(job.labels), (job.side, job.side))
        self.look = {"scale": job.scales, "rotation": job.angles} if job.is_turned else {}

    def render(self):
        job = self.job
        count, objects = job.labels.shape
        numbers, ids = np.arange(objects) + 1, np.empty((count, job.side, job.side), np.uint32)
        self.batch.draw_many(
            self.sheet, job.centers, job.labels, mask_id=numbers, shadow_depth=2, **self.look
        )
        return self.batch.render(clear=job.backgrounds, ids=ids), ids


class WithPillow:
    """Three pastes for each object, through masks that are made beforehand unless it is turned."""

    def __init__(self, job):
        self.job, self.sprites = job, [Image.fromarray(image) for image in job.images]
        self.ready = [self.parts(sprite) for sprite in self.sprites]

    @staticmethod
    def parts(sprite):
        """Return a sprite, its outline as one bit a pixel, and its shadow's alpha."""
        alpha = sprite.getchannel("A")
        return sprite, alpha.convert("1", dither=Image.Dither.NONE), alpha.point(HALF)

    def turned(self, label, scale, angle):
        sprite, back = self.sprites[label], np.exp(-1j * np.radians(angle)).item() / scale
        width, height = sprite.size
        cosine, sine = abs(back.real) * scale**2, abs(back.imag) * scale**2
        half_x = int((width * cosine + height * sine) / 2) + 2
        half_y = int((width * sine + height * cosine) / 2) + 2
        start = complex(width // 2, height // 2) - complex(half_x, half_y) * back
        matrix = back.real, -back.imag, start.real, back.imag, back.real, start.imag
        return self.parts(sprite.transform((2 * half_x, 2 * half_y), Image.AFFINE, matrix))

    def render(self):
        job, size = self.job, (self.job.side, self.job.side)
        pictures = np.empty((len(job.labels), *size, 3), np.uint8)
        maps = np.empty(pictures.shape[:3], np.uint8)
        arrays = job.labels, job.centers, job.scales, job.angles
        for scene, color in enumerate(job.backgrounds.tolist()):
            picture, ids = Image.new("RGB", size, tuple(color)), Image.new("L", size)
            objects = zip(*(array[scene].tolist() for array in arrays), strict=True)
            for number, (label, (x, y), scale, angle) in enumerate(objects, 1):
                parts = self.turned(label, scale, angle) if job.is_turned else self.ready[label]
                sprite, outline, shadow = parts
                x, y = x - sprite.width // 2, y - sprite.height // 2
                picture.paste(0, (x + 2, y + 2), shadow)
                picture.paste(sprite, (x, y), sprite)
                ids.paste(number, (x, y), outline)
            pictures[scene], maps[scene] = picture, ids
        return pictures, maps


HALF = [level * 128 // 255 for level in range(256)]


def visible_boxes(ids, objects):
    """Return the first and the last column and row of each instance."""
    bits = np.left_shift(np.uint64(1), ids, dtype=np.uint64)
    edges = []
    for axis in 1, 2:
        present = np.bitwise_or.reduce(bits, axis)[..., None] >> np.arange(
            1, objects + 1, dtype=np.uint64
        )
        present &= np.uint64(1)
        edges += [present.argmax(axis=1), ids.shape[1] - 1 - present[:, ::-1].argmax(axis=1)]
    return np.stack(edges, axis=-1)


def compare(job, device):
    """Return the median seconds of both, after checking that they make the same data."""
    makers = Ours(job, device), WithPillow(job)
    (pictures, ids), (other_pictures, other_ids) = (maker.render() for maker in makers)
    wrong = (abs(pictures.astype(int) - other_pictures).max(axis=-1) > 4) | (ids != other_ids)
    if wrong.mean() > 0.001 * job.is_turned:  # A turned sprite has some ties between texels.
        raise SystemExit(f"{wrong.mean():.2%} of the pixels differ")
    times = [[], []]
    for _ in range(ROUNDS):
        for maker, own in zip(makers, times, strict=True):
            start = time.perf_counter()
            visible_boxes(maker.render()[1], job.labels.shape[1])
            own.append(time.perf_counter() - start)
    return map(statistics.median, times)


def main():
    with gs.Device.headless((1, 1)) as device:
        print(f"{device.renderer}; median of {ROUNDS} interleaved rounds")
        for count, side, objects, is_turned in JOBS:
            ours, pillow = compare(Job(count, side, objects, is_turned), device)
            print(
                f"{count} scenes of {side}x{side}, {objects} objects{', turned' * is_turned}: "
                f"{ours * 1e3:.1f} ms; Pillow {pillow * 1e3:.1f} ms; {pillow / ours:.2f} times"
            )


if __name__ == "__main__":
    main()
