"""Counts the frames and pixels of one load, so that too many are refused before they are made."""

from pathlib import Path

from glsprites.errors import LimitError
from glsprites.files.images import MAX_PIXELS, open_image

MAX_FRAMES = 65_536
MAX_STEPS = 4 * MAX_FRAMES
MAX_TOTAL_PIXELS = 2 * MAX_PIXELS


class Budget:
    """What the file at `path`, with all that it refers to, has asked for so far.

    Count every image before decoding the first, so that a refused file has taken no memory.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._frames = 0
        self._steps = 0
        self._pixels = 0

    def spend_frames(self, count: int) -> None:
        """Count frames, glyphs or tiles that are about to be made."""
        self._frames += count
        if self._frames > MAX_FRAMES:
            raise LimitError(f"{self._path}: past the limit of {MAX_FRAMES:,} frames")

    def spend_steps(self, count: int) -> None:
        """Count the steps of an animation that is about to be made."""
        self._steps += count
        if self._steps > MAX_STEPS:
            raise LimitError(
                f"{self._path}: its animations are past the limit of {MAX_STEPS:,} steps in all"
            )

    def spend_pixels(self, count: int) -> None:
        """Count pixels that are about to be decoded or copied."""
        self._pixels += count
        if self._pixels > MAX_TOTAL_PIXELS:
            raise LimitError(
                f"{self._path}: its images are past the limit of {MAX_TOTAL_PIXELS:,} pixels in all"
            )

    def spend_image(self, path: Path) -> None:
        """Count an image file's pixels, reading only its header."""
        with open_image(path) as image:
            self.spend_pixels(image.width * image.height)
