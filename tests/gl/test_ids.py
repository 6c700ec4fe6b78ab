"""`ids` has the `mask_id` of the topmost sprite that is at least half opaque."""

import numpy as np
import pytest
from calls import CALLS
from painter import noise, render, solid

import glsprites as gs
from glsprites.batch.state import BLENDS

SIZE = WIDTH, HEIGHT = 64, 48
INVERTED = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(c.rgb, 1.0 - c.a); }")


def stale(shape=(HEIGHT, WIDTH)):
    return np.full(shape, 77, np.uint32)


def ids_of(manager, **options):
    manager.finish_draw(ids=(ids := stale()), **options)
    return ids


def modelled(sprites):
    """Paint ids, given each sprite's alphas, whole-pixel corner, clip and id in paint order."""
    ids, (ys, xs) = np.zeros((HEIGHT, WIDTH), np.uint32), np.indices((HEIGHT, WIDTH))
    for alphas, (left, top), (x, y, width, height), mask_id in sprites:
        rows, columns = ys - top, xs - left
        inside = (rows >= 0) & (rows < len(alphas)) & (columns >= 0) & (columns < alphas.shape[1])
        inside &= (xs >= x) & (xs < x + width) & (ys >= y) & (ys < y + height)
        ids[inside & (alphas[rows * inside, columns * inside] >= 128)] = mask_id
    return ids


@pytest.mark.parametrize("seed", range(24))
def test_seeded_scenes_have_the_ids_of_the_model(manager, seed):
    rng, sort, count = np.random.default_rng(seed), seed % 2 == 1, 5
    images = [noise(rng, *rng.integers(5, 30, 2), opaque=False) for _ in range(3)]
    sheet, items, groups = gs.Sheet.from_images(images), [], []
    blends = "alpha", BLENDS[seed % len(BLENDS)]
    for way in rng.choice(["blit", "draw_many", "layer"], 7):
        corners, frames = rng.integers(-9, 56, (count, 2)), rng.integers(0, 3, count)
        clip = tuple(rng.integers(0, 40, 4)) if rng.random() < 0.3 else (0, 0, *SIZE)
        is_inverted, orders = rng.random() < 0.3, rng.integers(0, 3, count)
        look = {"shadow_depth": rng.integers(0, 5, count), "opacity": rng.choice([1, 0.8], count)}
        if rng.random() < 0.7:
            look["mask_id"] = rng.integers(1, 2**24, count) * (rng.random(count) < 0.7)
        if way == "layer":
            orders[:] = orders[0]
        state = {"clip": clip, "effect": is_inverted and INVERTED, "blend": str(rng.choice(blends))}
        groups.append((state, way, corners, frames, orders, look))
        for row, frame in enumerate(frames):
            alphas = images[frame][..., 3] * look["opacity"][row]
            alphas = np.rint(255 - alphas if is_inverted else alphas)
            mask_id = look["mask_id"][row] if "mask_id" in look else 0
            items.append((orders[row] * sort, (alphas, corners[row], clip, mask_id)))
    for state, way, corners, frames, orders, look in groups:
        with manager.state(**state):
            if way == "layer":
                manager.draw(gs.SpriteLayer(sheet, corners, frames, order=orders[0], **look))
            elif way == "draw_many":
                manager.draw_many(sheet, corners, frames, order=orders, **look)
            else:
                for row in range(count):
                    own = {name: values[row] for name, values in look.items()}
                    manager.blit(sheet[frames[row]], corners[row], order=orders[row], **own)
    expected = modelled(sprite for _, sprite in sorted(items, key=lambda item: item[0]))
    assert expected.any()
    np.testing.assert_array_equal(ids_of(manager, clear="navy", sort=sort), expected)


@pytest.mark.parametrize("name", CALLS)
def test_a_call_has_its_id_where_it_is_opaque_and_its_shadow_hides_none(manager, name):
    CALLS[name](manager, shadow_depth=999)
    is_opaque = render(manager)[..., 3] >= 128

    def draw(**options):
        with manager.state(clip=(0, 0, *SIZE)):  # So that the call has a shader of its own.
            manager.draw_rect((0, 0, *SIZE), "navy", mask_id=1)
        CALLS[name](manager, shadow_depth=3, mask_id=2**24 - 1)
        return render(manager, **options)

    np.testing.assert_array_equal(draw(ids=(ids := stale())), draw())
    assert is_opaque.any()
    np.testing.assert_array_equal(ids, np.where(is_opaque, 2**24 - 1, 1))


