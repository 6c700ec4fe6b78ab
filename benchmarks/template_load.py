"""Times `Sheet.load` on a 4096x4096 PNG template of 4,096 cells against Pillow's decoding alone.

Run: python benchmarks/template_load.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import glsprites as gs

SIDE, CELLS_ACROSS, ROUNDS = 4096, 64, 7
CONTROLS = [(255, 0, 255), (255, 255, 255), (0, 0, 255), (0, 255, 0), (0, 255, 255)]
KEY, WALL, OUTSIDE_ANCHOR, INSIDE, _ = range(5)


def template():
    """Return a paletted template of dithered discs, each with an anchor below it."""
    rng = np.random.default_rng(0)
    walls = np.linspace(0, SIDE - 1, CELLS_ACROSS + 1).astype(int)
    offset = np.arange(SIDE) - walls[np.searchsorted(walls, np.arange(SIDE), "right") - 1]
    disc = np.hypot(offset - 30, offset[:, None] - 30) < 27
    indexes = np.where(disc, rng.integers(5, 21, (SIDE, SIDE)), KEY).astype(np.uint8)
    marks = np.select([offset == 0, offset == 59, offset < 58], [KEY, OUTSIDE_ANCHOR, INSIDE], WALL)
    indexes[walls] = marks
    indexes[:, walls] = marks[:, None]
    indexes[:5, -1] = range(5)
    image = Image.fromarray(indexes)
    image.putpalette(np.vstack([CONTROLS, rng.integers(1, 255, (16, 3))]).ravel().tolist())
    return image


def decode(path):
    with Image.open(path) as image:
        image.load()


def seconds(function, path):
    start = time.perf_counter()
    function(path)
    return time.perf_counter() - start


def main():
    image = template()
    with tempfile.TemporaryDirectory() as folder:
        for mode in ("RGB", "RGBA", "P"):
            path = Path(folder, f"{mode}.png")
            image.convert(mode).save(path, compress_level=3)
            frames = len(gs.Sheet.load(path))
            rounds = [(seconds(decode, path), seconds(gs.Sheet.load, path)) for _ in range(ROUNDS)]
            pillow, ours = np.min(rounds, axis=0)
            print(
                f"{mode:4} {frames} cells: Pillow {pillow * 1e3:4.0f} ms, "
                f"Sheet.load {ours * 1e3:4.0f} ms, ratio {ours / pillow:.2f}"
            )


if __name__ == "__main__":
    main()
