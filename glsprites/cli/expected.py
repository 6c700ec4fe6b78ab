"""What the scenes of `doctor --check` should look like, worked out with numpy and no GL.

A picture here is premultiplied RGBA from 0 to 1, of the whole view.
"""

from collections.abc import Callable

import numpy as np

from glsprites.checks.values import RGBA, Array, Pixels, Point, Rect

SIZE = WIDTH, HEIGHT = 48, 32
"""The view's size."""

BLENDS: dict[str, Callable[[Array, Array], Array]] = {
    "alpha": lambda s, d: s + d * (1 - s[..., 3:]),
    "add": lambda s, d: np.minimum(s + d, 1),
    "multiply": lambda s, d: s * d + s * (1 - d[..., 3:]) + d * (1 - s[..., 3:]),
    "screen": lambda s, d: s + d - s * d,
    "replace": lambda s, d: s,
    "erase": lambda s, d: d * (1 - s[..., 3:]),
    "mask": lambda s, d: d * s[..., 3:],
}
"""What each blend mode makes of a sprite `s` and the surface `d` under it."""


def premultiplied(colors: Pixels | RGBA) -> Array:
    """Return straight colours from 0 to 255 as premultiplied ones from 0 to 1."""
    straight = np.divide(colors, 255)
    return np.concatenate([straight[..., :3] * straight[..., 3:], straight[..., 3:]], axis=-1)


def box(rect: Rect) -> Array:
    """Return a mask that is 1 inside a rectangle, to multiply a picture or a colour by."""
    x, y, width, height = rect
    mask = np.zeros((HEIGHT, WIDTH, 1))
    mask[y : y + height, x : x + width] = 1
    return mask


def placed(
    texels: Pixels,
    position: Point,
    scale: Point = (1, 1),
    rotation: float = 0,
    *,
    linear: bool = False,
) -> Array:
    """Return a picture of one sprite, from where each pixel's centre falls among its texels."""
    ys, xs = np.indices((HEIGHT, WIDTH)) + 0.5
    along = (xs - position[0] + 1j * (ys - position[1])) * np.exp(-1j * np.radians(rotation))
    u, v = along.real / scale[0], along.imag / scale[1]
    height, width = texels.shape[:2]
    colors = premultiplied(texels)

    def nearest(u: Array, v: Array) -> Array:
        rows, columns = v.clip(0, height - 1).astype(int), u.clip(0, width - 1).astype(int)
        return np.asarray(colors[rows, columns])

    if linear:
        (left, across), (top, down) = np.divmod(u - 0.5, 1), np.divmod(v - 0.5, 1)
        sampled = sum(
            nearest(x, y) * (x_weight * y_weight)[..., None]
            for x, x_weight in [(left, 1 - across), (left + 1, across)]
            for y, y_weight in [(top, 1 - down), (top + 1, down)]
        )
    else:
        sampled = nearest(u, v)
    is_inside = (u >= 0) & (u < width) & (v >= 0) & (v < height)
    return np.where(is_inside[..., None], sampled, 0)


def shrunk(texels: Pixels, position: tuple[int, int], times: int) -> Array:
    """Return a picture of one sprite, of which each pixel is the mean of a square of texels."""
    rows, columns = texels.shape[0] // times, texels.shape[1] // times
    means = premultiplied(texels).reshape(rows, times, columns, times, 4).mean(axis=(1, 3))
    x, y = position
    return np.pad(means, ((y, HEIGHT - y - rows), (x, WIDTH - x - columns), (0, 0)))


def stacked(background: RGBA, *pictures: Array) -> Array:
    """Return pictures painted in order over a colour."""
    result = box((0, 0, *SIZE)) * premultiplied(background)
    for picture in pictures:
        result = BLENDS["alpha"](picture, result)
    return result
