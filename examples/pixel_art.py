"""Draw on a 128x72 canvas, which the window magnifies by a whole number and letterboxes.

Resize the window: every pixel stays square. The butterfly follows the mouse.
"""

from stage import ART, meadow, open_window

import glsprites as gs

props = gs.Sheet.load(ART / "props.png")
characters = gs.Sheet.load(ART / "characters.png")
items = gs.Sheet.load(ART / "items.png")
ground = meadow(8, 5)
garden = {"blue_cottage": (36, 58), "cherry_tree": (106, 50), "sunflower": (9, 68)}

# The same as gs.Window((900, 600), "Pixel art", logical_size=(128, 72)).
with open_window("Pixel art", (900, 600), logical_size=(128, 72)) as window:
    manager = gs.SpriteManager(window.device)  # Its size is 128x72, whatever the window's.
    time = 0.0
    for dt in window.frames():
        time += dt
        manager.draw(ground)
        for name, place in garden.items():
            manager.blit(props[name], place, shadow_depth=2)
        manager.blit(props.frame_at("campfire", time), (98, 69))
        farmer = characters.frame_at("farmer_idle_side", time)
        manager.blit(farmer, (77, 68), shadow_depth=1)

        # The mouse is in canvas pixels too.
        butterfly = items.frame_at("butterfly", time)
        manager.blit(butterfly, window.mouse, shadow_depth=3)
        manager.finish_draw(clear="black")
