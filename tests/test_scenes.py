import numpy as np
import pytest
from calls import CALLS
from painter import noise, render
from PIL import Image

import glsprites as gs
from glsprites import scenes as scenes_module

SIZE = 63, 47


@pytest.fixture(scope="module")
def sheet():
    return gs.Sheet.grid(noise(np.random.default_rng(0), 18, 14, False), (9, 7), anchor="center")


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("fancy", [False, True])
def test_each_scene_equals_the_same_scene_drawn_alone(manager, sheet, channels, fancy):
    rng, count, n, size = np.random.default_rng(1), 12, 15, (33, 21)
    positions, frames = rng.uniform(-8, 40, (count, n, 2)), rng.integers(0, 4, (count, n))
    cameras, clears = rng.uniform(5, 25, (count, 2)), rng.integers(0, 256, (count, 4))
    look = {"visible": rng.random((count, n)) < 0.8, "order": positions[..., 1]}
    if fancy:
        look |= {
            "rotation": rng.uniform(0, 360, (count, n)),
            "scale": rng.uniform(-3, 3, (count, n, 2)),
            "tint": rng.integers(0, 256, (count, n, 3)),
            "shadow_depth": rng.integers(0, 4, (count, n)),
        }
    backdrop = gs.Texture(noise(rng, 20, 30))
    batch = gs.SceneBatch(manager.device, count, size)
    batch.blit(backdrop, (0, 0), order=-99)
    batch.draw_many(sheet, positions, frames, **look)
    scenes = batch.render(clear=clears, cameras=cameras, channels=channels, sort=True)
    assert scenes.shape == (count, 21, 33, channels) and not manager.device.read().any()
    for i, scene in enumerate(scenes):
        manager.blit(backdrop, (0, 0), order=-99)
        manager.draw_many(sheet, positions[i], frames[i], **{k: v[i] for k, v in look.items()})
        options = {"clear": clears[i], "camera": gs.Camera(cameras[i]), "sort": True}
        alone = render(manager, target=gs.RenderTarget(size), **options)
        assert (scene == alone[..., :channels]).all()


def assert_scenes_are_as_if_alone(manager, record, cameras, **options):
    """Compare pixels and ids. `record` takes a drawer, and a scene's number or else all."""
    count, target = len(cameras), gs.RenderTarget(SIZE)
    clears = np.random.default_rng(0).integers(0, 256, (count, 4))
    record(batch := gs.SceneBatch(manager.device, count, SIZE), slice(None))
    ids, own_ids = np.ones((count, *SIZE[::-1]), np.uint32), np.ones(SIZE[::-1], np.uint32)
    positions, zooms, angles = zip(
        *((c.position, c.zoom, c.rotation) for c in cameras), strict=True
    )
    lenses = {"cameras": positions, "zoom": zooms, "rotation": angles}
    pixels = batch.render(clear=clears, channels=4, ids=ids, **lenses, **options)
    for scene, camera in enumerate(cameras):
        record(manager, scene)
        own = {"clear": clears[scene], "camera": camera, "target": target, "ids": own_ids}
        np.testing.assert_array_equal(pixels[scene], render(manager, **own, **options))
        np.testing.assert_array_equal(ids[scene], own_ids)
        assert own_ids.any()


CAMERAS = [
    gs.Camera((31, 23)),
    gs.Camera((30.5, 22), zoom=0.7, rotation=200),
    gs.Camera((35.2, 21), zoom=1.3, rotation=-33),
]


@pytest.mark.parametrize("name", [name for name in CALLS if name != "leaning"])
def test_every_call_is_as_if_alone_under_each_scenes_own_camera(manager, monkeypatch, name):
    monkeypatch.setattr(scenes_module, "_MOST_PIXELS_A_PASS", 2 * SIZE[0] * SIZE[1])

    def record(drawer, scene):
        CALLS[name](drawer, shadow_depth=2, mask_id=9)

    assert_scenes_are_as_if_alone(manager, record, CAMERAS)


def test_a_quad_that_the_driver_fills_is_as_if_alone_but_for_ties(manager):
    CALLS["leaning"](batch := gs.SceneBatch(manager.device, 3, SIZE))
    scenes = batch.render(clear="navy", channels=4, rotation=(angles := [0, 200, -33]))
    for scene, angle in zip(scenes, angles, strict=True):
        CALLS["leaning"](manager)
        camera, target = gs.Camera((31, 23), rotation=angle), gs.RenderTarget(SIZE)
        alone = render(manager, clear="navy", camera=camera, target=target)
        assert (scene != alone).any(axis=2).sum() <= 3


