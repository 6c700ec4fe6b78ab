from pathlib import Path

import numpy as np
import pytest

import glsprites as gs
from glsprites.cli.village import SIZE, DemoScene, along
from glsprites.testing import assert_matches

PICTURE = Path(__file__).parents[2] / "docs/images/demo.png"


@pytest.fixture(scope="module")
def render():
    scene = DemoScene()
    with gs.Device.headless(SIZE) as device:
        manager = gs.SpriteManager(device)

        def render(time):
            scene.draw(manager, time)
            return device.read()

        yield render


def test_the_readme_picture_is_the_first_frame(render):
    assert_matches(render(0), PICTURE, tolerance=3)


def test_a_frame_depends_on_the_time_alone(render):
    first, later, again = render(2.5), render(3600), render(2.5)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, later)


@pytest.mark.parametrize(
    ("distance", "point"), [(0, (0, 0)), (6, (4, 2)), (9.5, (2, 1.5)), (13, (1, 0))]
)
def test_a_route_closes_and_repeats(distance, point):
    assert along([(0, 0), (4, 0), (4, 3)], distance) == pytest.approx(point)
