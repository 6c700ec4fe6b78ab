"""Sprites under one `flash` effect, each with its own strength."""

import glsprites as gs
from benchmarks.contenders.glsprites.bulk import DrawMany
from benchmarks.contenders.glsprites.sprites import Sprites
from benchmarks.scene import BACKGROUND

_FLASH = gs.effects.flash()


class FlashingSprites(Sprites):
    """Each sprite gets its position and its `effect_params`, and is drawn by its own `draw`."""

    def draw(self, pose: int) -> gs.DrawStats:
        with self.manager.state(effect=_FLASH):
            for sprite, corner, strength in zip(self.sprites, *self.poses[pose], strict=True):
                sprite.left, sprite.top = corner
                sprite.effect_params = strength
                sprite.draw()
        return self.manager.finish_draw(clear=BACKGROUND)


class FlashingMany(DrawMany):
    """One `draw_many` a frame, with an array of `effect_params`."""

    def draw(self, pose: int) -> gs.DrawStats:
        with self.manager.state(effect=_FLASH):
            return super().draw(pose)
