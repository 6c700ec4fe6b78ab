"""Times a map that uses 100 of 25,000 tiles, against decoding its images and a map of 100 tiles.

Run: python benchmarks/map_load.py
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import glsprites as gs

SIDE, USED, ROUNDS = 16, 100, 9


def write_map(folder, name, tilesets, across):
    """Write a map of 10x10 cells, with square tilesets. Return its path and those of its images."""
    rng, count = np.random.default_rng(0), across * across
    images = [folder / f"{name}-{number}.png" for number in range(tilesets)]
    for path in images:
        blocks = rng.integers(0, 256, (across * 4, across * 4, 4), np.uint8)
        Image.fromarray(blocks.repeat(SIDE // 4, 0).repeat(SIDE // 4, 1)).save(path)
    grid = {"width": 10, "height": 10, "tilewidth": SIDE, "tileheight": SIDE}
    sets = [grid | {"firstgid": 1 + n * count, "image": path.name} for n, path in enumerate(images)]
    cells = (rng.choice(tilesets * count, USED, replace=False) + 1).tolist()
    path = folder / f"{name}.tmj"
    path.write_text(json.dumps(grid | {"tilesets": sets, "layers": [grid | {"data": cells}]}))
    return path, images


def main():
    with tempfile.TemporaryDirectory() as folder:
        large, images = write_map(Path(folder), "large", 10, 50)
        small, _ = write_map(Path(folder), "small", 1, 10)
        jobs = {
            "100 of 25,000 tiles": lambda: gs.TileMap.load(large),
            "its images alone": lambda: list(map(gs.Texture, images)),
            "100 of 100 tiles": lambda: gs.TileMap.load(small),
        }
        times = {name: [] for name in jobs}
        for _ in range(ROUNDS):
            for name, job in jobs.items():
                start = time.process_time()
                job()
                times[name].append(time.process_time() - start)
    whole, *parts = medians = [statistics.median(each) for each in times.values()]
    for name, seconds in zip(jobs, medians, strict=True):
        print(f"{name:20}{seconds * 1e3:7.1f} ms")
    print(f"The first takes {whole / sum(parts):.2f} times the other two together.")


if __name__ == "__main__":
    main()
