"""Circles, polygons, polylines and gradients. Space switches `antialias` off and on."""

import numpy as np
from stage import ART, CREAM, DUSK, GOLD, HEIGHT, INK, RED, WIDTH, open_window

import glsprites as gs

font = gs.Font.load(ART / "font.png")


def round_about(center: tuple[float, float], radii: np.ndarray, turn: float) -> np.ndarray:
    """Return points that are evenly spaced round a centre, each at its own distance."""
    angles = turn + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return center + radii[:, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1)


with open_window("Curves") as window:
    manager = gs.SpriteManager(window.device)
    time, is_smooth = 0.0, True
    for dt in window.frames():
        time += dt
        is_smooth ^= window.pressed("space")
        sky = [(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)]
        manager.draw_polygon(sky, [INK, INK, DUSK, DUSK])
        with manager.state(antialias=is_smooth):
            star = round_about((70, 70), np.tile([52, 22], 5), time / 4)
            manager.draw_polygon(star, [GOLD, RED] * 5, shadow_depth=3)

            spokes = round_about((192, 70), np.full(36, 50), time / 8)
            manager.draw_lines(np.full((36, 2), (192, 70)), spokes, CREAM, width=0.3)
            manager.draw_circle((192, 70), 52, CREAM, outline=2)

            radii = np.linspace(1, 13, 12)
            manager.draw_circles(round_about((314, 70), 30 + radii, time), radii, "#7fd0c0a0")

            xs = np.linspace(20, WIDTH - 20, 18)
            chart = np.stack([xs, 162 + 24 * np.sin(xs / 13 + time) * np.cos(xs / 90)], axis=1)
            manager.draw_polygon([*chart, (xs[-1], 196), (xs[0], 196)], GOLD, opacity=0.15)
            manager.draw_polyline(chart, GOLD, width=4, opacity=0.7)
        manager.draw_text(font, f"antialias={is_smooth}", (WIDTH // 2, 202), anchor="top")
        manager.finish_draw()
