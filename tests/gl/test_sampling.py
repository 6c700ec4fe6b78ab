"""What an effect reads: its own texels, its pad, the `gs_` values, and pictures as uniforms."""

import copy
import itertools
import pickle

import numpy as np
import pytest
from painter import noise, premultiplied, render, solid, worst

import glsprites as gs

FILTERS = "nearest", "linear", "sharp"
POSES = [
    {"position": position, "scale": scale, "rotation": rotation}
    for position, scale, rotation in itertools.product(
        [(32, 24), (32.5, 24.5), (31.3, 23.75)],
        [1, (-1, 1), (1, -1), 2, (-2.5, 1.5), 0.5],
        [0, 90, 180, 270, 45, 200.3],
    )
]
WHITE = "vec4 effect(vec4 c, vec2 uv) { return vec4(1.0); }"
LOOKUP = "uniform sampler2D t; vec4 effect(vec4 c, vec2 uv) { return texture(t, uv); }"


def returning(expression, head="", **options):
    return gs.Effect(f"{head} vec4 effect(vec4 c, vec2 uv) {{ return {expression}; }}", **options)


def drawn(manager, effect, frame, position=(0, 0), **look):
    with manager.state(effect=effect):
        manager.blit(frame, position, **look)
    return render(manager)


def among_red(texels, filter="nearest"):
    """Return a frame of these texels, from a sheet that is red all round it."""
    sheet = np.pad(texels, ((3, 3), (3, 3), (0, 0)))
    sheet[:3] = sheet[-3:] = sheet[:, :3] = sheet[:, -3:] = 255, 0, 0, 255
    return gs.Frame(gs.Texture(sheet, filter=filter), (3, 3, *texels.shape[1::-1]))


def without_red(width=7, height=5):
    texels = noise(np.random.default_rng(0), width, height)
    texels[..., 0] = 0
    return texels


REDDEST = """
vec4 effect(vec4 c, vec2 uv) {
    float red = c.r;
    for (int y = -4; y <= 4; y++) for (int x = -4; x <= 4; x++) {
        red = max(red, gs_texel(uv + vec2(x, y) * 0.5 / gs_size).r);
        red = max(red, gs_texel(vec2(x, y) * 0.25).r);
    }
    return vec4(red * 1e6, gs_texel(vec2(0.5)).a, 0.0, 1.0);
}
"""


@pytest.mark.parametrize("pad", [0, 0.5, 3])
@pytest.mark.parametrize("filter", FILTERS)
def test_gs_texel_never_gives_a_neighbour_in_the_sheet_or_the_atlas(manager, filter, pad):
    effect, reds = gs.Effect(REDDEST, pad=pad), [solid((255, 0, 0), 7, 5) for _ in range(2)]
    alone = gs.Texture(without_red(), filter=filter)
    for texture in reds[0], alone, reds[1]:
        manager.blit(texture, (0, 0))
    render(manager)
    for frame, pose in itertools.product([among_red(without_red(), filter), alone], POSES):
        pixels = drawn(manager, effect, frame, **pose)
        assert pixels[..., 1].any() and not pixels[..., 0].any(), pose


@pytest.mark.parametrize("pad", [0, 0.5, 3])
@pytest.mark.parametrize("filter", FILTERS)
def test_gs_texel_of_uv_is_the_pixels_own_texel_and_a_pad_moves_nothing(manager, filter, pad):
    frame = among_red(without_red(), filter)
    own, given = returning("gs_texel(uv)", pad=pad), returning("c", pad=pad)
    for pose in POSES:
        plain = drawn(manager, None, frame, **pose)
        assert (drawn(manager, given, frame, **pose) == plain).all(), pose
        assert worst(drawn(manager, own, frame, **pose), plain) <= (filter != "nearest"), pose


@pytest.mark.parametrize("source", [(2.5, 1.25, 4, 3), (5, 3, 16, 11), (6, 4, -5, -3)], ids=str)
@pytest.mark.parametrize("width", [24, -13.5])
def test_gs_texel_follows_fractional_wrapped_and_reversed_sources(manager, source, width):
    sprite = gs.Sprite(manager, (30.5, 9, width, 18), gs.Texture(without_red()))
    sprite.source_left, sprite.source_top, sprite.source_width, sprite.source_height = source
    sprite.draw()
    plain = render(manager)
    with manager.state(effect=returning("gs_texel(uv)", pad=2)):
        sprite.draw()
    assert plain.any() and (render(manager) == plain).all()


@pytest.mark.parametrize("step", [(2, 0), (-1, 1), (0, -2)], ids=str)
def test_a_step_of_whole_texels_lands_on_that_texel_even_in_the_pad(manager, step):
    texels = without_red()
    effect = returning(f"gs_texel(uv - vec2{step} / gs_size)", pad=3)
    moved = np.roll(np.pad(texels, ((3, 3), (3, 3), (0, 0))), step, axis=(1, 0))
    bigger = gs.Frame(gs.Texture(moved), anchor=(3, 3))
    for pose in POSES:
        if pose["position"] == (31.3, 23.75):  # No pixel's centre lies on a texel's edge.
            expected = drawn(manager, None, bigger, **pose)
            assert (drawn(manager, effect, among_red(texels), **pose) == expected).all(), pose


