"""pyglet: one `Batch`, one atlas, and its per-call GL error checks switched off."""

import ctypes
import sys
from functools import cache
from typing import Any

import numpy as np
import pyglet

from benchmarks.contenders.base import Contender, gpu_index, upright
from benchmarks.plan import SHAPES
from benchmarks.scene import (
    BACKGROUND,
    CHARACTERS,
    HEIGHT,
    LINE_WIDTH,
    WIDTH,
    Array,
    Scene,
    rows,
    y_up,
)

# pyglet reads these when its submodules are first used, which is after this.
pyglet.options.debug_gl = False
pyglet.options.shadow_window = False
pyglet.options.headless = sys.platform == "linux"
pyglet.options.headless_device = gpu_index()


def make(scene: Scene) -> Contender:
    """Return pyglet's way to draw a scene."""
    if scene.workload in SHAPES:
        return Shapes(scene)
    return Labels(scene) if scene.workload == "text" else Sprites(scene)


@cache
def _window() -> Any:
    config = pyglet.gl.Config(double_buffer=True, red_size=8, alpha_size=8)  # type: ignore[abstract]
    return pyglet.window.Window(WIDTH, HEIGHT, visible=False, vsync=False, config=config)


def _image(pixels: Array) -> Any:
    height, width = pixels.shape[:2]
    return pyglet.image.ImageData(width, height, "RGBA", pixels[::-1].tobytes())


class InWindow(Contender):
    """Draws in a pyglet window, as arcade does too."""

    def __init__(self, window: Any) -> None:
        self.window = window
        self.renderer = window.context.get_info().get_renderer()
        self.batch = pyglet.graphics.Batch()

    def finish(self) -> None:
        pyglet.gl.glFinish()

    def read(self) -> Array:
        gl, pixels = pyglet.gl, ctypes.create_string_buffer(WIDTH * HEIGHT * 4)
        gl.glReadPixels(0, 0, WIDTH, HEIGHT, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        return upright(pixels.raw)


_fonts: list[Any] = []


def label_options(scene: Scene) -> dict[str, Any]:
    """Give pyglet the scene's glyphs as a font, once, and return a label's options to use it."""
    name, size = "benchmark glyphs", scene.size[1]
    if not _fonts:
        from pyglet.font.user import UserDefinedMappingFont

        glyphs = dict(zip(CHARACTERS, map(_image, scene.images), strict=True))
        _fonts.append(UserDefinedMappingFont(name, CHARACTERS[0], size, glyphs))  # type: ignore[abstract]
        pyglet.font.add_user_font(_fonts[0])
    return {"font_name": name, "font_size": size, "anchor_y": "top"}


class _Pyglet(InWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__(_window())
        self.scene = scene
        pyglet.gl.glClearColor(*(level / 255 for level in BACKGROUND))

    def show(self) -> None:
        pyglet.gl.glClear(pyglet.gl.GL_COLOR_BUFFER_BIT)
        self.batch.draw()


class Sprites(_Pyglet):
    """`Sprite` objects. Their setters, with `position` for x and y, are no slower than `update`."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene := scene.with_shadows_as_sprites())
        width, height = scene.size
        atlas = _image(scene.strip).get_texture()
        gl = pyglet.gl
        gl.glBindTexture(atlas.target, atlas.id)
        for name in gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER:
            gl.glTexParameteri(atlas.target, name, gl.GL_NEAREST)
        images = [atlas.get_region(x, 0, width, height) for x in range(0, atlas.width, width)]
        for image in images:
            image.anchor_x, image.anchor_y = width // 2, height // 2
        self.poses = [
            [rows(np.pad(y_up(pose.positions), ((0, 0), (0, 1))))]
            + [rows(look) for look in pose[1:4] if look is not None]
            for pose in scene.poses
        ]
        self.sprites = [
            pyglet.sprite.Sprite(images[frame], x, y, batch=self.batch)
            for frame, (x, y, _) in zip(rows(scene.frames), self.poses[0][0], strict=True)
        ]

    def draw(self, pose: int) -> None:
        each = zip(self.sprites, *self.poses[pose], strict=True)
        if self.scene.workload == "changing":
            for sprite, position, rotation, scale, tint in each:
                sprite.position = position
                sprite.rotation = rotation
                sprite.scale = scale
                sprite.color = tint
        elif self.scene.workload != "still":
            for sprite, position in each:
                sprite.position = position
        self.show()


class Shapes(_Pyglet):
    """Kept `Box`, `Line` or `Circle` objects. Setting `position` moves one and rebuilds nothing."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        side, first = scene.size[0], scene.poses[0]
        kind: Any
        if scene.workload == "boxes":
            kind, sizes = pyglet.shapes.Box, [(side, side, LINE_WIDTH)] * len(scene.frames)
            self.poses = [rows(y_up(pose.positions) - side / 2) for pose in scene.poses]
        elif scene.workload == "strokes":
            kind = pyglet.shapes.Line
            sizes = [(x, y, LINE_WIDTH) for x, y in rows(y_up(first.ends(side)[1]))]
            self.poses = [rows(y_up(pose.ends(side)[0])) for pose in scene.poses]
        else:
            kind, sizes = pyglet.shapes.Circle, [(side / 2,)] * len(scene.frames)
            self.poses = [rows(y_up(pose.positions)) for pose in scene.poses]
        self.shapes = [
            kind(*position, *size, color=color, batch=self.batch)
            for position, size, color in zip(self.poses[0], sizes, rows(first.tint), strict=True)
        ]

    def draw(self, pose: int) -> None:
        for shape, position in zip(self.shapes, self.poses[pose], strict=True):
            shape.position = position
        self.show()


class Labels(_Pyglet):
    """`Label` objects. Between `begin_update` and `end_update`, new text is laid out only once."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        options = label_options(scene)
        self.labels = [
            pyglet.text.Label("", x, y, batch=self.batch, **options)
            for x, y in rows(y_up(scene.poses[0].positions))
        ]

    def draw(self, pose: int) -> None:
        for label, text in zip(self.labels, self.scene.poses[pose].texts, strict=True):
            label.begin_update()
            label.text = text
            label.end_update()
        self.show()
