"""Nearest filtering keeps texels hard; linear blends them, with no fringe and no bleeding."""

import math

from stage import ART, CREAM, DUSK, INK, open_window

import glsprites as gs

# The filter belongs to the texture, so the sheet is loaded once for each.
hard = gs.Sheet.load(ART / "characters.png", anchor="center")
soft = gs.Sheet.load(ART / "characters.png", anchor="center", filter="linear")
font = gs.Font.load(ART / "font.png")

with open_window("Filtering", (576, 324), logical_size=None) as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        width, height = window.device.size  # With no logical size, it follows the window.
        scale = height / 36 * (1 + 0.1 * math.sin(time))
        manager.draw_rect((0, height // 2, width, height), CREAM)  # A fringe would show on this.
        for x, sheet in (width // 4, hard), (3 * width // 4, soft):
            fox = sheet.frame_at("fox_walk_side", time / 2)
            manager.blit(fox, (x, height // 2), scale=scale)
            label = fox.texture.filter
            left = x - font.measure(label)[0] * 3 // 2
            manager.draw_text(font, label, (left, height - 48), scale=3, tint=INK)
        manager.finish_draw(clear=DUSK)
