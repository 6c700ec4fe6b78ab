"""Sparks, splashes and petals: a fixed pool of sprites in one layer, moved by arrays."""

import numpy as np
from art import ITEMS
from world import SKY

import glsprites as gs

COUNT = 600


class Particles:
    def __init__(self, random):
        self.random = random
        self.positions, self.velocities = np.zeros((2, COUNT, 2))
        self.lives = np.zeros(COUNT)
        self.kinds = np.full(COUNT, "sparkle")
        self.layer = gs.SpriteLayer(ITEMS, self.positions, visible=False, order=SKY)

    def burst(self, kind, position, count, *, speed=50, life=0.5, wind=(0, 0), tint="white"):
        """Throw out the animation `kind`, in place of the particles that are nearest their end."""
        rows = np.argsort(self.lives)[:count]
        angles = self.random.uniform(0, 2 * np.pi, count)
        speeds = speed * self.random.uniform(0.5, 1, (count, 1))
        self.positions[rows] = position
        self.velocities[rows] = np.stack([np.cos(angles), np.sin(angles)], axis=1) * speeds + wind
        self.lives[rows] = life * self.random.uniform(0.7, 1, count)
        self.kinds[rows] = kind
        self.layer.update(rows, tint=tint)

    def update(self, dt):
        self.positions += self.velocities * dt
        self.lives -= dt
        frames = np.zeros(COUNT, int)
        for kind in set(self.kinds):
            these = self.kinds == kind
            frames[these] = ITEMS.animations[kind].index_at(self.lives[these])
        self.layer.update(positions=self.positions, frames=frames, visible=self.lives > 0)
