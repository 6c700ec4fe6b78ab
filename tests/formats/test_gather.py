import numpy as np

from glsprites.formats.gather import gather


def test_images_keep_their_pixels_on_few_textures():
    sizes = [*np.random.default_rng(1).integers(1, 500, (120, 2)), (3, 2049), (2048, 1)]
    places = gather([np.full((h, w, 4), index, np.uint8) for index, (h, w) in enumerate(sizes)])
    for index, (texture, (x, y, width, height)) in enumerate(places):
        assert (height, width) == tuple(sizes[index])
        assert (texture._pixels[y : y + height, x : x + width] == index).all()
    textures = {texture for texture, _ in places}
    assert [t.size for t in textures if max(t.size) > 2048] == [(2049, 3)]
    assert len(textures) <= 5
