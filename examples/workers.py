"""Render a long sequence to numbered PNG files, in several processes.

Workers are started with `spawn`, since OpenGL does not survive a fork. Each is sent the sheet and
the font once, and opens a device of its own.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

import glsprites as gs

SIZE = (320, 180)
FRAMES_A_SECOND = 30


class Painter:
    """Draws any frame from its number alone, so it does not matter which worker gets it."""

    def __init__(self, sheet, font, folder):
        self.sheet, self.font, self.folder = sheet, font, folder
        self.manager = gs.SpriteManager(gs.Device.headless(SIZE))
        random = np.random.default_rng(0)
        self.starts = random.uniform(0, SIZE, (200, 2))
        self.speeds = random.uniform((-10, 20), (10, 60), (200, 2))

    def paint(self, number):
        time = number / FRAMES_A_SECOND
        positions = (self.starts + self.speeds * time) % np.add(SIZE, 20) - 10
        frames = self.sheet.animations["coin"].index_at(time + self.starts[:, 0])
        self.manager.draw_many(self.sheet, positions, frames, shadow_depth=2)
        self.manager.draw_text(self.font, f"Frame {number}", (8, 8), scale=2, shadow_depth=2)
        self.manager.finish_draw(clear="steelblue")
        Image.fromarray(self.manager.device.read()).save(self.folder / f"{number:05}.png")


def start_worker(*assets):
    global painter
    painter = Painter(*assets)


def paint(number):
    painter.paint(number)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the frames go")
    parser.add_argument("--frames", type=int, default=900)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    art = files("glsprites.cli") / "art"
    assets = gs.Sheet.load(art / "items.png"), gs.Font.load(art / "font.png"), options.folder
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(options.workers, spawn, start_worker, assets) as pool:
        done = pool.map(paint, range(options.frames), chunksize=10)
        for _ in tqdm(done, total=options.frames, unit="frame"):
            pass


if __name__ == "__main__":
    main()
