"""Blend modes, clips, effects and render targets."""

import numpy as np
import pytest
from hosting import has_dual_source, need_desktop_gl
from painter import cutout, noise, premultiplied, render, solid, worst

import glsprites as gs

FORMULAS = {
    "alpha": lambda s, d: s + d * (1 - s[..., 3:]),
    "add": lambda s, d: np.minimum(s + d, 1),
    "multiply": lambda s, d: s * d + s * (1 - d[..., 3:]) + d * (1 - s[..., 3:]),
    "screen": lambda s, d: s + d - s * d,
    "replace": lambda s, d: s,
    "erase": lambda s, d: d * (1 - s[..., 3:]),
    "mask": lambda s, d: d * s[..., 3:],
}


def background(manager, opaque):
    manager.blit(gs.Texture(noise(np.random.default_rng(0), 64, 48, opaque)), (0, 0))
    manager.finish_draw(clear=(0, 0, 0, 0))
    return manager.device.read(premultiplied=True) / 255


@pytest.mark.parametrize("blend", FORMULAS)
@pytest.mark.parametrize("opaque", [True, False])
def test_each_blend_is_within_a_level_of_its_formula(manager, blend, opaque):
    below, pixels = background(manager, opaque), noise(np.random.default_rng(1), 64, 48, False)
    with manager.state(blend=blend):
        manager.blit(gs.Texture(pixels), (0, 0))
    manager.finish_draw()
    expected = np.rint(FORMULAS[blend](premultiplied(pixels / 255), below) * 255)
    assert worst(manager.device.read(premultiplied=True), expected) <= 1


@pytest.mark.parametrize("blend", FORMULAS)
@pytest.mark.parametrize("soft", [True, False])
def test_shadows_blend_alpha_under_every_mode(manager, blend, soft):
    rng = np.random.default_rng(2)
    texture = gs.Texture(noise(rng, 16, 16, False) if soft else cutout(rng, 16, 16))
    shadows = []
    for mode in ("alpha", blend):
        background(manager, opaque=False)
        with manager.state(blend=mode):
            manager.draw_many(gs.Sheet.from_images([texture]), [(0, 0), (4, 4)], shadow_depth=24)
        calls = manager.finish_draw().draw_calls
        shadows.append(manager.device.read(premultiplied=True)[24:, 24:])
    assert worst(*shadows) <= 1
    if has_dual_source(manager.device):
        assert calls == (4 if blend == "multiply" and soft else 1)


@pytest.mark.parametrize("punch_a_hole", [False, True])
def test_after_an_opaque_clear_soft_shadows_multiply_in_one_call(manager, punch_a_hole):
    sheet = gs.Sheet.from_images([noise(np.random.default_rng(4), 16, 16, opaque=False)])
    results = []
    for clear in ("tan", None):
        manager.finish_draw(clear="tan")
        with manager.state(blend="replace" if punch_a_hole else "add"):
            manager.draw_rect((5, 5, 9, 9), (0, 90, 0, 90))
        with manager.state(blend="multiply"):
            manager.draw_many(sheet, [(0, 0), (4, 4)], shadow_depth=3)
        results.append((manager.finish_draw(clear=clear), manager.device.read(premultiplied=True)))
    if has_dual_source(manager.device):
        assert [stats.draw_calls for stats, _ in results] == [5 if punch_a_hole else 2, 5]
    assert worst(results[0][1], results[1][1]) <= 1


def test_clips_nest_in_screen_pixels_and_leave_the_clear_alone(manager):
    with manager.state(clip=(10, -5, 30, 25.5)), manager.state(clip=(4.6, 8, 20, 100)):
        manager.draw_rect((-900, -900, 2000, 2000), "white")
        with manager.state(clip=(50, 40, 5, 5)):
            manager.draw_rect((-900, -900, 2000, 2000), "red")
        drawn = render(manager, clear="blue", camera=gs.Camera((7, 7), zoom=3, rotation=20))
    expected = np.full((48, 64, 4), (0, 0, 255, 255))
    expected[8:20, 10:25] = 255
    assert (drawn == expected).all()


def test_an_exception_inside_a_state_leaves_the_manager_sound(manager):
    with pytest.raises(ZeroDivisionError), manager.state(blend="add", clip=(0, 0, 1, 1)):
        manager.draw_rect((0, 0, 9, 9), (0, 0, 9))
        raise ZeroDivisionError
    manager.draw_rect((1, 0, 9, 9), (0, 5, 0))
    assert render(manager, clear=(1, 1, 1))[0, :2, :3].tolist() == [[1, 1, 10], [0, 5, 0]]


@pytest.mark.parametrize(
    "state", [{"blend": "burn"}, {"clip": (0, 0, -1, 1)}, {"clip": (1, 2)}, {"effect": "glsl"}]
)
def test_a_bad_state_is_refused(manager, state):
    with pytest.raises((ValueError, TypeError), match=next(iter(state))), manager.state(**state):
        pass


