"""Gradients, textured triangles, the shadows of shapes in many pieces, and bad input."""

import figures
import numpy as np
import pytest
from figures import CENTERS, pairs
from painter import noise, render, worst

import glsprites as gs
from glsprites.drawables.shapes import triangles
from glsprites.drawing import draw_list_of

CORNERS = [(2, 2), (60, 8), (20, 44)]


def vertices(points, **fields):
    array = np.zeros(len(points), gs.VERTEX_DTYPE)
    array["x"], array["y"] = np.transpose(points) - 0.5
    for name, value in ({"rhw": 1, "color": 0xFFFFFFFF} | fields).items():
        array[name] = value
    return array


def weights():
    """Return how much each of `CORNERS` counts at each pixel."""
    matrix = np.hstack([CORNERS, np.ones((3, 1))])
    return np.dstack([pairs(CENTERS), np.ones(CENTERS.shape)]) @ np.linalg.inv(matrix)


def test_a_gradient_is_linear_between_its_corners(manager):
    inside = (weights() > 0.001).all(axis=2)
    manager.draw_polygon(CORNERS, ["red", "lime", "blue"])
    gradient = render(manager)
    assert worst(gradient[inside, :3], 255 * weights()[inside]) <= 0.51
    manager.draw_triangles(None, vertices(CORNERS, color=[0xFFFF0000, 0xFF00FF00, 0xFF0000FF]))
    np.testing.assert_array_equal(render(manager), gradient)


def test_rhw_gives_perspective(manager):
    rhw, colors = [1, 0.25, 2], [0xFFFF0000, 0xFF00FF00, 0xFF0000FF]
    manager.draw_triangles(None, vertices(CORNERS, rhw=rhw, color=colors))
    inside = (weights() > 0.001).all(axis=2)
    mix = weights()[inside] * rhw
    assert worst(render(manager)[inside, :3], 255 * mix / mix.sum(axis=1, keepdims=True)) <= 0.51


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_a_sprites_own_vertices_draw_that_sprite(manager, filter):
    texture = gs.Texture(noise(np.random.default_rng(0), 16, 12), filter=filter)
    sprite = gs.Sprite(manager, (5, 3, 16, 12), texture, (7, 0))  # Its source wraps round.
    sprite.width, sprite.height = 48, 36
    sprite.draw()
    expected = render(manager)
    manager.draw_triangles(texture, sprite.fill_vertex_array(), [0, 1, 2, 2, 1, 3])
    assert worst(render(manager), expected) <= (filter == "linear")


@pytest.mark.parametrize("name", ["draw_polygon", "draw_polyline"])
def test_a_shadow_lies_under_the_whole_shape(manager, name):
    star = pairs(figures.star(np.random.default_rng(1), 30 + 22j, 20, 14))
    getattr(manager, name)(star, "red")
    covered = render(manager)[..., 3] > 0
    getattr(manager, name)(star, "red", shadow_depth=2)
    shadow = np.roll(covered, (2, 2), axis=(0, 1))
    assert (render(manager)[..., 3] == np.where(covered, 255, 128 * shadow)).all()


def test_order_moves_a_whole_shape(manager):
    manager.draw_polygon(CORNERS, "red", order=2)
    alone = render(manager)
    manager.draw_polygon(CORNERS, "red", order=2)
    manager.draw_polygon(CORNERS, "blue", order=1)
    np.testing.assert_array_equal(render(manager, sort=True), alone)


def test_points_are_copied_at_the_call(manager):
    points = np.array(CORNERS, float)
    manager.draw_polygon(points, "red")
    manager.draw_polyline(points, "blue")
    points[:] = 0
    assert {(255, 0, 0), (0, 0, 255)} <= set(map(tuple, render(manager)[..., :3].reshape(-1, 3)))


@pytest.mark.parametrize("antialias", [False, True])
def test_scribbles_finish_and_shapes_with_no_area_draw_nothing(manager, antialias):
    scribble = np.random.default_rng(0).uniform(10, 30, (300, 2))
    with manager.state(antialias=antialias):
        manager.draw_polygon(scribble, "red")
        manager.draw_polyline(scribble, "#ff000080")
        manager.draw_polygon([(40, 5), (50, 15), (60, 25)], "red")
        manager.draw_polyline([(50, 30), (50, 30)], "red", width=5)
        manager.draw_polyline([(40, 40), (60, 40)], "red", width=0)
    alphas = render(manager)[..., 3]
    assert alphas[20, 20] and not alphas[:, 34:].any()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda m: m.draw_polygon(CORNERS[:2], "red"), ValueError, "at least 3 points"),
        (lambda m: m.draw_polyline(CORNERS[:1], "red"), ValueError, "at least 2 points"),
        (lambda m: m.draw_polygon([*CORNERS, (0, np.nan)], "red"), ValueError, "points"),
        (lambda m: m.draw_polygon([1, 2, 3, 4, 5, 6], "red"), ValueError, r"\(n, 2\)"),
        (lambda m: m.draw_polygon(CORNERS, ["red", "blue"]), ValueError, "color"),
        (lambda m: m.draw_polyline(CORNERS, "red", width=-1), ValueError, "width"),
        (lambda m: m.draw_triangles(None, np.zeros((3, 7))), TypeError, "VERTEX_DTYPE"),
        (lambda m: m.draw_triangles(None, vertices(CORNERS[:2])), ValueError, "three vertices"),
        (lambda m: m.draw_triangles(None, vertices(CORNERS), [0, 1, 3]), IndexError, "index 3"),
        (lambda m: m.draw_triangles(None, vertices(CORNERS), [0, 1, -1]), IndexError, "index -1"),
        (lambda m: m.draw_triangles(None, vertices(CORNERS, tu=np.nan)), ValueError, "vert"),
        (lambda m: m.draw_triangles(None, vertices(CORNERS, rhw=0)), ValueError, "rhw"),
    ],
)
def test_bad_arguments_are_named_and_record_nothing(manager, call, error, words):
    with pytest.raises(error, match=words):
        call(manager)
    assert manager.finish_draw().quads == 0


