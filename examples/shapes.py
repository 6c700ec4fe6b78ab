"""Rectangles, lines and nine-slice panels, which share one draw call with sprites and text."""

import itertools
import math

from stage import ART, DUSK, INK, RED, open_window

import glsprites as gs

items = gs.Sheet.load(ART / "items.png")
font = gs.Font.load(ART / "font.png")
panel = items["panel"]  # 16x16, and its file gives it a border of 6.
BARS = {"heart": RED, "gem": "#3b84b4", "coin_0": "#f39a48"}

with open_window("Shapes and nine-slices") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        manager.draw_nine_slice(panel, (12, 12, 150, 112), shadow_depth=3)
        manager.draw_text(font, "draw_rect", (24, 24), tint=INK)
        for index, (icon, color) in enumerate(BARS.items()):
            top, full = 46 + 23 * index, 0.6 + 0.4 * math.sin(time + 2 * index)
            manager.blit(items[icon], (30, top + 7))
            manager.draw_rect((42, top, 106, 14), INK, outline=1)
            manager.draw_rect((44, top + 2, round(102 * full), 10), color)

        manager.draw_nine_slice(panel, (174, 12, 198, 192), shadow_depth=3)
        manager.draw_text(font, "draw_line", (186, 24), tint=INK)
        for row in range(46, 190, 20):  # Pixel centres lie at halves.
            manager.draw_line((186, row + 0.5), (360, row + 0.5), "#d6a869")
        points = [(189 + 21 * n, 170 - 12 * n + 22 * math.sin(time + 2 * n)) for n in range(9)]
        for start, end in itertools.pairwise(points):
            manager.draw_line(start, end, RED, width=2)
        for x, y in points:
            manager.draw_rect((x - 2, y - 2, 5, 5), INK)

        # The corners keep their size while the edges and the middle stretch.
        swell = round(9 + 9 * math.sin(2 * time))
        box = 12 + swell, 136 + swell, 150 - 2 * swell, 68 - 2 * swell
        manager.draw_nine_slice(panel, box, tint="#c0e8ff", shadow_depth=3)
        manager.draw_text(font, "draw_nine_slice", (87, 166), anchor="top", tint=INK)
        manager.finish_draw(clear=DUSK)
