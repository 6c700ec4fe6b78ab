import numpy as np
import pytest

from glsprites.gl.channels import unpremultiply


def every_pair():
    """A pixel for each level and alpha. Each channel sees every level, in an order of its own."""
    alpha, level = np.indices((256, 256), np.uint8).reshape(2, -1)
    return np.stack([level, ~level, level ^ 0x55, alpha], axis=1)


def divided(pixels):
    """The first release's arithmetic."""
    result = pixels.copy()
    soft = pixels[:, 3] % 255 > 0
    colors, alpha = pixels[soft, :3].astype(int), pixels[soft, 3:].astype(int)
    result[soft, :3] = np.minimum((colors * 255 + alpha // 2) // alpha, 255)
    return result


@pytest.mark.parametrize("spacing", [1, 3, 20])
def test_every_pair_is_exact_whether_crowded_or_scattered(spacing):
    pairs = np.tile(every_pair(), (2, 1))
    pixels = np.full((len(pairs) * spacing, 4), (1, 2, 3, 255), np.uint8)
    pixels[::spacing] = pairs
    pixels = np.concatenate([pixels, every_pair()[:50_001]])
    expected = divided(pixels)
    unpremultiply(pixels)
    assert np.array_equal(pixels, expected)


@pytest.mark.parametrize("shape", [(0, 5, 4), (2, 3, 5, 4)])
@pytest.mark.parametrize("alpha", [0, 255])
def test_empty_clear_and_opaque_pixels_are_left_alone(shape, alpha):
    pixels = np.full(shape, (1, 2, 3, alpha), np.uint8)
    unpremultiply(pixels)
    assert (pixels == (1, 2, 3, alpha)).all()
