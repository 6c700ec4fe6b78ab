"""Opacity, and arguments as people write them, on every path."""

import importlib.util

import numpy as np
import pytest
from painter import cutout, render, solid

import glsprites as gs

POSITIONS = np.array([(5.0, 5), (20, 9), (35, 20), (50, 30)])
NAMES = ["b", "a", "b", "c"]
COLORS = ["red", "#00ff0080", "red", "white"]


@pytest.fixture(scope="module")
def sheet():
    rng = np.random.default_rng(0)
    return gs.Sheet.from_images({name: cutout(rng, 8, 8) for name in "abc"})


@pytest.fixture(params=["draw_many", "SpriteLayer", "extend", "update", "SceneBatch"])
def bulk(request, manager, sheet):
    """A function that draws arguments by one of the bulk paths, and returns the pixels."""

    def draw(positions=POSITIONS, **arguments):
        if request.param == "SceneBatch":
            batch = gs.SceneBatch(manager.device, 3, (64, 48))
            batch.draw_many(sheet, positions, **arguments)
            return batch.render(clear=(0, 0, 0, 0), channels=4)[2]
        if request.param == "draw_many":
            manager.draw_many(sheet, positions, **arguments)
        elif request.param == "SpriteLayer":
            manager.draw(gs.SpriteLayer(sheet, positions, **arguments))
        else:
            count = len(positions) if request.param == "update" else 1
            manager.draw(layer := gs.SpriteLayer(sheet, np.full((count, 2), -99)))
            manager.finish_draw()
            getattr(layer, request.param)(positions=positions, **arguments)
            manager.draw(layer)
        return render(manager)

    return draw


def by_blit(manager, sheet, rows=range(4), frames="aaaa", **each):
    for row in rows:
        manager.blit(sheet[frames[row]], POSITIONS[row], **{k: v[row] for k, v in each.items()})
    return render(manager)


def test_opacity_multiplies_the_tints_alpha_in_bulk_as_in_blit(manager, sheet, bulk):
    opacity, tint = [0.3, 1, 0, 0.5], [(255, 9, 9, 255), (9, 255, 9, 99), (9,) * 4, (9, 9, 255, 75)]
    faded = [(*rgb, round(a * part)) for (*rgb, a), part in zip(tint, opacity, strict=True)]
    expected = by_blit(manager, sheet, tint=faded, shadow_depth=[2] * 4)
    assert (
        by_blit(manager, sheet, tint=tint, opacity=opacity, shadow_depth=[2] * 4) == expected
    ).all()
    assert (bulk(tint=tint, opacity=opacity, shadow_depth=2) == expected).all()
    assert (bulk(opacity=0.3) == by_blit(manager, sheet, tint=[(255, 255, 255, 76)] * 4)).all()


def test_every_single_call_takes_opacity(manager, sheet):
    font = gs.Font.default(12)
    calls = [
        lambda color, **look: manager.draw_rect((2, 2, 9, 9), color, **look),
        lambda color, **look: manager.draw_rect((2, 2, 9, 9), color, outline=2, **look),
        lambda color, **look: manager.draw_line((2, 2), (30, 9), color, width=3, **look),
        lambda color, **look: manager.draw_text(font, "Hi", (2, 2), tint=color, **look),
        lambda color, **look: manager.draw_nine_slice(sheet[0], (2, 2, 30, 9), tint=color, **look),
    ]
    for call in calls:
        call((200, 90, 9, 50))
        expected = render(manager)
        call((200, 90, 9, 200), opacity=0.25)
        assert expected.any() and (render(manager) == expected).all()


def test_a_layers_opacity_and_tint_change_apart(manager):
    layer = gs.SpriteLayer(gs.Sheet.from_images([solid((255, 255, 255))]), [(0, 0), (1, 0), (2, 0)])

    def alphas():
        manager.draw(layer)
        return render(manager)[0, :4, 3].tolist()

    layer.update(1, opacity=0.5)
    assert alphas() == [255, 128, 255, 0]
    layer.update(..., tint=(255, 255, 255, 100))
    assert alphas() == [100, 50, 100, 0]
    layer.remove(0)
    layer.extend([(3, 0)])
    assert alphas() == [0, 50, 100, 255]
    layer.update(opacity=1)
    assert alphas() == [0, 100, 100, 255]


