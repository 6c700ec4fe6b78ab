"""Which programs are compiled, and when; and that the choice changes no pixel."""

import runpy
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from painter import noise, render

import glsprites as gs
from glsprites.batch.state import BLENDS
from glsprites.cli.expected import SIZE
from glsprites.cli.features import FEATURES
from glsprites.device import context_of, renderer_of
from glsprites.gl import choosing, renderer
from glsprites.gl.llvmpipe import rectangles
from glsprites.gl.programs import Programs

GAME = Path(__file__).parents[2] / "examples/game"
TEXTURE = gs.Texture(noise(np.random.default_rng(0), 16, 16, opaque=False))


class Floor(gs.Sprite):
    def fill_vertex_array(self, out=None):
        vertices = super().fill_vertex_array(out)
        vertices["rhw"][:2] = 0.25
        return vertices


KINDS = [
    lambda m: m.blit(TEXTURE, (20, 0), tint="red"),
    lambda m: m.blit(TEXTURE, (40, 0), rotation=10),
    lambda m: m.blit(TEXTURE, (60, 0), shadow_depth=2),
    lambda m: m.blit(TEXTURE, (80, 0), scale=2),
    lambda m: m.draw_circle((99, 99), 9, "red"),
    lambda m: m.draw_polygon([(0, 0), (9, 0), (4, 9)], "red"),
    lambda m: m.draw_polyline([(0, 0), (9, 0), (4, 9)], "red", width=2),
    lambda m: m.draw_rects([(5, 5, 30, 30)], "red", outline=1),
    lambda m: Floor(m, (0, 0, 16, 16), TEXTURE).draw(),
]


@pytest.fixture
def compiled(monkeypatch):
    """A list that gets each variant that is compiled. llvmpipe's quick path is off."""
    seen, build = [], Programs._build
    monkeypatch.setattr(
        Programs, "_build", lambda p, variant: (seen.append(variant), build(p, variant))[1]
    )
    monkeypatch.setattr(rectangles, "has_quick_rasteriser", lambda driver: False)
    return seen


@pytest.fixture
def open_manager(monkeypatch, compiled):
    """A function that gives a manager on a new device, whose driver is taken for a GPU's or not."""
    devices = []

    def opened(is_software, size=(640, 360)):
        monkeypatch.setattr(renderer, "is_software", lambda name: is_software)
        devices.append(gs.Device.headless(size))
        return gs.SpriteManager(devices[-1])

    yield opened
    for device in devices:
        device.close()


def draw_mixes(manager, frames):
    rng = np.random.default_rng(0)
    for _ in range(frames):
        manager.blit(TEXTURE, (0, 0))
        for kind in KINDS:
            if rng.random() < 0.3:
                kind(manager)
        manager.finish_draw(clear="black", camera=gs.Camera(rng.choice([320, 320.3], 2)))


@pytest.mark.parametrize(("is_software", "programs"), [(False, 1), (True, 2)])
def test_light_frames_of_any_mix_share_programs(open_manager, compiled, is_software, programs):
    draw_mixes(open_manager(is_software), 200)
    assert len(compiled) == programs


@pytest.mark.parametrize("is_software", [False, True])
def test_what_is_prepared_draws_all_but_effects(open_manager, compiled, is_software):
    device = open_manager(is_software, SIZE).device
    with context_of(device):
        renderer_of(device).prepare()
    assert len(compiled) <= 6
    compiled.clear()
    for name, feature in FEATURES.items():
        if not name.startswith(("effect", "reset")):
            feature.scene(device, gs.SpriteManager(device))
    assert compiled == []


def test_in_software_an_effect_serves_any_mix_with_two_programs(open_manager, compiled):
    manager = open_manager(is_software=True)
    with manager.state(effect=gs.effects.flash()):
        draw_mixes(manager, 50)
    assert len(compiled) == 2


