"""Effects and packed sheets: `gs_untrimmed`, and frames as samplers."""

import copy

import numpy as np
import pytest
from painter import noise, render
from tiled_files import tile_layer, write_json

import glsprites as gs

ART = np.zeros((24, 20, 4), np.uint8)
ART[5:21, 3:15] = noise(np.random.default_rng(0), 12, 16)
REPORT = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(gs_untrimmed.xyz / 255.0, 1.0); }")
HEIGHT = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(gs_untrimmed.www / 255.0, 1.0); }")
SAMPLE = """
uniform sampler2D extra;
vec4 effect(vec4 c, vec2 uv) { return texture(extra, gs_pixel / vec2(textureSize(extra, 0))); }
"""


def sheets(filter="nearest"):
    """Return a sheet whose last frame is whole, and one in which it is trimmed and packed."""
    packed = noise(np.random.default_rng(1), 40, 30)
    packed[2:18, 21:33] = ART[5:21, 3:15]
    texture = gs.Texture(packed, filter=filter)
    trimmed = gs.Frame(texture, (21, 2, 12, 16), (-3, -5), untrimmed=(-3, -5, 20, 24))
    whole = gs.Frame(gs.Texture(ART, filter=filter))
    return gs.Sheet([whole, whole]), gs.Sheet([gs.Frame(texture), trimmed])


def layer_in(**state):
    def draw(manager, sheet):
        with manager.state(**state):
            manager.draw(gs.SpriteLayer(sheet, [(0, 0)], 1))

    return draw


WAYS = {
    "blit": lambda m, sheet: m.blit(sheet[1], (0, 0)),
    "sized": lambda m, sheet: m.blit(sheet[1], (0, 0), size=(40, 48), order=1),
    "Sprite": lambda m, sheet: gs.Sprite.from_frame(m, sheet[1]).draw(),
    "draw_many": lambda m, sheet: m.draw_many(sheet, [(0, 0), (30, 9)], 1, order=[2, 1]),
    "layer": layer_in(),
    "moved layer": layer_in(offset=(2, 1)),
    "copied layer": lambda m, sheet: m.draw(copy.deepcopy(gs.SpriteLayer(sheet, [(0, 0)], 1))),
    "tiles": lambda m, sheet: m.draw(gs.TileLayer(sheet, [[1, 1]], (20, 24))),
    "nine_slice": lambda m, sheet: m.draw_nine_slice(sheet[1], (0, 0, 20, 24)),
}


def drawn(manager, effect, way, sheet):
    with manager.state(effect=effect):
        WAYS[way](manager, sheet)
    return render(manager)


@pytest.mark.parametrize("filter", ["nearest", "mipmap"])
@pytest.mark.parametrize("way", WAYS)
def test_a_dissolve_does_not_depend_on_trimming(manager, way, filter):
    effect = gs.effects.dissolve(amount=0.5, grain=2)
    whole, trimmed = (drawn(manager, effect, way, sheet)[..., 3] for sheet in sheets(filter))
    assert whole.any()
    if way == "sized" and filter == "mipmap":  # A filter softens only the untrimmed frame's edge.
        whole, trimmed = whole[12:40, 8:28], trimmed[12:40, 8:28]
    np.testing.assert_array_equal(trimmed, whole)


@pytest.mark.parametrize("way", [way for way in WAYS if way != "nine_slice"])
def test_gs_untrimmed_has_the_corner_and_the_size(manager, way):
    for sheet, corner in zip(sheets(), [(0, 0), (3, 5)], strict=True):
        assert drawn(manager, REPORT, way, sheet)[12, 9].tolist() == [*corner, 20, 255]
        assert drawn(manager, HEIGHT, way, sheet)[12, 9, 0] == 24


