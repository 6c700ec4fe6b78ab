"""Paint order, draw calls, and the atlas that keeps them few."""

import sys

import numpy as np
import pytest
from hosting import has_dual_source
from painter import Canvas, cutout, noise, render, solid, stored_pixels, worst

import glsprites as gs
from glsprites.gl.context.api import GL

PLAIN_EFFECT = "vec4 effect(vec4 color, vec2 uv) { return color; }"


def test_a_shadow_elsewhere_in_a_frame_costs_other_blends_no_calls(manager):
    soft, calls = solid((200, 100, 50, 128), 4, 4), []
    for depth in 0, 2:
        manager.blit(soft, (0, 0), shadow_depth=depth)
        with manager.state(blend="multiply"):
            for x in range(40):
                manager.blit(soft, (x, 9))
        calls.append(manager.finish_draw().draw_calls)
    assert calls[0] == calls[1]


def test_shadowed_sprites_of_64_interleaved_textures_take_one_call(manager):
    rng = np.random.default_rng(0)
    textures = [gs.Texture(cutout(rng, 6, 5)) for _ in range(64)]
    canvas = Canvas((64, 48), (9, 9, 9, 255))
    for index, (x, y) in enumerate(rng.integers(-4, 64, (10_000, 2)).tolist()):
        sprite = gs.Sprite(manager, (x, y, 6, 5), textures[index % 64])
        sprite.shadow_depth = 2
        sprite.draw()
        canvas.draw(sprite.texture.pixels, (x, y, 6, 5), shadow_depth=2)
    stats = manager.finish_draw(clear=(9, 9, 9))
    assert (stats.quads, stats.draw_calls) == (20_000, 1)
    assert worst(manager.device.read(), canvas.pixels) <= 1


