"""A group equals its contents drawn through a render target."""

import pickle
from contextlib import ExitStack

import numpy as np
import pytest
from calls import CALLS, POINTS, SHEET, TEXTURE
from painter import noise, render, solid, worst
from tiled_files import tile_layer, write_json

import glsprites as gs
from glsprites.batch.scratch import Scratch
from glsprites.batch.state import BLENDS, GROUP_BLENDS

SIZE, MARGIN = (64, 48), 16
CAMERAS = [None, gs.Camera((33.25, 20.5), zoom=2), gs.Camera((30, 24), zoom=0.6, rotation=25)]
OUTLINE = gs.effects.outline("red", width=2)


def through_a_target(manager, draw, camera=None):
    """Return a function that blits what `draw` draws, with a margin round the view."""
    target = gs.RenderTarget((SIZE[0] + 2 * MARGIN, SIZE[1] + 2 * MARGIN))
    other = gs.SpriteManager(manager.device)
    draw(other)
    other.finish_draw(clear=(0, 0, 0, 0), target=target, camera=camera or gs.Camera((32, 24)))
    return lambda drawer=manager, **look: drawer.blit(target, (-MARGIN, -MARGIN), **look)


@pytest.mark.parametrize("camera", CAMERAS, ids=str)
@pytest.mark.parametrize("state", [{}, {"screen_sized": True}, {"antialias": True}], ids=str)
def test_a_plain_group_of_any_call_is_that_call(manager, state, camera):
    """This fails wherever a group's box is too small for what it holds."""
    for name, call in CALLS.items():
        with manager.state(offset=(20, 15), scale=0.5, **state):
            call(manager, shadow_depth=3)
            expected = render(manager, camera=camera)
            with manager.group():
                call(manager, shadow_depth=3)
        assert expected.any()
        np.testing.assert_array_equal(render(manager, camera=camera), expected, name)


@pytest.mark.parametrize("name", ["blit", "turned", "circles", "polygon", "polyline", "line"])
def test_a_members_pad_has_room(manager, name):
    with manager.state(offset=(20, 15), scale=0.5):
        with manager.state(effect=OUTLINE):
            CALLS[name](manager)
        expected = render(manager, camera=CAMERAS[2])
        with manager.group(), manager.state(effect=OUTLINE):
            CALLS[name](manager)
    np.testing.assert_array_equal(render(manager, camera=CAMERAS[2]), expected)


def contents(drawer):
    CALLS["draw_many"](drawer)
    with drawer.state(blend="add"):
        CALLS["SpriteLayer"](drawer, opacity=0.5)
    drawer.draw(gs.TileLayer(SHEET, [[0] * 9], (18, 14), order=-1))


@pytest.mark.parametrize("camera", CAMERAS[:2], ids=str)
@pytest.mark.parametrize("effect", [False, OUTLINE])
@pytest.mark.parametrize("blend", BLENDS)
def test_its_look_applies_to_the_whole(manager, blend, effect, camera):
    look = {"opacity": 0.6, "tint": "gold", "shadow_depth": 4}
    blit = through_a_target(manager, contents, camera)
    with manager.state(blend=blend, effect=effect, clip=(2, 3, 55, 45)):
        with manager.state(shadow_color=(0, 0, 0, 128)):
            blit(**look)
        expected = render(manager, clear=(20, 90, 200, 200))
        with manager.group(**look):
            contents(manager)
    drawn = render(manager, clear=(20, 90, 200, 200), camera=camera)
    np.testing.assert_array_equal(drawn, expected)


def test_a_translucent_groups_shadow_does_not_glow(manager):
    with manager.group(shadow_depth=6):
        manager.draw_rect((0, 0, 9, 9), (0, 0, 0, 160))
    assert render(manager)[12, 12].tolist() == [0, 0, 0, 80]


def test_nested_groups_stack_effects_and_survive_a_reset():
    flash = gs.effects.flash("white", amount=0.5)
    with gs.Device.headless(SIZE) as device:
        manager = gs.SpriteManager(device)

        def flashing(drawer):
            blit = through_a_target(manager, lambda other: other.blit(SHEET[0], (60, 3)))
            with drawer.state(effect=flash):
                blit(drawer)

        with manager.state(effect=OUTLINE):
            through_a_target(manager, flashing)()
        expected = render(manager)
        for _ in range(2):
            with manager.group(effect=OUTLINE), manager.group(effect=flash):
                manager.blit(SHEET[0], (60, 3))
            np.testing.assert_array_equal(render(manager), expected)
            device.reset()


