"""What a worker asks of a contender."""

import os
from abc import ABC, abstractmethod

import numpy as np

from benchmarks.scene import HEIGHT, WIDTH, Array

GPU_VARIABLE = "GLCONTEXT_DEVICE_INDEX"
"""Names the EGL device of every worker. glsprites and moderngl read it by themselves."""


class Contender(ABC):
    """Made from a `Scene`. Making it is not timed, so it puts each pose in the form it likes."""

    renderer: str | None = None
    """The GL driver's name for the GPU, or None if GL is not used."""

    @abstractmethod
    def draw(self, pose: int) -> object:
        """Hand a pose's values to the library, clear, and draw. glsprites returns its stats."""

    @abstractmethod
    def finish(self) -> None:
        """Wait until all that was drawn is in the framebuffer."""

    def read(self) -> Array:
        """Return the RGB picture, top row first."""
        raise NotImplementedError(f"{type(self).__name__} draws no picture")


def gpu_index() -> int:
    """Return the EGL device that this worker is to use."""
    return int(os.environ.get(GPU_VARIABLE, 0))


def upright(rgba: bytes) -> Array:
    """Return GL's bytes of the screen as an RGB picture."""
    return np.frombuffer(rgba, np.uint8).reshape(HEIGHT, WIDTH, 4)[::-1, :, :3].copy()
