"""pygame-ce: its CPU blitter, given converted, premultiplied surfaces in one `fblits`."""

import numpy as np
import pygame

from benchmarks.contenders.base import Contender
from benchmarks.scene import BACKGROUND, SCREEN, SMALL_SCENE, Array, Scene, rows


def make(scene: Scene) -> Contender:
    """Return the contender for a scene's workload."""
    return Scenes(scene) if scene.workload == "scenes" else Blitter(scene)


class Blitter(Contender):
    """Draws on the display surface of SDL's dummy driver, which presents nothing."""

    def __init__(self, scene: Scene) -> None:
        scene = scene.with_shadows_as_sprites()
        self.screen = pygame.display.set_mode(SCREEN, depth=32)
        images = [
            pygame.image.frombytes(each.tobytes(), scene.size, "RGBA") for each in scene.images
        ]
        is_opaque = (scene.images[..., 3] == 255).all(axis=(1, 2))
        copied = [image.convert() for image in images]
        blended = [image.convert_alpha().premul_alpha() for image in images]
        self.poses = []
        for pose in scene.poses:
            frames = scene.frames if pose.frames is None else pose.frames
            # Opaque images that come first, as a map's ground does, are copied and not blended.
            ground = int(np.logical_and.accumulate(is_opaque[frames]).sum())
            first = _blits(copied, frames[:ground], pose.positions[:ground])
            self.poses.append((first, _blits(blended, frames[ground:], pose.positions[ground:])))

    def draw(self, pose: int) -> None:
        copied, blended = self.poses[pose]
        self.screen.fill(BACKGROUND)
        self.screen.fblits(copied)
        self.screen.fblits(blended, pygame.BLEND_PREMULTIPLIED)

    def finish(self) -> None:
        """Do nothing, as the blitter has finished when it returns."""

    def read(self) -> Array:
        return pygame.surfarray.array3d(self.screen).swapaxes(0, 1)


class Scenes(Contender):
    """Draws each small scene straight into its part of one RGBA array, so nothing is read back.

    The fast blitters want BGRA. They treat red and blue alike, so the RGBA images and the array are
    both passed off as BGRA.
    """

    def __init__(self, scene: Scene) -> None:
        self.pixels = np.zeros((len(scene.frames), *SMALL_SCENE[::-1], 4), np.uint8)
        self.surfaces = [pygame.image.frombuffer(each, SMALL_SCENE, "BGRA") for each in self.pixels]
        self.background = pygame.Color(*BACKGROUND[2::-1])
        images = [
            pygame.image.frombytes(image.tobytes(), scene.size, "BGRA").premul_alpha()
            for image in scene.images
        ]
        self.poses = [
            [_blits(images, *each) for each in zip(scene.frames, pose.positions, strict=True)]
            for pose in scene.poses
        ]

    def draw(self, pose: int) -> None:
        for surface, blits in zip(self.surfaces, self.poses[pose], strict=True):
            surface.fill(self.background)
            surface.fblits(blits, pygame.BLEND_PREMULTIPLIED)

    def finish(self) -> None:
        """Do nothing, as the blitter has finished when it returns."""

    def read(self) -> Array:
        return np.vstack(list(self.pixels))[..., :3]


def _blits(
    images: list[pygame.Surface], frames: Array, centres: Array
) -> list[tuple[pygame.Surface, tuple[int, int]]]:
    """Return each sprite's image and top left, as `fblits` takes them."""
    corners = rows((centres - images[0].width // 2).astype(int))
    return [(images[frame], corner) for frame, corner in zip(rows(frames), corners, strict=True)]