def w3c(mode, under, over):
    def hard_light(b, s):
        return np.where(s <= 0.5, b * 2 * s, b + (2 * s - 1) - b * (2 * s - 1))

    d = np.where(under <= 0.25, ((16 * under - 12) * under + 4) * under, np.sqrt(under))
    with np.errstate(all="ignore"):
        return {
            "darken": np.minimum(under, over),
            "lighten": np.maximum(under, over),
            "overlay": hard_light(over, under),
            "color-dodge": np.where(
                under == 0, 0, np.where(over == 1, 1, np.minimum(1, under / (1 - over)))
            ),
            "color-burn": np.where(
                under == 1, 1, np.where(over == 0, 0, 1 - np.minimum(1, (1 - under) / over))
            ),
            "hard-light": hard_light(under, over),
            "soft-light": np.where(
                over <= 0.5,
                under - (1 - 2 * over) * under * (1 - under),
                under + (2 * over - 1) * (d - under),
            ),
            "difference": abs(under - over),
            "exclusion": under + over - 2 * under * over,
        }[mode]


def mixed(mode, under, over, alpha, under_alpha=1):
    """Return premultiplied levels, given straight colours."""
    source = (1 - under_alpha) * over + under_alpha * w3c(mode, under, over)
    return 255 * (alpha * source + (1 - alpha) * under_alpha * under)


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("mode", GROUP_BLENDS)
def test_the_further_blends_follow_the_w3c(manager, mode, is_nested):
    rng = np.random.default_rng(3)
    under, over = noise(rng, *SIZE), noise(rng, 40, 30)
    under[:20:2, :, :3], over[:9, ::2, :3] = (0, 255, 255), (255, 0, 255)
    with ExitStack() as stack:
        if is_nested:
            stack.enter_context(manager.group())
        manager.blit(gs.Texture(under), (0, 0))
        with manager.group(blend=mode, opacity=0.8):
            manager.blit(gs.Texture(over), (7, 5))
    expected = under[..., :3].astype(float)
    expected[5:35, 7:47] = mixed(mode, expected[5:35, 7:47] / 255, over[..., :3] / 255, 0.8)
    assert worst(render(manager)[..., :3], expected.round()) <= 1


def test_each_mixes_with_its_shadow_its_effect_and_the_one_before(manager):
    for _ in range(2):
        with manager.group(blend="difference"):
            manager.draw_rect((0, 0, 9, 9), "white")
    with manager.group(
        blend="difference", shadow_depth=2, effect=gs.effects.flash("white", amount=1)
    ):
        manager.draw_rect((20, 0, 9, 9), "black")
    drawn = render(manager, clear=(200, 100, 0))[..., :3]
    assert (
        worst(
            drawn[[4, 0, 4, 10], [4, 20, 24, 30]],
            [(200, 100, 0), (55, 155, 255), (155, 205, 255), (100, 50, 0)],
        )
        <= 1
    )


def test_over_a_translucent_backdrop_it_shows_its_own_colour_in_part(manager):
    with manager.group(blend="overlay"):
        manager.draw_rect((0, 0, 9, 9), (200, 50, 120))
    expected = mixed("overlay", np.array([1, 0.2, 0.6]), np.array([200, 50, 120]) / 255, 1, 0.4)
    assert worst(render(manager, clear=(255, 51, 153, 102))[0, 0, :3], expected) <= 1


