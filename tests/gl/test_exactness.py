"""Which pixels a quad covers, and which texels they get."""

import numpy as np
import pytest
from painter import Canvas, noise, render, solid, worst

import glsprites as gs
from glsprites.device import context_of


def random_sprite(rng, manager, textures):
    """A sprite on quarter pixels that may be scaled, mirrored, wrapped or reversed."""
    texture = textures[rng.integers(len(textures))]
    step = rng.choice([1, 2, 4])
    left, top = rng.integers(-12 * step, 60 * step, 2) / step
    width, height = rng.integers(-10 * step, 30 * step, 2) / step
    sprite = gs.Sprite(manager, (left, top, width, height), texture, rng.integers(-20, 30, 2), 3)
    sprite.current_frame = int(rng.integers(7))
    if rng.random() < 0.6:
        sprite.source_width, sprite.source_height = rng.integers(-8, 40, 2).tolist()
    if rng.random() < 0.2:
        sprite.source_left += 0.25
    return sprite


def model_sprite(canvas, sprite):
    row, column = divmod(sprite.current_frame, sprite.frames_across)
    size = sprite.source_width, sprite.source_height
    source = sprite.source_left + column * size[0], sprite.source_top + row * size[1], *size
    box = sprite.left, sprite.top, sprite.width, sprite.height
    canvas.draw(sprite.texture.pixels, box, source, sprite.shadow_depth, sprite.tint)


@pytest.mark.parametrize("seed", range(25))
def test_random_opaque_scenes_equal_the_model_exactly(manager, seed):
    rng = np.random.default_rng(seed)
    textures = [gs.Texture(noise(rng, *rng.integers(1, 40, 2))) for _ in range(4)]
    canvas = Canvas(manager.device.size)
    for _ in range(30):
        sprite = random_sprite(rng, manager, textures)
        sprite.draw()
        model_sprite(canvas, sprite)
    assert worst(render(manager), canvas.pixels) == 0


@pytest.mark.parametrize("seed", range(15))
def test_random_soft_shadowed_tinted_scenes_follow_the_model(manager, seed):
    rng = np.random.default_rng(seed)
    textures = [gs.Texture(noise(rng, 23, 17, opaque=False)) for _ in range(3)]
    background = tuple(rng.integers(0, 256, 4).tolist())
    canvas = Canvas(manager.device.size, background)
    for _ in range(20):
        sprite = random_sprite(rng, manager, textures)
        sprite.shadow_depth, sprite.tint = rng.integers(-2, 12) / 2, rng.integers(0, 256, 4)
        sprite.draw()
        model_sprite(canvas, sprite)
    assert manager.finish_draw(clear=background).draw_calls == 1
    assert worst(manager.device.read(premultiplied=True), canvas.pixels) <= 3


@pytest.mark.parametrize("size", [(1, 1), (37, 29), (2048, 40), (2049, 40), (16381, 9), (9, 9001)])
@pytest.mark.parametrize("zoom", [1, 2, 3, 7])
def test_whole_magnifications_are_exact_at_the_far_end_of_any_texture(manager, size, zoom):
    if max(size) > context_of(manager.device).max_size:
        pytest.skip("the driver's textures cannot be so large")
    pixels = noise(np.random.default_rng(1), *size)
    manager.blit(gs.Texture(pixels), (64 - size[0] * zoom, 48 - size[1] * zoom), scale=zoom)
    expected = pixels[-48:, -64:].repeat(zoom, 0).repeat(zoom, 1)[-48:, -64:]
    assert (render(manager)[-len(expected) :, -expected.shape[1] :] == expected).all()


