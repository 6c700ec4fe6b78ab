"""A Gymnasium vector environment whose observations all come from one `SceneBatch`.

Each fox hunts coins in a field of its own. Run this to watch a greedy policy play.
"""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from stage import ART, INK, meadow, open_window

import glsprites as gs

Array = NDArray[Any]
SIDE, COINS, STEP_LIMIT = 64, 3, 200
MOVES = np.array([(2, 0), (0, 2), (-2, 0), (0, -2)])


class CoinHunt(VectorEnv[Array, Array, Array]):
    """Actions are right, down, left and up. A coin is worth 1, and the last ends the episode.

    The environment owns a device, so make it in the process and the thread that will step it.
    """

    def __init__(self, num_envs: int = 1) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = num_envs
        self.single_observation_space = gym.spaces.Box(0, 255, (SIDE, SIDE, 3), np.uint8)
        self.single_action_space = gym.spaces.Discrete(len(MOVES))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        self.foxes = np.zeros((num_envs, 1, 2), int)
        self.coins = np.zeros((num_envs, COINS, 2), int)
        self.is_left = np.zeros((num_envs, COINS), bool)
        self.steps = np.zeros(num_envs, int)
        self.has_ended = np.zeros(num_envs, bool)

        self.characters = gs.Sheet.load(ART / "characters.png", anchor="center")
        self.items = gs.Sheet.load(ART / "items.png")
        self.ground = meadow(4, 4)
        self.device = gs.Device.headless((1, 1))  # The batch has a surface of its own.
        self.scenes = gs.SceneBatch(self.device, num_envs, (SIDE, SIDE))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.has_ended = np.zeros(self.num_envs, bool)
        self._restart(~self.has_ended)
        return self._observe(), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        if not self.action_space.contains(np.asarray(actions)):
            raise ValueError(f"actions must be {self.num_envs} integers from 0 to 3, not {actions}")
        self.foxes = np.clip(self.foxes + MOVES[actions][:, None], 8, SIDE - 8)
        self.steps += 1
        taken = self.is_left & (abs(self.coins - self.foxes).max(axis=2) <= 4)
        self.is_left &= ~taken

        # An episode that ended on the last step starts again on this one, and earns nothing.
        rewards = np.where(self.has_ended, 0.0, taken.sum(axis=1))
        self._restart(self.has_ended)
        terminated, truncated = self.is_left.sum(axis=1) == 0, self.steps >= STEP_LIMIT
        self.has_ended = terminated | truncated
        return self._observe(), rewards, terminated, truncated, {}

    def close_extras(self, **kwargs: Any) -> None:
        self.device.close()

    def _restart(self, chosen: Array) -> None:
        places = self.np_random.integers(8, SIDE - 8, (chosen.sum(), 1 + COINS, 2))
        self.foxes[chosen], self.coins[chosen] = places[:, :1], places[:, 1:]
        self.is_left[chosen], self.steps[chosen] = True, 0

    def _observe(self) -> Array:
        coin, fox = self.items.index("coin_0"), self.characters.index("fox_idle_down_0")
        self.scenes.draw(self.ground)
        self.scenes.draw_many(self.characters, self.foxes, fox, shadow_depth=1)
        self.scenes.draw_many(self.items, self.coins, coin, visible=self.is_left)
        return self.scenes.render(clear="black")  # (num_envs, 64, 64, 3), a fresh array


def greedy_actions(env: CoinHunt) -> Array:
    """Return for each fox the move that brings it nearest to a coin."""
    gaps = abs(env.coins[:, None] - (env.foxes + MOVES)[:, :, None]).sum(axis=3)
    actions: Array = np.where(env.is_left[:, None], gaps, np.inf).min(axis=2).argmin(axis=1)
    return actions


def main() -> None:
    with open_window("A vector environment") as window:
        env = CoinHunt(num_envs=15)
        observations, _ = env.reset(seed=0)
        manager = gs.SpriteManager(window.device)
        screens = [gs.Texture(observation) for observation in observations]
        for _ in window.frames():
            observations, *_ = env.step(greedy_actions(env))
            for index, screen in enumerate(screens):
                screen.write(observations[index])
                manager.blit(screen, (20 + index % 5 * 70, 6 + index // 5 * 70))
            manager.finish_draw(clear=INK)
        env.close()


if __name__ == "__main__":
    main()
