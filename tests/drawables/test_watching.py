"""A sprite keeps its packed single, and yet every way of changing a field is noticed."""

import copy
import dataclasses
import functools
import gc
import json
import pickle
import weakref

import numpy as np
import pytest
from painter import render, solid

import glsprites as gs


class Mixin:
    pass


class Plain(gs.Sprite):
    pass


class MixinFirst(Mixin, gs.Sprite):
    pass


class MixinLast(gs.Sprite, Mixin):
    pass


class Slotted(gs.Sprite):
    __slots__ = ("speed", "width")


class WithDefault(gs.Sprite):
    width = 7


class Declared(gs.Sprite):
    width: int


class OwnSetattr(gs.Sprite):
    def __setattr__(self, name, value):
        self.__dict__[name] = value


class OwnProperty(gs.Sprite):
    width = property(
        lambda self: self.__dict__["width"], lambda self, value: vars(self).update(width=value)
    )


class OwnState(gs.Sprite):
    def __getstate__(self):
        return self.__dict__

    def __setstate__(self, state):
        self.__dict__ = state


class OwnNames(gs.Sprite):
    """It has every name that a sprite might have used for itself."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        names = "_style _anchor _tint _rotation _origin _order _record _width _single _list"
        for name in (*names.split(), "id", "z", "depth", "opacity"):
            setattr(self, name, "mine")


KINDS = [gs.Sprite, Plain, MixinFirst, MixinLast, WithDefault, Declared]
KINDS += [OwnSetattr, OwnProperty, OwnState, OwnNames]
each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)


def row(manager, sprite):
    """Return the red of the top row, up to the last pixel drawn. Both ways of drawing agree."""
    manager.draw(sprite)
    one = render(manager)
    manager.draw_all([sprite] * 60)
    assert (render(manager) == one).all()
    return np.trim_zeros(one[0, :, 0], "b").tolist()


@pytest.mark.parametrize("kind", [*KINDS, Slotted], ids=lambda kind: kind.__name__)
def test_setting_a_field_after_a_draw_is_noticed(manager, kind):
    sprite = kind(manager, (0, 0, 2, 1), solid((10, 0, 0)))
    assert row(manager, sprite) == [10, 10]
    sprite.width += 1
    assert row(manager, sprite) == [10, 10, 10]
    sprite.texture = solid((20, 0, 0))
    assert row(manager, sprite) == [20, 20, 20]


@each_kind
def test_vars_reads_and_sets_the_fields(manager, kind):
    sprite = kind(manager, (0, 0, 2, 1), solid((10, 0, 0)))
    held = vars(sprite)
    assert row(manager, sprite) == [10, 10]
    held["width"] = 3
    assert (sprite.width, row(manager, sprite)) == (3, [10, 10, 10])
    sprite.__dict__.update(left=1, width=1, health=5)
    assert (sprite.health, row(manager, sprite)) == (5, [0, 10])
    sprite.height = 4
    assert {"left": 1, "width": 1, "height": 4, "health": 5}.items() <= dict(held).items()
    assert {"left", "width", "health"} <= set(dir(sprite))


@each_kind
def test_a_clone_through_vars_is_its_own(manager, kind):
    sprite, clone = kind(manager, (0, 0, 2, 1), solid((10, 0, 0))), kind.__new__(kind)
    row(manager, sprite)
    clone.__dict__.update(vars(sprite).copy() | {"width": 1})
    assert (row(manager, clone), row(manager, sprite)) == ([10], [10, 10])


@each_kind
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_deep_copy_shows_its_own_texture(manager, kind, clone):
    sprite = kind(gs.SpriteManager(), (0, 0, 2, 1), solid((10, 0, 0)))
    row(manager, sprite)
    other = clone(sprite)
    other.texture.write(np.array([[[30, 0, 0]]], np.uint8))
    assert (row(manager, other), row(manager, sprite)) == ([30, 30], [10, 10])


def test_a_shallow_copy_shares_only_the_texture(manager):
    sprite = gs.Sprite(manager, (0, 0, 2, 1), solid((10, 0, 0)))
    row(manager, sprite)
    other = copy.copy(sprite)
    other.width = 1
    assert other.texture is sprite.texture
    assert (row(manager, other), row(manager, sprite)) == ([10], [10, 10])


def test_a_dataclass_and_a_cached_property_work(manager):
    @dataclasses.dataclass
    class Enemy(gs.Sprite):
        width: int
        health: int

        def __post_init__(self):
            super().__init__(manager, (0, 0, self.width, 1), solid((10, 0, 0)))

        @functools.cached_property
        def made(self):
            return object()

    enemy = Enemy(2, 9)
    assert enemy.made is enemy.made and row(manager, enemy) == [10, 10]
    enemy.width = 1
    assert row(manager, enemy) == [10]


def test_a_class_may_be_swapped_or_given_an_override_later(manager, monkeypatch):
    class Later(gs.Sprite):
        pass

    class Dark(gs.Sprite):
        tint = (128, 0, 0)

    def shifted(self, out=None):
        vertices = gs.Sprite.fill_vertex_array(self, out)
        vertices["x"] += 1
        return vertices

    sprite = Later(manager, (0, 0, 1, 1), solid((200, 0, 0)))
    assert row(manager, sprite) == [200]
    monkeypatch.setattr(Later, "fill_vertex_array", shifted)
    assert row(manager, sprite) == [0, 200]
    sprite.__class__ = Dark
    assert row(manager, sprite) == [100]


def test_a_replaced_texture_lives_until_the_frame_is_done(manager):
    sprite = gs.Sprite(manager, (0, 0, 1, 1), solid((10, 0, 0)))
    sprite.draw()
    sprite.left, sprite.texture = 1, solid((20, 0, 0))
    sprite.draw()
    del sprite
    gc.collect()
    manager.blit(solid((30, 0, 0)), (2, 0))
    assert render(manager)[0, :3, 0].tolist() == [10, 20, 30]


def test_a_later_base_may_define_a_field(manager):
    class Body:
        shadow_depth = 3
        width = property(lambda self: 2, lambda self, value: None)

    class Crate(gs.Sprite, Body):
        pass

    crate = Crate(manager, (0, 0, 5, 1), solid((10, 0, 0)))
    assert (Crate.shadow_depth, row(manager, crate)) == (3, [10, 10])


@each_kind
def test_vars_and_the_pickled_state_are_dicts_of_the_fields_alone(manager, kind):
    texture = solid((10, 0, 0))
    sprite, twin = (kind(manager, (0, 0, 2, 1), texture) for _ in range(2))
    if kind is not MixinFirst:  # Its mixin gives it a plain `__dict__`, with all that is in it.
        row(manager, sprite)
    assert isinstance(vars(sprite), dict) and vars(sprite) == vars(twin)
    assert json.loads(json.dumps({"mine": 1} | vars(sprite), default=str))["width"] == 2
    state = dict(sprite.__getstate__())
    assert state.pop("texture") is texture and texture not in state.values()


def test_a_replaced_texture_is_not_kept_alive(manager):
    sprite = gs.Sprite(manager, (0, 0, 1, 1), solid((10, 0, 0)))
    row(manager, sprite)
    old, sprite.texture = weakref.ref(sprite.texture), solid((20, 0, 0))
    assert old() is None


def test_subclasses_of_the_manager_and_of_a_layer_keep_their_own_names_and_signatures(device):
    class Manager(gs.SpriteManager):
        def __init__(self):
            super().__init__(device)
            self._draw_list = []

    class Layer(gs.SpriteLayer):
        def extend(self, positions, frames=0, *, shadow_depth, tint, scale, rotation, visible):
            super().extend(positions)

    manager, texture = Manager(), solid((10, 0, 0))
    gs.Sprite(manager, (0, 0, 1, 1), texture).draw()
    manager.draw(Layer(gs.Sheet.from_images([texture]), [(1, 0)]))
    assert render(manager)[0, :3, 0].tolist() == [10, 10, 0]