def test_on_a_gpu_an_effect_compiles_only_at_its_first_use(open_manager, compiled):
    manager = open_manager(is_software=False)
    layer = gs.SpriteLayer(gs.Sheet.from_images([TEXTURE]), [(0, 0)], shadow_depth=2)
    with manager.state(effect=gs.effects.flash()):
        manager.blit(TEXTURE, (0, 0))
        manager.finish_draw()
        compiled.clear()
        for blend, antialias in product(BLENDS, (False, True)):
            with manager.state(blend=blend, antialias=antialias):
                manager.draw(layer)
                draw_mixes(manager, 3)
    assert compiled == []


@pytest.mark.parametrize("is_software", [False, True])
def test_a_new_width_or_radius_compiles_nothing(open_manager, compiled, is_software):
    manager = open_manager(is_software)
    for size in 1, 1.5, 2, 3.25:
        for effect in gs.effects.outline("gold", size), gs.effects.blur((size, 1)):
            with manager.state(effect=effect):
                manager.blit(TEXTURE, (9, 9))
        manager.finish_draw()
        assert len({each.effect for each in compiled}) == 2
        assert len(compiled) == len(set(compiled)) <= (2 if is_software else 8)


def test_effects_that_pile_up_do_not_push_out_one_in_use(open_manager, compiled, monkeypatch):
    monkeypatch.setattr("glsprites.gl.programs._MOST_PROGRAMS", 3)
    manager, flash = open_manager(is_software=True), gs.effects.flash()
    for number in range(5):
        passing = gs.Effect(f"vec4 effect(vec4 color, vec2 uv) {{ return color * {number}.5; }}")
        for effect in flash, passing:
            with manager.state(effect=effect):
                manager.blit(TEXTURE, (0, 0))
        manager.finish_draw()
    assert len(compiled) == 1 + 5


LARGE = [
    lambda m: m.blit(TEXTURE, (0, 0), scale=40),
    lambda m: m.draw_circle((320, 180), 400, "red"),
    lambda m: m.draw_polygon([(0, 0), (900, 0), (0, 900)], "red"),
    lambda m: m.draw_polyline([(0, 90), (700, 90), (0, 300)], "red", width=200),
    lambda m: Floor(m, (0, 0, 640, 360), TEXTURE).draw(),
    lambda m: m.draw(gs.SpriteLayer(gs.Sheet.from_images([TEXTURE]), np.zeros((800, 2)))),
]


@pytest.mark.parametrize("draw", LARGE)
def test_in_software_a_heavy_mix_soon_gets_its_own_program(open_manager, compiled, draw):
    manager = open_manager(is_software=True)
    for _ in range(10):
        draw(manager)
        manager.finish_draw()
    assert [bool(each.switches) for each in compiled] in ([False], [True, False])


@pytest.mark.parametrize("draw", LARGE)
def test_in_software_a_heavy_frame_now_and_then_does_not(open_manager, compiled, draw):
    manager = open_manager(is_software=True)
    for frame in range(300):
        if frame % 60 == 0:
            draw(manager)
        manager.finish_draw()
    assert all(each.switches for each in compiled)


def test_in_software_a_frame_that_repays_it_alone_has_one_at_once(open_manager, compiled):
    manager = open_manager(is_software=True)
    manager.draw_many(gs.Sheet.from_images([TEXTURE]), np.full((250_000, 2), -99))
    manager.finish_draw()
    assert [bool(each.switches) for each in compiled] == [False]


@pytest.mark.parametrize("order", [0, 1])
def test_sprites_do_not_pay_for_the_shapes_of_other_batches(open_manager, compiled, order):
    manager = open_manager(is_software=True)
    for _ in range(10):
        manager.blit(TEXTURE, (0, 0), scale=40)
        with manager.state(blend="add"):
            manager.draw_polyline([(0, 0), (9, 0), (4, 9)], "red", order=order)
            manager.draw_circle((9, 9), 3, "red", order=order)
        manager.finish_draw()
    (special,) = (each for each in compiled if not each.switches)
    assert not special.features & {"BLENDED", "MESHES", "SHAPES"}