@pytest.mark.parametrize(("source", "shown"), [(16, 24), (16, 8), (64, 32), (7, 10), (1001, 1919)])
def test_a_scaled_sprite_looks_the_same_wherever_it_is(source, shown):
    pixels = noise(np.random.default_rng(2), source, 1)
    expected = pixels[0, (2 * np.arange(shown) + 1) * source // (2 * shown)]
    lefts = range(0, 4000 - shown, 37)
    with gs.Device.headless((4000, len(lefts))) as device:
        manager = gs.SpriteManager(device)
        sprite = gs.Sprite(manager, (0, 0, source, 1), gs.Texture(pixels))
        sprite.width = shown
        for sprite.top, sprite.left in enumerate(lefts):
            sprite.draw()
        for row, left in zip(render(manager), lefts, strict=True):
            assert (row[left : left + shown] == expected).all()


@pytest.mark.parametrize("surface", [(32, 32), (33, 31)])
@pytest.mark.parametrize("side", [7, 8])
@pytest.mark.parametrize("position", [15, 15.5])
def test_a_centred_checker_is_never_blurred(manager, surface, side, position):
    checker = np.full((side, side, 4), 255, np.uint8)
    checker[np.indices((side, side)).sum(axis=0) % 2 == 1, :3] = 0
    manager.blit(gs.Sheet.from_images([checker], anchor="center")[0], (position, position))
    first = int(np.ceil(position - side / 2 - 0.5))
    expected = np.zeros((*surface[::-1], 4), np.uint8)
    expected[first : first + side, first : first + side] = checker
    assert (render(manager, target=gs.RenderTarget(surface)) == expected).all()


def test_border_texels_are_as_wide_as_the_rest(manager):
    pixels = noise(np.random.default_rng(3), 4, 4)
    manager.blit(gs.Texture(pixels), (0, 0), scale=50)
    drawn = render(manager, target=gs.RenderTarget((200, 200)))
    assert (drawn == pixels.repeat(50, 0).repeat(50, 1)).all()


def test_a_sprite_is_the_same_whatever_else_its_batch_needs(manager):
    rng = np.random.default_rng(4)
    sheet = gs.Sheet.grid(noise(rng, 18, 14, opaque=False), (9, 7), anchor="center")
    positions, frames = rng.integers(0, 60 * 8, (80, 2)) / 8, rng.integers(0, 4, 80)
    manager.draw_many(sheet, positions, frames)
    plain = render(manager)
    manager.draw_many(sheet, positions, frames)
    demanding = gs.Texture(noise(rng, 3, 3), filter="linear")
    manager.blit(demanding, (-50, -50), rotation=30, scale=2, tint="red", shadow_depth=1)
    assert (render(manager) == plain).all()


def test_far_off_and_enormous_quads_are_clipped(manager):
    manager.draw_rect((-1e9, 10, 2e9, 5), "red")
    manager.blit(solid((0, 255, 0), 4, 4), (1e12, -1e12))
    expected = np.zeros((48, 64, 4))
    expected[10:15] = 255, 0, 0, 255
    assert (render(manager) == expected).all()


@pytest.mark.parametrize("through_a_target", [False, True])
def test_an_opaque_surface_stays_opaque(manager, through_a_target):
    picture = solid((255, 0, 0, 128), 8, 8)
    if through_a_target:
        manager.blit(picture, (0, 0))
        manager.finish_draw(target=(picture := gs.RenderTarget((8, 8))))
    manager.blit(picture, (0, 0))
    assert worst(render(manager, clear="blue")[:8, :8], (128, 0, 127, 255)) <= 1


def test_a_screenshot_keeps_straight_alpha(manager):
    manager.blit(solid((255, 0, 0, 128), 8, 8), (4, 4))
    expected = np.zeros((48, 64, 4))
    expected[4:12, 4:12] = 255, 0, 0, 128
    assert worst(render(manager), expected) <= 1
    assert worst(manager.device.read(premultiplied=True)[4, 4], (128, 0, 0, 128)) <= 1


@pytest.mark.parametrize("x", [2.500003, 2.50001, 2.499997, 40.50001])
def test_a_sprite_a_hair_off_a_tie_keeps_its_width_in_any_batch(manager, x):
    texture = solid((9, 9, 9), 8, 1)
    manager.blit(texture, (x, 0))
    alone = render(manager)[0]
    manager.blit(texture, (x, 0))
    manager.draw_rect((60, 40, 2, 2), "black")
    assert alone[:, 3].sum() == 8 * 255 and (render(manager)[0] == alone).all()
