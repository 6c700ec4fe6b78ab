import io

import numpy as np
import pytest
from PIL import Image

import glsprites as gs


def shown(thing):
    return np.array(Image.open(io.BytesIO(thing._repr_png_())))


def plain(width, height, color="red"):
    return gs.Texture(Image.new("RGB", (width, height), color))


def test_textures_and_frames_show_their_pixels():
    pixels = np.random.default_rng(0).integers(0, 256, (20, 30, 4), np.uint8)
    texture = gs.Texture(pixels)
    assert np.array_equal(shown(texture), pixels)
    assert np.array_equal(shown(gs.Frame(texture, (3, 4, 5, 6))), pixels[4:10, 3:8])


@pytest.mark.parametrize(
    ("size", "shape"), [((2048, 1000), (500, 1024)), ((1, 50_000), (1024, 1))], ids=str
)
def test_a_large_texture_is_shrunk(size, shape):
    assert shown(plain(*size)).shape[:2] == shape


def test_a_sheet_shows_each_frame_that_has_pixels():
    blank = [gs.Frame(gs.RenderTarget((4, 4))), gs.Frame(plain(1, 1), (0, 0, 0, 0))]
    pixels = shown(gs.Sheet([gs.Frame(plain(8, 8)), *blank, gs.Frame(plain(8, 4, "blue"))]))
    assert (pixels == (255, 0, 0)).all(axis=2).sum() == 64 * 64
    assert (pixels == (0, 0, 255)).all(axis=2).sum() == 64 * 32


@pytest.mark.parametrize("count", [1, 49, 64, 144, 10_000])
@pytest.mark.parametrize("size", [(1, 1), (300, 300), (3000, 2)])
def test_a_contact_sheet_is_bounded(count, size):
    assert max(shown(gs.Sheet([gs.Frame(plain(*size))] * count)).shape) <= 1024


def test_what_has_no_pixels_to_show_is_left_to_show_as_text():
    target = gs.RenderTarget((4, 4))
    frames = [gs.Frame(target), gs.Frame(plain(2, 2), (1, 1, 0, 1))]
    assert not hasattr(target, "_repr_png_")
    for each in (*frames, gs.Sheet(frames), gs.Sheet([])):
        assert each._repr_png_() is None
