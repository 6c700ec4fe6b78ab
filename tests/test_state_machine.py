"""Random histories of draws, aborts, writes, drops, resets and swaps, beside a numpy model."""

import numpy as np
import pytest
from painter import Canvas, cutout, worst

import glsprites as gs


class Machine:
    def __init__(self, rng, devices):
        self.rng, self.devices = rng, devices
        self.canvases = {device: Canvas(device.size) for device in devices}
        self.manager = gs.SpriteManager(devices[0])
        self.textures = [self.new_texture() for _ in range(4)]
        self.pending = []

    def new_texture(self):
        width = self.rng.choice([self.rng.integers(1, 30), 1500, 2100], p=[0.8, 0.1, 0.1])
        return gs.Texture(cutout(self.rng, width, self.rng.integers(1, 30)))

    def draw(self):
        texture = self.textures[self.rng.integers(4)]
        position = self.rng.integers(-20, 80, 2) / 2
        kind, sheet = self.rng.integers(4), gs.Sheet.from_images([texture])
        if kind == 0:
            gs.Sprite(self.manager, (*position, *texture.size), texture).draw()
        elif kind == 1:
            self.manager.blit(texture, position)
        elif kind == 2:
            self.manager.draw_many(sheet, [position])
        else:
            self.manager.draw(gs.SpriteLayer(sheet, [position]))
        self.pending.append((texture, (*position, *texture.size)))

    def abort(self):
        self.manager.abort_draw()
        self.pending.clear()

    def write(self):
        texture = self.textures[self.rng.integers(4)]
        x, y = self.rng.integers(0, np.minimum(texture.size, 30))
        size = self.rng.integers(1, np.subtract(texture.size, (x, y)) + 1)
        texture.write(cutout(self.rng, *size), (x, y))

    def drop(self):
        self.textures[self.rng.integers(4)] = self.new_texture()

    def reset(self):
        device = self.devices[self.rng.integers(2)]
        device.reset()
        self.canvases[device] = Canvas(device.size)

    def swap(self):
        self.manager.device = self.devices[self.rng.integers(2)]

    def finish(self):
        device, clear = self.manager.device, (1, 2, 3, 255) if self.rng.random() < 0.3 else None
        self.manager.finish_draw(clear=clear)
        if clear:
            self.canvases[device] = Canvas(device.size, clear)
        while self.pending:
            texture, box = self.pending.pop(0)
            self.canvases[device].draw(texture.pixels, box)
        for each, canvas in self.canvases.items():
            assert worst(each.read(), canvas.pixels) == 0


@pytest.mark.parametrize("seed", range(4))
def test_any_history_agrees_with_the_model(seed):
    rng = np.random.default_rng(seed)
    weights = {"draw": 40, "finish": 15, "write": 15, "drop": 10, "swap": 8, "abort": 3, "reset": 2}
    with gs.Device.headless((40, 30)) as first, gs.Device.headless((31, 44)) as second:
        machine = Machine(rng, [first, second])
        for step in rng.choice(np.repeat(list(weights), list(weights.values())), 400):
            getattr(machine, step)()
        machine.finish()
