"""Scale, rotation, filtering and the camera."""

import numpy as np
import pytest
from painter import cutout, noise, render, solid, worst

import glsprites as gs


@pytest.mark.parametrize("quarters", [0, 1, 2, 3, -1, 401])
@pytest.mark.parametrize("mirror", [(1, 1), (-1, 1), (1, -1), (-2, -3)])
@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_quarter_turns_and_mirrors_are_exact(manager, quarters, mirror, filter):
    if filter == "linear":
        mirror = tuple(np.sign(mirror).tolist())
    pixels = noise(np.random.default_rng(0), 7, 5)
    frame = gs.Frame(gs.Texture(pixels, filter=filter), anchor=(2, 1))
    manager.blit(frame, (24, 24), scale=mirror, rotation=90 * quarters)
    scaled = pixels.repeat(abs(mirror[0]), 1).repeat(abs(mirror[1]), 0)
    left, top = 24 - 2 * abs(mirror[0]), 24 - abs(mirror[1])
    expected = np.zeros((48, 48, 4))
    expected[top : top + scaled.shape[0], left : left + scaled.shape[1]] = scaled
    expected = np.rot90(expected[:: np.sign(mirror[1]), :: np.sign(mirror[0])], -quarters)
    assert (render(manager)[:, :48] == expected).all()


@pytest.mark.parametrize("rotation", [17, 45, 133.3, -60])
def test_any_rotation_gives_each_centre_its_texel(manager, rotation):
    pixels = noise(np.random.default_rng(1), 11, 6)
    manager.blit(
        gs.Frame(gs.Texture(pixels), anchor=(4, 2)), (30.3, 22.6), scale=3, rotation=rotation
    )
    y, x = np.indices((48, 64)) + 0.5
    texel = (x + 1j * y - (30.3 + 22.6j)) / (3 * np.exp(1j * np.radians(rotation))) + (4 + 2j)
    u, v = texel.real, texel.imag
    inside = (u >= 0) & (u < 11) & (v >= 0) & (v < 6)
    expected = pixels[v.astype(int).clip(0, 5), u.astype(int).clip(0, 10)] * inside[..., None]
    is_clear_cut = (abs(u - u.round()) > 1e-3) & (abs(v - v.round()) > 1e-3)
    assert is_clear_cut.mean() > 0.95 and (render(manager) == expected)[is_clear_cut].all()


def test_a_shadow_falls_right_and_down_whatever_the_transform(manager):
    texture, look = solid((255, 255, 255), 5, 3), {"scale": (-2, 3), "rotation": 33}
    manager.blit(texture, (20, 15), **look)
    body = render(manager)[..., 3] > 0
    manager.blit(texture, (20, 15), shadow_depth=20, **look)
    assert ((render(manager)[..., 3] == 128) == np.roll(body, (20, 20), (0, 1))).all()


def test_neighbouring_cells_do_not_bleed_in(manager):
    cells = np.full((24, 24, 3), (0, 255, 0), np.uint8)
    cells[8:16, 8:16] = 255, 0, 0
    sheet = gs.Sheet.grid(gs.Texture(cells, filter="linear"), (8, 8), anchor="center")
    rng = np.random.default_rng(2)
    manager.draw_many(
        sheet, rng.uniform(0, 60, (40, 2)), 4, scale=3, rotation=rng.uniform(0, 360, 40)
    )
    drawn = render(manager, clear="black")
    assert drawn[..., 0].any() and not drawn[..., 1].any()


def test_filtering_leaves_no_dark_fringe(manager):
    dot = np.zeros((3, 3, 4), np.uint8)
    dot[1, 1] = 255
    manager.blit(gs.Texture(dot, filter="linear"), (3, 3), scale=8)
    assert worst(render(manager, clear="white"), 255) <= 1


def test_filtering_is_bilinear_and_can_be_switched_on_later(manager):
    texture = gs.Texture(np.array([[(0, 0, 0), (200, 100, 0)]], np.uint8))
    manager.blit(texture, (0, 0), scale=10)
    assert set(render(manager)[0, :20, 0].tolist()) == {0, 200}
    texture.filter = "linear"
    manager.blit(texture, (0, 0), scale=10)
    assert worst(render(manager)[5, :20, 0], np.interp(np.arange(20) + 0.5, [5, 15], [0, 200])) <= 1


@pytest.mark.parametrize("zoom", [0.07, 1, 1.1985, 1.9393])
@pytest.mark.parametrize("rotation", [0, 45, 31])
def test_tiles_leave_no_gaps(manager, zoom, rotation):
    sheet = gs.Sheet.from_images([solid((255, 255, 255), 16, 16)])
    side = int(330 / zoom / 16) + 4
    positions = (np.indices((side, side)).reshape(2, -1).T - side // 2) * 16 + 50_000
    target = gs.RenderTarget((256, 192))
    pans = [
        (0, 0),
        (0.5, 0.5),
        (0.49999, 0.50001),
        *np.random.default_rng(3).uniform(-8, 8, (3, 2)),
    ]
    for pan in pans[:: 3 if zoom < 1 else 1]:
        camera = gs.Camera(np.add(pan, 50_000), zoom=zoom, rotation=rotation)
        manager.draw_many(sheet, positions)
        assert (render(manager, clear="magenta", camera=camera, target=target) == 255).all()
        on_screen = camera.to_screen(positions, target.size)
        manager.draw_many(sheet, on_screen, scale=zoom, rotation=rotation)
        assert (render(manager, clear="magenta", target=target) == 255).all()


def test_a_camera_pans_magnifies_and_turns_the_finished_picture(manager):
    rng = np.random.default_rng(4)
    sheet, positions = gs.Sheet.from_images([cutout(rng, 9, 9)]), rng.integers(0, 40, (20, 2))

    def seen(camera, offset=0):
        manager.draw_many(sheet, positions + offset, shadow_depth=2)
        return render(manager, camera=camera, target=gs.RenderTarget((48, 48)))

    plain = seen(None)
    assert (seen(gs.Camera((24, 24))) == plain).all()
    assert (seen(gs.Camera((1_000_024, 1_000_024)), 1_000_000) == plain).all()
    assert (seen(gs.Camera((24, 24), rotation=90)) == np.rot90(plain, -1)).all()
    assert (seen(gs.Camera((12, 12), zoom=2)) == plain[:24, :24].repeat(2, 0).repeat(2, 1)).all()


def test_a_cameras_conversions_agree_with_the_picture_and_each_other(manager):
    camera = gs.Camera((100.25, -40), zoom=3.5, rotation=25)
    manager.draw_rect((103, -42, 1, 1), "white")
    drawn = np.argwhere(render(manager, camera=camera)[..., 0])[:, ::-1] + 0.5
    assert worst(camera.to_screen((103.5, -41.5), (64, 48)), drawn.mean(axis=0)) < 0.5
    assert (np.floor(camera.to_world(drawn, (64, 48))) == (103, -42)).all()
    assert camera.to_screen(camera.position, (65, 49)).tolist() == [32, 24]
    assert camera.to_world(np.empty((0, 2)), (64, 48)).shape == (0, 2)


@pytest.mark.parametrize(
    ("field", "value"), [("zoom", 0), ("zoom", -1), ("rotation", np.nan), ("position", (1, np.inf))]
)
def test_a_camera_refuses_bad_values(field, value):
    with pytest.raises(ValueError, match=field):
        gs.Camera(**{"position": (0, 0), field: value})
    with pytest.raises(ValueError, match=field):
        setattr(gs.Camera((0, 0)), field, value)
