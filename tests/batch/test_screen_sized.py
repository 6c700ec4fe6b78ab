"""Under `screen_sized`, a call draws what it would with no camera, at its points as seen."""

import numpy as np
import pytest
from painter import noise, render

import glsprites as gs

SIZE = 64, 48
SHEET = gs.Sheet.from_images([noise(np.random.default_rng(0), 7, 5)], anchor="center")
SEEN = np.array([(9.25, 8.25), (50.25, 12.75), (40.75, 39.25), (14.25, 30.75)])
CAMERAS = [gs.Camera((3000, 2000), zoom=1 / 12), gs.Camera((-7, 4), zoom=5, rotation=40)]


def sprite(manager, at):
    gs.Sprite(manager, (*at[0], 7, 5), SHEET[0].texture).draw()


CALLS = {
    "blit": lambda m, at: m.blit(SHEET[0], at[0], scale=3, shadow_depth=2),
    "Sprite": sprite,
    "draw_many": lambda m, at: m.draw_many(SHEET, at, rotation=90),
    "layer": lambda m, at: m.draw(gs.SpriteLayer(SHEET, at)),
    "text": lambda m, at: m.draw_text(gs.Font.default(12), "ab\ncd", at[3], anchor="center"),
    "circle": lambda m, at: m.draw_circle(at[1], 6, "red", outline=2),
    "circles": lambda m, at: m.draw_circles(at, 4, "red"),
    "line": lambda m, at: m.draw_line(at[0], at[2], "red", width=3),
    "lines": lambda m, at: m.draw_lines(at[:2], at[2:], "red", width=2),
    "polygon": lambda m, at: m.draw_polygon(at, "red", shadow_depth=2),
    "polyline": lambda m, at: m.draw_polyline(at, "#ff000080", width=3),
}


@pytest.mark.parametrize("camera", CAMERAS, ids=["far", "turned"])
@pytest.mark.parametrize("name", CALLS)
def test_only_positions_go_through_the_camera(manager, name, camera):
    CALLS[name](manager, SEEN)
    expected = render(manager)
    with manager.state(screen_sized=True):
        CALLS[name](manager, camera.to_world(SEEN, SIZE))
    assert expected.any()
    np.testing.assert_array_equal(render(manager, camera=camera), expected)


def test_a_rectangles_corners_are_in_the_world_and_its_outline_is_in_pixels(manager):
    manager.draw_rect((10, 6, 30, 20), "#ff000080", outline=1)
    expected, camera = render(manager), CAMERAS[0]
    rect = *camera.to_world((10, 6), SIZE), 360, 240
    for draw, rects in (manager.draw_rect, rect), (manager.draw_rects, [rect]):
        with manager.state(screen_sized=True):
            draw(rects, "#ff000080", outline=1)
        np.testing.assert_array_equal(render(manager, camera=camera), expected)


def test_an_inner_state_switches_it_off(manager):
    with manager.state(screen_sized=True), manager.state(screen_sized=False):
        manager.draw_circle((0, 0), 1, "red")
    assert render(manager, camera=gs.Camera((0, 0), zoom=20))[24, 15, 3] == 255
