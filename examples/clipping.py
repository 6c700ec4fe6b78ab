"""Nested clip rectangles: a list scrolls inside its panel, and each card crops its picture."""

import math

from stage import ART, INK, RED, meadow, open_window

import glsprites as gs

props = gs.Sheet.load(ART / "props.png", anchor="center")
items = gs.Sheet.load(ART / "items.png")
font = gs.Font.load(ART / "font.png")
ground = meadow()
STOCK = {
    "apple_tree": "Fruits in its second year.",
    "cherry_tree": "Sheds petals all spring.",
    "blue_cottage": "Sleeps two, and one fox.",
    "maple": "Red from the first frost.",
    "cottage": "The chimney draws well.",
    "pine": "Green all winter.",
}

with open_window("Nested clips") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        scroll = round(52 - 52 * math.cos(time / 3))
        manager.draw(ground)
        manager.draw_nine_slice(items["panel"], (72, 16, 240, 184), shadow_depth=3)

        with manager.state(clip=(80, 24, 224, 168)):
            for index, (name, note) in enumerate(STOCK.items()):
                top = 28 + 45 * index - scroll
                manager.draw_rect((84, top, 216, 41), "#e2b978")
                manager.draw_text(font, name.replace("_", " ").title(), (158, top + 9), tint=RED)
                manager.draw_text(font, note, (158, top + 23), tint=INK)

                # An inner clip is cut by the outer one, so no picture leaves the panel.
                with manager.state(clip=(87, top + 3, 64, 35)):
                    manager.draw_rect((84, top, 216, 41), "#a8e2e2")
                    manager.blit(props[name], (119, top + 24))
        manager.finish_draw(clear=INK)
