import numpy as np
import pytest
from PIL import Image, ImageChops

from glsprites.formats.aseprite.blending import MODES, blend

BELOW, ABOVE = np.random.default_rng(3).integers(0, 256, (2, 40, 40, 4), np.uint8)
BELOW[0, :4], ABOVE[0, :4] = np.array([[0, 0, 255, 255], [0, 255, 0, 255]])[..., None]


def blended(below, above, mode, opacity=255):
    result = np.array(below, np.uint8, ndmin=3)
    blend(result, np.array(above, np.uint8, ndmin=3), mode, opacity)
    return result.astype(int)


def with_alpha(pixels, alpha):
    return np.dstack([pixels[..., :3], np.full(pixels.shape[:2], alpha, np.uint8)])


def opaque(mode):
    return blended(with_alpha(BELOW, 255), with_alpha(ABOVE, 255), mode)[..., :3]


@pytest.mark.parametrize(
    ("mode", "name"),
    {1: "multiply", 2: "screen", 3: "overlay", 4: "darker", 5: "lighter", 8: "hard_light",
     10: "difference", 16: "add", 17: "subtract"}.items(),
)  # fmt: skip
def test_modes_that_pillow_has(mode, name):
    below, above = (Image.fromarray(pixels[..., :3]) for pixels in (BELOW, ABOVE))
    assert abs(opaque(mode) - getattr(ImageChops, name)(below, above)).max() <= 2


@pytest.mark.parametrize(
    ("mode", "below", "above", "expected"),
    [
        (6, [51, 0, 9], [153, 255, 255], [128, 0, 255]),
        (7, [204, 255, 9], [153, 0, 0], [170, 255, 0]),
        (9, [102, 51, 163], [0, 255, 255], [41, 114, 204]),
        (11, [51, 255, 0], [102, 40, 40], [112, 215, 40]),
        (18, [51, 0, 9], [153, 0, 0], [85, 0, 255]),
        (12, [150, 50, 50], [0, 0, 255], [69, 69, 169]),
        (12, [150, 50, 50], [9, 9, 9], [80, 80, 80]),
        (13, [150, 50, 50], [0, 50, 10], [115, 65, 65]),
        (14, [80, 80, 80], [50, 150, 50], [21, 121, 21]),
        (14, [30, 30, 30], [255, 0, 0], [100, 0, 0]),
        (15, [150, 50, 50], [100, 100, 100], [170, 70, 70]),
        (15, [255, 0, 0], [185, 185, 185], [255, 155, 155]),
    ],
)
def test_the_other_modes(mode, below, above, expected):
    assert abs(blended([*below, 255], [*above, 255], mode) - [*expected, 255]).max() <= 1


def test_normal_is_source_over():
    below, above = BELOW | np.uint8([0, 0, 0, 64]), ABOVE
    expected = Image.alpha_composite(Image.fromarray(below), Image.fromarray(above))
    assert abs(blended(below, above, 0) - expected).max() <= 2


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_is_normal_over_nothing_and_nothing_at_no_opacity(mode):
    above = ABOVE | np.uint8([0, 0, 0, 1])
    assert np.array_equal(blended(with_alpha(BELOW, 0), above, mode), above)
    assert np.array_equal(blended(BELOW, above, mode, opacity=0), BELOW)


def test_a_mode_fades_to_normal_over_a_translucent_backdrop():
    # Of the normal result, (1 - 0.2) * (1 - 0.2 * 1) remains.
    assert blended([0, 0, 0, 51], [200, 100, 0, 255], 1).tolist() == [[[128, 64, 0, 255]]]
