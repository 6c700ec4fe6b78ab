"""glsprites on a headless device, by each of its ways to draw."""

import tempfile
from functools import cache
from typing import Any

import numpy as np

import glsprites as gs
from benchmarks.contenders.base import Contender
from benchmarks.scene import BACKGROUND, SCREEN, SMALL_SCENE, Array, Pose, Scene, rows


@cache
def _headless(size: tuple[int, int]) -> gs.Device:
    return gs.Device.headless(size)


def _columns(pose: Pose) -> dict[str, Any]:
    return {name: value for name, value in pose._asdict().items() if isinstance(value, np.ndarray)}


class _Ours(Contender):
    def __init__(self, scene: Scene, device: gs.Device | None = None) -> None:
        self.scene = scene
        self.device = device or _headless(SCREEN)
        self.manager = gs.SpriteManager(self.device)
        self.renderer = self.device.renderer
        if scene.workload == "textures":
            self.sheet = gs.Sheet.from_images(list(scene.images), anchor="center")
        else:
            self.sheet = gs.Sheet.grid(scene.strip, scene.size, anchor="center")

    def finish(self) -> None:
        with self.device._context:  # The only public way to wait is to read the pixels.
            self.device._context.gl.Finish()

    def read(self) -> Array:
        return self.device.read()[..., :3]


class Layer(_Ours):
    """A `SpriteLayer`, updated from arrays."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [_columns(pose) for pose in scene.poses]
        self.layer = gs.SpriteLayer(
            self.sheet, frames=scene.frames, shadow_depth=scene.shadow_depth, **self.poses[0]
        )

    def draw(self, pose: int) -> gs.DrawStats:
        if self.scene.workload != "still":
            self.layer.update(**self.poses[pose])
        self.manager.draw(self.layer)
        return self.manager.finish_draw(clear=BACKGROUND)


class DrawMany(_Ours):
    """One `draw_many` a frame."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [_columns(pose) for pose in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        frames, depth = self.scene.frames, self.scene.shadow_depth
        self.manager.draw_many(self.sheet, frames=frames, shadow_depth=depth, **self.poses[pose])
        return self.manager.finish_draw(clear=BACKGROUND)


class Sprites(_Ours):
    """`Sprite` objects, each changed and drawn."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = []
        for positions, rotation, scale, tint, _ in scene.poses:
            sides = scene.size[0] * (np.ones(len(positions)) if scale is None else scale)
            corners = rows(positions - sides[:, None] / 2)
            looks = () if scale is None else (rows(rotation), rows(sides), rows(tint))
            self.poses.append((corners, *looks))
        self.sprites = []
        for index, corner in zip(rows(scene.frames), self.poses[0][0], strict=True):
            frame = self.sheet[index]
            sprite = gs.Sprite(self.manager, (*corner, *scene.size), frame.texture, frame.rect[:2])
            sprite.shadow_depth = scene.shadow_depth
            self.sprites.append(sprite)

    def draw(self, pose: int) -> gs.DrawStats:
        each = zip(self.sprites, *self.poses[pose], strict=True)
        if self.scene.workload == "still":
            for sprite in self.sprites:
                sprite.draw()
        elif self.scene.workload == "changing":
            for sprite, corner, rotation, side, tint in each:
                sprite.left, sprite.top = corner
                sprite.width = sprite.height = side
                sprite.origin = side / 2, side / 2
                sprite.rotation, sprite.tint = rotation, tint
                sprite.draw()
        else:
            for sprite, corner in each:
                sprite.left, sprite.top = corner
                sprite.draw()
        return self.manager.finish_draw(clear=BACKGROUND)


class Blit(_Ours):
    """One `blit` a sprite."""

    def __init__(self, scene: Scene, device: gs.Device | None = None) -> None:
        super().__init__(scene, device)
        self.frames = [self.sheet[index] for index in rows(scene.frames)]
        self.poses = [list(map(rows, _columns(pose).values())) for pose in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        blit, depth = self.manager.blit, self.scene.shadow_depth
        each = zip(self.frames, *self.poses[pose], strict=True)
        if self.scene.workload == "changing":
            for frame, position, rotation, scale, tint in each:
                blit(frame, position, rotation=rotation, scale=scale, tint=tint)
        elif depth:
            for frame, position in each:
                blit(frame, position, shadow_depth=depth)
        else:
            for frame, position in each:
                blit(frame, position)
        return self.manager.finish_draw(clear=BACKGROUND)


class Text(_Ours):
    """One `draw_text` a label."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        with tempfile.TemporaryDirectory() as folder:
            self.font = gs.Font.load(scene.save_font(folder))
        self.positions = rows(scene.poses[0].positions)

    def draw(self, pose: int) -> gs.DrawStats:
        draw_text, font = self.manager.draw_text, self.font
        for text, position in zip(self.scene.poses[pose].texts, self.positions, strict=True):
            draw_text(font, text, position)
        return self.manager.finish_draw(clear=BACKGROUND)


class _Scenes(_Ours):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, _headless(SMALL_SCENE))
        self.pixels = np.zeros((len(scene.frames), *SMALL_SCENE[::-1], 4), np.uint8)

    def finish(self) -> None:
        """Do nothing, as reading back has waited already."""

    def read(self) -> Array:
        return np.vstack(list(self.pixels))[..., :3]


class Batch(_Scenes):
    """All the scenes in a `SceneBatch`."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.batch = gs.SceneBatch(self.device, len(scene.frames), SMALL_SCENE)

    def draw(self, pose: int) -> None:
        self.batch.draw_many(self.sheet, self.scene.poses[pose].positions, self.scene.frames)
        self.batch.render(clear=BACKGROUND, channels=4, out=self.pixels)


class OneByOne(_Scenes):
    """Each scene drawn with `draw_many` and read by itself."""

    def draw(self, pose: int) -> None:
        each = zip(self.scene.poses[pose].positions, self.scene.frames, self.pixels, strict=True)
        for positions, frames, out in each:
            self.manager.draw_many(self.sheet, positions, frames)
            self.manager.finish_draw(clear=BACKGROUND)
            self.device.read(out=out)