def test_a_convex_polygon_of_many_points_is_no_fan_of_slivers(manager):
    """A fan takes quadratic time to find, and each of its slivers crosses the whole shape."""
    angles = np.arange(5000) / 5000 * 2 * np.pi
    manager.draw_polygon(np.c_[np.cos(angles), np.sin(angles)] * 20 + 24, (255, 0, 0, 128))
    corners = draw_list_of(manager).geometry.rows()[::3, :2].reshape(-1, 3, 2)
    assert np.hypot(*(corners[:, 1] - corners[:, 0]).T).sum() < 13 * 2 * np.pi * 20
    y, x = np.indices((48, 64)) + 0.5
    assert (render(manager)[..., 3] == 128 * (np.hypot(x - 24, y - 24) < 20)).all()


@pytest.mark.parametrize("rounded", [lambda at: at.astype(np.float32), lambda at: at.round(3)])
def test_rounding_leaves_little_of_it_to_the_quadratic_search(manager, monkeypatch, rounded):
    searched, earcut = [], triangles._earcut
    monkeypatch.setattr(triangles, "_earcut", lambda at: (searched.append(len(at)), earcut(at))[1])
    points = rounded(pairs(figures.regular(90 + 90j, 80, 50_000)))
    corners = points.astype(float)[triangles._triangulated(points.astype(float))] @ [1, 1j]
    assert sum(searched) < 1000
    a, b, c = corners.reshape(-1, 3).T
    area = figures.area_of(points.astype(float) @ [1, 1j])
    assert abs(((b - a).conj() * (c - a)).imag).sum() / 2 == pytest.approx(area, rel=1e-11)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("start", [0, 1, 2500])
def test_nor_is_a_pie_with_a_slice_out(manager, way, start):
    pie = np.roll(
        np.append(24 + 24j + 20 * np.exp(1j * np.linspace(0.3, 5.6, 5000)), 25 + 24j), start
    )
    manager.draw_polygon(pairs(pie[::way]), (255, 0, 0, 128))
    corners = draw_list_of(manager).geometry.rows()[::3, :2].reshape(-1, 3, 2)
    assert np.hypot(*(corners[:, 1] - corners[:, 0]).T).sum() < 15 * 2 * np.pi * 20
    alphas = render(manager)[..., 3]
    assert set(np.unique(alphas)) == {0, 128}
    figures.assert_covers(alphas > 0, lambda at: figures.in_polygon(pie, at))


@pytest.mark.parametrize("seed", range(8))
def test_a_large_polygon_with_deep_notches_has_just_its_area(manager, seed):
    rng = np.random.default_rng(seed)
    ring = figures.regular(0, 1, 600)
    ring[rng.choice(600, 12)] *= rng.uniform(0.01, 0.9, 12)
    ring = np.repeat(ring * 1000, rng.choice([1, 1, 1, 2], 600))  # Some points come twice.
    manager.draw_polygon(pairs(ring), "red")
    a, b, c = (draw_list_of(manager).geometry.rows()[::3, :2] @ [1, 1j]).reshape(-1, 3).T
    assert abs(((b - a).conj() * (c - a)).imag).sum() / 2 == pytest.approx(figures.area_of(ring))


def test_a_polygons_uv_turns_with_it(manager):
    effect = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(uv, 0.0, 1.0); }")
    with manager.state(effect=effect, offset=(32, 24), rotation=30):
        manager.draw_polygon(pairs(figures.rectangle(-20, -10, 40, 20)), "white")
    pixels = render(manager)
    uv = pairs((CENTERS - (32 + 24j)) * np.exp(-1j * np.radians(30))) / (40, 20) + 0.5
    is_drawn = pixels[..., 3] > 0
    assert worst(pixels[is_drawn, :2], uv[is_drawn] * 255) < 1


@pytest.mark.parametrize("radius", [1e4, 1e5, 1e6])
def test_a_huge_polygon_has_no_gap_between_its_triangles(manager, radius):
    for angle in np.random.default_rng(0).uniform(0, np.pi, 12):
        turns = angle + np.arange(4) * np.pi / 2
        manager.draw_polygon(radius * np.column_stack([np.cos(turns), np.sin(turns)]), "white")
        assert (render(manager, camera=gs.Camera((0, 0), zoom=500)) == 255).all(), angle
