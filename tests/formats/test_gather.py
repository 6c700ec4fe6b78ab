import numpy as np
import pytest

from glsprites.formats.gather import gather
from glsprites.model.texture import shares_atlas


def test_images_keep_their_pixels_on_few_textures():
    sizes = [*np.random.default_rng(1).integers(1, 500, (120, 2)), (3, 2049), (2048, 1)]
    places = gather([np.full((h, w, 4), index, np.uint8) for index, (h, w) in enumerate(sizes)])
    for index, (texture, (x, y, width, height)) in enumerate(places):
        assert (height, width) == tuple(sizes[index])
        assert (texture._pixels[y : y + height, x : x + width] == index).all()
    textures = {texture for texture, _ in places}
    assert [t.size for t in textures if not shares_atlas(t.size)] == [(2049, 3)]
    assert len(textures) <= 14


@pytest.mark.parametrize(
    ("sizes", "count"),
    [
        ([(32, 32)] * 1024, 1),
        ([(32, 32)] * 1025, 2),
        ([(2048, 8)] * 65, 2),
        ([(8, 2048)] * 65, 2),
        ([(8, 2048), (2048, 8), (1024, 1024)], 3),
    ],
)
def test_pages_are_filled_as_far_as_they_can_share_the_atlas(sizes, count):
    places = gather([np.zeros((height, width, 4), np.uint8) for width, height in sizes])
    textures = {texture for texture, _ in places}
    assert len(textures) == count and all(shares_atlas(texture.size) for texture in textures)
