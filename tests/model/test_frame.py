"""Frames that are made straight from images, and their anchor words."""

import io

import numpy as np
import pytest
from painter import noise
from PIL import Image

import glsprites as gs
from glsprites.model.frame import ANCHOR_WORDS

PIXELS = noise(np.random.default_rng(0), 9, 6)


def test_a_frame_loads_whatever_a_texture_loads(tmp_path):
    path = tmp_path / "a.png"
    Image.fromarray(PIXELS).save(path)
    for source in (path, str(path), io.BytesIO(path.read_bytes()), Image.fromarray(PIXELS), PIXELS):
        frame = gs.Frame(source, anchor="center")
        assert type(frame.texture) is gs.Texture and (frame.pixels == PIXELS).all()
        assert (frame.rect, frame.anchor) == ((0, 0, 9, 6), (4.5, 3))
    for picture in (gs.Texture(PIXELS), gs.RenderTarget((2, 2))):
        assert gs.Frame(picture).texture is picture
    with pytest.raises(FileNotFoundError):
        gs.Frame(tmp_path / "missing.png")
    with pytest.raises(TypeError, match="an image must be a path"):
        gs.Frame(3)


@pytest.mark.parametrize("word", ANCHOR_WORDS)
@pytest.mark.parametrize("untrimmed", [None, (-2, -3, 10, 11)])
def test_an_anchor_word_means_what_it_does_to_with_anchor(word, untrimmed):
    texture = gs.Texture(PIXELS)
    plain = gs.Frame(texture, (1, 1, 4, 4), untrimmed=untrimmed)
    assert gs.Frame(texture, (1, 1, 4, 4), word, untrimmed=untrimmed) == plain.with_anchor(word)


def test_a_numeric_anchor_is_measured_from_the_rectangle():
    assert gs.Frame(PIXELS, (1, 1, 4, 4), (1, 2), untrimmed=(-2, -3, 10, 11)).anchor == (1, 2)


def test_an_unknown_anchor_word_lists_the_known_ones():
    with pytest.raises(ValueError, match="'center'"):
        gs.Frame(PIXELS, anchor="middle")
