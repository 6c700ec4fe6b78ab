"""The images that scenes are made of, as straight RGBA arrays of `(count, height, width, 4)`."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks.scene import CHARACTERS, GLYPH, Array


def balls(count: int, size: int) -> Array:
    """Return soft-edged discs in different colours, shaded so that a flip or a turn shows."""
    radius = size / 2
    y, x = np.mgrid[:size, :size] + 0.5
    colors = np.random.default_rng(0).integers(90, 256, (count, 1, 1, 3))
    images = np.empty((count, size, size, 4), np.uint8)
    images[..., :3] = colors * (1 - (0.2 * x + 0.5 * y) / size)[..., None]
    images[..., 3] = 255 * np.clip(radius - np.hypot(x - radius, y - radius), 0, 1)
    return images


def cut_outs(count: int, size: int) -> Array:
    """Return discs with hard edges: every texel is opaque or transparent."""
    images = balls(count, size)
    images[..., 3] = np.where(images[..., 3] < 128, 0, 255)
    return images


def noise(count: int, size: tuple[int, int], *, translucent: bool = False) -> Array:
    """Return images of random colours. All their texels are opaque, or all have partial alpha."""
    rng = np.random.default_rng(0)
    images = rng.integers(0, 256, (count, *size[::-1], 4), np.uint8)
    images[..., 3] = rng.integers(1, 255, images.shape[:3], np.uint8) if translucent else 255
    return images


def white(width: int, height: int) -> Array:
    """Return one solid image. Tinted, it is what a rectangle or a line should look like."""
    return np.full((1, height, width, 4), 255, np.uint8)


def hollow_square(size: int, thickness: int) -> Array:
    """Return one white image that is what an outlined box should look like."""
    images = white(size, size)
    images[:, thickness:-thickness, thickness:-thickness, 3] = 0
    return images


def disc(size: int) -> Array:
    """Return one white image that is what a circle should look like."""
    images = white(size, size)
    images[..., 3] = np.where(balls(1, size)[..., 3], 255, 0)
    return images


def glyphs() -> Array:
    """Return a white glyph for each of `CHARACTERS`."""
    images = np.full((len(CHARACTERS), *GLYPH[::-1], 4), 255, np.uint8)
    for image, character in zip(images, CHARACTERS, strict=True):
        coverage = Image.new("L", GLYPH)
        ImageDraw.Draw(coverage).text((0, -1), character, 255, ImageFont.load_default(11))
        image[..., 3] = np.asarray(coverage)
    return images
