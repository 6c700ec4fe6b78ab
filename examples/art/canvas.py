"""The palette, and the few tools that all the art is drawn with.

A drawing is a 2-D array of palette letters, with "." where it is transparent. Light always comes
from the top left.
"""

import numpy as np
from PIL import ImageColor

import glsprites as gs

# Each ramp runs from dark to light.
RAMPS = {
    "kwW": "#2e2233 #fff6e0 #ffffff",  # ink, cream, white
    "123456": "#203c40 #2c5c48 #3f7d4a #5c9c4a #8fc257 #cde07c",  # leaves
    "789": "#69a34c #7ab350 #88bd55",  # lawn
    "abcdDef": "#4a2f35 #73473a #a06a45 #c8955c #d6a869 #e2b978 #f3dba4",  # wood and earth
    "mnop": "#46405e #6c6a84 #999aa8 #c8c6c2",  # stone
    "stuv": "#2f5c90 #3b84b4 #58abcb #a8e2e2",  # water
    "qrROy": "#7a2d40 #b5413f #de6848 #f39a48 #ffd65e",  # fire
    "xghij": "#5f3a68 #a8527c #dd7f9a #f5b0b2 #ffdcca",  # blossom and skin
}
PALETTE = {".": (0, 0, 0, 0)} | {
    letter: ImageColor.getcolor(color, "RGBA")
    for letters, colors in RAMPS.items()
    for letter, color in zip(letters, colors.split(), strict=True)
}


def blank(width, height, letter="."):
    return np.full((height, width), letter)


def grids(text):
    """Read drawings that stand side by side, with spaces between them."""
    rows = [line.split() for line in text.strip().splitlines()]
    return [np.array([list(row) for row in drawing]) for drawing in zip(*rows, strict=True)]


def grid(text):
    (drawing,) = grids(text)
    return drawing


def coordinates(drawing):
    """Return the x and the y of every pixel."""
    return np.indices(drawing.shape)[::-1]


def stamp(drawing, part, x, y):
    """Paint `part` on `drawing` with its top left at (x, y), clipped, and return `drawing`."""
    rows, columns = np.nonzero(part != ".")
    height, width = drawing.shape
    inside = (rows >= -y) & (rows < height - y) & (columns >= -x) & (columns < width - x)
    rows, columns = rows[inside], columns[inside]
    drawing[rows + y, columns + x] = part[rows, columns]
    return drawing


def recolored(drawing, old, new):
    result = drawing.copy()
    for before, after in zip(old, new, strict=True):
        result[drawing == before] = after
    return result


def outlined(drawing, ink="k"):
    """Return the drawing with a line round it, one pixel larger on every side."""
    result = np.pad(drawing, 1, constant_values=".")
    solid = result != "."
    beside = np.any([np.roll(solid, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    result[beside & ~solid] = ink
    return result


def shades(ramp, light):
    """Return the ramp's letter for each level of light from 0 to 1."""
    return np.array(list(ramp))[np.clip(light * len(ramp), 0, len(ramp) - 1).astype(int)]


def ball(width, height, ramp):
    """Return a lit ellipsoid."""
    x, y = coordinates(blank(width, height))
    x, y = (2 * x + 1) / width - 1, (2 * y + 1) / height - 1
    light = 1 - np.hypot(x + 0.3, y + 0.45) / 1.5
    return np.where(np.hypot(x, y) <= 1, shades(ramp, light), ".")


def tiled(pattern, width, height):
    x, y = coordinates(blank(width, height))
    return pattern[y % pattern.shape[0], x % pattern.shape[1]]


class SheetBuilder:
    """Collects named drawings. `anchor` is the default: a point, "foot" or "middle"."""

    def __init__(self, anchor):
        self.anchor = anchor
        self.frames = []
        self.animations = {}

    def add(self, name, drawing, *, anchor=None, **options):
        height, width = drawing.shape
        anchor = anchor or self.anchor
        words = {"foot": (width // 2, height), "middle": (width // 2, height // 2)}
        pixels = np.array([[PALETTE[letter] for letter in row] for row in drawing], np.uint8)
        point = words.get(anchor, anchor)
        self.frames.append(gs.Frame(gs.Texture(pixels), anchor=point, name=name, **options))

    def animate(self, name, drawings, seconds, *, anchor=None):
        """Add the frames `name_0`, `name_1` and so on, and an animation `name` that plays them."""
        first = len(self.frames)
        for number, drawing in enumerate(drawings):
            self.add(f"{name}_{number}", drawing, anchor=anchor)
        self.animations[name] = gs.Animation(range(first, len(self.frames)), seconds)

    def sheet(self):
        return gs.Sheet(self.frames, animations=self.animations)
