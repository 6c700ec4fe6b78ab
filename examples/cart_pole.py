"""Gymnasium's own CartPole, as 84x84 grey observations for 256 copies from one `SceneBatch`.

The physics may run in any vector environment, in worker processes too: the pictures are drawn
from the states that come back. Run this to watch the first eight copies balance.
"""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv, VectorObservationWrapper
from gymnasium.vector.utils import batch_space
from stage import INK, open_window

import glsprites as gs

SIDE, METRES_ACROSS = 84, 4.8


class CartPolePixels(VectorObservationWrapper):
    """Turns each state of `(x, speed, angle, spin)` into an `(84, 84, 1)` picture."""

    def __init__(self, env: VectorEnv[Any, Any, Any]) -> None:
        super().__init__(env)
        self.single_observation_space = gym.spaces.Box(0, 255, (SIDE, SIDE, 1), np.uint8)
        self.observation_space = batch_space(self.single_observation_space, env.num_envs)
        self.device = gs.Device.headless((1, 1))  # The batch has a surface of its own.
        self.scenes = gs.SceneBatch(self.device, env.num_envs, (SIDE, SIDE))

    def observations(self, observations: Any) -> Any:
        self.states = observations
        x, _, angle, _ = observations.T[..., None]  # Each is (copies, 1): one shape to a scene.
        axles = np.dstack([x, np.zeros_like(x)])
        tips = axles + np.dstack([np.sin(angle), -np.cos(angle)])
        carts = np.dstack([axles - (0.2, 0.1), np.broadcast_to((0.4, 0.24), axles.shape)])
        with self.scenes.state(antialias=True):  # Or the track, half a pixel wide, would vanish.
            self.scenes.draw_line((-3, 0), (3, 0), "black", width=0.03)
            self.scenes.draw_rects(carts, "black")
            self.scenes.draw_lines(axles, tips, (202, 152, 101), width=0.08)
            self.scenes.draw_circles(axles, 0.04, (129, 132, 203))
        zoom = SIDE / METRES_ACROSS
        return self.scenes.render(clear="white", cameras=(0, -0.5), zoom=zoom, channels=1)

    def close(self, **kwargs: Any) -> None:
        self.device.close()
        self.env.close(**kwargs)


def main() -> None:
    with open_window("CartPole in pixels") as window:
        env = CartPolePixels(gym.make_vec("CartPole-v1", 256))
        pictures, _ = env.reset(seed=0)
        manager = gs.SpriteManager(window.device)
        screens = [gs.Texture(picture[..., 0]) for picture in pictures[:8]]
        for dt in window.frames():
            for _ in range(round(min(dt, 3) / 0.02) or 1):  # A step is a fiftieth of a second.
                pictures, *_ = env.step((env.states @ (0, 0, 1, 0.1) > 0).astype(int))
            for index, screen in enumerate(screens):
                screen.write(pictures[index, ..., 0])
                manager.blit(screen, (12 + index % 4 * 92, 20 + index // 4 * 92))
            manager.finish_draw(clear=INK)
        env.close()


if __name__ == "__main__":
    main()
