"""`filter="sharp"`: each pixel is the mean of a one-pixel square of the magnified texels."""

import numpy as np
import pytest
from filtering import PATHS, as_cell, drawn
from painter import cutout, noise, premultiplied, render, worst

import glsprites as gs


def model(pixels, at, scale, rotation=0):
    """Return the premultiplied 64x48 picture, and which pixels are well inside the sprite."""
    ys, xs = np.indices((48, 64)) + 0.5
    along = (xs - at[0] + 1j * (ys - at[1])) * np.exp(-1j * np.radians(rotation))
    shares, inside = [], True
    for centres, count, size in zip(
        (along.real, along.imag), pixels.shape[1::-1], scale, strict=True
    ):
        centres, size = centres[..., None] * np.sign(size), abs(size)
        edges = np.r_[-np.inf, np.arange(1, count) * size, np.inf]
        overlaps = np.minimum(centres + 0.5, edges[1:]) - np.maximum(centres - 0.5, edges[:-1])
        shares.append(overlaps.clip(0))
        inside &= abs(centres[..., 0] - count * size / 2) < count * size / 2 - 0.01
    colors = premultiplied(pixels / 255) * 255
    return np.einsum("yxc,yxr,rcn->yxn", *shares, colors, optimize=True), inside


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("on_target", [False, True])
def test_whole_scales_and_positions_are_as_nearest(manager, path, on_target):
    pixels = cutout(np.random.default_rng(1), 7, 5)
    sharp, hard = (as_cell(pixels, f, on_target and manager) for f in ("sharp", "nearest"))
    for scale in 1, 2, 3, 7:
        expected = drawn(manager, "blit", hard, (4, 3), scale)
        assert worst(drawn(manager, path, sharp, (4, 3), scale), expected) == 0


def test_the_far_end_of_a_wide_picture_is_as_nearest(manager):
    pixels, pictures = noise(np.random.default_rng(2), 4001, 3), []
    for filter in "sharp", "nearest":
        manager.blit(gs.Texture(pixels, filter=filter), (-3990 * 7, 0), scale=7)
        pictures.append(render(manager))
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(("at", "scale"), [((4.3, 2.6), 1), ((4, 3), 2.5), ((1.7, 3.2), 5.37)])
def test_fractions_blend_over_one_pixel(manager, path, at, scale):
    pixels = noise(np.random.default_rng(3), 9, 7, opaque=False)
    expected, inside = model(pixels, at, (scale, scale))
    actual = drawn(manager, path, as_cell(pixels, "sharp"), at, scale)
    # A mesh is drawn 1/256 of a pixel up and left, and its corners are rounded to as much.
    assert worst(actual[inside], expected[inside]) <= (3 if path == "mesh" else 1.5)


@pytest.mark.parametrize("rotation", [17, 45, 90, 200])
@pytest.mark.parametrize("scale", [(3, 3), (2.3, -3.6)])
def test_turned_and_mirrored(manager, rotation, scale):
    pixels = noise(np.random.default_rng(4), 6, 5)
    manager.blit(as_cell(pixels, "sharp"), (32.2, 24.1), scale=scale, rotation=rotation)
    expected, inside = model(pixels, (32.2, 24.1), scale, rotation)
    assert inside.sum() > 200 and worst(render(manager)[inside], expected[inside]) <= 1.5


@pytest.mark.parametrize("x", [2, 2.25, 2.6])
def test_texels_are_evenly_wide(manager, x):
    stripes = np.tile(np.array([0, 255, 0], np.uint8), (2, 8))
    manager.blit(gs.Texture(stripes, filter="sharp"), (x, 0), scale=2.4)
    row = render(manager, clear="black")[1, :, 0] / 255
    widths = np.add.reduceat(row, (x + np.arange(8) * 7.2).astype(int))
    assert worst(widths, 2.4) < 0.01


def test_text_is_as_nearest_at_whole_scales_and_keeps_its_ink_at_fractions(manager):
    def text(filter, scale):
        font = gs.Font.default(10, antialias=False, filter=filter)
        manager.draw_text(font, "Hi", (3, 2), scale=scale)
        return render(manager)[..., 3]

    assert np.array_equal(text("sharp", 3), text("nearest", 3))
    assert text("sharp", 2.3).sum() == pytest.approx(text("nearest", 1).sum() * 2.3**2, rel=0.002)