def test_what_is_no_frame_is_untrimmed(manager):
    sprite = gs.Sprite.from_frame(manager, sheets()[1][1])
    sprite.source_left -= 1
    with manager.state(effect=REPORT):
        manager.blit(sheets()[1][1], (40, 20))
        sprite.draw()
        manager.draw_polygon([(30, 2), (50, 2), (30, 22)], "white")
    assert render(manager)[9, [9, 33], :3].tolist() == [[0, 0, 12], [0, 0, 1]]


@pytest.mark.parametrize("way", ["blit", "Sprite", "draw_many", "tiles"])
def test_margins_are_not_sent_without_an_effect(manager, way):
    sent, both = [], sheets()
    for sheet in both * 2:
        WAYS[way](manager, sheet)
        sent.append(manager.finish_draw().bytes_uploaded)
    assert sent[2] == sent[3]


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_groups_dissolve_stays_put_as_it_leaves_the_view(manager, is_nested):
    effect = gs.effects.dissolve(amount=0.5)

    def members(x, y):
        manager.draw_rect((x, y, 5, 5), "red")
        manager.draw_rect((x + 4, y + 3, 26, 27), "white")

    def at(x, y):
        with manager.group(effect=effect):
            (manager.group()(members) if is_nested else members)(x, y)
        return render(manager)

    np.testing.assert_array_equal(at(-11, -7)[:23, :19], at(0, 0)[7:30, 11:30])


def test_a_groups_dissolve_moves_just_when_its_picture_does(manager):
    for tenths in range(11):
        with manager.group(effect=gs.effects.dissolve(amount=0.5)):
            manager.draw_rect((5 + tenths / 10, 5, 20, 20), "white")
        left = 5 + (tenths > 5)
        seen = render(manager)[5:25, left : left + 20]
        if not tenths:
            first = seen
        np.testing.assert_array_equal(seen, first, str(tenths))


def scrolling_things(folder):
    """Return functions that each draw something much larger than the view."""
    cells = tile_layer(data=[1, 2, 3, 4, 5] * 240, width=40, height=30)
    far = tile_layer(offsetx=-300, offsety=-200)
    tiles = [{"id": n + 1, "gid": 1, "x": 23 * n, "y": 17 * n + 30} for n in range(12)]
    objects = {"type": "objectgroup", "objects": [t | {"width": 30, "height": 30} for t in tiles]}
    sky = {"type": "imagelayer", "image": "sky.png", "repeatx": True, "repeaty": True}

    def map_of(*layers):
        loaded = gs.TileMap.load(write_json(folder, *layers, width=40, height=30))
        return lambda manager: manager.draw(loaded)

    def inner_groups(manager):
        for n in range(12):
            with manager.group(effect=gs.effects.outline()):
                manager.draw_rect((23 * n, 17 * n, 30, 30), "red")

    def mirrored(manager):
        with manager.state(offset=(0, 300), scale=(2, -2)):
            map_of(cells)(manager)

    return {
        "cells": map_of(cells),
        "a layer out of view": map_of(far, cells),
        "objects": map_of(objects),
        "a repeating image": map_of(sky | {"offsetx": 130, "offsety": 90}),
        "a blend mode": map_of(cells, cells | {"mode": "overlay"}),
        "inner groups": inner_groups,
        "a map in an inner group": lambda manager: manager.group()(map_of(cells))(manager),
        "a mirrored map": mirrored,
    }


def test_a_groups_dissolve_scrolls_with_what_is_culled(manager, tmp_path):
    effect = gs.effects.dissolve(amount=0.5, grain=3)
    for name, draw in scrolling_things(tmp_path).items():
        pictures = []
        for position in (100, 80), (131, 103):
            with manager.group(effect=effect):
                draw(manager)
            pictures.append(render(manager, camera=gs.Camera(position)))
        before, after = pictures[0][23:, 31:], pictures[1][:-23, :-31]
        assert 0.1 < before[..., 3].mean() / 255 < 0.7, name
        np.testing.assert_array_equal(after, before, name)