def test_many_groups_share_their_passes(manager):
    dot = solid((200, 0, 0), 2, 2)
    for number in range(300):
        with manager.group(opacity=0.5), manager.state(offset=(number % 20 * 3, number // 20 * 3)):
            manager.blit(dot, (0, 0))
            with manager.state(blend="add"):
                manager.blit(dot, (0, 0))
    stats = manager.finish_draw(clear="black")
    assert (stats.draw_calls, stats.quads) == (3, 900)
    assert np.unique(manager.device.read()[..., 0], return_counts=True)[1].tolist() == [1872, 1200]


def test_groups_that_fill_several_scratch_targets_are_all_drawn():
    with gs.Device.headless((1100, 1030)) as device:
        manager = gs.SpriteManager(device)
        for x in range(3):
            with manager.group(tint=(10 + x, 0, 0)):
                manager.draw_rect((x, 0, 1, 1), "white")
                manager.draw_rect((1099, 1029, 1, 1), "white")
        assert render(manager)[0, :4, 0].tolist() == [10, 11, 12, 0]


def test_a_group_takes_only_the_room_of_what_is_in_view(manager, monkeypatch):
    sizes, take = [], Scratch.take
    monkeypatch.setattr(Scratch, "take", lambda self, size: sizes.append(size) or take(self, size))
    with manager.group(effect=OUTLINE):
        manager.draw_rect((60, 10, 1e6, 5), "white")
        manager.blit(TEXTURE, (-9000, 9000))
    with manager.group():
        manager.blit(TEXTURE, (500, 0))
    with manager.group(blend="darken", shadow_depth=2):
        pass
    assert manager.finish_draw().draw_calls == 2
    assert len(sizes) == 1 and max(sizes[0]) <= 4 + 2 + 1


def portrait(drawer, x, **look):
    with drawer.group(**look):
        drawer.draw_rect((x, 4, 10, 10), "gold")
        with drawer.group(blend="mask"):
            drawer.draw_circle((x + 5, 9), 4, "white")


def test_masked_groups_take_only_their_own_room_and_share_their_calls(manager, monkeypatch):
    sizes, take = [], Scratch.take
    monkeypatch.setattr(Scratch, "take", lambda self, size: sizes.append(size) or take(self, size))
    for x in range(0, 60, 10):
        portrait(manager, x)
    assert manager.finish_draw(clear=(0, 0, 0, 0)).draw_calls == 5
    assert sum(width * height for width, height in sizes) < SIZE[0] * SIZE[1] / 2
    drawn = manager.device.read()[..., 3]
    manager.draw_circles([(x + 5, 9) for x in range(0, 60, 10)], 4, "white")
    np.testing.assert_array_equal(drawn, render(manager)[..., 3])


@pytest.mark.parametrize("blend", ["alpha", "replace"])
def test_a_dissolve_moves_with_a_masked_or_a_wiping_group(manager, blend):
    def at(x):
        portrait(manager, x, blend=blend, effect=gs.effects.dissolve(amount=0.5))
        return render(manager)[:, x : x + 10]

    assert at(4).any() and (at(4) == at(9)).all()


@pytest.mark.parametrize("pad", [0, 1.25, 1.5, 1.75])
def test_a_replacing_group_wipes_all_but_its_padded_picture_at_its_order(manager, pad):
    solid_red = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(1, 0, 0, 1); }", pad=pad)
    manager.draw_rect((9 - pad, 7 - pad, 36 + 2 * pad, 28 + 2 * pad), "red")
    expected = render(manager)
    with manager.group(blend="replace", effect=solid_red, order=2, shadow_depth=5):
        manager.blit(TEXTURE, (9, 7))
    manager.draw_rect((0, 0, *SIZE), "lime", order=1)
    np.testing.assert_array_equal(render(manager, clear="navy"), expected)


def test_a_mask_with_nothing_in_view_wipes_its_clip(manager):
    scenes = gs.SceneBatch(manager.device, 2, SIZE)
    with scenes.state(clip=(0, 0, 9, 9)), scenes.group(blend="mask"):
        scenes.draw_rect((0, 0, *SIZE), "white")
    drawn = scenes.render(clear="navy", cameras=[(32, 24), (900, 0)], channels=4)
    assert (drawn[..., 3] == 0).sum(axis=(1, 2)).tolist() == [0, 81]


def test_a_texts_dissolve_stays_put_when_something_else_turns(manager):
    def picture(rotation):
        with manager.group(effect=gs.effects.dissolve(amount=0.5)):
            manager.draw_text(gs.Font.default(24), "Wig", (4, 2))
        with manager.group():
            manager.blit(SHEET[0], (50, 46), rotation=rotation)
        return render(manager)[:32]

    assert picture(0).any() and (picture(0) == picture(10)).all()


@pytest.mark.parametrize("effect", [False, gs.effects.flash()])
def test_what_is_outside_a_clip_casts_its_shadow_into_it(manager, effect):
    group = manager.group(blend="darken", effect=effect, shadow_depth=6)
    with manager.state(clip=(10, 10, 40, 30)), group:
        manager.draw_rect((0, 0, 9, 30), "red")
    assert worst(render(manager, clear="white")[20, [9, 10, 14, 15], 1], [255, 127, 127, 255]) <= 1


def test_it_sorts_as_one_item_and_has_one_id(manager):
    with manager.group(order=1, mask_id=7):
        manager.draw_rect((0, 0, 2, 1), "red", order=9, mask_id=3)
        manager.draw_rect((0, 0, 3, 1), "lime", order=-9)
    manager.draw_rect((0, 0, 4, 1), "blue")
    manager.draw_rect((0, 0, 1, 1), "white", order=2)
    ids = np.zeros((48, 64), np.uint32)
    assert render(manager, ids=ids)[0, :4, :3].tolist() == [
        [255] * 3,
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
    ]
    assert ids[0, :4].tolist() == [0, 7, 7, 0]


@pytest.mark.parametrize("blend", ["alpha", "soft-light"])
def test_each_scene_has_a_group_of_its_own(manager, monkeypatch, blend):
    monkeypatch.setattr("glsprites.scenes._MOST_PIXELS_A_PASS", 2 * 64 * 48)
    scenes, amounts = gs.SceneBatch(manager.device, 3, SIZE), np.array([0.2, 0.5, 1])
    cameras, blur = np.array([(32, 24), (10, 40), (900, 0)]), gs.effects.blur(2)
    with scenes.group(effect=blur, blend=blend, effect_params=amounts, opacity=[1, 0.5, 1]):
        scenes.draw_many(SHEET, np.stack([POINTS, POINTS[::-1], POINTS]), [0, 1, 2, 3, 0, 1])
        contents(scenes)
    drawn = scenes.render(clear="teal", cameras=cameras, zoom=[1, 2, 1], channels=4)
    for scene in range(3):
        look = {"effect_params": amounts[scene], "opacity": [1, 0.5, 1][scene]}
        with manager.group(effect=blur, blend=blend, **look):
            manager.draw_many(SHEET, POINTS[:: (1, -1, 1)[scene]], [0, 1, 2, 3, 0, 1])
            contents(manager)
        camera = gs.Camera(cameras[scene], zoom=[1, 2, 1][scene])
        np.testing.assert_array_equal(drawn[scene], render(manager, clear="teal", camera=camera))


def test_a_recording_with_groups_can_be_pickled(manager):
    recorder = gs.SpriteManager()
    for drawer in recorder, manager:
        with drawer.group(opacity=0.5):
            contents(drawer)
            drawer.blit(TEXTURE, (9, 9))
    expected, copy = render(manager), pickle.loads(pickle.dumps(recorder))
    copy.device = manager.device
    assert (render(copy) == expected).all()


def test_mistakes_are_named_and_leave_the_manager_working(manager):
    with manager.group(opacity=0.5):
        manager.draw_rect((5, 5, 9, 9), "blue")
        manager.abort_draw()
        manager.draw_rect((0, 0, 1, 1), "red")
        with pytest.raises(RuntimeError, match="inside a group"):
            manager.finish_draw()
    with pytest.raises(ValueError, match="16 deep"), ExitStack() as stack:
        for _ in range(17):
            stack.enter_context(manager.group())
    with pytest.raises(KeyError), manager.group(blend="add", effect=OUTLINE):
        raise KeyError
    with pytest.raises(TypeError, match="scale"):
        manager.group(scale=2)
    with pytest.raises(ValueError, match="only a group"), manager.state(blend="overlay"):
        pass
    manager.draw_rect((1, 0, 1, 1), "lime")
    drawn = render(manager)
    assert (
        drawn[0, :2].tolist() == [[255, 0, 0, 128], [0, 255, 0, 255]] and drawn[..., 3].sum() == 383
    )


@pytest.mark.parametrize("mode", ["difference", "color-burn"])
def test_a_tiled_layer_with_a_further_blend_is_a_group(manager, tmp_path, mode):
    def picture(layer, **group):
        tilemap = gs.TileMap.load(write_json(tmp_path, layer))
        with manager.group(**group) if group else ExitStack():
            manager.draw(tilemap)
        return render(manager, clear=(90, 160, 220))

    drawn = picture(tile_layer() | {"mode": mode})
    assert (drawn == picture(tile_layer(), blend=mode)).all()
    assert (drawn != picture(tile_layer())).any()


def test_a_tiled_layer_with_a_further_blend_keeps_its_id(manager, tmp_path):
    scenes, ids = gs.SceneBatch(manager.device, 1, SIZE), np.zeros((3, 48, 64), np.uint32)
    for number, mode in enumerate(["add", "overlay"]):
        tilemap = gs.TileMap.load(write_json(tmp_path, tile_layer() | {"mode": mode}))
        tilemap.mask_id = 5
        manager.draw(tilemap)
        manager.finish_draw(ids=ids[number])
    scenes.draw(tilemap)
    scenes.render(clear="black", ids=ids[2:])
    assert ids[0].max() == 5 and (ids == ids[0]).all()
