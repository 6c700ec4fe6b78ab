"""Labels: by a call for each, from kept layouts, and in bulk."""

import tempfile

import numpy as np

import glsprites as gs
from benchmarks.contenders.glsprites.base import Ours
from benchmarks.scene import BACKGROUND, CHARACTERS, Scene, rows


class Text(Ours):
    """One `draw_text` a label."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        with tempfile.TemporaryDirectory() as folder:
            self.font = gs.Font.load(scene.save_font(folder))
        self.positions = rows(scene.poses[0].positions)
        self.texts: list[list[object]] = [list(pose.texts) for pose in scene.poses]

    def draw(self, pose: int) -> gs.DrawStats:
        draw_text, font = self.manager.draw_text, self.font
        for text, position in zip(self.texts[pose], self.positions, strict=True):
            draw_text(font, text, position)
        return self.manager.finish_draw(clear=BACKGROUND)


class Layouts(Text):
    """The same, with a kept layout of its own for each label."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.texts = [list(map(self.font.layout, pose.texts)) for pose in scene.poses]


class Labels(Text):
    """One `draw_labels` a frame."""

    def draw(self, pose: int) -> gs.DrawStats:
        self.manager.draw_labels(self.font, self.texts[pose], self.scene.poses[pose].positions)
        return self.manager.finish_draw(clear=BACKGROUND)


class BlitsAndGlyphs(Ours):
    """What a kept layout may cost: two blits a label, and all the glyphs by one `draw_many`.

    The blits are of an empty frame, so the picture is that of the labels.
    """

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        (width, height), corners = scene.size, scene.poses[0].positions
        self.empty, self.corners = gs.Frame(self.sheet[0].texture, (0, 0, 0, 0)), rows(corners) * 2
        self.frames = [np.array([*map(CHARACTERS.index, "".join(p.texts))]) for p in scene.poses]
        steps = [(width * (n + 0.5), height / 2) for n in range(len(scene.poses[0].texts[0]))]
        self.centres = (corners[:, None] + steps).reshape(-1, 2).astype(np.float32)

    def draw(self, pose: int) -> gs.DrawStats:
        blit, empty = self.manager.blit, self.empty
        for corner in self.corners:
            blit(empty, corner)
        self.manager.draw_many(self.sheet, self.centres, self.frames[pose])
        return self.manager.finish_draw(clear=BACKGROUND)
