"""What a scene draws with: seeded values, art made from them, and a record of its frames."""

import math
import random
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

import glsprites as gs

SIZE = WIDTH, HEIGHT = 61, 46  # One odd side and one even, as a camera's middle is `size // 2`.
FRAMES_ACROSS = 4
OPAQUE, TRANSLUCENT, TRANSPARENT = (70, 110, 130, 255), (200, 120, 40, 110), (0, 0, 0, 0)
LETTERS = "abcdefgh"

# Options for `Stage.allow`. Plain draws keep one texel to one pixel.
PLAIN = "fractional shadow tint"
FULL = "fractional shadow tint scale rotation soft"


class Drawing(NamedTuple):
    """A scene's frames side by side, and the statistics of each `finish_draw`."""

    pixels: np.ndarray
    quads: list[int]
    draw_calls: list[int]


class Dice:
    """Random values built on `Random.random`, the one method that Python promises not to change."""

    def __init__(self, seed):
        self._random = random.Random(seed).random

    def between(self, low, high):
        return low + (high - low) * self._random()

    def integer(self, low, high):
        """Return a whole number from `low` to `high`, both included."""
        return low + int((high - low + 1) * self._random())

    def chance(self, probability):
        return self._random() < probability

    def choice(self, *values):
        return values[self.integer(0, len(values) - 1)]

    def shuffled(self, values):
        return sorted(values, key=lambda _: self._random())

    def array(self, shape, make):
        """Return an array with a result of `make()` at each index of `shape`."""
        values = np.array([make() for _ in range(math.prod(shape))])
        return values.reshape(*shape, *values.shape[1:])


