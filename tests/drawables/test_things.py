"""`draw_all`: what `draw` of each would record."""

import gc

import numpy as np
import pytest
from painter import cutout, render, solid

import glsprites as gs


class Player(gs.Sprite):
    def draw(self):
        raise AssertionError("the manager never calls a subclass's own draw")


class Sinking(gs.Sprite):
    order = property(lambda self: self.top)


class Leaning(gs.Sprite):
    def fill_vertex_array(self, out=None):
        vertices = super().fill_vertex_array(out)
        vertices["x"][:2] += 3
        return vertices


class Wide(gs.Sprite):
    width = property(lambda self: 4 + self.left // 8, lambda self, value: None)


def crowd(manager, rng, kinds, count=150):
    textures = [gs.Texture(cutout(rng, 16, 8)) for _ in range(3)]
    sprites = []
    for index in range(count):
        box = *rng.uniform(0, 56, 2).tolist(), 4, 4
        sprite = kinds[index % len(kinds)](manager, box, textures[index % 3], (0, 0), 4)
        sprite.current_frame, sprite.shadow_depth = rng.integers(0, 3, 2).tolist()
        sprites.append(sprite)
    return sprites


def drawn_both_ways(manager, things, **options):
    manager.draw_all(things)
    together = render(manager, **options)
    for thing in things:
        manager.draw(thing)
    return together, render(manager, **options)


@pytest.mark.parametrize("sort", [False, True])
@pytest.mark.parametrize("kinds", [[gs.Sprite], [gs.Sprite, Player, Wide]], ids=["one", "three"])
def test_it_follows_every_change_as_draw_does(manager, kinds, sort):
    rng = np.random.default_rng(0)
    sprites, before = crowd(manager, rng, kinds), None
    changes = {
        "left": np.float32(7.3), "top": 9, "width": -6, "height": 7.5, "source_left": 3,
        "source_top": -1, "source_width": 2, "source_height": 6, "frames_across": 1,
        "current_frame": 3, "shadow_depth": 4, "texture": solid((9, 200, 9), 2, 2),
        "rotation": 33, "origin": (2.1, 3), "tint": "red",
    }  # fmt: skip
    for name, value in [("order", 0), *changes.items(), *([("order", -1)] if sort else [])]:
        for sprite in sprites[len(name) % 2 :: 2] if name != "origin" else sprites:
            setattr(sprite, name, value)
        together, one_by_one = drawn_both_ways(manager, sprites, sort=sort)
        assert (together == one_by_one).all() and (together != before).any(), name
        before = together


@pytest.mark.parametrize("sort", [False, True])
def test_any_mixture_keeps_its_order_and_its_draw_call(manager, sort):
    rng = np.random.default_rng(1)
    sheet = gs.Sheet.grid(cutout(rng, 16, 8), (8, 8))
    text = gs.TextSprite(manager, (5, 5, 8, 8), sheet[0].texture, (0, 0), 2, "ab")
    text.text = "abba"
    things = [
        *crowd(manager, rng, [gs.Sprite], 60),
        text,
        gs.TileLayer(sheet, [[0, 1], [1, -1]], (8, 8)),
        *crowd(manager, rng, [Sinking, gs.Sprite, Leaning], 20),
        *crowd(manager, rng, [Player], 60),
    ]
    manager.draw_all(things)
    assert manager.finish_draw(sort=sort).draw_calls == 1
    things.insert(100, gs.SpriteLayer(sheet, [(20, 20)]))
    together, one_by_one = drawn_both_ways(manager, tuple(things), sort=sort)
    assert (together == one_by_one).all()


def test_a_long_list_loses_no_sprite(manager):
    textures = [solid((shade, 0, 0)) for shade in range(251)]
    boxes = [(n % 100, n // 100, 1, 1) for n in range(10_000)]
    manager.draw_all([gs.Sprite(manager, box, textures[n % 251]) for n, box in enumerate(boxes)])
    drawn = render(manager, target=gs.RenderTarget((100, 100)))
    assert (drawn[..., 0].ravel() == np.arange(10_000) % 251).all()


def test_a_generator_may_move_one_sprite_about(manager):
    sprite = gs.Sprite(manager, (0, 0, 1, 1), solid((255, 0, 0)))
    manager.draw_all(sprite for sprite.left in range(60))
    assert render(manager)[0, :, 0].tolist() == [255] * 60 + [0] * 4


def test_fields_are_copied_and_dropped_textures_live_until_the_frame_is_done(manager):
    sprites = [gs.Sprite(manager, (x, 0, 1, 1), solid((x, 0, 0))) for x in range(64)]
    manager.draw_all(sprites)
    for sprite in sprites:
        sprite.top, sprite.texture = 9, solid((0, 255, 0))
    del sprites, sprite
    gc.collect()
    assert render(manager)[0].tolist() == [[x, 0, 0, 255] for x in range(64)]


@pytest.mark.parametrize(
    ("field", "value", "error"),
    [
        ("left", np.nan, ValueError),
        ("top", 1e300, ValueError),
        ("top", "3", TypeError),
        pytest.param(
            *("left", np.zeros(1), TypeError),
            marks=pytest.mark.skipif(
                np.lib.NumpyVersion(np.__version__) < "2.4.0",
                reason="older numpy takes an array of one number for that number",
            ),
        ),
        ("width", None, TypeError),
        ("current_frame", -1, ValueError),
    ],
)
def test_a_bad_sprite_is_named_and_the_call_records_nothing(manager, field, value, error):
    sprites = crowd(manager, np.random.default_rng(2), [gs.Sprite])
    layer = gs.SpriteLayer(gs.Sheet.from_images([solid((1, 1, 1))]), [(0, 0)])
    manager.draw_all(sprites)
    manager.abort_draw()
    setattr(sprites[140], field, value)
    manager.draw_rect((0, 0, 1, 1), "red")
    with pytest.raises(error, match=field):
        manager.draw_all([*sprites[:60], layer, *sprites[60:]])
    manager.draw_rect((1, 0, 1, 1), "red")
    assert manager.finish_draw().quads == 2


def test_what_is_not_a_list_of_sprites_is_refused(manager):
    sprite = gs.Sprite(manager, (0, 0, 1, 1), solid((1, 1, 1)))
    with pytest.raises(TypeError, match="draw_all takes a list"):
        manager.draw_all(sprite)
    with pytest.raises(TypeError, match="blit"):
        manager.draw_all([sprite, sprite.texture])
    manager.draw_all([])
    assert manager.finish_draw().quads == 0
