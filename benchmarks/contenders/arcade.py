"""arcade: one `SpriteList` with no spatial hash, in a window with no multisampling."""

import os
import sys
from functools import cache
from importlib import import_module
from typing import Any

from PIL import Image

from benchmarks.contenders.base import Contender
from benchmarks.contenders.pyglet import InWindow, label_options
from benchmarks.scene import BACKGROUND, SCREEN, Scene, rows, y_up

if sys.platform == "linux":
    os.environ["ARCADE_HEADLESS"] = "1"
arcade = import_module("arcade")  # Only now, as pyglet's options must be set first.


def make(scene: Scene) -> Contender:
    """Return arcade's way to draw a scene."""
    return Labels(scene) if scene.workload == "text" else Sprites(scene)


@cache
def _window() -> Any:
    window = arcade.Window(*SCREEN, visible=False, vsync=False, antialiasing=False)
    window.background_color = BACKGROUND
    return window


class Sprites(InWindow):
    """The light `BasicSprite`, or `Sprite` where it has to rotate."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(_window())
        self.window.ctx.gc()
        self.scene = scene = scene.with_shadows_as_sprites()
        box = arcade.hitbox.algo_bounding_box
        textures = [arcade.Texture(Image.fromarray(i), hit_box_algorithm=box) for i in scene.images]
        self.poses = [
            [rows(y_up(pose.positions))] + [rows(look) for look in pose[1:4] if look is not None]
            for pose in scene.poses
        ]
        positions = self.poses[0][0]
        if scene.workload == "animated":
            self.poses = [[[textures[i] for i in rows(pose.frames)]] for pose in scene.poses]
        kind = arcade.Sprite if scene.workload == "changing" else arcade.BasicSprite
        self.sprites = [
            kind(textures[frame], center_x=x, center_y=y)
            for frame, (x, y) in zip(rows(scene.frames), positions, strict=True)
        ]
        self.list = arcade.SpriteList(capacity=len(self.sprites))
        self.list.extend(self.sprites)

    def draw(self, pose: int) -> None:
        each = zip(self.sprites, *self.poses[pose], strict=True)
        if self.scene.workload == "changing":
            for sprite, position, rotation, scale, tint in each:
                sprite.position = position
                sprite.angle = rotation
                sprite.scale = scale
                sprite.color = tint
        elif self.scene.workload == "animated":
            for sprite, texture in each:
                sprite.texture = texture
        elif self.scene.workload != "still":
            for sprite, position in each:
                sprite.position = position
        self.window.clear()
        self.list.draw(pixelated=True)


class Labels(InWindow):
    """`Text` objects in a pyglet batch. Inside `with text:`, new text is laid out only once."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(_window())
        self.scene = scene
        options = label_options(scene)
        self.labels = [
            arcade.Text("", x, y, batch=self.batch, **options)
            for x, y in rows(y_up(scene.poses[0].positions))
        ]

    def draw(self, pose: int) -> None:
        for label, text in zip(self.labels, self.scene.poses[pose].texts, strict=True):
            with label:
                label.text = text
        self.window.clear()
        self.batch.draw()
