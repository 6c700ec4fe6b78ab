"""raylib: its C functions called directly, with ready structs and one atlas, so that it batches.

It draws into a render texture, as the others draw off screen, so no time goes on presenting.
"""

import tempfile
from functools import cache
from typing import Any

import raylib as rl
from raylib import ffi

from benchmarks.contenders.base import Contender, upright
from benchmarks.scene import BACKGROUND, HEIGHT, SCREEN, WIDTH, Array, Scene, rows

_GL_RENDERER = 0x1F01
_WHITE = (255, 255, 255, 255)


def make(scene: Scene) -> Contender:
    """Return raylib's way to draw a scene."""
    return Labels(scene) if scene.workload == "text" else Sprites(scene)


@cache
def _target() -> Any:
    rl.SetTraceLogLevel(rl.LOG_ERROR)
    rl.SetConfigFlags(rl.FLAG_WINDOW_HIDDEN)
    rl.InitWindow(*SCREEN, b"benchmark")
    return rl.LoadRenderTexture(*SCREEN)


def _structs(kind: str, values: list[Any]) -> list[Any]:
    return [ffi.new(f"{kind} *", value)[0] for value in values]


class _Raylib(Contender):
    def __init__(self, scene: Scene) -> None:
        self.scene, self.target = scene, _target()
        self.white, self.background = _structs("Color", [_WHITE, BACKGROUND])
        self.gl_finish = ffi.cast("void (*)(void)", rl.rlGetProcAddress(b"glFinish"))
        get_string = ffi.cast("char *(*)(int)", rl.rlGetProcAddress(b"glGetString"))
        self.renderer = ffi.string(get_string(_GL_RENDERER)).decode()

    def begin(self) -> None:
        rl.BeginTextureMode(self.target)
        rl.ClearBackground(self.background)

    def finish(self) -> None:
        self.gl_finish()

    def read(self) -> Array:
        image = rl.LoadImageFromTexture(self.target.texture)
        picture = upright(ffi.buffer(image.data, WIDTH * HEIGHT * 4)[:])
        rl.UnloadImage(image)
        return picture


class Sprites(_Raylib):
    """One `DrawTextureRec` a sprite, or `DrawTexturePro` where it has to rotate."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene := scene.with_shadows_as_sprites())
        (side, _), strip = scene.size, scene.strip
        pixels, layout = ffi.from_buffer(strip), rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8
        self.atlas = rl.LoadTextureFromImage((pixels, strip.shape[1], side, 1, layout))
        self.sources = _structs(
            "Rectangle", [(x, 0, side, side) for x in rows(scene.frames * side)]
        )
        self.poses: list[tuple[list[Any], ...]] = []
        for positions, rotation, scale, tint, *_ in scene.poses:
            if scale is None:
                self.poses.append((_structs("Vector2", rows(positions - side / 2)),))
                continue
            sides = rows(scale * side)
            boxes = [(*at, s, s) for at, s in zip(rows(positions), sides, strict=True)]
            origins = _structs("Vector2", [(s / 2, s / 2) for s in sides])
            tints = _structs("Color", rows(tint))
            self.poses.append((_structs("Rectangle", boxes), origins, rows(rotation), tints))

    def draw(self, pose: int) -> None:
        self.begin()
        atlas, white = self.atlas, self.white
        each = zip(self.sources, *self.poses[pose], strict=True)
        if self.scene.workload == "changing":
            draw_turned = rl.DrawTexturePro
            for source, box, origin, rotation, tint in each:
                draw_turned(atlas, source, box, origin, rotation, tint)
        else:
            draw = rl.DrawTextureRec
            for source, position in each:
                draw(atlas, source, position, white)
        rl.EndTextureMode()


class Labels(_Raylib):
    """One `DrawTextEx` a label, with its text encoded beforehand."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        with tempfile.TemporaryDirectory() as folder:
            self.font = rl.LoadFont(bytes(scene.save_font(folder)))
        self.positions = _structs("Vector2", rows(scene.poses[0].positions))
        self.poses = [[text.encode() for text in pose.texts] for pose in scene.poses]

    def draw(self, pose: int) -> None:
        self.begin()
        draw, font, size, white = rl.DrawTextEx, self.font, self.scene.size[1], self.white
        for text, position in zip(self.poses[pose], self.positions, strict=True):
            draw(font, text, position, size, 0, white)
        rl.EndTextureMode()
