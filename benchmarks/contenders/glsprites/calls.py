"""One call of the manager for each sprite or shape."""

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.scene import BACKGROUND, Scene, rows

_DIMMED = """
uniform float brightness;
vec4 effect(vec4 color, vec2 uv) { return vec4(color.rgb * brightness, color.a); }
"""


class Blit(Ours):
    """One `blit` a sprite, with only the arguments and the state that the workload needs."""

    def __init__(self, scene: Scene, device: gs.Device | None = None) -> None:
        super().__init__(scene, device)
        self.frames = [self.sheet[index] for index in rows(scene.frames)]
        self.poses = [list(map(rows, pose.arrays.values())) for pose in scene.poses]
        self.effect = gs.Effect(_DIMMED, uniforms={"brightness": 1.0})

    def draw(self, pose: int) -> gs.DrawStats:
        blit, state, depth = self.manager.blit, self.manager.state, self.scene.shadow_depth
        each = zip(self.frames, *self.poses[pose], strict=True)
        match self.scene.workload:
            case "changing":
                for frame, position, rotation, scale, tint in each:
                    blit(frame, position, rotation=rotation, scale=scale, tint=tint)
            case "rotated":
                for frame, position, rotation in each:
                    blit(frame, position, rotation=rotation)
            case "tinted":
                for frame, position, tint in each:
                    blit(frame, position, tint=tint)
            case "shadowed":
                for frame, position in each:
                    blit(frame, position, shadow_depth=depth)
            case "clips" | "widgets":
                for frame, position, clip in each:
                    with state(clip=clip):
                        blit(frame, position)
            case "uniforms":
                uniforms = self.effect.uniforms
                with state(effect=self.effect):
                    for frame, position, brightness in each:
                        uniforms["brightness"] = brightness
                        blit(frame, position)
            case _:
                for frame, position in each:
                    blit(frame, position)
        return self.manager.finish_draw(clear=BACKGROUND)


class Rects(Ours):
    """One filled `draw_rect` where the scene has a tinted white square."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.poses = []
        for pose in scene.poses:
            sizes = np.broadcast_to(scene.size, pose.positions.shape)
            rects = np.hstack([pose.positions - sizes / 2, sizes])
            self.poses.append((rows(rects), rows(pose.tint)))

    def draw(self, pose: int) -> gs.DrawStats:
        draw_rect = self.manager.draw_rect
        for rect, color in zip(*self.poses[pose], strict=True):
            draw_rect(rect, color)
        return self.manager.finish_draw(clear=BACKGROUND)


class Lines(Ours):
    """One `draw_line` where the scene has a tinted, rotated white bar."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        length, self.width = scene.size
        self.poses = []
        for pose in scene.poses:
            angles = np.radians(pose.arrays["rotation"], dtype=np.float64)
            half = np.stack([np.cos(angles), np.sin(angles)], axis=1) * length / 2
            starts, ends = pose.positions - half, pose.positions + half
            self.poses.append((rows(starts), rows(ends), rows(pose.tint)))

    def draw(self, pose: int) -> gs.DrawStats:
        draw_line, width = self.manager.draw_line, self.width
        for start, end, color in zip(*self.poses[pose], strict=True):
            draw_line(start, end, color, width=width)
        return self.manager.finish_draw(clear=BACKGROUND)
