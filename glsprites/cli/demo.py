"""Show an animated scene, or write it to a PNG.

With --out, or where no window can be opened, the scene is rendered headless.

examples:
  glsprites demo
  glsprites demo --out village.png --time 2.5
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

from glsprites.checks import values
from glsprites.cli import options
from glsprites.cli.village import SIZE, DemoScene
from glsprites.device import Device
from glsprites.errors import DeviceError
from glsprites.files.images import encoded_png
from glsprites.manager import SpriteManager
from glsprites.window.window import Window


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_output(parser, "write a PNG instead of opening a window", required=False)
    parser.add_argument("--time", type=float, default=0, help="seconds into the scene to start at")


def run(args: argparse.Namespace) -> None:
    scene, time = DemoScene(), values.number("--time", args.time)
    if args.out is None:
        try:
            window = Window(SIZE, "glsprites demo", logical_size=SIZE)
        except DeviceError:
            print("no window can be opened, so the demo is drawn headless")
        else:
            _play(scene, window, time)
            return
    with Device.headless(SIZE) as device:
        stats = scene.draw(SpriteManager(device), time)
        picture = encoded_png(device.read())
    path = args.out or next(name for name in _default_names() if _may_write(name, picture))
    options.save_png(picture, path, args.force or _may_write(path, picture))
    calls = options.counted(stats.draw_calls, "draw call")
    print(f"wrote {path.absolute()}: {stats.quads} quads in {calls}")


def _play(scene: DemoScene, window: Window, time: float) -> None:
    with window:
        manager = SpriteManager(window.device)
        for dt in window.frames():
            if window.pressed("escape"):
                break
            time += dt
            scene.draw(manager, time)


def _default_names() -> Iterator[Path]:
    yield Path("glsprites-demo.png")
    yield from (Path(f"glsprites-demo-{number}.png") for number in itertools.count(2))


def _may_write(path: Path, picture: bytes) -> bool:
    """Say whether the file may be written without loss, so that the demo can be run twice."""
    return not path.exists() or (path.is_file() and path.read_bytes() == picture)
