"""`Sprite` and `TextSprite`: set their fields and draw. A source that leaves its texture wraps."""

import string

import numpy as np
from stage import ART, CREAM, open_window

import glsprites as gs

tiles, props, items, characters = (
    gs.Sheet.load(ART / f"{name}.png") for name in ("tiles", "props", "items", "characters")
)
font = gs.Font.load(ART / "font.png")
CHARACTERS = " " + string.ascii_uppercase + string.digits

# These classes take plain pictures. Yours would come from files: gs.Texture("fox.png").
sky = gs.Texture(np.pad(items["cloud"].pixels, ((14, 14), (0, 75), (0, 0))))
wood = gs.Texture(np.hstack([props[name].pixels for name in ("oak", "maple", "dark_oak")]))
grass = gs.Texture(np.hstack([tiles[f"flowers_{n}"].pixels for n in range(4)]))
strip = gs.Texture(np.hstack([characters[f"fox_walk_side_{n}"].pixels for n in range(4)]))
letters = gs.RenderTarget((8 * 6, 5 * 9))

with open_window("Sprite and TextSprite", logical_size=(192, 108)) as window:
    manager = gs.SpriteManager(window.device)
    for index, letter in enumerate(CHARACTERS):  # A fixed-width font: 6x9 cells, eight to a row.
        manager.draw_text(font, letter, (index % 8 * 6, index // 8 * 9), width=6, align="center")
    manager.finish_draw(target=letters)

    # Each band is wider than its texture, which therefore repeats.
    bands = [
        (gs.Sprite(manager, (0, 0, 192, 50), sky), 5),
        (gs.Sprite(manager, (0, 76, 192, 32), grass), 48),
        (gs.Sprite(manager, (0, 31, 192, 49), wood), 24),
    ]
    fox = gs.Sprite(manager, (56, 84, 20, 15), strip, frames_across=4)
    score = gs.TextSprite(manager, (5, 4, 6, 9), letters, (0, 0), 8, CHARACTERS)
    fox.shadow_depth = score.shadow_depth = 1
    score.tint = CREAM

    time = 0.0
    for dt in window.frames():
        time += dt
        for band, speed in bands:
            band.source_left = int(speed * time)
            band.draw()
        fox.current_frame = int(10 * time) % 4
        fox.draw()
        score.text = f"SCORE {int(time * 50):06}"
        score.draw()
        manager.finish_draw(clear="#58abcb")
