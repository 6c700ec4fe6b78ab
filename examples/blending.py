"""The same translucent sprites in each of the five blend modes."""

import math
from typing import Final

from stage import ART, CREAM, DUSK, INK, open_window

import glsprites as gs

props = gs.Sheet.load(ART / "props.png", anchor="center")
font = gs.Font.load(ART / "font.png")
MODES: Final = "alpha", "add", "multiply", "screen", "replace"
STRIPES = [INK, "#2f5c90", "#3f7d4a", "#b5413f", "#999aa8", CREAM]

with open_window("Blend modes") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        for index, color in enumerate(STRIPES):
            manager.draw_rect((0, 28 + 31 * index, 384, 33), color)

        for mode in MODES:
            x, bob = 42 + 75 * MODES.index(mode), round(10 * math.sin(2 * time))
            manager.draw_text(font, mode, (x, 10), anchor="top", tint=CREAM)

            # "replace" writes every texel of the frame as it is, even the transparent ones.
            with manager.state(blend=mode):
                manager.blit(props["cherry_tree"], (x, 66 + bob), tint=(255, 255, 255, 220))
                manager.blit(props["maple"], (x, 126 + bob), tint=(255, 255, 255, 220))
                manager.blit(props["well"], (x, 186 + bob), tint=(255, 255, 255, 220))
        manager.finish_draw(clear=DUSK)