def test_in_software_a_light_mix_never_does(open_manager, compiled):
    manager = open_manager(is_software=True)
    for _ in range(600):
        manager.blit(TEXTURE, (0, 0), rotation=5)
        manager.finish_draw()
    assert len(compiled) == 1


def test_on_a_gpu_only_a_very_long_batch_does(open_manager, compiled):
    manager, sheet = open_manager(is_software=False), gs.Sheet.from_images([TEXTURE])
    for count in choosing.LONG_BATCH // 10, choosing.LONG_BATCH:
        manager.draw_many(sheet, np.full((count, 2), -99))
        manager.finish_draw()
    assert [bool(each.switches) for each in compiled] == [True, False]


@pytest.mark.parametrize("is_software", [False, True])
def test_a_window_has_its_programs_before_its_first_frame(
    display, open_manager, compiled, is_software
):
    open_manager(is_software)  # For its idea of the driver.
    with gs.Window((160, 120)) as window:
        assert not window.device.read().any()
        compiled.clear()
        draw_mixes(gs.SpriteManager(window.device), 30)
        assert compiled == []
        window.device.reset()
        assert not window.device.read().any()
        compiled.clear()
        draw_mixes(gs.SpriteManager(window.device), 30)
        assert compiled == []


def test_a_window_has_drawn_with_each_program_and_the_usual_blends(
    display, open_manager, monkeypatch
):
    """llvmpipe makes machine code for each of these at its first draw call."""
    open_manager(is_software=True)
    drawn, execute = set(), renderer.execute

    def watch(gl, steps, view, viewport, general):
        has_depth = general.framebuffer != viewport.framebuffer
        for batch, program, *_ in steps:
            blend = "dual" if "DUAL" in batch.features else batch.state.blend
            drawn.add((program, blend, batch.store.is_premultiplied, has_depth))
        return execute(gl, steps, view, viewport, general)

    monkeypatch.setattr(renderer, "execute", watch)
    with gs.Window((160, 120)) as window:
        warmed, manager = set(drawn), gs.SpriteManager(window.device)
        for blend, depth in ("add", 0), ("multiply", 0), ("screen", 0), ("add", 2):
            with manager.state(blend=blend):
                manager.blit(TEXTURE, (0, 0), shadow_depth=depth)
            manager.finish_draw(clear="black")
        for blend, antialias in ("alpha", False), ("alpha", True), ("add", False):
            with manager.state(blend=blend, antialias=antialias):
                manager.draw(gs.SpriteLayer(gs.Sheet.from_images([TEXTURE]), [(0, 0)]))
        with manager.state(blend="add", antialias=True):
            manager.draw_polyline([(0, 0), (9, 9), (20, 3)], "red")
        manager.blit(gs.RenderTarget((9, 9)), (0, 0), shadow_depth=2)
        manager.finish_draw()
        assert drawn == warmed
        draw_mixes(manager, 9)  # On old Mesa, a frame with a free quad gets a depth buffer.
    assert {each[:3] for each in drawn} == {each[:3] for each in warmed}


def test_on_a_gpu_the_example_game_compiles_only_each_effect_once(
    display, open_manager, compiled, monkeypatch
):
    monkeypatch.syspath_prepend(GAME)
    modules = set(sys.modules)
    main = runpy.run_path(str(GAME / "main.py"))
    for name in {path.stem for path in GAME.glob("*.py")} & (set(sys.modules) - modules):
        del sys.modules[name]
    open_manager(is_software=False)
    with gs.Window(main["VIEW"]) as window:
        compiled.clear()
        manager = gs.SpriteManager(window.device)
        game, effects = main["Game"](manager), []
        for frame in range(24):
            game.use_gift()
            for _ in range(10):
                game.update(1 / 30, np.array([1.0, frame % 3 - 1]))
            main["draw"](manager, game)
            effects += {each.effect for each in compiled}
            compiled.clear()
    assert None not in effects and len(set(effects)) == len(effects)


