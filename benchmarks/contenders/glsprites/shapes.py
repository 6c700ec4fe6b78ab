"""Outlined boxes, lines and circles from arrays. Every shape's size and colour are given."""

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.scene import BACKGROUND, LINE_WIDTH, Scene


class Boxes(Ours):
    """One `draw_rects` a frame, with an outline."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        sizes = np.full_like(scene.poses[0].positions, scene.size)
        self.poses = [(np.hstack([p.positions - sizes / 2, sizes]), p.tint) for p in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        self.manager.draw_rects(*self.poses[pose], outline=LINE_WIDTH)
        return self.manager.finish_draw(clear=BACKGROUND)


class Strokes(Ours):
    """One `draw_lines` a frame."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = [(*pose.ends(scene.size[0]), pose.tint) for pose in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        self.manager.draw_lines(*self.poses[pose], width=LINE_WIDTH)
        return self.manager.finish_draw(clear=BACKGROUND)


class Circles(Ours):
    """One `draw_circles` a frame."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        radii = np.full(len(scene.frames), scene.size[0] / 2, np.float32)
        self.poses = [(pose.positions, radii, pose.tint) for pose in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        self.manager.draw_circles(*self.poses[pose])
        return self.manager.finish_draw(clear=BACKGROUND)
