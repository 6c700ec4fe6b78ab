"""`filter="mipmap"`."""

import copy
import gc
import pickle

import numpy as np
import pytest
from filtering import PATHS, area_mean, as_cell, drawn, photograph
from font_files import layout_text
from painter import noise, premultiplied, render, solid, stored_pixels, worst
from PIL import Image
from tiled_files import tile_layer, write_json

import glsprites as gs
from glsprites.device import context_of
from glsprites.model.pyramid import Pyramid

BOTH_KINDS = pytest.mark.parametrize("on_target", [False, True], ids=["texture", "target"])


def stripes(width, height):
    """One white column in four, whose mean is 64. No two neighbouring columns have that mean."""
    return np.tile(np.array([255, 0, 0, 0], np.uint8), (height, width // 4 + 1))[:, :width]


def is_grey(pixels):
    return worst(pixels[..., :3], 64) <= 1


def pyramids():
    gc.collect()
    return [each for each in gc.get_objects() if issubclass(type(each), Pyramid)]


def trilinear(pixels, size):
    """Return the premultiplied picture of some pixels shrunk to a whole size."""

    def bilinear(level):
        for axis, new in (0, size[1]), (1, size[0]):
            old = level.shape[axis]
            places = (np.arange(new) + 0.5) * old / new - 0.5
            level = np.apply_along_axis(
                lambda v, p=places: np.interp(p, range(len(v)), v), axis, level
            )
        return level

    def crowding(level):
        return max(level.shape[1] / size[0], level.shape[0] / size[1]) ** 2

    smaller = premultiplied(pixels / 255) * 255
    while crowding(smaller) > 1:
        larger = smaller
        smaller = area_mean(larger, [(side + 1) // 2 for side in larger.shape[1::-1]])
    share = (crowding(larger) - 1) / (crowding(larger) / crowding(smaller) - 1)
    return bilinear(larger) * (1 - share) + bilinear(smaller) * share


@pytest.mark.parametrize("path", PATHS)
@BOTH_KINDS
def test_shrinking_is_trilinear_and_premultiplied(manager, path, on_target):
    for width, height in (105, 75), (45, 135):
        pixels = noise(np.random.default_rng(1), width, height, opaque=False)
        frame = as_cell(pixels, "mipmap", on_target and manager)
        for times in 3, 5, 15:
            across, down = width // times, height // times
            actual = drawn(manager, path, frame, (2, 1), 1 / times)
            assert (
                worst(actual[1 : 1 + down, 2 : 2 + across], trilinear(pixels, (across, down))) <= 2
            )
            assert np.count_nonzero(actual[..., 3]) == across * down


@pytest.mark.parametrize("path", PATHS)
@BOTH_KINDS
def test_enlarging_is_exactly_linear(manager, path, on_target):
    pixels = noise(np.random.default_rng(2), 11, 9, opaque=False)
    frames = [as_cell(pixels, filter, on_target and manager) for filter in ("mipmap", "linear")]
    for scale in 1, 1.3, 4:
        assert np.array_equal(*(drawn(manager, path, f, (2.3, 1.6), scale) for f in frames))


@pytest.mark.parametrize(
    "source", [(2.25, 1.5, 6.5, 5), (8, 2, 30, 4), (-3, 7, 9, 25), (9, 8, -7, -5)]
)
def test_fractional_wrapping_and_backward_sources_enlarge_as_linear(manager, source):
    pixels, pictures = noise(np.random.default_rng(3), 11, 9), []
    for filter in "mipmap", "linear":
        sprite = gs.Sprite(manager, (9, 2, 40, 35), gs.Texture(pixels, filter=filter), source[:2])
        sprite.source_width, sprite.source_height = source[2:]
        sprite.rotation, sprite.shadow_depth = 10, 2
        sprite.draw()
        pictures.append(render(manager))
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("times", [2, 3, 4, 5.5, 8, 11, 16, 23, 32])
@BOTH_KINDS
def test_a_photograph_is_near_pillows_area_resize(manager, times, on_target):
    size = 37, 27
    pixels = photograph(round(size[0] * times) + 1, round(size[1] * times) - 1)
    frame = as_cell(pixels, "mipmap", on_target and manager)
    manager.blit(frame, (0, 0), scale=np.divide(size, frame.rect[2:]))
    expected = np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BOX), float)
    assert abs(render(manager)[:27, :37] - expected)[..., :3].mean() <= 6


@pytest.mark.parametrize("times", [2, 3, 4, 7, 13, 32])
def test_fine_detail_holds_still_as_it_slides(manager, times):
    def flicker(filter):
        checks = (np.indices((12 * times + 1, 12 * times + 3)).sum(axis=0) % 2 * 255).astype(
            np.uint8
        )
        frame, pictures = as_cell(gs.Texture(checks).pixels, filter), []
        for x in np.linspace(0, 1, 14):
            manager.blit(frame, (x, x * 0.37), scale=1 / times)
            pictures.append(render(manager)[2:11, 2:11])
        return np.ptp(pictures, axis=0).max()

    assert flicker("mipmap") <= 6 and flicker("linear") > 100


@pytest.mark.parametrize("times", [2, 3, 6, 13, 32])
def test_a_photograph_holds_still_as_it_slides(manager, times):
    frame, pictures = as_cell(photograph(30 * times + 1, 20 * times + 3), "mipmap"), []
    for x in np.arange(9) / 8:
        manager.blit(frame, (x, 0), scale=1 / times)
        pictures.append(render(manager)[:19, 2:29, :3].astype(int))
    assert abs(np.diff(pictures, axis=0)).mean(axis=(1, 2, 3)).max() <= 6


@BOTH_KINDS
@pytest.mark.parametrize("size", [(64, 64), (97, 61), (33, 130), (1, 77), (5, 3)])
def test_no_fringe_and_nothing_from_the_cell_beside(manager, on_target, size):
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    pixels[np.random.default_rng(4).random(size[::-1]) < 0.5] = 0, 255, 0, 255
    frame = as_cell(pixels, "mipmap", on_target and manager)
    for number, times in enumerate([1.5, 2, 3, 5, 8, 13, 32, 100] * 3):
        manager.blit(frame, (20.45 + number, 3.45), scale=1 / times, rotation=number // 8 * 33)
    manager.finish_draw(clear=(0, 0, 0, 0))
    red, green, blue, alpha = manager.device.read(premultiplied=True).transpose(2, 0, 1)
    assert alpha.any() and not red.any() and not blue.any() and np.array_equal(green, alpha)


@BOTH_KINDS
def test_a_thin_road_keeps_its_weight_wherever_it_lies(manager, on_target):
    for column in range(40, 150, 7):
        pixels = np.full((65, 195, 4), (0, 0, 0, 255), np.uint8)
        pixels[:, column] = 255
        manager.blit(as_cell(pixels, "mipmap", on_target and manager), (0, 0), scale=1 / 13)
        assert render(manager)[2, :, 0].sum() == pytest.approx(255 / 13, rel=0.2)


@pytest.mark.parametrize("zoom", [0.5, 0.31, 1 / 7, 1 / 32])
@pytest.mark.parametrize("rotation", [0, 25])
def test_a_zoomed_out_tile_layer_has_no_seams(manager, zoom, rotation):
    frame = as_cell(np.full((13, 15, 4), (40, 160, 60, 255), np.uint8), "mipmap")
    manager.draw(gs.TileLayer(gs.Sheet([frame]), np.zeros((300, 300), int), (15, 13)))
    camera = gs.Camera((2200.3, 1900.6), zoom=zoom, rotation=rotation)
    assert (render(manager, camera=camera) == (40, 160, 60, 255)).all()


def test_a_loaded_map_sets_the_filter_of_tiles_tinted_layers_and_images(manager, tmp_path):
    image = {"type": "imagelayer", "name": "sky", "image": "sky.png", "offsetx": 0, "offsety": 16}
    tinted = tile_layer("tinted", tintcolor="#ffff00", offsetx=24)
    path = write_json(tmp_path, tile_layer(data=[1] * 6), tinted | {"data": [1] * 6}, image)
    pixels = gs.Texture(stripes(*Image.open(tmp_path / "square.png").size)).pixels
    pixels[-1, -1, 3] = 128  # A tinted layer makes a copy of a picture with soft texels.
    Image.fromarray(pixels).save(tmp_path / "square.png")
    Image.fromarray(stripes(48, 8)).save(tmp_path / "sky.png")
    camera = gs.Camera((128, 96), zoom=0.25)
    manager.draw(gs.TileMap.load(path, filter="mipmap"))
    red = render(manager, camera=camera)[:6, :12, 0]
    assert worst(red, 64) <= 1
    assert gs.TileMap.load(path).sheet[0].texture.filter == "nearest"
    with pytest.raises(ValueError, match="filter must be one of"):
        gs.TileMap.load(path, filter="smooth")


def test_antialiased_and_screen_sized_sprites_take_the_level_of_their_size_on_screen(manager):
    texture = gs.Texture(stripes(64, 64), filter="mipmap")
    with manager.state(antialias=True, screen_sized=True):
        manager.blit(texture, (0, 0), scale=0.25)
    assert is_grey(render(manager, camera=gs.Camera((8, 6), zoom=4))[:16, :16])


def test_a_wrapping_source_repeats_its_levels_and_keeps_to_its_rows(manager):
    pixels = np.full((40, 36, 4), (255, 0, 255, 255), np.uint8)
    pixels[3:35] = noise(np.random.default_rng(5), 36, 32)
    sprite = gs.Sprite(manager, (0, 0, 180, 32), gs.Texture(pixels, filter="mipmap"), (8, 3))
    sprite.width, sprite.height = 45, 8
    sprite.draw()
    expected = np.tile(area_mean(pixels[3:35], (9, 8)), (1, 6, 1))[:, 2:47]
    assert worst(render(manager)[:8, :45], expected) <= 1.5


def test_shrunk_text_is_its_glyphs_alone_as_their_page_fills(manager):
    font = gs.Font.default(48, filter="mipmap")
    for character in "HoW":
        manager.draw_text(font, character, (3, 2), scale=1 / 4)
        actual = render(manager)
        ((glyph, x, y),) = layout_text(font, character, None, "left")
        left, top, width, height = glyph.rect
        pixels = glyph.texture.pixels[top : top + height, left : left + width]
        alone = gs.Frame(gs.Texture(pixels, filter="mipmap"), None, glyph.anchor)
        manager.blit(alone, (3 + x / 4, 2 + y / 4), scale=1 / 4)
        assert actual.any() and np.array_equal(actual, render(manager))


@pytest.mark.parametrize("path", ["blit", "many", "layer"])
@BOTH_KINDS
def test_it_follows_its_picture_and_its_filter(manager, path, on_target):
    frame = as_cell(gs.Texture(stripes(64, 32)).pixels, "nearest", on_target and manager)
    picture, sheet = frame.texture, gs.Sheet([frame])
    layer = gs.SpriteLayer(sheet, [(0, 0)], scale=0.25)

    def shown():
        if path == "blit":
            manager.blit(frame, (0, 0), scale=0.25)
        elif path == "many":
            manager.draw_many(sheet, [(0, 0)], scale=0.25)
        else:
            manager.draw(layer)
        return render(manager)[:8, :16]

    assert not is_grey(shown())
    picture.filter = "mipmap"
    assert is_grey(shown())
    if on_target:
        manager.draw_rect((11, 9, 4, 4), "red")
        manager.finish_draw(target=picture)
    else:
        picture.write(solid((255, 0, 0), 4, 4).pixels, (11, 9))
    pixels = shown()
    assert tuple(pixels[1, 2]) == (255, 0, 0, 255) and is_grey(pixels[2:])
    picture.filter = "linear"
    assert not is_grey(shown()[2:])


def test_a_sheet_may_be_drawn_into_a_target_that_is_one_of_its_frames(manager):
    target = gs.RenderTarget((8, 8), filter="mipmap")
    sheet = gs.Sheet([gs.Frame(target), gs.Frame(solid((255, 0, 0), 8, 8))])
    for frame, into in (0, None), (1, target), (0, None):
        manager.draw_many(sheet, [(0, 0)], frame)
        pixels = render(manager, target=into)
    assert tuple(pixels[2, 2]) == (255, 0, 0, 255)


def test_cells_that_come_into_view_later_get_their_own_levels(manager):
    pixels = noise(np.random.default_rng(6), 8, 1)
    sheet = gs.Sheet.grid(gs.Texture(pixels.repeat(9, 0).repeat(9, 1), filter="mipmap"), (9, 9))
    for frames in [3], [3, 5], [0, 7, 5], list(range(8)):
        manager.draw_many(sheet, [(x, 0) for x in range(len(frames))], frames, scale=1 / 9)
        assert np.array_equal(render(manager)[0, : len(frames)], pixels[0, frames])


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_a_copy_is_mipmapped_when_its_original_is_gone(manager, clone):
    texture = clone(gs.Texture(stripes(32, 32), filter="mipmap"))
    gc.collect()
    manager.blit(texture, (0, 0), scale=0.25)
    assert is_grey(render(manager)[:8, :8])


def test_it_survives_a_reset():
    texture = gs.Texture(stripes(32, 32), filter="mipmap")
    target = gs.RenderTarget((32, 32), filter="mipmap")
    layer = gs.SpriteLayer(
        gs.Sheet.from_images([texture, target]), [(0, 0), (8, 0)], [0, 1], scale=0.25
    )
    with gs.Device.headless((16, 8)) as device:
        manager = gs.SpriteManager(device)
        for _ in range(2):
            manager.draw(layer)
            pixels = render(manager)
            assert is_grey(pixels[:, :8]) and not pixels[:, 8:].any()
            manager.blit(texture, (0, 0))
            manager.finish_draw(target=target)
            manager.draw(layer)
            assert is_grey(render(manager))
            device.reset()


def test_it_shares_a_draw_call_and_changes_no_other_sprite(manager):
    rng = np.random.default_rng(7)
    others = [gs.Texture(noise(rng, 20, 20), filter=f) for f in ("nearest", "linear", "sharp")]

    def draw_others():
        for number, texture in enumerate(others):
            manager.blit(texture, (number * 20.3, 10), scale=(0.3, 1.7))

    draw_others()
    expected = render(manager)
    manager.blit(gs.Texture(stripes(32, 32), filter="mipmap"), (0, 0), scale=0.25)
    draw_others()
    assert manager.finish_draw(clear=(0, 0, 0, 0)).draw_calls == 1
    pixels = manager.device.read()
    assert is_grey(pixels[:8, :8]) and np.array_equal(pixels[8:], expected[8:])


def test_only_what_changes_is_uploaded_and_dropping_a_texture_frees_its_levels():
    with gs.Device.headless((8, 8)) as device:
        manager = gs.SpriteManager(device)
        texture = gs.Texture(stripes(2048, 1024), filter="mipmap")

        def uploaded(texture):
            manager.blit(texture, (0, 0), scale=0.1)
            return manager.finish_draw().bytes_uploaded - 64

        assert uploaded(texture) == 2048 * 1024 * 6 and uploaded(texture) == 0
        texture.write(stripes(8, 8), (64, 64))
        assert uploaded(texture) < 400
        assert 1.5 <= stored_pixels(device) / (2048 * 1024) < 1.51
        del texture
        manager.finish_draw()
        assert stored_pixels(device) < 10_000


def test_a_sliding_source_does_not_pile_up_pyramids(manager):
    texture = gs.Texture(stripes(400, 256), filter="mipmap")
    sheet, before = gs.Sheet([gs.Frame(texture, (0, 0, 8, 8))]), len(pyramids())
    sprite = gs.Sprite(manager, (0, 0, 256, 256), texture)
    sprite.width = sprite.height = 32
    for sprite.source_left in range(60):
        manager.draw_many(sheet, [(40, 40)])
        sprite.draw()
        assert is_grey(render(manager)[:32, :32])
    assert len(pyramids()) - before <= 9


def test_a_frame_with_no_room_for_its_levels_is_a_clear_error(manager):
    side = context_of(manager.device).max_size
    manager.blit(gs.Texture(stripes(side + 2, 1), filter="mipmap"), (0, 0))
    with pytest.raises(gs.DeviceError, match="with mipmaps, past the limit"):
        manager.finish_draw()
    manager.blit(gs.Texture(stripes(side, 4), filter="mipmap"), (0, 0), scale=0.25)
    assert is_grey(render(manager)[:1])


def test_an_empty_frame_and_a_scale_of_zero_draw_nothing(manager):
    texture = gs.Texture(stripes(8, 8), filter="mipmap")
    manager.blit(gs.Frame(texture, (8, 8, 0, 0)), (3, 3))
    manager.blit(texture, (3, 3), scale=0)
    manager.draw_many(gs.Sheet.from_images([texture]), np.zeros((0, 2)))
    assert not render(manager).any()


@BOTH_KINDS
def test_an_effects_sampler_has_levels_that_follow_the_picture(manager, on_target):
    picture = gs.RenderTarget((64, 32)) if on_target else solid((0, 0, 0), 64, 32)
    glsl = "uniform sampler2D t; vec4 effect(vec4 color, vec2 uv) { return texture(t, uv); }"
    effect = gs.Effect(glsl, uniforms={"t": picture})

    def shown(pixels):
        if on_target:
            manager.blit(gs.Texture(pixels), (0, 0))
            manager.finish_draw(target=picture)
        else:
            picture.write(pixels)
        with manager.state(effect=effect):
            manager.draw_rect((0, 0, 16, 8), "white")
        return render(manager)[:8, :16]

    assert not is_grey(shown(stripes(64, 32)))
    picture.filter = "mipmap"
    assert is_grey(shown(stripes(64, 32)))
    assert is_grey(255 - shown(255 - stripes(64, 32)))
