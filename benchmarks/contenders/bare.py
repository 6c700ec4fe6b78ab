"""Floors: the least that moderngl can be asked to do, with no sprite library at all."""

import sys
import weakref
from functools import cache
from typing import Any

import moderngl
import numpy as np

from benchmarks.contenders.base import Contender, upright
from benchmarks.scene import BACKGROUND, SCREEN, Array, Scene

_VERTEX = """#version 330
in vec4 corner;
out vec2 uv;
void main() { gl_Position = vec4(corner.xy, 0, 1); uv = corner.zw; }
"""
_FRAGMENT = """#version 330
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv); }
"""
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


@cache
def context() -> Any:
    """Return this process's context, which stays current with a screen-sized framebuffer bound."""
    settings: dict[str, Any] = {}
    if sys.platform == "linux":
        settings = {"backend": "egl", "libgl": "libEGL.so.1", "libegl": "libEGL.so.1"}
    ctx = moderngl.create_context(require=330, standalone=True, **settings)
    ctx.framebuffer(ctx.texture(SCREEN, 4)).use()
    return ctx


class Bare(Contender):
    """Something done straight in the process's context."""

    def __init__(self) -> None:
        self.ctx = context()
        self.renderer = self.ctx.info["GL_RENDERER"]

    def finish(self) -> None:
        self.ctx.finish()

    def read(self) -> Array:
        return upright(self.ctx.fbo.read(components=4))

    def own(self, thing: Any) -> Any:
        """Return a GL object, to be released with this contender."""
        weakref.finalize(self, thing.release)
        return thing


class Draw(Bare):
    """One indexed draw of quads that are on the GPU already, blended as glsprites blends."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        scene, ctx = scene.with_shadows_as_sprites(), self.ctx
        strip = scene.strip
        strip[..., :3] = np.rint(strip[..., :3] * (strip[..., 3:] / 255))
        texture = self.own(ctx.texture(strip.shape[1::-1], 4, strip))
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        texture.repeat_x = texture.repeat_y = False
        texture.use()
        ctx.enable(moderngl.BLEND)
        ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        program = self.own(ctx.program(_VERTEX, _FRAGMENT))
        indexes = 4 * np.arange(len(scene.frames))[:, None] + (0, 1, 2, 2, 1, 3)
        elements = self.own(ctx.buffer(indexes.astype(np.uint32)))
        self.arrays = []
        for pose in scene.poses:
            quads = self.own(ctx.buffer(_quads(scene, pose.positions)))
            array = ctx.vertex_array(program, [(quads, "4f", "corner")], elements)
            self.arrays.append(self.own(array))
        self.background = tuple(level / 255 for level in BACKGROUND)

    def draw(self, pose: int) -> None:
        self.ctx.fbo.clear(*self.background)
        self.arrays[pose].render()


class Upload(Bare):
    """One write of the positions to a buffer, and no drawing."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.poses = [pose.positions for pose in scene.poses]
        self.buffer = self.own(self.ctx.buffer(self.poses[0], dynamic=True))

    def draw(self, pose: int) -> None:
        self.buffer.write(self.poses[pose])


def _quads(scene: Scene, centres: Array) -> Array:
    quads = np.empty((len(centres), 4, 4), np.float32)
    pixels = centres[:, None] + (_CORNERS - 0.5) * scene.size
    quads[..., :2] = (pixels / SCREEN * 2 - 1) * (1, -1)
    quads[..., 2] = (scene.frames[:, None] + _CORNERS[:, 0]) / len(scene.images)
    quads[..., 3] = _CORNERS[:, 1]
    return quads
