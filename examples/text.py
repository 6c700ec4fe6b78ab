"""A proportional font from a template: measured, wrapped, aligned and shadowed."""

from typing import Final

from stage import ART, CREAM, GOLD, INK, RED, meadow, open_window

import glsprites as gs

font = gs.Font.load(ART / "font.png")  # TrueType and BMFont files load the same way.
panel = gs.Sheet.load(ART / "items.png")["panel"]
characters = gs.Sheet.load(ART / "characters.png")
ground = meadow()
ALIGNMENTS: Final = "left", "center", "right"
SPEECH = (
    "Mind the well, traveller! Every letter here is only as wide as it needs to be: "
    "compare illicit with mammoth. The tails of g, j, p, q and y hang below the baseline."
)

with open_window("A proportional font") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        manager.draw(ground)

        # The width to wrap and align in is measured before scaling.
        title = "Millbrook Village"
        manager.draw_text(font, title, (192, 14), anchor="top", scale=3, tint=GOLD, shadow_depth=3)

        # Measuring the text lets the panel fit it.
        width, height = font.measure(SPEECH, width=250)
        manager.draw_nine_slice(panel, (96, 60, width + 24, height + 38), shadow_depth=3)
        manager.draw_text(font, "The herbalist", (108, 71), tint=RED)
        manager.draw_text(font, SPEECH, (108, 86), width=250, tint=INK)
        idle = characters.animations["herbalist_idle_down"]
        manager.blit(characters[idle.index_at(time)], (52, 128), scale=3, shadow_depth=3)

        for align in ALIGNMENTS:
            left, lines = (
                16 + 120 * ALIGNMENTS.index(align),
                f"These lines\nare aligned to the\n{align}",
            )
            manager.draw_rect((left, 156, 112, 44), "#2c5c48")
            manager.draw_text(font, lines, (left + 6, 163), width=100, align=align, tint=CREAM)
        manager.finish_draw(clear=INK)
