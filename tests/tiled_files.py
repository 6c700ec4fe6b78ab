"""Writes small Tiled maps for tests, and draws maps as Tiled exports them."""

import base64
import gzip
import importlib
import json
import shutil
import sys
import zlib
from pathlib import Path

import numpy as np

import glsprites as gs

FIXTURES = Path(__file__).parent / "fixtures" / "tiled"
SQUARE = {"firstgid": 1, "name": "square", "image": "square.png", "tilewidth": 8, "tileheight": 8}


def packed(gids, compression=""):
    """Return ids as base64."""
    data = np.array(gids, "<u4").tobytes()
    if compression == "zstd":
        package = "compression" if sys.version_info >= (3, 14) else "backports"
        data = importlib.import_module(f"{package}.zstd").compress(data)
    elif compression:
        data = {"zlib": zlib, "gzip": gzip}[compression].compress(data)
    return base64.b64encode(data).decode()


def tile_layer(name="ground", data=(1, 2, 0, 8, 3, 4), **fields):
    return {"type": "tilelayer", "name": name, "width": 3, "height": 2, "data": data} | fields


def write_json(folder, *layers, **fields):
    """Write a 3x2 map with eight tiles."""
    grid = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    text = json.dumps(grid | {"tilesets": [SQUARE], "layers": layers} | fields)
    return _write(folder / "map.tmj", text)


def write_tmx(folder, body):
    """Write the same in XML, with `body` after the tileset."""
    return _write(
        folder / "map.tmx",
        '<map width="3" height="2" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="square" tilewidth="8" tileheight="8">'
        f'<image source="square.png"/></tileset>{body}</map>',
    )


def _write(path, text):
    for image in ("square.png", "sky.png"):
        shutil.copy(FIXTURES / image, path.parent)
    path.write_text(text, encoding="utf-8")
    return path


def picture(manager, bounds, *things):
    """Draw on a transparent surface that shows just `bounds`."""
    x, y, width, height = bounds
    target = gs.RenderTarget((width, height))
    for thing in things:
        manager.draw(thing)
    manager.finish_draw(target=target, camera=gs.Camera((x + width // 2, y + height // 2)))
    return manager.device.read(target)