@pytest.mark.parametrize(("sort", "lens"), [(True, {}), (False, {"zoom": 1.5, "rotation": 200})])
def test_bulk_calls_and_tiles_take_a_leading_axis_of_scenes(manager, sheet, sort, lens):
    rng, shape = np.random.default_rng(2), (3, 7)
    starts, ends = rng.uniform(-5, 60, (2, *shape, 2))
    rects = np.dstack([starts, rng.uniform(-20, 20, (*shape, 2))])
    colors, sizes = rng.integers(100, 256, (*shape, 4)), rng.uniform(0, 9, shape)
    tiles = rng.integers(-1, 4, (3, 4, 6))
    look = {
        "mask_id": rng.integers(0, 2**24, shape),
        "order": rng.integers(-2, 3, shape),
        "visible": rng.random(shape) < 0.8,
        "opacity": rng.uniform(0.7, 1, shape),
        "shadow_depth": rng.integers(0, 3, shape),
    }

    def record(drawer, scene):
        own = {name: array[scene] for name, array in look.items()}
        drawer.draw(gs.TileLayer(sheet, tiles[scene], (9, 7)))
        drawer.draw_rects(rects[scene], colors[scene], outline=sizes[scene], **own)
        drawer.draw(gs.SpriteLayer(sheet, ends[0], order=1, mask_id=range(7)))
        with drawer.state(clip=(4, 6, 50, 33)):
            drawer.draw_lines(starts[scene], ends[scene], colors[scene], width=sizes[scene], **own)
        drawer.draw_circles(ends[scene], sizes[scene], colors[scene], **own)
        drawer.draw_many(sheet, starts[scene], **own)

    cameras = [gs.Camera(position, **lens) for position in rng.uniform(20, 30, (3, 2))]
    assert_scenes_are_as_if_alone(manager, record, cameras, sort=sort)


@pytest.mark.parametrize("clear", ["navy", (200, 90, 30, 99), ["navy", "#a0b0c044"]])
def test_one_channel_is_pillows_grey(device, clear):
    batch, frames = gs.SceneBatch(device, 2, SIZE), {}
    for channels in 1, 4:
        CALLS["draw_many"](batch)
        frames[channels] = batch.render(clear=clear, channels=channels)
    assert frames[1].shape == (2, 47, 63, 1)
    for grey, rgba in zip(*frames.values(), strict=True):
        np.testing.assert_array_equal(grey[..., 0], Image.fromarray(rgba).convert("L"))


def test_each_scene_is_cleared_as_a_manager_clears(manager):
    colors = np.random.default_rng(0).integers(0, 256, (40, 4))
    scenes = gs.SceneBatch(manager.device, 40, (3, 2)).render(clear=colors, channels=4)
    for scene, color in zip(scenes, colors, strict=True):
        assert (scene == render(manager, clear=color)[0, 0]).all()
    named = gs.SceneBatch(manager.device, 2, (1, 1)).render(clear=["red", "blue"])
    assert named.ravel().tolist() == [255, 0, 0, 0, 0, 255]


def test_more_scenes_than_a_surface_holds(device):
    count = device._context.max_size // 50 * 2 + 7
    dots = gs.Sheet.from_images([np.full((1, 1, 3), 255, np.uint8)])
    batch, out = gs.SceneBatch(device, count, (5, 50)), np.ones((count, 50, 5, 3), np.uint8)
    index = np.arange(count)
    tints = np.stack([index % 256, index // 256, index * 0 + 9], axis=1)[:, None]
    batch.draw_many(dots, np.stack([index % 5, index % 50], axis=1)[:, None], tint=tints)
    assert batch.render(clear="black", out=out) is out
    expected = np.zeros_like(out)
    expected[index, index % 50, index % 5] = tints[:, 0]
    assert (out == expected).all()
    assert not batch.render(clear="black").any()


def test_arrays_may_be_shared_by_scenes_or_by_a_scenes_sprites(device):
    dots = gs.Sheet.from_images([np.full((1, 1, 3), shade, np.uint8) for shade in (1, 2, 3)])
    batch = gs.SceneBatch(device, 2, (2, 2))
    batch.draw_many(dots, [(0, 0), (1, 0)], np.array([0, 1]))
    batch.draw_many(dots, [(0, 1), (1, 1)], np.array([[1], [2]]))
    assert batch.render(clear="black")[..., 0].tolist() == [[[1, 2], [2, 2]], [[1, 2], [3, 3]]]


def test_bad_arguments_are_named_and_lose_nothing(device, sheet):
    batch = gs.SceneBatch(device, 2, (8, 8))
    batch.blit(sheet[0], (4, 4))
    with pytest.raises(ValueError, match=r"\(2, n, 2\)"):
        batch.draw_many(sheet, np.zeros((3, 5, 2)))
    for bad in (
        {"cameras": np.zeros((3, 2))},
        {"channels": 2},
        {"out": np.zeros(3)},
        {"clear": (1,)},
        {"clear": ["red"] * 3},
        {"zoom": [1, 0]},
        {"zoom": [1, 2, 3]},
        {"rotation": [0, np.inf]},
        {"ids": np.zeros((2, 8, 8), np.int32)},
        {"ids": np.zeros((8, 8), np.uint32)},
    ):
        with pytest.raises(ValueError, match=next(iter(bad))):
            batch.render(**{"clear": "black"} | bad)
    assert batch.render(clear=[0, 0, 0]).any()
    with pytest.raises(gs.DeviceError, match="past the limit"):
        gs.SceneBatch(device, 1, (1, 100_000)).render(clear="black")
