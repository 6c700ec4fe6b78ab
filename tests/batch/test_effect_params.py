"""`effect_params` reach the effect on every path, and never end a batch."""

import copy
import pickle

import numpy as np
import pytest
from painter import render, solid
from tiled_files import tile_layer, write_json

import glsprites as gs

SHOW = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(gs_params.xyw / 255.0, 1.0); }")
SHEET = gs.Sheet.grid(solid((255, 255, 255), 18, 9), (9, 9))
FONT = gs.Font.default(12)


class Bent(gs.Sprite):
    def fill_vertex_array(self, out=None):
        vertices = super().fill_vertex_array(out)
        vertices["x"][1] += 3
        return vertices


class OwnDraw(gs.TextSprite):
    def fill_vertex_array(self, out=None):
        return super().fill_vertex_array(out)


def with_params(thing, params):
    thing.effect_params = params
    return thing


def sprite(manager, params, kind=gs.Sprite):
    return with_params(kind(manager, (0, 0, 9, 9), SHEET[0].texture), params)


def text_sprite(manager, params, kind=gs.TextSprite):
    text = kind(manager, (0, 0, 9, 9), SHEET[0].texture, (0, 0), 2, "ab")
    text.text = "ba"
    return with_params(text, params)


PATHS = {
    "blit": lambda m, p: m.blit(SHEET[0], (0, 0), effect_params=p),
    "blit with a look": lambda m, p: m.blit(SHEET[0], (9, 0), rotation=30, effect_params=p),
    "Sprite": lambda m, p: sprite(m, p).draw(),
    "mesh": lambda m, p: sprite(m, p, Bent).draw(),
    "copied Sprite": lambda m, p: m.draw(copy.copy(sprite(m, p))),
    "TextSprite": lambda m, p: text_sprite(m, p).draw(),
    "TextSprite subclass": lambda m, p: text_sprite(m, p, OwnDraw).draw(),
    "draw_all": lambda m, p: m.draw_all([sprite(m, p), text_sprite(m, p)] * 2),
    "draw_many": lambda m, p: m.draw_many(SHEET, [(0, 0), (9, 0)], effect_params=p),
    "SpriteLayer": lambda m, p: m.draw(gs.SpriteLayer(SHEET, [(0, 0)], effect_params=p)),
    "TileLayer": lambda m, p: m.draw(gs.TileLayer(SHEET, [[0, 1]], (9, 9), effect_params=p)),
    "text": lambda m, p: m.draw_text(FONT, "ab", (0, 0), effect_params=p),
    "long text": lambda m, p: m.draw_text(FONT, "ab" * 300, (0, 0), scale=2, effect_params=p),
    "rect": lambda m, p: m.draw_rect((0, 0, 9, 9), "red", effect_params=p),
    "outline": lambda m, p: m.draw_rect((0, 0, 9, 9), "red", outline=2, effect_params=p),
    "line": lambda m, p: m.draw_line((0, 0), (9, 9), "red", effect_params=p),
    "nine-slice": lambda m, p: m.draw_nine_slice(SHEET[0], (0, 0, 20, 20), effect_params=p),
}


def colors(pixels):
    return {tuple(each[:3]) for each in pixels[pixels[..., 3] > 0].tolist()}


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("sort", [False, True])
def test_each_path_gives_its_params_and_its_neighbours_keep_theirs(manager, path, sort):
    given = [(1, 2, 3, 4), None, 7, (5.0, 6.0), np.float32(8)]
    for params, color in zip(
        given, [(1, 2, 4), (0, 0, 0), (7, 0, 0), (5, 6, 0), (8, 0, 0)], strict=True
    ):
        with manager.state(effect=SHOW):
            manager.blit(SHEET[0], (0, 47), order=1, effect_params=99)
            PATHS[path](manager, params)
            manager.draw_many(SHEET, [(9, 47)], order=-1)
        pixels = render(manager, sort=sort)
        assert colors(pixels[:47]) == {color}
        assert pixels[47, [0, 9], 0].tolist() == [99, 0]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("params", [(1, 2, 3, 4, 5), "red", float("nan"), (1, float("inf"))])
def test_bad_params_are_named_and_record_nothing(manager, path, params):
    with pytest.raises((ValueError, TypeError), match="effect_params"):
        PATHS[path](manager, params)
    assert manager.finish_draw().quads == 0


