"""The CartPole example's pictures show the states of Gymnasium's own environment."""

import runpy
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def make(need, monkeypatch):
    need(find_spec("gymnasium"), "gymnasium")
    import gymnasium as gym

    with monkeypatch.context() as patch:
        patch.syspath_prepend(EXAMPLES)
        wrapper = runpy.run_path(str(EXAMPLES / "cart_pole.py"))["CartPolePixels"]
    made = []

    def make(*arguments, **options):
        made.append(wrapper(gym.make_vec("CartPole-v1", *arguments, **options)))
        return made[-1]

    yield make
    for env in made:
        env.close()


def test_each_picture_has_its_cart_its_pole_and_the_thin_track(make):
    env = make(256)
    env.reset(seed=0)
    for _ in range(8):
        pictures, *_ = env.step(np.arange(256) % 2)
    assert env.observation_space.contains(pictures) and pictures.shape == (256, 84, 84, 1)
    ink, columns = 1 - pictures[..., 0] / 255, np.arange(84) + 0.5 - 42
    x, _, angle, _ = env.states.T
    cart, pole = ink[:, 52], ink[:, 35]  # Rows below the track, and 15.25 pixels above it.
    np.testing.assert_allclose(cart @ columns / cart.sum(axis=1), x * 17.5, atol=0.05)
    expected = x * 17.5 + np.tan(angle) * 15.25
    np.testing.assert_allclose(pole @ columns / pole.sum(axis=1), expected, atol=0.1)
    np.testing.assert_allclose(ink[:, :, 0].sum(axis=1), 0.03 * 17.5, rtol=0.02)


def test_workers_in_other_processes_give_the_same_pictures(make):
    here, apart = make(2, "sync"), make(2, "async", {"context": "spawn"})
    np.testing.assert_array_equal(here.reset(seed=3)[0], apart.reset(seed=3)[0])
    np.testing.assert_array_equal(here.step(np.array([0, 1]))[0], apart.step(np.array([0, 1]))[0])
