"""Pan and zoom over a large picture with 50,000 markers, boxes and labels.

Drag to pan, and turn the wheel to zoom. Mipmaps keep the picture still as it shrinks, and
`screen_sized` keeps the marks at one size.
"""

import numpy as np
from PIL import Image, ImageDraw
from stage import ART, CREAM, INK, open_window

import glsprites as gs

SIDE, SITES, MOST_LABELS = 4096, 50_000, 300
VIEW = 768, 432
KINDS = np.array(["hut", "well", "mill", "barn"])
COLORS = np.array([(255, 214, 94), (255, 255, 255), (255, 110, 110), (140, 220, 255)])


def make_land(rng: np.random.Generator) -> Image.Image:
    """Return an aerial picture: hills and lakes, a fine grain, and roads three pixels wide."""
    heights = Image.fromarray(rng.integers(0, 256, (14, 14), np.uint8))
    land = heights.resize((SIDE, SIDE), Image.Resampling.BICUBIC)
    grain = rng.integers(0, 24, (SIDE, SIDE), np.uint8)
    land = Image.fromarray(np.asarray(land).clip(max=231) + grain)
    shades = [(30, 60, 110), (50, 110, 140), (60, 110, 60), (110, 130, 70), (140, 120, 100)]
    ramps = [np.interp(range(256), [0, 60, 75, 170, 255], each) for each in np.transpose(shades)]
    land.putpalette(np.stack(ramps, axis=1).astype(np.uint8).tobytes())
    land = land.convert("RGB")
    for road in rng.integers(0, SIDE, (40, 4)).tolist():
        ImageDraw.Draw(land).line(road, CREAM, 3)
    return land


rng = np.random.default_rng(3)
land = gs.Texture(make_land(rng), filter="mipmap")
font = gs.Font.load(ART / "font.png")
towns = rng.uniform(200, SIDE - 200, (50, 2))
sites = towns[rng.integers(len(towns), size=SITES)] + rng.normal(0, 45, (SITES, 2))
sizes, kinds = rng.uniform(1, 4, (SITES, 2)), rng.integers(len(KINDS), size=SITES)
boxes = np.hstack([sites - sizes / 2, sizes])
names = KINDS[kinds] + " " + np.arange(SITES).astype(str)

with open_window("A survey", VIEW, logical_size=None) as window:
    manager = gs.SpriteManager(window.device)
    camera = gs.Camera((SIDE / 2, SIDE / 2), zoom=VIEW[0] / SIDE)
    held = None
    for _ in window.frames():
        size = window.device.size
        if held is None or not window.held("mouse_left"):
            held = camera.to_world(window.mouse, size)
        camera.zoom = np.clip(camera.zoom * 1.25 ** window.scroll[1], 1 / 32, 32)
        camera.position += held - camera.to_world(window.mouse, size)  # It stays under the mouse.

        manager.blit(land, (0, 0))
        places = camera.to_screen(sites, size)
        seen = np.flatnonzero(((places > -64) & (places < np.add(size, 64))).all(axis=1))
        nearest = seen[np.hypot(*(places[seen] - window.mouse).T).argsort()]
        with manager.state(screen_sized=True, antialias=True):
            manager.draw_rects(np.hstack([towns - 150, np.full((50, 2), 300)]), INK, outline=1)
            manager.draw_rects(boxes[seen], COLORS[kinds[seen]], outline=1)
            manager.draw_circles(sites[seen], min(camera.zoom, 2.5), COLORS[kinds[seen]])
        with manager.state(screen_sized=True):
            named = nearest[: MOST_LABELS if camera.zoom > 8 else 1]
            corners = boxes[named, :2]
            manager.draw_labels(font, names[named], corners, anchor="bottomleft", shadow_depth=1)
        manager.finish_draw(clear=INK, camera=camera)
