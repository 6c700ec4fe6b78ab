import numpy as np
import pytest
from painter import noise, render

import glsprites as gs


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
        {"channels": 1},
        {"out": np.zeros(3)},
        {"clear": (1,)},
    ):
        with pytest.raises(ValueError, match=next(iter(bad))):
            batch.render(**{"clear": "black"} | bad)
    assert batch.render(clear=[0, 0, 0]).any()
    with pytest.raises(gs.DeviceError, match="past the limit"):
        gs.SceneBatch(device, 1, (1, 100_000)).render(clear="black")
