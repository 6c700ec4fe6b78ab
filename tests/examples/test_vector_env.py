"""The Gymnasium example keeps Gymnasium's contract, and its observations show its state."""

import runpy
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import glsprites as gs

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.filterwarnings("error")  # Many of Gymnasium's checks only warn.


@pytest.fixture
def example(need, monkeypatch):
    need(find_spec("gymnasium"), "gymnasium")
    monkeypatch.syspath_prepend(EXAMPLES)
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / "vector_env.py")))


@pytest.fixture
def env(example):
    env = example.CoinHunt(5)
    yield env
    env.close()


def test_one_of_the_environments_passes_check_env(example, env):
    import gymnasium as gym
    from gymnasium.utils.env_checker import check_env

    class Last(gym.Env):
        """The checker takes no vector environment, so it is shown one member of ours."""

        observation_space, action_space = env.single_observation_space, env.single_action_space

        def reset(self, *, seed=None, options=None):
            observations, info = env.reset(seed=seed, options=options)
            self.np_random = env.np_random
            return observations[-1], dict(info)

        def step(self, action):
            observations, *rest, info = env.step(np.full(env.num_envs, action))
            return observations[-1], *(each[-1].item() for each in rest), dict(info)

    check_env(Last(), skip_render_check=True)


def test_whole_episodes_pass_the_checks_and_restart_on_the_next_step(example, env):
    from gymnasium.utils.passive_env_checker import check_obs
    from gymnasium.wrappers.vector import RecordEpisodeStatistics

    wrapped = RecordEpisodeStatistics(env)
    check_obs(wrapped.reset(seed=1)[0], env.observation_space, "reset")
    ended = np.zeros(5, bool)
    for _ in range(120):
        observations, rewards, terminated, truncated, _ = wrapped.step(example.greedy_actions(env))
        check_obs(observations, env.observation_space, "step")
        assert not (truncated.any() or rewards[ended].any() or terminated[ended].any())
        assert env.is_left[ended].all()
        ended = terminated
    assert wrapped.episode_count >= 5
    assert set(wrapped.return_queue) == {3}


def test_episode_is_truncated_at_the_step_limit(example, env):
    env.reset(seed=1)
    env.steps[0] = example.STEP_LIMIT - 1
    assert env.step([0] * 5)[3].tolist() == [True, False, False, False, False]


def test_each_observation_is_what_a_manager_draws(example, env):
    env.reset(seed=2)
    env.is_left[1, 0] = False
    observations = env.step([0, 1, 2, 3, 0])[0]
    with gs.Device.headless((64, 64)) as device:
        manager = gs.SpriteManager(device)
        for index, observation in enumerate(observations):
            manager.draw(env.ground)
            manager.blit(env.characters["fox_idle_down_0"], env.foxes[index, 0], shadow_depth=1)
            for coin in env.coins[index][env.is_left[index]]:
                manager.blit(env.items["coin_0"], coin)
            manager.finish_draw(clear="black")
            np.testing.assert_array_equal(observation, device.read()[..., :3])


@pytest.mark.parametrize("actions", [[0, 0, 0, 0, -1], [0], [0.5] * 5])
def test_bad_actions_are_refused(env, actions):
    env.reset(seed=0)
    with pytest.raises(ValueError, match="5 integers from 0 to 3"):
        env.step(actions)