@pytest.mark.parametrize("path", PATHS)
def test_params_change_nothing_without_an_effect(manager, path):
    pictures = []
    for params in None, (1, 2, 3, 4):
        PATHS[path](manager, params)
        pictures.append(render(manager))
    assert pictures[0].any() and (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize("sort", [False, True])
def test_thousands_of_sprites_with_their_own_params_are_one_draw_call(manager, sort):
    rng, dot = np.random.default_rng(0), gs.Sheet.from_images([solid((9, 9, 9))])
    count = 64 * 48 * 3
    positions = np.stack(np.divmod(np.arange(count) % (64 * 48), 64)[::-1], axis=1)
    params, is_shown = rng.integers(0, 256, (count, 4)), rng.random(count) < 0.6
    params[::5] = 0
    orders = rng.permutation(count) if sort else np.arange(count)
    with manager.state(effect=SHOW):
        bulk = {"order": orders, "visible": is_shown, "effect_params": params}
        manager.draw_many(dot, positions[:4200], **{k: v[:4200] for k, v in bulk.items()})
        for row in np.flatnonzero(is_shown[4200:]) + 4200:
            given = params[row] if row % 5 else None
            manager.blit(dot[0], positions[row], order=orders[row], effect_params=given)
    assert manager.finish_draw(clear="black", sort=sort).draw_calls == 1
    expected = np.zeros((48, 64, 3))
    for row in orders.argsort():
        if is_shown[row]:
            expected[tuple(positions[row, ::-1])] = params[row, [0, 1, 3]]
    assert (manager.device.read()[..., :3] == expected).all()


def shown(manager, thing, count=3):
    with manager.state(effect=SHOW):
        manager.draw(thing)
    return render(manager)[0, : 9 * count : 9, 0].tolist()


def test_a_sprites_params_change_between_frames_and_survive_copies(manager):
    one = sprite(manager, None)
    for params, red in (None, 0), (5, 5), ((6, 1), 6), (None, 0), (7, 7):
        one.effect_params = params
        assert shown(manager, one, 1) == shown(manager, copy.copy(one), 1) == [red]
    one.left, one.current_frame = 9, 1
    assert shown(manager, one, 2) == [0, 7]
    assert one.effect_params == (7, 0, 0, 0) and one.bounds == (9, 0, 9, 9)


def test_a_layers_params_follow_each_change(manager):
    layer = gs.SpriteLayer(SHEET, [(0, 0), (9, 0)])
    assert shown(manager, layer) == [0, 0, 0]
    layer.update(1, effect_params=(5, 1))
    assert shown(manager, layer) == [0, 5, 0]
    layer.extend([(18, 0)] * 40, effect_params=np.arange(40))
    assert shown(manager, layer) == [0, 5, 39]
    for twin in copy.copy(layer), copy.deepcopy(layer), pickle.loads(pickle.dumps(layer)):
        assert shown(manager, twin) == [0, 5, 39]
        twin.update(effect_params=1)
    layer.remove([0, 41])
    assert shown(manager, layer) == [0, 5, 38]
    layer.extend([(9, 0)])
    assert shown(manager, layer) == [0, 0, 38]
    layer.update(
        slice(-2, None), effect_params=np.ma.array([[3, 0], [4, 0]], mask=[[0, 0], [0, 1]])
    )
    assert shown(manager, layer) == [0, 5, 3]
    assert shown(manager, gs.SpriteLayer(SHEET, [(9, 0)])) == [0, 0, 0]


def test_a_maps_params_add_up_and_survive_copies(manager, tmp_path):
    level = gs.TileMap.load(write_json(tmp_path, tile_layer()))
    level.effect_params, level.layers["ground"].effect_params = 5, (2, 1)
    for each in level, copy.deepcopy(level), pickle.loads(pickle.dumps(level)):
        assert shown(manager, each, 1) == [7]


def test_a_copied_manager_keeps_what_was_recorded(manager):
    with manager.state(effect=SHOW):
        manager.blit(SHEET[0], (0, 0), effect_params=5)
        manager.blit(SHEET[0], (9, 0))
    twin = copy.deepcopy(manager, {id(manager.device): manager.device})
    assert render(twin)[0, [0, 9], 0].tolist() == [5, 0]


@pytest.mark.parametrize(
    ("params", "reds"),
    [
        ((1, 9), [[1, 1, 1], [1, 1, 1]]),
        (np.array([1, 2, 3]), [[1, 2, 3], [1, 2, 3]]),
        (np.array([[1], [2]]), [[1, 1, 1], [2, 2, 2]]),
        (np.array([[1, 2, 3], [4, 5, 6]]), [[1, 2, 3], [4, 5, 6]]),
        (np.array([[1, 9], [2, 9], [3, 9]]), [[1, 2, 3], [1, 2, 3]]),
        (np.arange(24).reshape(2, 3, 4), [[0, 4, 8], [12, 16, 20]]),
        (np.arange(8).reshape(2, 1, 4), [[0, 0, 0], [4, 4, 4]]),
    ],
)
@pytest.mark.parametrize("sort", [False, True])
def test_scenes_take_params_of_every_shape(device, params, reds, sort):
    scenes = gs.SceneBatch(device, 2, (45, 1))
    with scenes.state(effect=SHOW):
        scenes.blit(SHEET[0], (27, 0), effect_params=50, order=1)
        scenes.draw_many(SHEET, [(0, 0), (9, 0), (18, 0)], effect_params=params)
        scenes.draw(gs.TileLayer(SHEET, [[0]], (9, 9), offset=(36, 0), effect_params=60))
    pixels = scenes.render(clear="white", sort=sort)
    assert pixels[:, 0, ::9, 0].tolist() == [[*row, 50, 60] for row in reds]
