"""Scale, mirror, rotate and tint sprites, one at a time or from arrays."""

import numpy as np
from stage import ART, CREAM, DUSK, open_window

import glsprites as gs

characters = gs.Sheet.load(ART / "characters.png")
items = gs.Sheet.load(ART / "items.png")
font = gs.Font.load(ART / "font.png")

# For draw_many, an array gives each sprite a value of its own.
along = np.linspace(0, 1, 14)
rainbow = (190 + 65 * np.cos(2 * np.pi * (along[:, None] - [0, 1 / 3, 2 / 3]))).astype(np.uint8)

with open_window("Transforms and tints") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        fox = characters.frame_at("fox_walk_side", time)
        swing = np.sin(3 * time)

        # All of these act about the frame's anchor, which is below the fox's feet.
        manager.blit(fox, (42, 76), scale=2)
        manager.blit(fox, (117, 76), scale=(-2, 2))
        manager.blit(fox, (192, 76), scale=(2 - swing / 2, 2.5 + swing))
        manager.blit(fox, (267, 76), scale=2, rotation=-25 * swing)
        manager.blit(fox, (342, 76), scale=2, tint=(255, 130, 255, 150))
        for index, label in enumerate(["scale", "mirror", "stretch", "rotate", "tint"]):
            manager.draw_text(font, label, (42 + 75 * index, 88), anchor="top")

        wave = np.sin(7 * along - 2 * time)
        manager.draw_many(
            items,
            np.column_stack([28 + 328 * along, 152 + 20 * wave]),
            items.animations["bird"].index_at(time + along),
            scale=1.5 + 0.5 * along,
            rotation=23 * np.cos(7 * along - 2 * time),
            tint=rainbow,
            shadow_depth=3,
        )
        caption = "One draw_many call"
        manager.draw_text(font, caption, (192, 196), anchor="top", tint=CREAM)
        manager.finish_draw(clear=DUSK)
