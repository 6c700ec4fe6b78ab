"""Show a sheet, a font or a Tiled map, and show it again whenever it is saved.

Frames appear with their extents, anchors and names, and animations play. The
window's bottom line lists the keys. --out writes the whole picture instead.

examples:
  glsprites view hero.png
  glsprites view village.tmx --out village.png --time 0.5
"""

import argparse
import math
import warnings

from glsprites.assets.sheet import Sheet
from glsprites.camera import Camera
from glsprites.checks import values
from glsprites.checks.values import Pixels
from glsprites.cli import inputs, options
from glsprites.cli.viewer.map import MapBoard
from glsprites.cli.viewer.paint import Board, Painter
from glsprites.cli.viewer.screen import BAR_HEIGHT, Screen
from glsprites.cli.viewer.sheet import SheetBoard, glyph_sheet
from glsprites.cli.viewer.watch import Watched
from glsprites.device import Device
from glsprites.drawables.tiles.tilemap import TileMap
from glsprites.errors import DeviceError
from glsprites.files.images import encoded_png
from glsprites.manager import SpriteManager
from glsprites.window.window import Window

SIZE = (1200, 760)
ROOM = (SIZE[0], SIZE[1] - 2 * BAR_HEIGHT)
LARGEST_SIDE = 8192
"""A picture that would be larger is reduced."""

_LEAST_WIDTH = 400
_POLL_SECONDS = 0.15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser, maps=True)
    options.add_output(parser, "write a PNG instead of opening a window", required=False)
    parser.add_argument("--time", type=float, default=0, help="seconds into the animations")


def run(args: argparse.Namespace) -> None:
    time, title = values.number("--time", args.time), args.source.absolute().name
    if args.out is not None:
        with inputs.noting() as read:
            board = _load(args)
        inputs.spare(read, [args.out])
        pixels = _picture(board, title, time)
        options.save_png(encoded_png(pixels), args.out, args.force)
        print(f"wrote {args.out}: {pixels.shape[1]}x{pixels.shape[0]} pixels")
        return
    watched = Watched(lambda: _load(args))
    try:
        window = Window(SIZE, f"{title} - glsprites".encode(errors="replace").decode())
    except DeviceError as error:
        raise DeviceError(f"{error}; --out writes a picture without a window") from None
    with window:
        _show(window, watched, title, time)


def _load(args: argparse.Namespace) -> Board:
    source = options.load_source(args)
    if isinstance(source, TileMap):
        return MapBoard(source)
    return SheetBoard(source if isinstance(source, Sheet) else glyph_sheet(source), ROOM)


def _show(window: Window, watched: Watched[Board], title: str, time: float) -> None:
    density = max(round(window.device.size[0] / SIZE[0]), 1)
    screen = Screen(Painter(SpriteManager(window.device), density), title, Camera((0, 0)), time)
    screen.go_home(watched.value, window.device.size)
    waited = 0.0
    for dt in window.frames():
        if window.pressed("escape"):
            break
        if (waited := waited + dt) >= _POLL_SECONDS:
            waited = 0
            watched.poll()
        screen.steer(window, watched.value, dt)
        screen.draw(watched.value, window.device.size, watched.error, watched.warnings)


def _picture(board: Board, title: str, time: float) -> Pixels:
    x, y, width, height = board.bounds
    zoom = min((LARGEST_SIDE - BAR_HEIGHT) / max(width, height, 1), 1)
    if zoom < 1:
        warnings.warn(
            f"the picture is reduced to {zoom:.1%}, to fit {LARGEST_SIDE} pixels", stacklevel=2
        )
    size = max(math.floor(width * zoom), _LEAST_WIDTH), math.floor(height * zoom) + BAR_HEIGHT
    middle = x + size[0] // 2 / zoom, y + (size[1] // 2 - BAR_HEIGHT) / zoom
    with Device.headless(size) as device:
        manager = SpriteManager(device)
        screen = Screen(Painter(manager), title, Camera(middle, zoom=zoom), time)
        screen.draw_board(board, size)
        screen.draw_title(board, size)
        manager.finish_draw()
        return device.read()
