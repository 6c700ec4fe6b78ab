"""The four filters, on a fox that is enlarged and a map that is shrunk. None needs padded art."""

import math
from pathlib import Path

from stage import ART, CREAM, DUSK, INK, open_window

import glsprites as gs

MAP = Path(__file__).parent / "game/map/glade.tmx"

# The filter belongs to the texture, so the art is loaded once for each.
FILTERS = "nearest", "sharp", "linear", "mipmap"
sheets = [gs.Sheet.load(ART / "characters.png", anchor="center", filter=each) for each in FILTERS]
maps = [gs.TileMap.load(MAP, filter=each) for each in FILTERS]
font = gs.Font.load(ART / "font.png")

with open_window("Filtering", (576, 324), logical_size=None) as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        width, height = window.device.size  # With no logical size, it follows the window.
        column, pulse = max(width // 4, 9), 1 + 0.1 * math.sin(time)
        manager.draw_rect((0, height // 4, width, height), CREAM)  # A fringe would show on this.
        for number, sheet in enumerate(sheets):
            fox, x = sheet.frame_at("fox_walk_side", time / 2), column * number + column // 2
            manager.blit(fox, (x, height // 4), scale=column / 32 * pulse, rotation=8)
            label = FILTERS[number]
            manager.draw_text(font, label, (x, height - 36), anchor="top", scale=2, tint=INK)
        manager.finish_draw(clear=DUSK)
        for number, tilemap in enumerate(maps):
            manager.draw(tilemap)
            camera = gs.Camera((352, 224), zoom=column / 830 * pulse)
            manager.finish_draw(
                camera=camera, viewport=(column * number, height // 2, column, height // 3)
            )