def test_a_pad_grows_the_quad_and_its_shadow_by_texels(manager):
    effect, texture = gs.Effect(WHITE, pad=2), solid((9, 9, 9), 4, 3)
    padded = drawn(manager, effect, texture, (20, 12), scale=(3, 2), shadow_depth=5)
    manager.draw_rect((14, 8, 24, 14), "white", shadow_depth=5)
    assert (padded == render(manager)).all()


def test_a_source_of_no_size_gets_no_pad(manager):
    sprite = gs.Sprite(manager, (20, 12, 8, 6), solid((9, 9, 9), 8, 6))
    sprite.source_width = sprite.source_height = 0
    pictures = []
    for pad in 0, 2:
        with manager.state(effect=gs.Effect(WHITE, pad=pad)):
            sprite.draw()
        pictures.append(render(manager))
    assert (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize("pad", [-1, 5000, float("nan"), "2"])
def test_a_bad_pad_is_refused(pad):
    with pytest.raises((ValueError, TypeError), match="pad"):
        gs.Effect(WHITE, pad=pad)


def test_gs_texel_is_straight_and_untinted_from_a_target_too(manager):
    target, texture = gs.RenderTarget((1, 1)), solid((200, 100, 50, 51))
    manager.blit(texture, (0, 0))
    manager.finish_draw(target=target)
    for picture in texture, target:
        effect = returning("vec4(gs_texel(uv).rga, 1.0)")
        pixels = drawn(manager, effect, picture, tint="navy", opacity=0.5)
        assert pixels[0, 0].tolist() == [200, 100, 51, 255]


def test_gs_size_gs_tint_and_gs_pixel(manager):
    frame, look = among_red(without_red()), {"scale": 3, "tint": (10, 20, 30, 40)}
    wanted = {
        "vec4(gs_size / 255.0, 0.0, 1.0)": [7, 5, 0, 255],
        "vec4(gs_tint.gba, 1.0)": [20, 30, 40, 255],
        "vec4(gs_pixel * 2.0 / 255.0, 0.0, 1.0)": [25, 19, 0, 255],
    }
    for expression, color in wanted.items():
        assert drawn(manager, returning(expression), frame, (5, 3), **look)[9, 12].tolist() == color


def test_false_switches_an_outer_effect_off(manager):
    effect = returning("vec4(gain)", "uniform float gain;", uniforms={"gain": 0})
    with manager.state(effect=effect):
        with manager.state(effect=False):
            effect.uniforms["gain"] = 1
            manager.draw_rect((0, 0, 1, 1), "red")
        manager.draw_rect((1, 0, 1, 1), "red")
    assert render(manager)[0, :2].tolist() == [[255, 0, 0, 255], [255] * 4]


@pytest.mark.parametrize("declared", ["vec2 v[3]", "vec2 v[N]", "vec2[3] v"])
def test_a_short_array_keeps_nothing_of_a_longer_one(manager, declared):
    head = f"const int N = 3; uniform {declared}; // The uniform v[1] is the middle.\n"
    effect = returning("vec4(v[0].y, v[1].x, v[2].y, 1.0)", head)
    with manager.state(effect=effect):
        for x, count in enumerate([3, 1, 0, 2]):
            effect.uniforms["v"] = [(1, 1)] * count
            manager.draw_rect((x, 0, 1, 1), "red")
    assert (render(manager)[0, :4, :3] // 255).tolist() == [
        *([1, 1, 1], [1, 0, 0], [0, 0, 0], [1, 1, 0])
    ]
    effect.uniforms["v"] = 1, 2, 3
    with pytest.raises(ValueError, match="v takes numbers in 2s"):
        drawn(manager, effect, solid((9, 9, 9)))


def test_a_comment_does_not_make_a_uniform_an_array(manager):
    head = "// The uniform v[0] is red.\nuniform vec4 v;"
    with pytest.raises(ValueError, match="v takes 4 numbers, not 8"):
        drawn(manager, returning("v", head, uniforms={"v": [1] * 8}), solid((9, 9, 9)))


def test_a_sampled_texture_is_upright_straight_and_repeats(manager):
    texels = noise(np.random.default_rng(1), 7, 5, opaque=False)
    effect = returning(
        "vec4(texture(t, uv * 3.0 - 1.0).rga, 1.0)",
        "uniform sampler2D t;",
        uniforms={"t": gs.Texture(texels)},
    )
    pixels = drawn(manager, effect, solid((9, 9, 9), 21, 15))
    assert (pixels[:15, :21, :3] == np.tile(texels[..., [0, 1, 3]], (3, 3, 1))).all()


def test_a_sampled_target_is_upright_and_premultiplied(manager):
    texels, target = noise(np.random.default_rng(1), 7, 5, opaque=False), gs.RenderTarget((7, 5))
    manager.blit(gs.Texture(texels), (0, 0))
    manager.finish_draw(target=target)
    effect = returning("vec4(texture(t, uv).rgb, 1.0)", "uniform sampler2D t;")
    effect.uniforms["t"] = target
    pixels = drawn(manager, effect, solid((9, 9, 9), 7, 5))
    assert worst(pixels[:5, :7, :3], premultiplied(texels / 255)[..., :3] * 255) <= 1


def test_a_sampled_texture_follows_its_writes_and_its_filter(manager):
    texture, quad = solid((0, 0, 0), 2, 1), solid((9, 9, 9), 4, 1)
    effect = gs.Effect(LOOKUP, uniforms={"t": texture})
    assert drawn(manager, effect, quad)[0, :4, 0].tolist() == [0] * 4
    texture.write(np.full((1, 1, 3), 200, np.uint8), (1, 0))
    assert drawn(manager, effect, quad)[0, :4, 0].tolist() == [0, 0, 200, 200]
    texture.filter = "linear"
    assert worst(drawn(manager, effect, quad)[0, :4, 0], [50, 50, 150, 150]) <= 1


def test_each_draw_call_samples_the_picture_of_its_time(manager):
    effect = gs.Effect(LOOKUP)
    with manager.state(effect=effect):
        for x in range(12):
            effect.uniforms["t"] = solid((x, 0, 0))
            manager.draw_rect((x, 0, 1, 1), "white")
    assert render(manager)[0, :12, 0].tolist() == list(range(12))


def summing(count):
    """Return an effect whose red has one bit from each of so many samplers."""
    head = "".join(f"uniform sampler2D t{n};" for n in range(count))
    terms = " + ".join(f"texture(t{n}, uv)" for n in range(count))
    return returning(
        terms, head, uniforms={f"t{n}": solid((1 << n % 8, 0, 0)) for n in range(count)}
    )


def test_eight_samplers_and_arrays_of_them(manager):
    assert drawn(manager, summing(8), solid((9, 9, 9)))[0, 0].tolist() == [255, 0, 0, 255]
    effect = returning("texture(t[0], uv) + texture(t[1], uv)", "uniform sampler2D t[2];")
    effect.uniforms["t"] = [solid((1, 0, 0)), solid((0, 2, 0))]
    assert drawn(manager, effect, solid((9, 9, 9)))[0, 0].tolist() == [1, 2, 0, 255]


RED = solid((255, 0, 0))
MISTAKES = {
    "the sampler t has no texture": gs.Effect(LOOKUP),
    "the sampler t takes a Texture or a RenderTarget": gs.Effect(LOOKUP, uniforms={"t": 3}),
    "at most 8 textures": summing(9),
    "t is no sampler2D": returning("t", "uniform vec4 t;", uniforms={"t": RED}),
    "t takes 2 textures, not 1": returning(
        "texture(t[1], uv)", "uniform sampler2D t[2];", uniforms={"t": RED}
    ),
    "t must be a sampler2D": returning("texture(t, uv.xyy)", "uniform samplerCube t;"),
    "i must be a sampler2D": returning("vec4(texture(i, uv))", "uniform highp isampler2D i;"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_with_a_sampler_is_named_and_changes_no_pixel(manager, message):
    before = render(manager, clear="teal")
    with pytest.raises(ValueError, match=message):
        drawn(manager, MISTAKES[message], RED)
    assert (manager.device.read() == before).all()
    assert drawn(manager, gs.Effect(LOOKUP, uniforms={"t": RED}), RED)[0, 0, 0] == 255


def test_a_target_cannot_be_sampled_while_it_is_drawn_into(manager):
    target = gs.RenderTarget((4, 4))
    with manager.state(effect=gs.Effect(LOOKUP, uniforms={"t": target})):
        manager.blit(RED, (0, 0))
    with pytest.raises(ValueError, match="cannot be drawn into itself"):
        manager.finish_draw(target=target)


def test_effects_survive_a_reset_a_copy_and_a_pickle():
    effect = returning("texture(t, uv) + gs_texel(uv) * gs_params.x", "uniform sampler2D t;", pad=1)
    effect.uniforms["t"] = solid((0, 70, 0))
    with gs.Device.headless((4, 1)) as device:
        manager = gs.SpriteManager(device)
        for each in effect, effect, copy.deepcopy(effect), pickle.loads(pickle.dumps(effect)):
            pixels = drawn(manager, each, RED, (1, 0), effect_params=0.2)
            assert pixels[0, :, :2].tolist() == [[0, 70], [51, 70], [0, 70], [0, 0]]
            device.reset()
