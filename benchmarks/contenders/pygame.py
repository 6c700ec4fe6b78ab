"""pygame-ce: its CPU blitter, given converted, premultiplied surfaces in one `fblits`."""

import pygame

from benchmarks.contenders.base import Contender
from benchmarks.scene import BACKGROUND, SCREEN, Array, Scene, rows


class Blitter(Contender):
    """Draws on the display surface of SDL's dummy driver, which presents nothing."""

    def __init__(self, scene: Scene) -> None:
        scene = scene.with_shadows_as_sprites()
        self.screen = pygame.display.set_mode(SCREEN, depth=32)
        images = [
            pygame.image.frombytes(image.tobytes(), scene.size, "RGBA")
            .convert_alpha()
            .premul_alpha()
            for image in scene.images
        ]
        sprites = [images[frame] for frame in rows(scene.frames)]
        corners = [(pose.positions - scene.size[0] // 2).astype(int) for pose in scene.poses]
        self.poses = [list(zip(sprites, rows(each), strict=True)) for each in corners]

    def draw(self, pose: int) -> None:
        self.screen.fill(BACKGROUND)
        self.screen.fblits(self.poses[pose], pygame.BLEND_PREMULTIPLIED)

    def finish(self) -> None:
        """Do nothing, as the blitter has finished when it returns."""

    def read(self) -> Array:
        return pygame.surfarray.array3d(self.screen).swapaxes(0, 1)
