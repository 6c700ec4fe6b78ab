"""A bunnymark, with slimes, foxes and farmers, on a `SpriteLayer`.

Hold the left button to pour in more, and press space to double them or backspace to halve them.
"""

import numpy as np
from stage import ART, CREAM, INK, open_window

import glsprites as gs

characters = gs.Sheet.load(ART / "characters.png")
font = gs.Font.load(ART / "font.png")
KINDS = [characters.index(f"{name}_idle_side_0") for name in ("slime", "fox", "farmer")]
GRAVITY, SIZE = 500, (576, 324)

rng = np.random.default_rng(0)
positions = rng.uniform((0, 40), SIZE, (300, 2)).astype(np.float32)
speeds = rng.uniform(-200, 200, (300, 2)).astype(np.float32)
layer = gs.SpriteLayer(characters, positions, rng.choice(KINDS, 300))

with open_window("Bunnymark", logical_size=SIZE) as window:
    manager = gs.SpriteManager(window.device)
    frame_time = 0.0
    for dt in window.frames():
        if more := len(layer) * window.pressed("space") + 200 * window.held("mouse_left"):
            born = np.full((more, 2), window.mouse, np.float32)
            positions = np.vstack([positions, born])
            speeds = np.vstack([speeds, rng.uniform(-200, 200, (more, 2))], dtype=np.float32)
            layer.extend(born, rng.choice(KINDS, more))
        if window.pressed("backspace"):
            kept = (len(layer) + 1) // 2
            positions, speeds = positions[:kept], speeds[:kept]
            layer.remove(slice(kept, None))

        step = min(dt, 1 / 20)
        positions += speeds * step
        (x, y), (across, down) = positions.T, speeds.T  # Views, which write through.
        down += GRAVITY * step
        np.copysign(across, SIZE[0] / 2 - x, out=across, where=(x < 0) | (x > SIZE[0]))
        landed = np.flatnonzero(y > SIZE[1])
        y[landed], down[landed] = SIZE[1], rng.uniform(-540, -200, len(landed))

        layer.update(positions=positions)  # Frames stay on the GPU; this uploads 8 bytes a sprite.
        manager.draw(layer)
        frame_time += (dt - frame_time) / 10
        label = f"{len(layer):,} sprites"
        if isinstance(window, gs.Window):
            label += f", {1000 * frame_time:.1f} ms a frame"
        manager.draw_rect((0, 0, SIZE[0], 26), INK)
        manager.draw_text(font, label, (8, 4), scale=2, tint=CREAM)
        manager.finish_draw(clear="#7ab350")
