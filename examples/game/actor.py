"""Anyone who walks: the three heroes and the slimes."""

import numpy as np
from art import CHARACTERS

import glsprites as gs

SPEEDS = {"wanderer": 66, "fox": 96, "duck": 74, "slime": 40}  # In pixels a second.


class Actor:
    def __init__(self, name, position):
        self.name = name
        self.position = np.array(position, float)
        self.facing = np.array([0.0, 1.0])
        self.mirror = 1
        self.is_walking = False

    def distance_to(self, points):
        return np.linalg.norm(points - self.position, axis=-1)

    def walk(self, world, heading, dt):
        """Take a step, one axis at a time so as to slide along what is in the way."""
        self.is_walking = heading.any()
        if not self.is_walking:
            return
        self.facing = heading / np.linalg.norm(heading)
        self.mirror = int(np.sign(heading[0])) or self.mirror
        swims = self.name == "duck"
        waddles = swims and not world.is_wet(self.position)
        for step in np.diag(self.facing * SPEEDS[self.name] * dt * (0.4 if waddles else 1)):
            if world.is_free(self.position + step, swims):
                self.position += step

    def frame(self, time):
        right, down = self.facing
        view = "side" if abs(right) >= abs(down) else "down" if down > 0 else "up"
        action = (
            "swim" if self.name == "duck" else f"{'walk' if self.is_walking else 'idle'}_{view}"
        )
        return CHARACTERS.frame_at(f"{self.name}_{action}", time)

    def is_at(self, point, time):
        return gs.hit(point, self.frame(time), self.position, scale=(self.mirror, 1), min_alpha=0)

    def draw(self, manager, time, flash=0):
        manager.blit(
            self.frame(time),
            self.position.round(),
            scale=(self.mirror, 1),
            shadow_depth=2,
            effect_params=flash,
            order=self.position[1],
        )
