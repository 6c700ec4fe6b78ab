"""Which pixels each shape has, with hard edges and with `antialias`."""

import figures
import numpy as np
import pytest
from figures import CENTERS, SIZE, pairs
from painter import noise, render, solid, worst

import glsprites as gs

GLASS = 255, 255, 255, 100
SEEDS = range(6)


def point(number):
    return number.real, number.imag


def middle(rng):
    return complex(*rng.uniform((28, 22), (36, 26)))


def drawn_once(manager, **options):
    """Return which pixels a `GLASS` shape has, and check that none was blended twice."""
    alphas = render(manager, **options)[..., 3]
    assert set(np.unique(alphas)) <= {0, 100}
    return alphas > 0


def shares(manager, draw, **options):
    with manager.state(antialias=True):
        draw()
    return render(manager, **options)[..., 3] / 255


@pytest.mark.parametrize("seed", SEEDS)
def test_a_disc_and_a_ring_have_the_centres_inside_them(manager, seed):
    rng = np.random.default_rng(seed)
    center, radius, thick = middle(rng), rng.uniform(4, 30), rng.uniform(0.5, 4)
    manager.draw_circle(point(center), radius, GLASS)
    figures.assert_covers(drawn_once(manager), lambda at: abs(at - center) < radius)
    manager.draw_circle(point(center), radius, GLASS, outline=thick)
    figures.assert_covers(
        drawn_once(manager), lambda at: abs(abs(at - center) - radius + thick / 2) < thick / 2
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_concave_polygon_has_the_centres_inside_it_whichever_way_it_runs(manager, seed):
    rng = np.random.default_rng(seed)
    star = figures.star(rng, middle(rng), 35, 5 + 9 * seed)[:: (-1) ** seed]
    manager.draw_polygon(pairs(star), GLASS)
    figures.assert_covers(drawn_once(manager), lambda at: figures.in_polygon(star, at))


@pytest.mark.parametrize("seed", SEEDS)
def test_edges_through_centres_belong_to_the_left_and_the_top(manager, seed):
    rng = np.random.default_rng(seed)
    star = figures.star(rng, 32 + 24j, 22, 7).round() + (0.5 + 0.5j)
    manager.draw_polygon(pairs(star), GLASS)
    np.testing.assert_array_equal(drawn_once(manager), figures.in_polygon(star, CENTERS))


def test_a_polygon_and_a_polyline_agree_with_a_rectangle(manager):
    manager.draw_rect((4.5, 6.5, 20, 11), GLASS)
    filled = drawn_once(manager)
    manager.draw_polygon(pairs(figures.rectangle(4.5, 6.5, 20, 11)), GLASS)
    np.testing.assert_array_equal(drawn_once(manager), filled)
    manager.draw_rect((4.5, 6.5, 20, 11), GLASS, outline=2)
    outlined = drawn_once(manager)
    manager.draw_polyline(pairs(figures.rectangle(5.5, 7.5, 18, 9)), GLASS, width=2, closed=True)
    np.testing.assert_array_equal(drawn_once(manager), outlined)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_polyline_that_crosses_itself_has_joints_and_one_alpha(manager, seed, closed):
    rng = np.random.default_rng(seed)
    points, width = rng.uniform(-4, 66, (4 + 3 * seed, 2)) @ [1, 0.75j], rng.uniform(1, 7)
    manager.draw_polyline(pairs(points), GLASS, width=width, closed=closed)
    stroke = figures.stroke(points, width, closed)
    figures.assert_covers(drawn := drawn_once(manager), lambda at: figures.in_any(stroke, at))
    manager.draw_polyline(pairs(points), "white", width=width, closed=closed)
    np.testing.assert_array_equal(render(manager)[..., 3] > 0, drawn)


def test_a_plot_of_thousands_of_points_has_one_alpha(manager):
    xs = np.linspace(0, 64, 3000)
    manager.draw_polyline(np.stack([xs, 24 + 18 * np.sin(xs / 4)], axis=1), GLASS, width=3)
    assert drawn_once(manager).any(axis=0).all()


def test_shapes_follow_a_turned_camera(manager):
    star = figures.star(np.random.default_rng(0), 9000 - 500j, 15, 9)
    camera = gs.Camera((9001, -500), zoom=1.7, rotation=33)
    seen = camera.to_screen(pairs(star), SIZE) @ [1, 1j]
    manager.draw_polygon(pairs(star), GLASS)
    figures.assert_covers(
        drawn_once(manager, camera=camera), lambda at: figures.in_polygon(seen, at)
    )
    manager.draw_polyline(pairs(star), GLASS, width=2)
    stroke = figures.stroke(seen, 3.4)
    figures.assert_covers(drawn_once(manager, camera=camera), lambda at: figures.in_any(stroke, at))


@pytest.mark.parametrize("width", [0.3, 1, 4.7])
@pytest.mark.parametrize("angle", [0, 7, 45, 90, 123])
def test_a_soft_line_has_its_area(manager, width, angle):
    half = 20 * np.exp(1j * np.radians(angle))
    ends = 31.3 + 23.6j + np.array([-half, half])
    bar = figures.bar(*ends, width)
    for draw in (
        lambda: manager.draw_line(*pairs(ends), "white", width=width),
        lambda: manager.draw_polyline(pairs(ends), "white", width=width),
        lambda: manager.draw_polygon(pairs(bar), "white"),
    ):
        covered = shares(manager, draw)
        assert covered.sum() == pytest.approx(40 * width, rel=0.02)
        assert worst(covered, figures.shares(bar)) < 0.13


@pytest.mark.parametrize("radius", [0.4, 0.9, 1.5, 3, 4.1, 5, 6.2, 20.3])
def test_a_soft_disc_and_ring_have_their_areas(manager, radius):
    for center in (32, 24), (31.5, 23.5), (31.2, 23.9):
        disc = shares(manager, lambda at=center: manager.draw_circle(at, radius, "white"))
        assert disc.sum() == pytest.approx(np.pi * radius**2, rel=0.02)
        ring = shares(
            manager, lambda at=center: manager.draw_circle(at, radius + 2, "white", outline=0.3)
        )
        assert ring.sum() == pytest.approx(np.pi * 0.3 * (2 * radius + 3.7), rel=0.02)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_soft_polygon_has_its_share_of_every_pixel_and_no_inner_seam(manager, seed):
    rng = np.random.default_rng(seed)
    star = figures.star(rng, middle(rng), (1.5, 21)[seed > 0], 3 + 12 * seed)
    covered = shares(manager, lambda: manager.draw_polygon(pairs(star), "white"))
    assert worst(covered, figures.shares(star)) < 2 / 255


@pytest.mark.parametrize("width", [0.3, 1, 5])
def test_a_soft_polyline_has_its_area(manager, width):
    rng = np.random.default_rng(0)
    for points in figures.star(rng, 32 + 24j, 18, 6), figures.regular(32 + 24j, 17, 150):
        covered = shares(
            manager,
            lambda at=points: manager.draw_polyline(pairs(at), "white", width=width, closed=True),
        )
        expected = figures.union_shares(figures.stroke(points, width, closed=True))
        assert covered.sum() == pytest.approx(expected.sum(), rel=0.02)


def test_soft_rectangles_outlines_and_turned_sprites_have_their_areas(manager):
    box = 5.3, 7.8, 30.4, 0.3
    covered = shares(manager, lambda: manager.draw_rect(box, "white"))
    assert worst(covered, figures.shares(figures.rectangle(*box))) < 1 / 255
    covered = shares(manager, lambda: manager.draw_rect((5.3, 7.8, 30, 20), "white", outline=0.3))
    assert covered.sum() == pytest.approx(30 * 20 - 29.4 * 19.4, rel=0.02)
    white = solid((255, 255, 255), 20, 9)
    covered = shares(manager, lambda: manager.blit(white, (25.2, 11), rotation=31))
    turned = 25.2 + 11j + figures.rectangle(0, 0, 20, 9) * np.exp(1j * np.radians(31))
    assert covered.sum() == pytest.approx(180, rel=0.02)
    assert worst(covered, figures.shares(turned)) < 0.13


def test_a_sprite_on_whole_pixels_is_not_changed_by_antialias(manager):
    texture, frames = gs.Texture(noise(np.random.default_rng(0), 9, 7, opaque=False)), []
    for antialias in False, True:
        with manager.state(antialias=antialias):
            manager.blit(texture, (30, 5), scale=3, rotation=90, shadow_depth=2)
        frames.append(render(manager, clear="navy"))
    np.testing.assert_array_equal(*frames)


@pytest.mark.parametrize("rotation", [0, 27])
def test_soft_tiles_and_nine_slices_have_no_seams(manager, rotation):
    sheet = gs.Sheet.from_images([solid(GLASS, 6, 6)])
    camera = gs.Camera((90.3, 90.6), zoom=0.83, rotation=rotation)
    for draw in (
        lambda: manager.draw(gs.TileLayer(sheet, np.zeros((30, 30), int), (6, 6))),
        lambda: manager.draw_nine_slice(sheet[0], (0, 0, 180, 180), border=2),
    ):
        assert (shares(manager, draw, camera=camera) == 100 / 255).all()
