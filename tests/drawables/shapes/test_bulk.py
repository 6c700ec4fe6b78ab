"""The three bulk calls give the pixels of their loops."""

import pickle

import numpy as np
import pytest
from painter import render, solid

import glsprites as gs

COUNT = 40
STATES = [{}, {"antialias": True}, {"screen_sized": True}, {"blend": "add", "clip": (5, 5, 50, 30)}]


def calls(rng, grid):
    """Return each call's name, its arrays, and the arrays of its own options."""
    starts, ends = (np.round(rng.uniform(-8, 70, (2, COUNT, 2)) * grid) / grid).astype(np.float32)
    sizes = np.round(rng.uniform(0, 5, COUNT) * grid) / grid
    rects, colors = np.hstack([starts, (ends - starts) / 2]), rng.integers(0, 256, (COUNT, 4))
    return [
        ("draw_rect", (rects, colors), {}),
        ("draw_rect", (rects, colors), {"outline": sizes}),
        ("draw_line", (starts, ends, colors), {"width": sizes}),
        ("draw_circle", (starts, 3 * sizes, colors), {}),
        ("draw_circle", (starts, 3 * sizes[::-1], colors), {"outline": sizes}),
    ]


@pytest.mark.parametrize("state", STATES, ids=str)
@pytest.mark.parametrize("grid", [2, 1000])
def test_a_bulk_call_equals_its_loop(manager, grid, state):
    rng = np.random.default_rng(grid)
    camera = None if grid == 2 else gs.Camera((30, 30), zoom=0.8, rotation=20)
    for name, arrays, options in calls(rng, grid):
        visible = rng.random(COUNT) < 0.9
        options |= {
            "shadow_depth": rng.integers(0, 3, COUNT),
            "opacity": rng.uniform(0.5, 1, COUNT),
            "order": rng.integers(0, 4, COUNT),
        }
        with manager.state(**state):
            getattr(manager, name + "s")(*arrays, visible=visible, **options)
        in_bulk = render(manager, camera=camera, sort=True)
        with manager.state(**state):
            for row in np.flatnonzero(visible):
                own = {option: array[row] for option, array in options.items()}
                getattr(manager, name)(*(array[row] for array in arrays), **own)
        assert in_bulk.any()
        np.testing.assert_array_equal(in_bulk, render(manager, camera=camera, sort=True), name)


@pytest.mark.parametrize("blend", ["alpha", "add", "multiply", "replace"])
@pytest.mark.parametrize("depth", [0, 3])
@pytest.mark.parametrize("sort", [False, True])
def test_outlines_among_sprites_equal_their_loop(manager, blend, depth, sort):
    _, (rects, colors), options = calls(np.random.default_rng(depth), 4)[1]
    soft = solid((200, 90, 30, 100), 9, 9)

    def frame(draw_boxes):
        manager.draw_rect((0, 0, 30, 64), (90, 200, 250, 150))
        with manager.state(blend=blend):
            manager.blit(soft, (20, 20), shadow_depth=depth)
            draw_boxes()
            manager.blit(soft, (30, 9), rotation=20)
            manager.draw_circle((9, 30), 6, (9, 99, 9, 99))
        return render(manager, sort=sort)

    def in_a_loop():
        for rect, color, thick in zip(rects, colors, options["outline"], strict=True):
            manager.draw_rect(rect, color, outline=thick, shadow_depth=depth)

    in_bulk = frame(lambda: manager.draw_rects(rects, colors, shadow_depth=depth, **options))
    np.testing.assert_array_equal(in_bulk, frame(in_a_loop))


def test_many_white_outlines_stay_hollow_and_survive_a_pickle(manager):
    recorder = gs.SpriteManager()
    recorder.draw_rects([(0, 0, 40, 40)] * 9000, "white", outline=10)
    copy = pickle.loads(pickle.dumps(recorder))
    manager.draw_rect((0, 0, 40, 40), "white", outline=10)
    expected = render(manager)
    for each in recorder, copy:
        each.device = manager.device
        np.testing.assert_array_equal(render(each), expected)


def test_shapes_share_a_draw_call_with_sprites_and_keep_call_order(manager):
    corners = [(0, 0), (40, 0), (0, 40)]
    draws = [
        lambda color: manager.draw_rects([(0, 0, 9, 9)], color),
        lambda color: manager.draw_rects([(0, 0, 9, 9)], color, outline=3),
        lambda color: manager.draw_polygon(corners, color),
        lambda color: manager.blit(solid(color, 9, 9), (0, 0)),
        lambda color: manager.draw_circles([(3, 3)], 5, color),
        lambda color: manager.draw_polyline(corners, color, width=9),
        lambda color: manager.draw_lines([(0, 0)], [(9, 9)], color, width=3),
        lambda color: manager.draw_circle((3, 3), 5, color),
    ]
    for last in range(len(draws)):
        for index, draw in enumerate(draws[: last + 1]):
            draw((index, 9, 9))
        assert manager.finish_draw(clear="white").draw_calls == 1
        assert manager.device.read()[2, 2].tolist() == [last, 9, 9, 255]


def test_empty_arrays_and_masked_rows_draw_nothing(manager):
    manager.draw_rects([], "red", outline=1)
    manager.draw_lines(np.empty((0, 2)), np.empty((0, 2)), "red")
    manager.draw_circles([], 3, "red")
    manager.draw_circles([(5, 5)], np.ma.masked_invalid([np.nan]), "red")
    assert not render(manager).any()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda m: m.draw_circle((0, 0), -1, "red"), ValueError, "radius"),
        (lambda m: m.draw_circle((0, np.nan), 1, "red"), ValueError, "center"),
        (lambda m: m.draw_circles([(0, 0)], [-1], "red"), ValueError, "radii"),
        (lambda m: m.draw_circles([(0, 0)], 1, None), TypeError, "colors"),
        (lambda m: m.draw_circles([(0, 0)], [1, 2], "red"), ValueError, "radii"),
        (lambda m: m.draw_rects([(0, 0, 1)], "red"), ValueError, "rects"),
        (lambda m: m.draw_rects([(0, 0, 1, np.inf)], "red"), ValueError, "rects"),
        (lambda m: m.draw_rects([(0, 0, 1, 1)], "red", outline=-1), ValueError, "outline"),
        (lambda m: m.draw_lines([(0, 0)], [(1, 1)] * 2, "red"), ValueError, "1 starts, but 2"),
        (lambda m: m.draw_lines([(0, 0)], [(1, np.nan)], "red"), ValueError, "ends"),
    ],
)
def test_bad_arguments_are_named_and_record_nothing(manager, call, error, words):
    with pytest.raises(error, match=words):
        call(manager)
    assert manager.finish_draw().quads == 0


def test_an_outline_of_bytes_may_be_thicker_than_half_their_range(manager):
    manager.draw_rects([(0, 0, 40, 40)], (255, 0, 0, 128), outline=np.array([130], np.uint8))
    in_bulk = render(manager)
    manager.draw_rect((0, 0, 40, 40), (255, 0, 0, 128))
    np.testing.assert_array_equal(in_bulk, render(manager))