def draw_with(manager, effect, texture=None, **look):
    with manager.state(effect=effect):
        manager.blit(texture or solid((255, 255, 255)), (0, 0), **look)
    return render(manager)


def test_an_effect_gets_straight_tinted_colour_and_uv_across_the_sprite(manager):
    effect = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(uv, c.r * c.a, 1.0); }")
    frame = gs.Frame(solid((200, 0, 0, 128), 30, 30), (5, 5, 10, 4))
    drawn = draw_with(manager, effect, frame, tint=(128, 255, 255))[:4, :10]
    assert worst(drawn[0, :, 0], (np.arange(10) + 0.5) * 25.5) <= 1
    assert worst(drawn[:, 0, 1], (np.arange(4) + 0.5) * 255 / 4) <= 1
    assert worst(drawn[..., 2], 50) <= 1


def test_uniforms_are_those_of_each_draw_call(manager):
    glsl = """
    uniform float red; uniform ivec2 rest; uniform bool on; uniform float unused, curve[3];
    vec4 effect(vec4 c, vec2 uv) { return vec4(red, vec2(rest) / 255.0, on ? curve[1] : 1.0); }
    """
    effect = gs.Effect(glsl, uniforms={"rest": (3, 4), "unused": 1, "on": True, "curve": [0, 1, 0]})
    with manager.state(effect=effect):
        for x, red in enumerate([0.0, 1.0]):
            effect.uniforms["red"] = red
            manager.draw_rect((x, 0, 1, 1), "white")
    effect.uniforms["red"] = 0.5
    with manager.state(effect=gs.Effect(glsl)):
        manager.draw_rect((2, 0, 1, 1), "white")
    assert render(manager)[0, :3].tolist() == [[0, 3, 4, 255], [255, 3, 4, 255], [0, 0, 0, 255]]


def test_a_uniform_defaults_to_its_initialiser(manager):
    need_desktop_gl()  # GLSL ES has none.
    glsl = "uniform float red = 0.2; vec4 effect(vec4 c, vec2 uv) { return vec4(red, 0, 0, 1); }"
    for x, uniforms in enumerate([{"red": 1.0}, {}]):
        with manager.state(effect=gs.Effect(glsl, uniforms=uniforms)):
            manager.draw_rect((x, 0, 1, 1), "white")
    assert render(manager)[0, :2].tolist() == [[255, 0, 0, 255], [51, 0, 0, 255]]


def test_an_effect_may_use_our_names_and_cannot_see_ours(manager):
    glsl = """#version 330
    #define TINTED 0.2
    uniform vec2 camera; uniform float pages; const float frame = 1.0;
    float modulate(float x) { return x * pages; }
    vec4 effect(vec4 source, vec2 pixel) { return vec4(camera, modulate(TINTED), frame); }
    """
    effect = gs.Effect(glsl, uniforms={"camera": (1, 0), "pages": 2})
    assert draw_with(manager, effect)[0, 0].tolist() == [255, 0, 102, 255]
    with pytest.raises(gs.DeviceError, match="view_size"):
        draw_with(manager, gs.Effect("vec4 effect(vec4 c, vec2 uv) { return view_size.xyxy; }"))


def test_a_shadow_takes_its_shape_from_the_effect(manager):
    effect = gs.Effect(
        "vec4 effect(vec4 c, vec2 uv) { return vec4(1, 0, 0, c.a * step(uv.x, .5)); }"
    )
    drawn = draw_with(manager, effect, scale=4, shadow_depth=8)
    assert drawn[8, 8:12].tolist() == [[0, 0, 0, 128]] * 2 + [[0, 0, 0, 0]] * 2


