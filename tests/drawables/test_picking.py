import numpy as np
import pytest
from painter import cutout, render

import glsprites as gs

CENTRES = [(x + 0.5, y + 0.5) for y in range(0, 48, 2) for x in range(0, 64, 3)]


def at(picture, point):
    return picture[int(point[1]), int(point[0])]


@pytest.mark.parametrize("turned", [False, True])
def test_pick_names_the_sprite_that_the_picture_shows(manager, turned):
    rng, n = np.random.default_rng(0), 25
    masks = [np.full((6, 9, 4), 255, np.uint8) * (rng.random((6, 9, 1)) < 0.6) for _ in range(3)]
    sheet = gs.Sheet.from_images(masks, anchor=(3, 7))
    sprites = rng.integers(0, 120, (n, 2)) / 2, rng.integers(0, 3, n)
    look = {
        "scale": rng.choice([-2, -1, 0, 1, 1.5, 3], (n, 2)),
        "rotation": rng.uniform(0, 360, n) if turned else rng.integers(0, 4, n) * 90,
        "visible": rng.random(n) < 0.8,
    }
    tint = np.repeat(np.arange(1, n + 1)[:, None], 3, axis=1)
    order, layer = rng.integers(0, 3, n), gs.SpriteLayer(sheet, *sprites, **look)
    for sort in (True, False):
        manager.draw_many(sheet, *sprites, tint=tint, order=order, **look)
        picture = render(manager, sort=sort)[..., 0].astype(int) - 1
        for point in CENTRES:
            found = (
                gs.pick(point, sheet, *sprites, order=order, **look) if sort else layer.pick(point)
            )
            assert (-1 if found is None else found) == at(picture, point)


def test_a_sprite_is_hit_where_it_shows_even_when_wrapped_and_mirrored(manager):
    sprite = gs.Sprite(
        manager, (50, 5, -40, 33), gs.Texture(cutout(np.random.default_rng(1), 7, 5))
    )
    sprite.source_left, sprite.source_width = -3, 20
    sprite.draw()
    picture = render(manager)[..., 3] > 0
    assert picture.any() and all(sprite.hit(point) == at(picture, point) for point in CENTRES)


def test_a_whole_point_names_its_pixel_and_min_alpha_sets_the_bar():
    texture = gs.Texture(np.array([[(9, 9, 9, 0), (9, 9, 9, 100)]], np.uint8))
    assert [gs.hit((x, 0), texture, (0, 0)) for x in range(-1, 3)] == [False, False, True, False]
    assert [gs.hit((x, 0), texture, (2, 0), scale=(-1, 1)) for x in range(3)] == [
        True,
        False,
        False,
    ]
    assert gs.hit((0, 0), texture, (0, 0), min_alpha=0)
    assert not gs.hit((1, 0), texture, (0, 0), min_alpha=101)
    assert gs.hit((1, 1), gs.RenderTarget((2, 2)), (0, 0))
    assert gs.pick((0, 0), gs.Sheet.from_images([texture]), []) is None
