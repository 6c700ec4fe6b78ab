"""What a job draws, as plain arrays: the same for every contender, and made before any timing."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array: TypeAlias = NDArray[Any]

SCREEN = WIDTH, HEIGHT = 1280, 720
BACKGROUND = (40, 60, 90, 255)
SMALL_SCENE, SPRITES_A_SCENE = (64, 64), 50
CHARACTERS, GLYPH = "0123456789HP:", (8, 12)
VIDEO, LABEL = (1920, 1080), (200, 40)
LINE_WIDTH = 2


class Pose(NamedTuple):
    """One frame's values, a row for each sprite. What changes does so for every sprite.

    Positions are whole pixels with y down: a sprite's centre, or a label's top left. `scale`
    has one number a sprite, or x and y. `frames` stand in for the scene's own, `clips` are
    `(x, y, width, height)`, and `brightness` is an effect's uniform that multiplies the colour.
    `effect_params` has four numbers a sprite, and the first is how far it flashes to white.
    `scroll` is the point of a tile map that is at the screen's top left.
    """

    positions: Array
    rotation: Array | None = None
    scale: Array | None = None
    tint: Array | None = None
    texts: tuple[str, ...] = ()
    frames: Array | None = None
    clips: Array | None = None
    brightness: Array | None = None
    effect_params: Array | None = None
    scroll: tuple[int, int] = (0, 0)

    @property
    def arrays(self) -> dict[str, Any]:
        """The arrays that it has, by name, in the order above."""
        return {name: a for name, a in self._asdict().items() if isinstance(a, np.ndarray)}

    @property
    def scales(self) -> Array:
        """Each sprite's scale in x and in y, however `scale` gives it."""
        ones = np.ones(self.positions.shape)
        return ones if self.scale is None else ones * self.scale.reshape(len(ones), -1)

    def ends(self, length: float) -> tuple[Array, Array]:
        """Return the starts and the ends of the lines that have these centres and rotations."""
        angles = np.radians(self.arrays["rotation"])
        half = np.stack([np.cos(angles), np.sin(angles)], axis=1) * (length / 2)
        return self.positions - half, self.positions + half


@dataclass(frozen=True)
class Scene:
    """Straight RGBA `images` of one size, each sprite's index among them, and the poses.

    With `separate_images`, glsprites gets each image as a texture, and not all as one strip.
    `tiles` is a map, as `(layer, row, column)` indexes of images, with -1 for an empty cell. The
    poses then list the tiles in view as sprites, for those that have no tile layers.
    """

    workload: str
    images: Array
    frames: Array
    poses: list[Pose]
    shadow_depth: int = 0
    separate_images: bool = False
    tiles: Array | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Each image's width and height."""
        return self.images.shape[2], self.images.shape[1]

    @property
    def strip(self) -> Array:
        """The images side by side, as an atlas."""
        return np.hstack(list(self.images))

    def with_shadows_as_sprites(self) -> Self:
        """Put a ready-made shadow before each sprite, for a library that has no shadows."""
        if not self.shadow_depth:
            return self
        alpha = self.images[..., 3:]
        shadows = np.concatenate([255 - alpha] * 3 + [np.rint(alpha * (128 / 255))], axis=-1)
        poses = [
            Pose(np.hstack([pose.positions + self.shadow_depth, pose.positions]).reshape(-1, 2))
            for pose in self.poses
        ]
        return replace(
            self,
            images=np.concatenate([self.images, shadows.astype(np.uint8)]),
            frames=np.stack([self.frames + len(self.images), self.frames], axis=1).ravel(),
            poses=poses,
            shadow_depth=0,
        )

    def save_font(self, folder: str) -> Path:
        """Write the glyphs as a BMFont, and return its path."""
        (width, height), strip = self.size, self.strip
        Image.fromarray(strip).save(Path(folder, "font.png"))
        lines = [
            f'info face="benchmark" size={height}',
            f"common lineHeight={height} base={height} scaleW={strip.shape[1]} scaleH={height} "
            "pages=1",
            'page id=0 file="font.png"',
            f"chars count={len(CHARACTERS)}",
            *(
                f"char id={ord(character)} x={index * width} y=0 width={width} height={height} "
                f"xoffset=0 yoffset=0 xadvance={width} page=0 chnl=15"
                for index, character in enumerate(CHARACTERS)
            ),
        ]
        path = Path(folder, "font.fnt")
        path.write_text("\n".join(lines) + "\n")
        return path


def rows(array: Array | None) -> list[Any]:
    """Return Python numbers or tuples of them, which per-sprite calls take fastest."""
    if array is None:
        return []
    return list(map(tuple, array.tolist())) if array.ndim > 1 else list(array.tolist())


def over_background(pixels: Array) -> Array:
    """Return the RGB picture of straight RGBA pixels that are laid on the background."""
    alpha = pixels[..., 3:] / 255
    return np.rint(pixels[..., :3] * alpha + BACKGROUND[:3] * (1 - alpha)).astype(np.uint8)


def y_up(positions: Array) -> Array:
    """Return positions measured from the screen's bottom left."""
    return positions * (1, -1) + (0, HEIGHT)