@pytest.fixture(scope="module")
def both():
    """A function that draws with general programs alone, then with special ones, and compares."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(renderer, "is_software", lambda name: False)
        devices = {10**9: gs.Device.headless(SIZE), 0: gs.Device.headless(SIZE)}

    def compare(draw):
        pictures = []
        for long_batch, device in devices.items():
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(renderer, "is_software", lambda name: False)
                patch.setattr(rectangles, "has_quick_rasteriser", lambda driver: False)
                patch.setattr(choosing, "LONG_BATCH", long_batch)
                pictures.append(draw(device, gs.SpriteManager(device)))
        assert pictures[0].any()
        assert_array_equal(*pictures)

    yield compare
    for device in devices.values():
        device.close()


@pytest.mark.parametrize("name", FEATURES)
def test_each_feature_is_the_same_from_either_kind_of_program(both, name):
    both(lambda device, manager: FEATURES[name].scene(device, manager)[0])


@pytest.mark.parametrize("given", ["gs_params.x", "gs_tint.r - 1.0", "gs_untrimmed.x"])
def test_an_effects_arithmetic_is_the_same_from_either_kind_of_program(both, given):
    effect = gs.Effect(
        "vec4 effect(vec4 color, vec2 uv) { return vec4(vec3(fract("
        f"sin((uv.x * 1.3 + {given}) * 12.9898 + uv.y * 78.233) * 43758.5453)), 1.0); }}"
    )

    def draw(device, manager):
        with manager.state(effect=effect):
            manager.blit(TEXTURE, (0, 0), scale=3)
        return render(manager)

    both(draw)


def test_either_kind_of_program_misses_a_sampler(open_manager, monkeypatch):
    manager = open_manager(is_software=False)
    effect = gs.Effect(
        "uniform sampler2D mask;"
        "vec4 effect(vec4 color, vec2 uv) { return gs_params.x > 0.0 ? texture(mask, uv) : color; }"
    )
    for long_batch in 10**9, 0:
        monkeypatch.setattr(choosing, "LONG_BATCH", long_batch)
        with manager.state(effect=effect):
            manager.blit(TEXTURE, (0, 0))
        with pytest.raises(ValueError, match="mask has no texture"):
            manager.finish_draw()


@pytest.mark.parametrize("seed", range(28))
def test_seeded_scenes_are_the_same_from_either_kind_of_program(both, seed):
    def draw(device, manager):
        rng = np.random.default_rng(seed)
        sheet = gs.Sheet.from_images([noise(rng, 13, 9, opaque=False)], anchor="center")
        sheet[0].texture.filter = ["nearest", "linear", "sharp", "mipmap"][seed % 4]
        looks = {
            "scale": rng.choice([0.3, 0.5, 1, 1.5, 2, -1.7], (12, 2)),
            "rotation": rng.choice([0, 90, 17.3, 200], 12),
            "opacity": rng.random(12),
            "shadow_depth": rng.choice([0, 2.5], 12),
        }
        look = {name: rows for name, rows in looks.items() if rng.random() < 0.6}
        places = rng.integers(0, 160, (12, 2)) / 4
        effect = gs.effects.outline("gold") if seed % 5 == 0 else False
        with manager.state(blend=BLENDS[seed % 7], antialias=seed % 3 == 0, effect=effect):
            manager.draw(gs.TileLayer(sheet, np.zeros((3, 3), int), (13, 9)))
            manager.draw_many(sheet, places, **look)
            manager.draw(gs.SpriteLayer(sheet, places[::-1] + 3, **look))
            for kind in rng.choice(KINDS[5:], 2):
                kind(manager)
            manager.draw_circle(places[0], 7.5, (9, 200, 90, 120))
        camera = gs.Camera((24.3, 16), zoom=rng.choice([1, 1.3]), rotation=rng.choice([0, 0, 25]))
        return render(manager, clear=(90, 20, 200, rng.choice([99, 255])), camera=camera)

    both(draw)
