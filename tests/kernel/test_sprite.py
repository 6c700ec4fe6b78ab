"""A sprite's frame, position and look, and what subclasses may do with its fields."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
from calls import Overriding
from painter import noise, render, solid

import glsprites as gs

TEXTURE = gs.Texture(noise(np.random.default_rng(0), 40, 20))
FRAMES = [
    gs.Frame(TEXTURE, (3, 2, 9, 14), (4.5, 15)),
    gs.Frame(TEXTURE, (20, 0, 12, 7), (-2, 0.1), untrimmed=(-3, -5, 24, 24)),
    TEXTURE,
]
LOOKS = {
    "shadow_depth": 2, "tint": "gold", "opacity": 0.6, "scale": (-1.5, 2), "rotation": 33,
    "size": (31, 17), "anchor": "center", "order": 3,
}  # fmt: skip


@pytest.mark.parametrize("screen_sized", [False, True])
def test_from_frame_draws_what_blit_does(manager, screen_sized):
    rng, camera = np.random.default_rng(1), gs.Camera((30, 20), zoom=1.25)
    for turn in range(60):
        frame, position = FRAMES[turn % 3], tuple(rng.integers(100, 300, 2) / 10)
        look = {name: LOOKS[name] for name in LOOKS if rng.random() < 0.4}
        with manager.state(screen_sized=screen_sized):
            manager.blit(frame, position, **look)
            expected = render(manager, camera=camera)
            gs.Sprite.from_frame(manager, frame, position, **look).draw()
            assert expected.any() and (render(manager, camera=camera) == expected).all(), look


def test_size_stretches_the_untrimmed_frame_and_anchor_names_a_place_in_it(manager):
    manager.blit(FRAMES[1], (30, 24), size=(48, 72), anchor="center")
    sized = render(manager)
    manager.blit(FRAMES[1].with_anchor("center"), (30, 24), scale=(2, 3))
    assert FRAMES[1].size == (24, 24) and (sized == render(manager)).all()


@pytest.mark.parametrize("in_place", [False, True])
def test_a_sprite_that_was_drawn_shows_each_later_change(manager, in_place):
    sprite = gs.Sprite(manager, (9, 9, 8, 6), TEXTURE, frames_across=2)
    sprite.rotation, sprite.current_frame = 20, 2
    numbers = {
        "width": 20, "height": 17, "source_left": 3, "source_top": 2, "source_width": 5,
        "source_height": 4, "frames_across": 3, "current_frame": 1,
    }  # fmt: skip
    for name, value in [*numbers.items(), ("origin", (0, 9)), ("texture", solid((9, 9, 9)))]:
        if in_place and name in numbers:
            setattr(sprite, name, np.array(getattr(sprite, name)))
        sprite.draw()
        before = render(manager)
        if in_place and name in numbers:
            getattr(sprite, name)[()] = value
        else:
            setattr(sprite, name, value)
        sprite.draw()
        after = render(manager)
        copy.copy(sprite).draw()
        assert (after != before).any() and (after == render(manager)).all(), name
        if in_place and name in numbers:
            setattr(sprite, name, value)


def test_a_bad_field_is_refused_each_time_that_it_is_drawn(manager):
    sprite = gs.Sprite(manager, (9, 9, 8, 6), TEXTURE)
    sprite.draw()
    sprite.width = None
    for _ in range(2):
        with pytest.raises(TypeError, match="width must be a number"):
            sprite.draw()


def test_setting_a_frame_keeps_the_position_exactly(manager):
    sprite = gs.Sprite(manager, (5, 6, 4, 4), solid((1, 2, 3)))
    assert sprite.frame is None and sprite.position == (5, 6)
    sprite.position, sprite.current_frame = (20.1, 30), 3
    for sprite.frame in FRAMES[:2] * 50:
        assert sprite.position == (20.1, 30) and type(sprite.y) is int
    assert sprite.frame is FRAMES[1] and sprite.origin == (-2, 0.1)
    assert (sprite.left, sprite.width, sprite.height) == (22.1, 12, 7)
    sprite.draw()
    drawn = render(manager)
    manager.blit(FRAMES[1], (20.1, 30))
    assert (drawn == render(manager)).all()


def test_left_and_x_move_each_other_and_origin_moves_only_x(manager):
    sprite = gs.Sprite.from_frame(manager, FRAMES[0], (10, 20))
    sprite.left = 3
    assert (sprite.left, type(sprite.left), sprite.position) == (3, int, (7.5, 20))
    sprite.origin = 1, 1
    assert (sprite.left, sprite.top, sprite.position) == (3, 5, (4, 6))


def test_scale_opacity_and_visible_reach_every_use_of_a_sprite(manager):
    sprite = gs.Sprite.from_frame(manager, solid((9, 9, 9), 4, 2), (20, 10), anchor="center")
    sprite.scale *= 3
    sprite.opacity = 0.5
    assert (sprite.scale, sprite.bounds) == (3, (14, 7, 12, 6)) and sprite.hit((15, 8))
    vertices = sprite.fill_vertex_array()
    assert vertices["x"].tolist() == [13.5, 25.5] * 2 and vertices["color"][0] == 0x80FFFFFF
    sprite.draw()
    assert (render(manager)[..., 3] == 128).sum() == 72
    sprite.visible = False
    sprite.draw()
    assert not render(manager).any() and not sprite.hit((15, 8))


def test_a_text_sprite_scales_as_a_whole(manager):
    text = gs.TextSprite(manager, (0, 0, 5, 7), TEXTURE, (0, 0), 8, "abcd")
    text.text = "cab"
    text.draw()
    small = render(manager)[:7, :15]
    text.scale = 2
    text.draw()
    assert (render(manager)[:14, :30] == small.repeat(2, 0).repeat(2, 1)).all()
    assert text.bounds == (0, 0, 30, 14)


class Enemy(gs.Sprite):
    """Its own names are ones that the kernel might have wanted."""

    def __init__(self, manager):
        self.scale = 2
        super().__init__(manager)
        self._x = self._look = self._frame = self._texture = self.health = "mine"
        self.frame, self.position, self.tint = FRAMES[0], (20.5, 35), "pink"


class Walker(Enemy):
    __slots__ = ("speed",)
    shadow_depth = 2
    frame = property(lambda self: FRAMES[1], lambda self, frame: None)
    order = property(lambda self: self.y)
    opacity = 0.5

    @property
    def width(self):
        return 2 * gs.Sprite.width.__get__(self)

    @width.setter
    def width(self, width):
        gs.Sprite.width.__set__(self, width)


def test_any_field_may_be_a_property_or_a_class_attribute(manager):
    walker = Walker(manager)
    walker.width = 12
    walker.draw()
    drawn = render(manager)
    plain = gs.Sprite.from_frame(manager, FRAMES[1], (20.5, 35), scale=2, tint="pink", opacity=0.5)
    plain.width, plain.shadow_depth = 24, 2
    plain.draw()
    assert drawn.any() and (drawn == render(manager)).all()


def test_a_left_of_a_subclasss_own_may_keep_its_value_in_x(manager):
    class Scrolled(gs.Sprite):
        left = property(lambda self: self.x - 100, lambda self, left: setattr(self, "x", left))

    sprite = Scrolled(manager, (107, 0, 4, 4), TEXTURE)
    sprite.origin = 2, 2
    assert (sprite.x, sprite.bounds) == (107, (7, 0, 4, 4))


@pytest.mark.parametrize("kind", [Enemy, Walker])
@pytest.mark.parametrize(
    "clone",
    [copy.copy, copy.deepcopy, *(lambda s, n=n: pickle.loads(pickle.dumps(s, n)) for n in (0, 5))],
)
def test_a_copy_is_the_same_and_its_own(manager, kind, clone):
    sprite = kind(gs.SpriteManager())
    sprite.speed, sprite.mask_id, sprite.left = 4, 9, 11
    twin = clone(sprite)
    assert (type(twin), twin.speed, twin.health, twin.mask_id) == (kind, 4, "mine", 9)
    assert (twin.left, twin.y, twin.width, twin.scale) == (11, 35, sprite.width, 2)
    assert (twin.manager is sprite.manager) == (clone is copy.copy)
    manager.draw(sprite)
    expected = render(manager)
    sprite.tint, sprite.x = "red", 0
    manager.draw(twin)
    assert (render(manager) == expected).all()


def test_a_subclass_may_choose_what_a_copy_keeps(manager):
    class Forgetful(Enemy):
        def __getstate__(self):
            return vars(self) | {"health": None}

    twin = copy.copy(Forgetful(manager))
    assert (twin.health, twin.position, twin.frame) == (None, (20.5, 35), FRAMES[0])


def test_a_class_attribute_is_every_sprites_first_value(manager):
    class Boss(gs.Sprite):
        shadow_depth, scale = 3, 2

    Boss(manager, (0, 0, 4, 4), solid((9, 9, 9))).draw()
    assert np.unique(render(manager)[..., 3], return_counts=True)[1].tolist()[1:] == [39, 64]


@pytest.mark.parametrize("kind", [gs.Sprite, Overriding])
def test_a_screen_sized_sprite_hangs_from_its_position_however_that_was_set(manager, kind):
    sprite, camera = kind.from_frame(manager, FRAMES[0], (20.5, 30)), gs.Camera((21, 29), zoom=8)
    sprite.left, sprite.top = sprite.left, sprite.top
    with manager.state(screen_sized=True):
        manager.blit(FRAMES[0], (20.5, 30))
        expected = render(manager, camera=camera)
        sprite.draw()
        assert expected.any() and (render(manager, camera=camera) == expected).all()


def test_a_sprite_may_be_one_of_pygames_too(manager, need):
    try:
        import pygame
    except ImportError:
        need(False, "pygame")

    class Both(pygame.sprite.Sprite, gs.Sprite):
        def __init__(self, group):
            pygame.sprite.Sprite.__init__(self, group)
            gs.Sprite.__init__(self, manager, (0, 0, 1, 1), solid((9, 9, 9)))

        def update(self):
            self.position += pygame.Vector2(3, 2)

    group = pygame.sprite.Group()
    Both(group)
    group.update()
    manager.draw_all(group)
    assert np.argwhere(render(manager)[..., 3]).tolist() == [[2, 3]]


def test_a_replaced_texture_lives_until_the_frame_is_done_and_no_longer(manager):
    sprite = gs.Sprite(manager, (0, 0, 1, 1), solid((200, 0, 0)))
    old = weakref.ref(sprite.texture)
    sprite.draw()
    sprite.texture = solid((0, 200, 0))
    gc.collect()
    assert render(manager)[0, 0].tolist() == [200, 0, 0, 255]
    gc.collect()
    assert old() is None


def test_from_frame_names_an_option_that_it_lacks(manager):
    with pytest.raises(TypeError, match="'opactiy'"):
        gs.Sprite.from_frame(manager, TEXTURE, opactiy=1)