class Stage(Dice):
    """One run of a scene. `allow` says what the values and the art may do from then on."""

    def __init__(self, device, seed):
        super().__init__(seed)
        self.device = device
        self.manager = gs.SpriteManager(device)
        self._frames, self._stats = [], []
        self._palette = self.array((6, 3), lambda: self.integer(20, 255))
        self.allow("")

    def allow(self, options):
        """Take words that each let one thing vary, and make fresh art to suit them.

        Placing: fractional, far, scale, rotation. Painting: shadow, tint, order.
        Art: soft (partial alpha), linear (the filter), huge (too large for the atlas).
        """
        self.options = set(options.split())
        self.corner = (0, 0)  # The world point near the top left of the view.
        if "far" in self.options:
            reach = self.choice(5_000, 70_000, 1_000_000, 5_000_000, 20_000_000)
            self.corner = self.integer(-reach, reach), self.integer(-reach, reach)
        self.textures = [self.texture(24, 20), self.texture(31, 17)]
        if "huge" in self.options:
            strip = self.texels(30, 18)
            self.textures.append(gs.Texture(np.tile(strip, (1, 70, 1)), filter=self.filter()))
        self.sheet = self.cut(self.textures)

    def wants(self, option):
        """Say yes to an allowed option most of the time, so that plain draws lie among the rest."""
        return option in self.options and self.chance(0.7)

    # Art

    def texels(self, width, height):
        """Return noise in a few colours, which shows a slip of one texel yet compresses well."""
        alphas = (0, 40, 128, 200, 255, 255) if "soft" in self.options else (0, 255, 255, 255)
        colors = self._palette[self.integer(0, 3) :][:3]
        inks = np.array([(*colors[i % 3], alpha) for i, alpha in enumerate(alphas)], np.uint8)
        return inks[self.array((height, width), lambda: self.integer(0, len(inks) - 1))]

    def filter(self):
        return "linear" if self.wants("linear") else "nearest"

    def texture(self, width, height):
        return gs.Texture(self.texels(width, height), filter=self.filter())

    def cut(self, textures):
        """Return a sheet of eight frames, of many sizes and anchors."""
        frames = []
        for index in range(8):
            texture = textures[index % len(textures)]
            width, height = self.integer(5, 13), self.integer(5, 13)
            x, y = self.integer(0, texture.width - width), self.integer(0, texture.height - height)
            anchor = self.number(-2, width), self.number(-2, height)
            frames.append(gs.Frame(texture, (x, y, width, height), anchor))
        return gs.Sheet(frames)

    def font(self):
        """Return a bitmap font of made-up letters, with overhangs and kerning."""
        page = self.texels(6 * len(LETTERS), 8)
        lines = [
            "common lineHeight=9 base=7 alphaChnl=0 redChnl=0 greenChnl=0 blueChnl=0",
            'page id=0 file="page.png"',
            "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=3 page=0",
            "kerning first=97 second=98 amount=-2",
        ]
        for index, letter in enumerate(LETTERS):
            width, height = self.integer(3, 6), self.integer(5, 8)
            lines.append(
                f"char id={ord(letter)} x={6 * index} y=0 width={width} height={height} "
                f"xoffset={self.integer(-1, 1)} yoffset={8 - height} xadvance={width + 1} page=0"
            )
        with tempfile.TemporaryDirectory() as folder:
            Image.fromarray(page).save(Path(folder, "page.png"))
            Path(folder, "font.fnt").write_text("\n".join(lines), "utf-8")
            return gs.Font.load(Path(folder, "font.fnt"), filter=self.filter())

    # Values

    def number(self, low, high):
        """Return a number. Many fractions are on or just beside a half, where rounding decides."""
        whole = self.integer(low, high)
        if not self.wants("fractional"):
            return whole
        hair = self.choice(-1, 1) * self.choice(1e-9, 1e-7, 1e-6, 4e-6, 2e-5, 2**-10)
        return whole + self.choice(0.5, 0.5 + hair, 0.5 + hair, 0.25, self.between(0, 1))

    def position(self):
        x, y = self.corner
        return x + self.number(-5, WIDTH - 3), y + self.number(-5, HEIGHT - 3)

    def color(self):
        red, green, blue = (self.integer(0, 255) for _ in range(3))
        return red, green, blue, self.choice(255, 255, 128, self.integer(0, 255))

    def tint(self):
        return self.color() if self.wants("tint") else (255, 255, 255, 255)

    def shadow_depth(self):
        return self.number(-1, 4) if self.wants("shadow") else 0

    def scale(self):
        if not self.wants("scale"):
            return 1, 1
        x, y = (self.choice(-1, 1, 2, 0.5, 1.5, 4 / 3, self.between(-2, 2)) for _ in range(2))
        return (0, y) if self.chance(0.04) else self.choice((x, x), (x, y))

    def rotation(self):
        if not self.wants("rotation"):
            return 0
        special = self.choice(90, 180, 270, -90, 360, 45, 30, 1e-5, 90.001, 36_000_090, 1e7 + 0.3)
        return self.choice(special, self.between(-400, 400))

    def order(self):
        """Return an order. Many tie, and some differ by less than float32 can hold."""
        if not self.wants("order"):
            return 0
        return self.choice(-1, -0.0, 1, 1, 1 + 1e-9, 1 - 1e-9, 2**24, 2**24 + 1, self.number(0, 40))

    def look(self, names="shadow_depth tint scale rotation order"):
        """Return keyword arguments for one draw, leaving out those that have their default."""
        look = {name: getattr(self, name)() for name in names.split()}
        return {name: value for name, value in look.items() if value not in _DEFAULTS}

    def looks(self, shape, names="shadow_depth tint scale rotation order"):
        """Return keyword arguments for a bulk draw, as arrays or as one value for all."""
        looks = self.look(names)
        for name in names.split():
            if name.removesuffix("_depth") in self.options and self.chance(0.75):
                column = self.array(shape, getattr(self, name))
                if name == "tint":
                    column = column[..., : self.choice(3, 4, 4)]
                elif name == "scale" and self.chance(0.3):
                    column = column[..., 0]
                looks[name] = column if name == "tint" else self.any_type(column)
        return looks

    def any_type(self, array):
        """Return an array as it is, in single precision, or as a list."""
        return self.choice(array, array, array.astype(np.float32), array.tolist())

    def camera(self, **lens):
        x, y = self.corner
        return gs.Camera((x + self.number(26, 34), y + self.number(19, 27)), **lens)

    # Frames

    def finish(self, **arguments):
        """Finish a frame and keep its pixels. It is sorted, or seen from afar, if allowed."""
        defaults = {"clear": OPAQUE, "sort": "order" in self.options}
        if "far" in self.options:
            defaults["camera"] = self.camera()
        self._stats.append(self.manager.finish_draw(**defaults | arguments))
        self.keep(self.device.read(arguments.get("target")))

    def keep(self, pixels):
        """Add pixels to the picture, as a frame of their own."""
        frame = np.zeros((HEIGHT + 1, WIDTH + 1, 4), np.uint8)
        height, width, channels = pixels.shape
        frame[:height, :width] = 255
        frame[:height, :width, :channels] = pixels
        self._frames.append(frame)

    def drawing(self):
        frames = self._frames + [0 * self._frames[0]] * (-len(self._frames) % FRAMES_ACROSS)
        starts = range(0, len(frames), FRAMES_ACROSS)
        return Drawing(
            np.vstack([np.hstack(frames[start : start + FRAMES_ACROSS]) for start in starts]),
            [int(stats.quads) for stats in self._stats],
            [int(stats.draw_calls) for stats in self._stats],
        )


_DEFAULTS = 0, (1, 1), (255, 255, 255, 255)