def test_each_scenes_dissolve_scrolls_with_its_own_camera(manager, tmp_path):
    effect, cameras = gs.effects.dissolve(amount=0.5), [(100, 80), (131, 103)]
    scenes = gs.SceneBatch(manager.device, 2, (64, 48))
    for name, draw in scrolling_things(tmp_path).items():
        with scenes.group(effect=effect):
            draw(scenes)
        pictures = scenes.render(clear=(0, 0, 0, 0), cameras=cameras, channels=4)
        for position, scene in zip(cameras, pictures, strict=True):
            with manager.group(effect=effect):
                draw(manager)
            np.testing.assert_array_equal(scene, render(manager, camera=gs.Camera(position)), name)


def test_a_groups_whole_box_is_all_a_tile_layers_cells(manager):
    sheet = gs.Sheet.from_images([gs.Texture(ART[5:13, 3:11])])
    with manager.group(effect=REPORT):
        manager.draw(gs.TileLayer(sheet, np.zeros((20, 25), int), (8, 8), offset=(-70, -45)))
    assert render(manager)[0, 0].tolist() == [70, 45, 200, 255]


def sampled(manager, frame):
    with manager.state(effect=gs.Effect(SAMPLE, uniforms={"extra": frame})):
        manager.draw_rect((0, 0, 40, 48), "white")
    return render(manager)[:, :40]


@pytest.mark.parametrize("filter", ["nearest", "mipmap"])
def test_a_sampler_repeats_just_its_frame_with_its_margins(manager, filter):
    frame = sheets(filter)[1][1]
    np.testing.assert_array_equal(sampled(manager, frame), np.tile(ART, (2, 2, 1)))


def test_a_sampled_frame_follows_writes_to_its_texture(manager):
    frame, expected = sheets()[1][1], ART.copy()
    sampled(manager, frame)
    frame.texture.write(np.full((4, 4, 4), 255, np.uint8), (19, 0))
    expected[5:7, 3:5] = 255
    np.testing.assert_array_equal(sampled(manager, frame)[:24, :20], expected)


def test_a_sampler_takes_a_frame_of_a_target_but_not_while_that_is_drawn_into(manager):
    packed, target = sheets()[1][1], gs.RenderTarget((40, 30))
    frame = gs.Frame(target, packed.rect, untrimmed=packed.untrimmed)
    assert not sampled(manager, frame).any()
    manager.blit(packed.texture, (0, 0))
    manager.finish_draw(target=target)
    np.testing.assert_array_equal(sampled(manager, frame), np.tile(ART, (2, 2, 1)))
    with manager.state(effect=gs.Effect(SAMPLE, uniforms={"extra": frame})):
        manager.draw_rect((0, 0, 4, 4), "white")
    with pytest.raises(ValueError, match="itself"):
        manager.finish_draw(target=target)


@pytest.mark.parametrize("picture", [gs.Texture(ART), gs.RenderTarget((9, 9))], ids=repr)
@pytest.mark.parametrize("untrimmed", [None, (0, 0, 5, 5)])
def test_an_empty_frame_is_sampled_as_transparent(manager, picture, untrimmed):
    assert not sampled(manager, gs.Frame(picture, (4, 6, 0, 0), untrimmed=untrimmed)).any()


@pytest.mark.parametrize(("x", "pad"), [(9, 0.25), (9, 0.75), (9.3, 0.25), (9.7, 1.5), (9.7, 2)])
def test_a_pad_has_the_pixels_whose_centres_it_holds(manager, x, pad):
    glsl = "vec4 effect(vec4 c, vec2 uv) { return vec4(1.0); }"
    with manager.state(effect=gs.Effect(glsl, pad=pad)):
        manager.blit(gs.Texture(ART), (x, x))
    rows, columns = render(manager)[..., 3].nonzero()
    for drawn, length in (columns, 20), (rows, 24):
        assert [drawn.min(), drawn.max() + 1] == np.ceil(
            [x - pad - 0.5, x + length + pad - 0.5]
        ).tolist()
