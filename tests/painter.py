"""A slow, plain statement of the drawing rules in numpy, and pictures to try them on."""

import gc

import numpy as np

import glsprites as gs
from glsprites.device import context_of
from glsprites.gl.storage import Store


def noise(rng, width, height, opaque=True):
    pixels = rng.integers(0, 256, (height, width, 4), np.uint8)
    if opaque:
        pixels[..., 3] = 255
    return pixels


def cutout(rng, width, height):
    """Noise whose texels are each wholly opaque or wholly clear."""
    pixels = noise(rng, width, height)
    pixels[rng.random((height, width)) < 0.3] = 0
    return pixels


def solid(color, width=1, height=1):
    return gs.Texture(np.full((height, width, len(color)), color, np.uint8))


def render(manager, **options):
    """Finish the frame, on transparent black unless told otherwise, and return its pixels."""
    manager.finish_draw(**{"clear": (0, 0, 0, 0)} | options)
    return manager.device.read(options.get("target"))


def stored_pixels(device):
    """Return how many pixels the GPU textures hold that a device keeps copies of pictures in."""
    gc.collect()
    stores = (each for each in gc.get_objects() if type(each) is Store and each.name)
    gl = context_of(device).gl
    return sum(each.size[0] * each.size[1] for each in stores if each._gl is gl)


def worst(actual, expected):
    return abs(np.asarray(actual, float) - expected).max()


class Canvas:
    """Premultiplied 8-bit pixels, as a surface holds them."""

    def __init__(self, size, color=(0, 0, 0, 0)):
        self.pixels = np.zeros((size[1], size[0], 4))
        self.pixels[:] = np.rint(premultiplied(np.array(color) / 255) * 255)

    def draw(self, texels, box, source=None, shadow_depth=0, tint=(255, 255, 255, 255)):
        source = source or (0, 0, texels.shape[1], texels.shape[0])
        tint = np.array(tint) / 255
        if shadow_depth > 0:
            moved = box[0] + shadow_depth, box[1] + shadow_depth, *box[2:]
            where, color = self._sample(texels, moved, source)
            alpha = color[..., 3:]
            self._over(where, np.dstack([1 - alpha] * 3 + [alpha * 128 / 255 * tint[3]]))
        where, color = self._sample(texels, box, source)
        self._over(where, color * tint)

    def _sample(self, texels, box, source):
        pixels, indexes = [], []
        for axis in (1, 0):
            (start, length), (first, count) = box[axis::2], source[axis::2]
            centres = np.arange(self.pixels.shape[1 - axis]) + 0.5
            low, high = sorted([start, start + length])
            centres = centres[(low <= centres) & (centres < high)]
            index = np.floor((first * length + (centres - start) * count) / (length or 1))
            low, high = sorted([first, first + count])
            index = index.clip(np.floor(low), max(np.ceil(high) - 1, np.floor(low)))
            pixels.append(centres.astype(int))
            indexes.append(index.astype(int) % texels.shape[1 - axis])
        return np.ix_(*pixels), texels[np.ix_(*indexes)] / 255

    def _over(self, where, color):
        below = self.pixels[where] * (1 - color[..., 3:])
        self.pixels[where] = np.rint(premultiplied(color) * 255 + below)


def premultiplied(color):
    return np.concatenate([color[..., :3] * color[..., 3:], color[..., 3:]], axis=-1)