def test_float_tints_are_rounded(manager, sheet, bulk):
    floats = np.array([(254.6, 0.4, 99.9), (-0.4, 255.4, 7), (1.2, 2.7, 3.0), (127.6, 9, 200.2)])
    whole = [(255, 0, 100), (0, 255, 7), (1, 3, 3), (128, 9, 200)]
    expected = by_blit(manager, sheet, tint=whole)
    assert (by_blit(manager, sheet, tint=list(map(tuple, floats.tolist()))) == expected).all()
    assert (by_blit(manager, sheet, tint=floats.astype(np.float32)) == expected).all()
    assert (bulk(tint=floats) == expected).all()
    sprite = gs.Sprite(manager, (0, 0, 1, 1), sheet[0].texture)
    sprite.tint = 254.6, 0.4, 99.9, 127.6
    assert sprite.tint == (255, 0, 100, 128)


@pytest.mark.parametrize("dtype", [str, object, np.dtypes.StringDType()], ids=str)
def test_string_arrays_name_frames_and_tints(manager, sheet, bulk, dtype):
    expected = by_blit(manager, sheet, frames=NAMES, tint=COLORS)
    assert (bulk(frames=np.array(NAMES, dtype), tint=np.array(COLORS, dtype)) == expected).all()


def test_a_list_may_mix_names_with_other_values(manager, sheet, bulk):
    expected = by_blit(manager, sheet, frames=NAMES, tint=COLORS)
    tints = [(255, 0, 0), "#00ff0080", "red", [255, 255, 255, 255]]
    assert (bulk(frames=[1, "a", 1, "c"], tint=tints) == expected).all()


@pytest.mark.parametrize("dtype", ["object", "string", "category"])
def test_pandas_columns(manager, sheet, bulk, need, dtype):
    pandas = optional(need, "pandas")
    table = pandas.DataFrame({"frame": NAMES, "tint": COLORS}, dtype=dtype, index=[9, 7, 5, 3])
    table[["x", "y"]] = POSITIONS
    table["turn"] = pandas.array([0, 10, 20, 30], "Int64")
    table["rgb"] = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (9, 9, 9)]
    for tint in ("tint", "rgb"):
        look = {"tint": list(table[tint]), "rotation": [0, 10, 20, 30]}
        drawn = bulk(table[["x", "y"]], frames=table.frame, tint=table[tint], rotation=table.turn)
        assert (drawn == by_blit(manager, sheet, frames=NAMES, **look)).all()


def test_pygames_vectors_rects_and_colours(manager, sheet, bulk, need):
    pygame = optional(need, "pygame")
    scale, color = pygame.Vector2(2, -1.5), pygame.Color(200, 9, 90, 128)
    expected = by_blit(manager, sheet, scale=[(2, -1.5)] * 4, tint=[tuple(color)] * 4)
    assert (by_blit(manager, sheet, scale=[scale] * 4, tint=[color] * 4) == expected).all()
    assert (
        bulk(list(map(pygame.Vector2, POSITIONS.tolist())), scale=scale, tint=color) == expected
    ).all()
    assert gs.hit((6, -2), solid((1, 1, 1), 4, 4), pygame.Vector2(), scale=scale)
    with manager.state(clip=pygame.Rect(0, 0, 2, 1)):
        manager.draw_rect(pygame.Rect(1, 0, 9, 9), color)
    assert np.argwhere(render(manager)[..., 3]).tolist() == [[0, 1]]


def optional(need, name):
    need(importlib.util.find_spec(name), name)
    return importlib.import_module(name)


def hiding(data, row, junk):
    """Mask one item of a row, which hides the whole row, and put junk under the mask."""
    array = np.ma.array(data, mask=np.zeros(np.shape(data), bool), copy=True)
    item = (row, -1)[: array.ndim]
    array.data[item], array.mask[item] = junk, True
    return array


@pytest.mark.parametrize(
    ("name", "data", "junk"),
    [
        ("positions", POSITIONS, np.nan),
        ("frames", [1, 0, 2, 1], 99),
        ("frames", NAMES, "?"),
        ("tint", np.full((4, 3), 200.0), np.inf),
        ("tint", COLORS, "?"),
        ("scale", [1.0, 2, 1, 2], np.nan),
        ("scale", np.full((4, 2), 1.5), np.nan),
        ("rotation", [0.0, 10, 20, 30], np.nan),
        ("opacity", [1, 0.5, 1, 0.5], 9),
        ("shadow_depth", [1.0, 2, 3, 4], np.nan),
        ("visible", [True] * 4, True),
    ],
)
def test_masked_rows_are_hidden(bulk, name, data, junk):
    expected = bulk(**{name: np.array(data)} | {"visible": [True, False, True, True]})
    masked = hiding(np.array(data), 1, junk)
    assert expected.any() and (bulk(**{name: masked}) == expected).all()
    assert not bulk(**{name: np.ma.array(masked.data, mask=True)}).any()