@pytest.mark.parametrize("sort", [False, True])
def test_the_later_of_a_pair_is_on_top(manager, sort):
    pair = [solid((255, 0, 0)), solid((0, 255, 0))]
    for index in range(500):
        for texture in pair[:: 1 if index % 2 else -1]:
            manager.blit(texture, (index % 50, index // 50))
    greens = render(manager, sort=sort)[:10, :50, 1].ravel()
    assert (greens == np.arange(500) % 2 * 255).all()


def test_ten_thousand_images_of_which_some_are_new_mid_frame():
    rng = np.random.default_rng(1)
    mosaic = noise(rng, 2400, 2400)
    cells = [(x, y) for y in range(0, 2400, 24) for x in range(0, 2400, 24)]
    textures = [gs.Texture(mosaic[y : y + 24, x : x + 24]) for x, y in cells]
    with gs.Device.headless((2400, 2400)) as device:
        manager = gs.SpriteManager(device)
        for every in (3, 1):
            for texture, cell in zip(textures[::every], cells[::every], strict=True):
                manager.blit(texture, cell)
            stats = manager.finish_draw(clear="black")
        assert stats.draw_calls == 1
        assert (device.read() == mosaic).all()


def test_a_texture_past_the_limit_is_an_error_that_changes_nothing(manager):
    manager.finish_draw(clear="red")
    manager.blit(solid((0, 0, 255), manager.device._context.max_size + 1, 1), (0, 0))
    with pytest.raises(gs.DeviceError, match="past the limit"):
        manager.finish_draw(clear="green")
    manager.blit(solid((0, 0, 255)), (0, 0))
    assert render(manager, clear=None)[0, :2].tolist() == [[0, 0, 255, 255], [255, 0, 0, 255]]


def test_the_room_of_dropped_textures_is_used_again():
    rng = np.random.default_rng(2)
    with gs.Device.headless((8, 8)) as device:
        manager, kept = gs.SpriteManager(device), gs.Texture(noise(rng, 4, 4))
        manager.blit(kept, (0, 0))
        for count in [1] * 30 + [20, 1]:
            for shade in range(count):
                manager.blit(solid((shade, 0, 0), *rng.integers(600, 1500, 2)), (0, 0))
            manager.blit(kept, (0, 0))
            drawn = render(manager)
            assert (drawn[:4, :4] == kept.pixels).all() and drawn[7, 7, 0] == count - 1
            assert count > 1 or stored_pixels(device) <= 2048 * 2048 + 1500 * 1500


def test_only_written_pixels_are_uploaded_and_they_are_read_at_the_end(manager):
    texture = solid((1, 2, 3), 32, 32)
    manager.blit(texture, (0, 0))
    first = manager.finish_draw().bytes_uploaded
    manager.blit(texture, (0, 0))
    quad = manager.finish_draw().bytes_uploaded
    manager.blit(texture, (0, 0))
    texture.write(np.full((2, 3, 3), 200, np.uint8), (5, 6))
    assert (first - quad, manager.finish_draw().bytes_uploaded - quad) == (32 * 32 * 4, 2 * 3 * 4)
    assert (manager.device.read()[:32, :32] == texture.pixels).all()


def test_more_writes_than_the_log_remembers_still_arrive(manager):
    texture = solid((0, 0, 0), 32, 32)
    manager.blit(texture, (0, 0))
    manager.finish_draw()
    for index in range(1024):
        texture.write(np.full((1, 1, 3), index % 251, np.uint8), divmod(index, 32))
    manager.blit(texture, (0, 0))
    assert (render(manager)[:32, :32] == texture.pixels).all()


def test_every_kind_of_call_shares_one_draw_call(manager):
    sheet = gs.Sheet.grid(
        gs.Texture(noise(np.random.default_rng(3), 18, 9), filter="linear"), (9, 9)
    )
    manager.blit(sheet[0], (0, 0), rotation=10, shadow_depth=2)
    manager.draw_many(sheet, [(1, 1), (2, 2)], tint="red")
    manager.draw_rect((0, 0, 9, 9), "blue", outline=1)
    manager.draw_line((0, 0), (5, 9), "white")
    manager.draw_nine_slice(sheet[1], (0, 0, 30, 30))
    manager.draw_text(gs.Font.default(12), "Hi", (0, 0), shadow_depth=1)
    with manager.state(blend="alpha"):
        gs.Sprite(manager, (0, 0, 50, 50), sheet[0].texture).draw()
    assert manager.finish_draw().draw_calls == 1


@pytest.mark.parametrize(
    "state",
    [{"blend": "add"}, {"clip": (0, 0, 9, 9)}, {"effect": gs.Effect(PLAIN_EFFECT)}],
    ids=["blend", "clip", "effect"],
)
def test_a_change_of_state_ends_a_batch_and_an_equal_state_does_not(manager, state):
    texture = solid((9, 9, 9))
    manager.blit(texture, (0, 0))
    for _ in range(2):
        with manager.state(**state):
            manager.blit(texture, (0, 0), shadow_depth=1)
    manager.blit(texture, (0, 0))
    shadows_go_apart = "blend" in state and not has_dual_source(manager.device)
    assert manager.finish_draw().draw_calls == (6 if shadows_go_apart else 3)


def test_a_sheet_over_large_textures_breaks_only_where_they_change(manager):
    sheet = gs.Sheet.from_images(
        [solid((255, 0, 0), 2049, 1), solid((0, 255, 0)), solid((0, 0, 9))]
    )
    frames = [0, 0, 1, 2, 1, 0]
    positions = [(x, 0) for x in range(6)]
    for draw in (manager.draw_many, lambda *args: manager.draw(gs.SpriteLayer(*args))):
        draw(sheet, positions, frames)
        assert manager.finish_draw().draw_calls == 3
        assert (manager.device.read()[0, :6] == [sheet[i].pixels[0, 0] for i in frames]).all()


def test_sorting_is_stable_across_calls_states_and_layers(manager):
    rng = np.random.default_rng(4)
    sheet = gs.Sheet.from_images([cutout(rng, 12, 12) for _ in range(5)])
    calls = []
    for kind in rng.integers(0, 4, 40):
        count = 1 if kind == 0 else 4
        positions, frames = rng.integers(0, 50, (count, 2)), rng.integers(0, 5, count)
        orders = rng.integers(0, 5, count) + 2**40 if kind < 3 else np.full(count, 2**40 + 2)
        state = {"clip": (5, 5, 40, 30)} if kind == 2 else {}
        with manager.state(**state):
            if kind == 0:
                manager.blit(sheet[frames[0]], positions[0], order=orders[0], shadow_depth=2)
            elif kind < 3:
                manager.draw_many(sheet, positions, frames, order=orders, shadow_depth=2)
            else:
                layer = gs.SpriteLayer(sheet, positions, frames, shadow_depth=2, order=orders[0])
                manager.draw(layer)
        calls += [(*each, state) for each in zip(orders, frames, positions, strict=True)]
    drawn = render(manager, sort=True)
    for _, frame, position, state in sorted(calls, key=lambda call: call[0]):
        with manager.state(**state):
            manager.blit(sheet[frame], position, shadow_depth=2)
    assert (render(manager) == drawn).all()


def test_order_counts_unless_sorting_is_off(manager):
    manager.draw_rect((0, 0, 1, 1), "red", order=5)
    manager.draw_rect((0, 0, 1, 1), "blue", order=1)
    assert render(manager, sort=False)[0, 0].tolist() == [0, 0, 255, 255]


def test_batches_start_at_the_right_quad_without_base_instances(monkeypatch):
    """OpenGL 3.3 itself, as macOS has it, cannot start a draw call at another instance."""
    pictures = []
    for extensions in (GL.extensions, set()):
        monkeypatch.setattr(GL, "extensions", extensions)
        with gs.Device.headless((8, 1)) as device:
            manager = gs.SpriteManager(device)
            for x in range(8):
                with manager.state(clip=(x, 0, 1, 1)):
                    manager.draw_rect((0, 0, 8, 1), (x, 0, 0))
            pictures.append(render(manager)[0, :, 0].tolist())
    assert pictures == [list(range(8))] * 2


def python_calls(work):
    calls = []
    sys.setprofile(lambda _, event, __: calls.append(event))
    try:
        work()
    finally:
        sys.setprofile(None)
    return len(calls)


def test_a_still_layer_does_no_work_for_each_picture_of_its_sheet(manager):
    video, counts = solid((1, 1, 1)), []
    for size in (10, 1000):
        layer = gs.SpriteLayer(
            gs.Sheet.from_images([solid((9, 9, 9)) for _ in range(size)]), [(0, 0)]
        )
        for _ in range(3):
            video.write(video.pixels)
            manager.blit(video, (0, 0))
            manager.draw(layer)
            count = python_calls(manager.finish_draw)
        counts.append(count)
    assert counts[1] <= counts[0] + 20


@pytest.mark.parametrize("sort", [False, True])
def test_clipped_widgets_take_work_in_line_with_their_number(manager, sort):
    counts = []
    for size in (30, 300):
        textures = [solid((9, 9, 9)) for _ in range(size)]
        for _ in range(2):
            for x, texture in enumerate(textures):
                with manager.state(clip=(x % 60, 0, 1, 1)):
                    manager.blit(texture, (x % 60, 0))
            count = python_calls(lambda: manager.finish_draw(sort=sort))
        counts.append(count)
    assert counts[1] <= 10 * counts[0]
