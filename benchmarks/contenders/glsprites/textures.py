"""Small frames whose cost must not depend on the texels that they do not draw."""

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import TRANSPARENT, Ours
from benchmarks.scene import BACKGROUND, Array, Scene, over_background, rows

_CROWD, _CROWD_SIDE = 512, 256  # 128 MB.
_LARGE_SHEET_SIDE = 4096


class Label(Ours):
    """Makes, draws and drops a texture for each sprite. In `label-crowded`, many others live on."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [
            (list(scene.images[pose.frames]), rows(pose.positions - np.array(scene.size) / 2))
            for pose in scene.poses
        ]
        self.crowd = [
            gs.Texture(np.full((_CROWD_SIDE, _CROWD_SIDE, 4), (*divmod(n, 256), 99, 255), np.uint8))
            for n in range(_CROWD if scene.workload == "label-crowded" else 0)
        ]
        for texture in self.crowd:
            self.manager.blit(texture, (0, 0))
        self.manager.finish_draw(clear=BACKGROUND)

    def draw(self, pose: int) -> gs.DrawStats:
        for image, corner in zip(*self.poses[pose], strict=True):
            self.manager.blit(gs.Texture(image), corner)
        return self.manager.finish_draw(clear=BACKGROUND)


class Multiplied(Ours):
    """Multiplied, shadowed blits on a transparent screen. `large-sheet` repeats the small sheet."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.frames = [self.sheet[index] for index in rows(scene.frames)]
        if scene.workload == "large-sheet":
            more = [(0, _LARGE_SHEET_SIDE - side) for side in scene.strip.shape[:2]]
            large = gs.Texture(np.pad(scene.strip, [*more, (0, 0)], "wrap"))
            self.frames = [gs.Frame(large, each.rect, anchor=each.anchor) for each in self.frames]
        self.poses = [rows(pose.positions) for pose in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        with self.manager.state(blend="multiply"):
            for frame, position in zip(self.frames, self.poses[pose], strict=True):
                self.manager.blit(frame, position, shadow_depth=self.scene.shadow_depth)
        return self.manager.finish_draw(clear=TRANSPARENT)

    def read(self) -> Array:
        return over_background(self.device.read())
