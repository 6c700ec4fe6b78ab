"""Every way of drawing a frame at a scale, and what filters should make of it, in numpy."""

import numpy as np
from PIL import Image

import glsprites as gs

THROUGH_GS_TEXEL = gs.Effect("vec4 effect(vec4 color, vec2 uv) { return gs_texel(uv); }")


def area_mean(picture, size):
    """Resize so that each new pixel is the mean of the area that it covers."""

    def shares(old, new):
        edges, texels = np.arange(new + 1)[:, None] * old / new, np.arange(old)
        overlaps = np.minimum(edges[1:], texels + 1) - np.maximum(edges[:-1], texels)
        return overlaps.clip(0) * new / old

    down, across = shares(picture.shape[0], size[1]), shares(picture.shape[1], size[0])
    return np.einsum("yr,rcn,xc->yxn", down, picture, across, optimize=True)


def photograph(width, height, seed=0):
    """Opaque pixels with detail at every scale, and grain."""
    rng, total = np.random.default_rng(seed), np.zeros((height, width, 3))
    for side in 1, 2, 4, 8, 16, 32, 64, 128:
        coarse = rng.integers(0, 256, (height // side + 2, width // side + 2, 3), np.uint8)
        smooth = Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC)
        total += (np.asarray(smooth) - 127.5) * 0.25
    return np.dstack([total + 128, np.full((height, width), 255)]).clip(0, 255).astype(np.uint8)


def as_cell(pixels, filter, on_target=None):
    """Return a frame at odd coordinates of a magenta sheet, or of a target that a manager draws."""
    sheet = np.full((pixels.shape[0] + 14, pixels.shape[1] + 10, 4), (255, 0, 255, 255), np.uint8)
    sheet[5:-9, 3:-7] = pixels
    picture = gs.Texture(sheet, filter=filter)
    if on_target:
        picture = gs.RenderTarget(picture.size, filter=filter)
        on_target.blit(gs.Texture(sheet), (0, 0))
        on_target.finish_draw(target=picture)
    return gs.Frame(picture, (3, 5, pixels.shape[1], pixels.shape[0]))


class _Mesh(gs.Sprite):
    """An even `rhw` would make an ordinary quad; one that is a hair uneven makes a mesh."""

    def fill_vertex_array(self, array):
        super().fill_vertex_array(array)
        array["rhw"][0] = 1 + 2**-22


def _sprite(manager, frame, at, scale, kind=gs.Sprite):
    x, y, width, height = frame.rect
    sprite = kind(manager, (*at, width, height), frame.texture, (x, y))
    sprite.width, sprite.height = width * scale, height * scale
    sprite.draw()


def _triangles(manager, frame, at, scale):
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * frame.rect[2:]
    vertices = np.zeros(4, gs.VERTEX_DTYPE)
    vertices["x"], vertices["y"] = (corners * scale + at - 0.5).T
    vertices["tu"], vertices["tv"] = ((corners + frame.rect[:2]) / frame.texture.size).T
    vertices["rhw"], vertices["color"] = 0.25, 0xFFFFFFFF
    manager.draw_triangles(frame.texture, vertices, [0, 1, 2, 2, 1, 3])


def _effect(manager, frame, at, scale):
    with manager.state(effect=THROUGH_GS_TEXEL):
        manager.blit(frame, at, scale=scale)


def _sorted(manager, frame, at, scale):
    manager.draw_many(_sheet(frame), [at], 1, scale=scale, order=3)
    return {"sort": True}


def _tiles(manager, frame, at, scale):
    manager.draw(gs.TileLayer(_sheet(frame), [[1]], frame.rect[2:]))
    middle = np.floor_divide(manager.device.size, 2)
    return {"camera": gs.Camera((middle - at) / scale, zoom=scale)}


def _sheet(frame):
    return gs.Sheet([gs.Frame(frame.texture, (0, 0, 2, 2)), frame])


_DRAW = {
    "blit": lambda m, frame, at, scale: m.blit(frame, at, scale=scale),
    "sprite": _sprite,
    "mesh": lambda *arguments: _sprite(*arguments, _Mesh),
    "triangles": _triangles,
    "many": lambda m, frame, at, scale: m.draw_many(_sheet(frame), [at], 1, scale=scale),
    "sorted": _sorted,
    "layer": lambda m, frame, at, s: m.draw(gs.SpriteLayer(_sheet(frame), [at], 1, scale=s)),
    "tiles": _tiles,
    "nine-slice": lambda m, frame, at, scale: m.draw_nine_slice(
        frame, (*at, *np.multiply(frame.rect[2:], scale)), border=0
    ),
    "gs_texel": _effect,
}
PATHS = [*_DRAW, "scenes"]


def drawn(manager, path, frame, at, scale):
    """Return the premultiplied pixels of a frame that is drawn by one of `PATHS`."""
    if path == "scenes":
        batch = gs.SceneBatch(manager.device, 2, manager.device.size)
        batch.draw_many(_sheet(frame), [[(0, 0)], [at]], 1, scale=scale)
        pixels = batch.render(clear=(0, 0, 0, 0), channels=4)[1].astype(float)
        pixels[..., :3] *= pixels[..., 3:] / 255
        return np.rint(pixels)
    options = _DRAW[path](manager, frame, at, scale) or {}
    manager.finish_draw(clear=(0, 0, 0, 0), **options)
    return manager.device.read(premultiplied=True).astype(float)