@pytest.mark.parametrize("mistake", ["return colour;", "return c +* 2;", "float f = c; return c;"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_glsl_mistake_gives_the_users_own_line(manager, mistake, newline):
    lines = ["// A comment.", "", "vec4 effect(vec4 c, vec2 uv) {", f"  {mistake}", "}"]
    manager.finish_draw(clear="red")
    with pytest.raises(gs.DeviceError, match="line 4 of the effect") as caught:
        draw_with(manager, gs.Effect(newline.join(lines)))
    assert str(caught.value).endswith(mistake)
    assert render(manager, clear=None)[0, 0].tolist() == [255, 0, 0, 255]


def test_bad_effects_and_uniforms_are_named(manager):
    glsl = "uniform vec3 glow; vec4 effect(vec4 c, vec2 uv) { return vec4(glow, 1); }"
    with pytest.raises(ValueError, match="must define"):
        gs.Effect("void main() {}")
    with pytest.raises(KeyError, match="gloww"):
        gs.Effect(glsl, uniforms={"gloww": 1})
    with pytest.raises(ValueError, match="finite"):
        gs.Effect(glsl, uniforms={"glow": (0, 0, np.nan)})
    with pytest.raises(ValueError, match="glow takes 3 numbers, not 4"):
        draw_with(manager, gs.Effect(glsl, uniforms={"glow": (1, 1, 1, 1)}))


def test_a_target_gives_the_devices_pixels_and_serves_as_a_texture(manager):
    rng = np.random.default_rng(3)
    sheet = gs.Sheet.from_images([cutout(rng, 9, 9)])
    positions, angles = rng.integers(0, 120, (30, 2)) / 2, rng.integers(0, 24, 30) * 15
    target = gs.RenderTarget((64, 48))
    assert not manager.device.read(target).any()
    for where in (None, target):
        manager.draw_many(sheet, positions, rotation=angles, shadow_depth=1.5)
        manager.finish_draw(target=where)
    direct = manager.device.read(premultiplied=True)
    assert (manager.device.read(target, premultiplied=True) == direct).all()
    manager.draw_many(gs.Sheet.grid(target, (32, 48)), [(32, 0), (0, 0)], [0, 1])
    manager.finish_draw(clear=(0, 0, 0, 0))
    assert (manager.device.read(premultiplied=True) == np.roll(direct, 32, axis=1)).all()
    gs.Sprite(manager, (0, 0, 64, 48), target, (0, 5)).draw()
    manager.finish_draw(clear=(0, 0, 0, 0))
    assert (manager.device.read(premultiplied=True) == np.roll(direct, -5, axis=0)).all()


def test_a_target_cannot_be_drawn_into_itself(manager):
    target = gs.RenderTarget((4, 4))
    manager.blit(target, (0, 0))
    with pytest.raises(ValueError, match="into itself"):
        manager.finish_draw(target=target)
    assert render(manager, target=target, clear="red")[0, 0].tolist() == [255, 0, 0, 255]


def test_a_target_that_is_not_really_drawn_may_be_the_target(manager):
    target = gs.RenderTarget((4, 4))
    with pytest.raises(ValueError, match="nope"):
        manager.blit(target, (0, 0), tint="nope")
    manager.draw_many(gs.Sheet.from_images([solid((9, 9, 9)), target]), [(0, 0)])
    assert render(manager, target=target)[0, 0].tolist() == [9, 9, 9, 255]


def test_a_warning_does_not_hide_the_error(manager):
    with pytest.raises(gs.DeviceError, match="line 3 "):
        draw_with(
            manager, gs.Effect("vec4 effect(vec4 c, vec2 uv) {\nfloat a; c *= a;\nreturn no;}")
        )


TYPED = """
// No uniform called ghost
struct Light { float power; };
uniform Light light; uniform vec3 k; uniform float pair[2]; uniform int n; uniform bvec2 on;
vec4 effect(const in vec4 c, const in vec2 uv) {
    return vec4(light.power + k[0], pair[0], float(n) / 255.0, on.y ? 1.0 : 0.0);
}
"""


def test_uniforms_of_every_kind(manager):
    uniforms = {"light.power": 1, "pair": (0.2, 0), "n": 7, "on": (np.False_, True)}
    assert draw_with(manager, gs.Effect(TYPED, uniforms=uniforms))[0, 0].tolist() == [
        255,
        51,
        7,
        255,
    ]


@pytest.mark.parametrize(
    "uniforms", [{"ghost": 1}, {"light": 1}, {"k": [0] * 4}, {"pair": [0] * 4}, {"n": 0.9}], ids=str
)
def test_a_value_that_does_not_fit_its_uniform_is_named(manager, uniforms):
    with pytest.raises((KeyError, ValueError), match=next(iter(uniforms))):
        draw_with(manager, gs.Effect(TYPED, uniforms=uniforms))


def test_a_state_may_decorate_a_function_that_calls_itself(manager):
    @manager.state(blend="add")
    def glow(times):
        manager.draw_rect((0, 0, 1, 1), (10, 0, 0))
        if times > 1:
            glow(times - 1)

    glow(3)
    manager.draw_rect((1, 0, 1, 1), (10, 0, 0))
    manager.draw_rect((1, 0, 1, 1), (10, 0, 0))
    assert render(manager)[0, :2, 0].tolist() == [30, 10]


def test_a_structs_members_may_have_the_names_of_our_own_glsl(manager):
    glsl = """struct Look { float images, frame; }; uniform Look look;
    vec4 effect(vec4 color, vec2 uv) { return vec4(look.images, look.frame, 0, 1); }"""
    with manager.state(effect=gs.Effect(glsl, uniforms={"look.images": 1, "look.frame": 0.2})):
        manager.draw_rect((0, 0, 1, 1), "white")
    assert render(manager)[0, 0].tolist() == [255, 51, 0, 255]


def test_a_multiplied_sprites_shadow_follows_what_is_written_to_its_texture(manager):
    texture, calls = solid((200, 9, 9), 4, 4), []
    for alpha, side in ((255, 1), (128, 1), (255, 4)):
        texture.write(np.full((side, side, 4), alpha, np.uint8))
        with manager.state(blend="multiply"):
            manager.blit(texture, (0, 0), shadow_depth=2)
        calls.append(manager.finish_draw().draw_calls)
    assert calls == ([1, 2, 1] if has_dual_source(manager.device) else [3, 3, 3])
