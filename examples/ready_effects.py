"""The five ready effects. Each column is one draw call, in which each sprite has its own value."""

import math

from stage import ART, CREAM, DUSK, GOLD, open_window

import glsprites as gs

fox = gs.Sheet.load(ART / "characters.png")["fox_idle_side_0"]
font = gs.Font.load(ART / "font.png")

# Two swaps, made by shuffling the channels of each of the fox's colours.
colors = {(red, green, blue) for red, green, blue, _ in fox.pixels.reshape(-1, 4).tolist()}
blue_fox = {color: color[::-1] for color in colors}
green_fox = {(red, green, blue): (green, red, blue) for red, green, blue in colors}

EFFECTS = {
    "flash": gs.effects.flash(),
    "outline": gs.effects.outline(GOLD, amount=0),
    "palette": gs.effects.palette({}, blue_fox, green_fox),
    "dissolve": gs.effects.dissolve("cyan"),
    "blur": gs.effects.blur(3, amount=0),
}

with open_window("Ready effects") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        pulse = 0.5 - 0.5 * math.cos(time)
        for column, (name, effect) in enumerate(EFFECTS.items()):
            x = 44 + 74 * column
            manager.draw_text(font, name, (x, 14), anchor="top", tint=CREAM)
            with manager.state(effect=effect):
                for row in range(3):
                    value = row if name == "palette" else pulse * row / 2
                    manager.blit(fox, (x, 80 + 58 * row), scale=3, effect_params=value)
        manager.finish_draw(clear=DUSK)
