"""What is measured, and its target. The release runs these too, so they use public names only."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

import glsprites as gs
from benchmarks.memory.resident import MB, Usage, usage
from benchmarks.scene import BACKGROUND, SCREEN, VIDEO

_PICTURES = _FONT_SIZES = 200
_PICTURES_LIMIT = 2.5 * _PICTURES * VIDEO[0] * VIDEO[1] * 4
_LEVEL = 768 * MB
_FRAMES_AFTER_LEVEL = 120  # A device may wait a while before it gives memory back.
_SMALLEST_FONT = 8


class Case(NamedTuple):
    """`work` draws `count` things and returns those that stay alive. `limit` is in bytes."""

    work: Callable[[gs.SpriteManager, int], object]
    count: int
    limit: float


def measure(case: Case) -> Usage:
    """In a fresh process, return what a case takes beyond a device that has drawn one sprite."""
    with gs.Device.headless(SCREEN) as device:
        manager = gs.SpriteManager(device)
        _show(manager, _texture((8, 8), 0))
        device.read(premultiplied=True)  # Reading waits for the driver.
        start = usage()
        _alive = case.work(manager, case.count)
        device.read(premultiplied=True)
        return usage().beyond(start)


def _pictures(manager: gs.SpriteManager, count: int, *, alpha: int, frames: int) -> object:
    pictures = [_texture(VIDEO, number, alpha) for number in range(count)]
    for picture in pictures:
        for _ in range(frames):
            _show(manager, picture)
    return pictures


def _level(manager: gs.SpriteManager, count: int, *, side: int) -> object:
    textures = [_texture((side, side), number) for number in range(count)]
    _show(manager, *textures)
    survivor = textures[-1]
    del textures
    for _ in range(_FRAMES_AFTER_LEVEL):
        _show(manager, survivor)
    return survivor


def _fonts(manager: gs.SpriteManager, count: int) -> object:
    fonts = [gs.Font.default(_SMALLEST_FONT + number) for number in range(count)]
    for font in fonts:
        manager.draw_text(font, "Ag", (0, 0))
        manager.finish_draw(clear=BACKGROUND)
    return fonts


def _texture(size: tuple[int, int], number: int, alpha: int = 255) -> gs.Texture:
    """Return a texture of one colour, which is another for each number."""
    words = np.full((*size[::-1], 1), alpha << 24 | 0x800000 | number, "<u4")
    return gs.Texture(words.view(np.uint8))


def _show(manager: gs.SpriteManager, *textures: gs.Texture) -> None:
    for texture in textures:
        manager.blit(texture, (0, 0))
    manager.finish_draw(clear=BACKGROUND)


CASES = {
    "opaque": Case(partial(_pictures, alpha=255, frames=1), _PICTURES, _PICTURES_LIMIT),
    "translucent": Case(partial(_pictures, alpha=128, frames=5), _PICTURES, _PICTURES_LIMIT),
    "level-1024": Case(partial(_level, side=1024), _LEVEL // (1024 * 1024 * 4), _LEVEL / 10),
    "level-256": Case(partial(_level, side=256), _LEVEL // (256 * 256 * 4), _LEVEL / 10),
    "fonts": Case(_fonts, _FONT_SIZES, 100 * MB),
}
