"""What the examples share: the art, and a window that can turn into a screenshot."""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

import glsprites as gs

ART = Path(__file__).resolve().parents[1] / "glsprites/cli/art"
WIDTH, HEIGHT = SIZE = 384, 216
INK, DUSK, CREAM, GOLD, RED = "#2e2233", "#46405e", "#fff6e0", "#ffd65e", "#b5413f"


class Screenshot:
    """Stands in for a `Window`: it gives one frame, 2.5 seconds in, and saves it on closing."""

    scroll = 0.0, 0.0

    def __init__(self, size: tuple[int, int], path: Path) -> None:
        self.device, self.path = gs.Device.headless(size), path
        self.mouse = size[0] * 0.625, size[1] * 0.5

    def frames(self) -> Iterator[float]:
        yield 2.5

    def held(self, key: str) -> bool:
        return False

    def pressed(self, key: str) -> bool:
        return False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *details: object) -> None:
        with self.device:
            if error is None:
                zoom = max(WIDTH // self.device.size[0], 1)
                pixels = self.device.read()[..., :3].repeat(zoom, 0).repeat(zoom, 1)
                try:
                    Image.fromarray(pixels).save(self.path)
                except (OSError, ValueError) as problem:
                    sys.exit(f"cannot write {self.path}: {problem}")
                print(f"wrote {self.path}")


def open_window(
    title: str,
    size: tuple[int, int] = (3 * WIDTH, 3 * HEIGHT),
    *,
    logical_size: tuple[int, int] | None = SIZE,
) -> gs.Window | Screenshot:
    """Return a `gs.Window`, or a screenshot if `--out` is given or there is no display."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--out", type=Path, metavar="FILE", help="save one frame, with no window")
    path = parser.parse_args().out
    if path is None:
        try:
            return gs.Window(size, title, logical_size=logical_size)
        except gs.DeviceError as error:
            print(error, file=sys.stderr)
        names = (Path(f"{Path(sys.argv[0]).stem}-{number}.png") for number in itertools.count(1))
        path = next(name for name in names if not name.exists())
    return Screenshot(logical_size or size, path)


def meadow(columns: int = 24, rows: int = 14) -> gs.TileLayer:
    """Return a backdrop of grass and a few flowers, in tiles of 16 pixels."""
    tiles = gs.Sheet.load(ART / "tiles.png")
    names = [f"grass_{n}" for n in range(6)] * 6 + [f"flowers_{n}" for n in range(4)]
    cells = np.random.default_rng(1).choice([tiles.index(name) for name in names], (rows, columns))
    return gs.TileLayer(tiles, cells, (16, 16))
