import itertools

import numpy as np
import pytest
from filtering import area_mean
from painter import noise, premultiplied, worst

import glsprites as gs
from glsprites.model.pyramid import TexturePyramid, halved, levels_of, pyramid_size
from glsprites.model.texture import texels


def test_levels_never_overlap_and_end_in_one_texel():
    for size in itertools.product([1, 2, 3, 5, 16, 17, 33], repeat=2):
        levels = levels_of(size)
        taken = np.zeros(pyramid_size(levels)[::-1], int)
        for x, y, width, height in levels:
            taken[y : y + height, x : x + width] += 1
        assert taken.max() == 1 and levels[0] == (0, 0, *size) and levels[-1][2:] == (1, 1)


@pytest.mark.parametrize("size", [(8, 6), (7, 9), (3, 1), (1, 2), (301, 333)])
@pytest.mark.parametrize("round_up", [0, 1])
def test_halving_gives_the_mean_of_each_area(size, round_up):
    pixels = noise(np.random.default_rng(1), *size, opaque=False)
    half = width, height = tuple(max((side + round_up) // 2, 1) for side in size)
    actual = halved(pixels, half, range(width), range(height))
    expected = area_mean(premultiplied(pixels / 255), half)
    assert worst(premultiplied(actual / 255), expected) <= 1 / 255


def test_following_writes_gives_what_starting_afresh_does():
    rng = np.random.default_rng(2)
    texture, frame = gs.Texture(noise(rng, 90, 70, opaque=False)), (7, 5, 67, 43)
    pyramid = TexturePyramid(frame)
    for _ in range(60):
        for _ in range(rng.integers(1, 3)):
            texture.write(noise(rng, *rng.integers(1, 10, 2), False), rng.integers(0, (80, 60)))
        fresh = TexturePyramid(frame)
        fresh.follow(texture)
        pyramid.follow(texture)
        assert np.array_equal(texels(pyramid), texels(fresh))