def test_the_threshold_is_an_alpha_of_128_after_the_tint(manager):
    for x, (texel, tint) in enumerate([(127, 255), (128, 255), (255, 127), (255, 128), (180, 181)]):
        manager.blit(solid((9, 9, 9, texel)), (x, 0), tint=(255, 255, 255, tint), mask_id=5)
    assert ids_of(manager)[0, :6].tolist() == [0, 5, 0, 5, 5, 0]


def test_ids_last_for_one_frame_and_follow_a_layers_updates(manager):
    layer = gs.SpriteLayer(gs.Sheet.from_images([solid((9, 9, 9))]), [(0, 0), (1, 0)])
    for change, expected in [
        (lambda: None, [0, 0, 0]),
        (lambda: layer.update(1, mask_id=4), [0, 4, 0]),
        (lambda: layer.extend([(2, 0), (1, 0)]), [0, 0, 0]),
        (lambda: layer.update(mask_id=range(1, 5)), [1, 4, 3]),
        (lambda: layer.remove([0, 3]), [0, 2, 3]),
        (manager.device.reset, [0, 2, 3]),
    ]:
        change()
        manager.draw(layer)
        assert ids_of(manager)[0, :3].tolist() == expected
    assert not ids_of(manager).any()


def test_what_lies_under_every_id_is_drawn_only_once(manager):
    for x in range(5):
        with manager.state(clip=(x, 0, 1, 1)):
            manager.draw_rect((0, 0, 9, 9), "red", mask_id=7 * (x == 3))
    assert manager.finish_draw(ids=(ids := stale())).draw_calls == 5 + 2
    assert np.argwhere(ids).tolist() == [[0, 3]]


def test_ids_have_the_shape_of_a_target_or_a_viewport_and_follow_the_camera(manager):
    target, camera = gs.RenderTarget((6, 4)), gs.Camera((100, 100), zoom=2)
    for options in {"target": target}, {"viewport": (20, 9, 6, 4)}:
        manager.draw_rect((100, 99, 1, 1), "red", mask_id=3)
        ids = stale((6, 4)).T  # It need not be contiguous.
        manager.finish_draw(camera=camera, ids=ids, **options)
        assert ids.tolist() == [[0, 0, 0, 3, 3, 0]] * 2 + [[0] * 6] * 2


def test_a_frame_that_is_not_drawn_has_no_ids(manager):
    manager.draw_rect((0, 0, 9, 9), "red", mask_id=3)
    assert not ids_of(manager, viewport=(500, 0, *SIZE)).any()
    with gs.Device.headless(SIZE) as manager.device:
        manager.draw_rect((0, 0, 9, 9), "red", mask_id=3)
    assert not ids_of(manager).any()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"ids": stale((WIDTH, HEIGHT))}, ValueError, r"ids must be a writable uint32 \(48, 64\)"),
        ({"ids": stale().astype(np.int64)}, ValueError, "not int64"),
        ({"ids": np.broadcast_to(np.uint32(0), (HEIGHT, WIDTH))}, ValueError, "writable"),
        ({"ids": True}, TypeError, "ids must be a numpy array"),
        ({"ids": stale(), "depth_test": True}, ValueError, "omit depth_test"),
    ],
)
def test_a_bad_array_is_refused_and_loses_nothing(manager, options, error, words):
    manager.draw_rect((0, 0, 2, 3), "red", mask_id=1)
    with pytest.raises(error, match=words):
        manager.finish_draw(**options)
    assert ids_of(manager).sum() == 6


@pytest.mark.parametrize("name", CALLS)
def test_a_bad_id_is_named(manager, name):
    for bad in -1, 2**24, 1.5, "1":
        with pytest.raises((ValueError, TypeError), match="mask_id"):
            CALLS[name](manager, mask_id=bad)
    assert manager.finish_draw().quads == 0
