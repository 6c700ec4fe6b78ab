import numpy as np
import pytest
from painter import noise, render

import glsprites as gs


def covered(manager):
    return render(manager)[..., 3]


def test_a_filled_and_an_outlined_rectangle_cover_each_pixel_once(manager):
    manager.draw_rect((2, 3, 10, 8), (0, 0, 0, 100))
    manager.draw_rect((40, 13, -20, -10), (0, 0, 0, 100), outline=2)
    manager.draw_rect((50, 3, 3, 8), (0, 0, 0, 100), outline=2)
    expected = np.zeros((48, 64))
    expected[3:11, 2:12] = expected[3:13, 20:40] = expected[3:11, 50:53] = 100
    expected[5:11, 22:38] = 0
    assert (covered(manager) == expected).all()


@pytest.mark.parametrize("step", [1, -1])
def test_level_and_upright_lines_are_exact_in_both_directions(manager, step):
    manager.draw_line(*[(2, 5.5), (20, 5.5)][::step], "white")
    manager.draw_line(*[(30, 4), (30, 40)][::step], "white", width=4)
    manager.draw_line((50, 9), (50, 9), "white", width=4)
    expected = np.zeros((48, 64))
    expected[5, 2:20] = expected[4:40, 28:32] = 255
    assert (covered(manager) == expected).all()


def test_a_slanting_line_covers_the_centres_within_its_width(manager):
    manager.draw_line((5.2, 6.1), (55.3, 39.7), "white", width=5)
    y, x = np.indices((48, 64)) + 0.5
    along = 50.1 + 33.6j
    local = (x + 1j * y - (5.2 + 6.1j)) / along * abs(along)
    margin = np.minimum(2.5 - abs(local.imag), np.minimum(local.real, abs(along) - local.real))
    assert ((covered(manager) > 0) == (margin > 0))[abs(margin) > 0.01].all()


def test_a_nine_slice_keeps_its_corners_and_stretches_the_rest(manager):
    pixels = noise(np.random.default_rng(0), 6, 6)
    manager.draw_nine_slice(gs.Frame(gs.Texture(pixels), border=(1, 2, 3, 1)), (4, 5, 24, 15))
    expected = pixels.repeat([1, 10, 10, 1, 1, 1], axis=1).repeat([1, 1, 4, 4, 4, 1], axis=0)
    assert (render(manager)[5:20, 4:28] == expected).all()
    manager.draw_nine_slice(gs.Texture(pixels), (0, 0, 8, 6))
    assert (render(manager)[:6, :8] == pixels.repeat([1, 1, 2, 2, 1, 1], axis=1)).all()


def test_a_trimmed_frame_slices_as_its_untrimmed_image(manager):
    whole = np.zeros((9, 9, 4), np.uint8)
    whole[1:5, 2:8] = noise(np.random.default_rng(1), 6, 4)
    texture = gs.Texture(whole)
    manager.draw_nine_slice(texture, (0, 0, 36, 24), border=3)
    expected = render(manager)
    trimmed = gs.Frame(texture, (2, 1, 6, 4), untrimmed=(-2, -1, 9, 9), border=(3, 3, 3, 3))
    manager.draw_nine_slice(trimmed, (0, 0, 36, 24))
    assert (render(manager) == expected).all()


@pytest.mark.parametrize(("border", "size"), [(3, (4, 5)), (4, (30, 20))])
def test_a_nine_slice_fills_a_box_too_small_for_it_or_with_no_middle(manager, border, size):
    texture = gs.Texture(np.full((8, 8, 4), 100, np.uint8))
    manager.draw_nine_slice(texture, (0, 0, *size), border=border)
    expected = np.zeros((48, 64))
    expected[: size[1], : size[0]] = 100
    assert (covered(manager) == expected).all()


def test_bad_shapes_are_refused(manager):
    texture = gs.Texture(np.zeros((4, 4, 4), np.uint8))
    with pytest.raises(ValueError, match="border"):
        manager.draw_nine_slice(texture, (0, 0, 9, 9), border=3)
    with pytest.raises(ValueError, match="rect"):
        manager.draw_rect((0, 0, np.nan, 1), "red")
    with pytest.raises(ValueError, match="outline"):
        manager.draw_rect((0, 0, 5, 5), "red", outline=-1)
    with pytest.raises(ValueError, match="width"):
        manager.draw_line((0, 0), (5, 5), "red", width=-1)
    assert manager.finish_draw().quads == 0


def test_a_mirrored_nine_slice_does_not_shadow_itself(manager):
    white, pictures = gs.Texture(np.full((6, 6, 4), 255, np.uint8)), []
    for rect in ((10, 10, 30, 20), (40, 30, -30, -20)):
        manager.draw_nine_slice(white, rect, shadow_depth=2)
        pictures.append(render(manager))
    assert (pictures[0] == pictures[1]).all()