def test_a_layers_row_comes_back_when_no_argument_masks_it(manager):
    sheet, points = gs.Sheet.from_images([solid((255, 255, 255))]), np.array([(0.0, 0), (1, 0)])
    layer = gs.SpriteLayer(sheet, hiding(points, 1, np.nan), scale=hiding(np.ones(2), 1, 0))

    def shown():
        manager.draw(layer)
        return manager.finish_draw().quads, layer.pick((1, 0))

    layer.update(positions=points, visible=True)
    assert shown() == (1, None)
    layer.update(1, scale=1)
    assert shown() == (2, 1)
    layer.update(1, positions=hiding(points, 1, np.nan)[1])
    assert shown() == (1, None)
    assert gs.pick((0, 0), sheet, hiding(np.zeros((3, 2)), 2, 0)) == 1


def test_scenes_may_share_an_x_and_a_y_scale(manager, sheet):
    scales = np.array([(1, 2), (2, 1), (-1, 1), (0.5, 3)])
    batch = gs.SceneBatch(manager.device, 4, (64, 48))
    batch.draw_many(sheet, POSITIONS, scale=scales)
    scenes = batch.render(clear=(0, 0, 0, 0), channels=4)
    assert (scenes == by_blit(manager, sheet, scale=scales)).all()


def test_with_two_scenes_of_two_sprites_a_square_array_has_a_scale_for_each(manager, sheet):
    batch = gs.SceneBatch(manager.device, 2, (64, 48))
    batch.draw_many(sheet, POSITIONS[:2], scale=np.array([(1, 2), (3, 1)]))
    scenes = batch.render(clear=(0, 0, 0, 0), channels=4)
    assert (scenes[1] == by_blit(manager, sheet, rows=(0, 1), scale=(3, 1))).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "kind",
    [np.int8, np.uint8, np.int16, np.uint64, np.float16, np.float32, np.longdouble, np.array],
)
def test_numpy_scalars_of_any_type_draw_as_pythons_do(manager, sheet, kind):
    font, texture = gs.Font.default(12), sheet[0].texture

    def draw(n):
        look = {"tint": (n(120), n(99), n(9)), "opacity": n(1), "shadow_depth": n(2), "order": n(1)}
        pose = {"scale": n(2), "rotation": n(100)}
        with manager.state(clip=(n(1), n(1), n(127), n(127))):
            manager.blit(sheet[0], (n(20), n(9)), **look, **pose)
            manager.draw_many(sheet, [(n(50), n(9))], n(1), **look, **pose)
            manager.draw(gs.SpriteLayer(sheet, [(n(50), n(30))], n(2), **look, **pose))
            manager.draw_text(
                font, "Hi", (n(30), n(20)), width=n(100), anchor="top", **look, **pose
            )
            manager.draw_nine_slice(sheet[1], (n(2), n(40), n(127), n(20)), border=n(2), **look)
            manager.draw_line((n(100), n(40)), (n(3), n(2)), look["tint"], width=n(2))
            manager.draw_rect((n(60), n(3), n(120), n(9)), "red")
            manager.draw_rect((n(55), n(20), n(120), n(120)), "red", outline=n(3))
        sprite = gs.Sprite(manager, (n(1), n(2), n(3), n(4)), texture, (n(1), n(1)), n(2))
        sprite.left, sprite.top, sprite.width, sprite.height = n(9), n(25), n(127), n(9)
        sprite.source_left, sprite.source_width, sprite.current_frame = n(120), n(100), n(3)
        facts = [sprite.bounds, sprite.fill_vertex_array().tolist(), sprite.hit((n(20), n(30)))]
        sprite.draw()
        sprite.rotation, sprite.origin, sprite.top = n(10), (n(2), n(2)), n(2)
        manager.draw_all([sprite] * 60)
        camera = gs.Camera((n(32), n(24)), zoom=n(1), rotation=n(0))
        return facts, render(manager, clear=(n(1), n(2), n(3)), camera=camera, sort=True).tolist()

    assert draw(kind) == draw(int)
