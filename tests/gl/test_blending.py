"""Every blend mode and kind of shadow against numpy, with dual-source blending and without."""

import numpy as np
import pytest
from painter import cutout, noise, premultiplied, render, solid

import glsprites as gs
from glsprites.cli.expected import BLENDS
from glsprites.gl.context.api import GL

SIZE = 40, 30
POSITIONS = [(1, 2), (9, 7), (22, 13)]  # The second's shadow falls on the first.


@pytest.fixture(scope="module", params=["as it is", "without dual-source"])
def device(request):
    has = GL.has
    with pytest.MonkeyPatch.context() as patch:
        if request.param != "as it is":
            patch.setattr(GL, "has", lambda gl, name: "blend_func" not in name and has(gl, name))
        device = gs.Device.headless(SIZE)
    with device:
        yield device


def modelled(below, texels, blend, depth, shadow_color):
    """Return the picture, and the number of times that each pixel was blended."""
    result, alpha, times = below / 255, texels[..., 3:] / 255, np.zeros(below.shape)
    shadow = np.dstack([1 - alpha] * 3 + [alpha * 128 / 255])
    if shadow_color:
        shadow = np.divide(shadow_color, 255) * np.dstack([np.ones_like(alpha)] * 3 + [alpha])
    for x, y in POSITIONS:
        layers = [(depth, "alpha", shadow)] * bool(depth) + [(0, blend, texels / 255)]
        for shift, mode, colors in layers:
            part = result[y + shift :, x + shift :][:12, :12]
            part[:] = np.rint(BLENDS[mode](premultiplied(colors), part) * 255) / 255
            times[y + shift :, x + shift :][:12, :12] += 1
    return np.rint(result * 255), times


@pytest.mark.parametrize("blend", BLENDS)
@pytest.mark.parametrize("clear", [(200, 90, 0, 255), (200, 90, 0, 99)], ids=["opaque", "clear"])
@pytest.mark.parametrize(("depth", "color"), [(0, None), (3, None), (3, (20, 60, 200, 170))])
def test_overlapping_sprites_and_shadows_follow_the_formulas(manager, blend, clear, depth, color):
    rng = np.random.default_rng(0)
    manager.finish_draw(clear=clear)
    below = manager.device.read(premultiplied=True)
    for texels in noise(rng, 12, 12, opaque=False), cutout(rng, 12, 12):
        sheet = gs.Sheet.from_images([texels])
        for in_a_layer in False, True:
            with manager.state(blend=blend, shadow_color=color):
                if in_a_layer:
                    manager.draw(gs.SpriteLayer(sheet, POSITIONS, shadow_depth=depth))
                else:
                    manager.draw_many(sheet, POSITIONS, shadow_depth=depth)
            manager.finish_draw(clear=clear)
            pixels = manager.device.read(premultiplied=True)
            expected, times = modelled(below, texels, blend, depth, color)
            assert (abs(pixels - expected) <= times).all()  # Each blend may be a level out.


@pytest.mark.parametrize("blend", ["erase", "mask"])
def test_multiplying_shows_the_sprite_where_a_hole_was_cut(manager, blend):
    with manager.state(blend=blend):
        manager.blit(solid((0, 0, 0, 255 * (blend == "erase"))), (0, 0))
    with manager.state(blend="multiply"):
        manager.draw_rect((0, 0, 2, 1), (255, 255, 0))
    assert render(manager, clear="cyan")[0, :2].tolist() == [[255, 255, 0, 255], [0, 255, 0, 255]]


def test_a_shadow_colour_is_inherited_faded_by_the_tint_and_switched_off(manager):
    texture = solid((9, 9, 9))
    with manager.state(shadow_color="red"), manager.state(clip=(0, 0, 9, 9)):
        manager.blit(texture, (0, 0), shadow_depth=1, tint=(0, 255, 0, 51))
        with manager.state(shadow_color=False):
            manager.blit(texture, (1, 0), shadow_depth=1)
    assert render(manager)[1, 1:3].tolist() == [[255, 0, 0, 51], [0, 0, 0, 128]]
    with pytest.raises(ValueError, match="shadow_color"), manager.state(shadow_color=(1, 2)):
        pass
