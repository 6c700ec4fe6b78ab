"""The viewer's colours, labels and marks, all drawn in screen pixels."""

import functools
from typing import Protocol, TypeAlias

import numpy as np

from glsprites.camera import Camera
from glsprites.checks.values import Array, Numbers, Size
from glsprites.cli.viewer.font import label_font, legible
from glsprites.manager import SpriteManager

Box: TypeAlias = tuple[float, float, float, float]

PAGE, BAR, CARD = "#15171e", "#0d0e13", "#232733"
TEXT, FAINT, WARNING, ERROR = "#e8eaf0", "#8f98ad", "#ffc75a", "#a82838"
EXTENT, ANCHOR = "#46c8f0", "#ff4f8b"
BACKDROPS = ("#414860", "#d9dce4", "#000000")

_CROSS_ARM = 4


class Painter:
    """Draws labels and marks on a screen that has `density` pixels to a layout unit."""

    def __init__(self, manager: SpriteManager, density: int = 1) -> None:
        self.manager, self.density = manager, density
        self.font = label_font(density)
        self.marks = True
        self.backdrop = BACKDROPS[0]
        self._fitted = functools.lru_cache(4096)(self._fit)

    def fill(self, corners: Array, sizes: Array, color: str, outline: int | None = None) -> None:
        """Fill `(n, 2)` rectangles, or only an `outline` within their edges."""
        rects = np.hstack(np.broadcast_arrays(corners, sizes))
        self.manager.draw_rects(rects, color, outline=outline)

    def outline(self, corners: Array, sizes: Array, color: str) -> None:
        """Draw a thin line just outside `(n, 2)` rectangles, where it hides none of the art."""
        self.fill(corners - self.density, sizes + 2 * self.density, color, self.density)

    def crosses(self, points: Array) -> None:
        """Mark `(n, 2)` anchors, with a dark edge that shows on any art."""
        for edge, color in ((self.density, BAR), (0, ANCHOR)):
            for along in np.eye(2):
                reach = along * _CROSS_ARM * self.density + edge
                self.fill(points - reach, 2 * reach + self.density, color)

    def label(self, text: str, place: Numbers, room: float, color: str, align: float = 0) -> int:
        """Draw a line that is cut to `room`, and return its width. `align` 1 ends it at `place`."""
        text, width = self._fitted(text, int(room))
        x, y = place
        self.manager.draw_text(self.font, text, (round(x - width * align), round(y)), tint=color)
        return width

    def _fit(self, text: str, room: int) -> tuple[str, int]:
        """Shorten text to fit `room`. The middle goes, since names tend to differ at their ends."""
        shown = text = legible(text)
        kept = len(text)
        while (width := self.font.measure(shown)[0]) > room:
            kept = min(kept - 1, kept * room // width)
            if kept < 2:
                return "", 0
            shown = f"{text[: kept // 2]}..{text[kept // 2 - kept :]}"
        return shown, width


class Board(Protocol):
    """What the viewer pans and zooms over: a sheet's cards, or a map."""

    summary: str
    bounds: Box

    def least_zoom(self, size: Size) -> float:
        """Return the zoom below which a view of that size would hold too much to draw."""

    def home(self, room: Size) -> Camera:
        """Return the camera to start with, for a view that is `room` units in size."""

    def draw(self, painter: Painter, camera: Camera, size: Size, time: float) -> None:
        """Draw the board through the camera. The caller finishes the rest in screen pixels."""

    def look_at(self, point: Array) -> tuple[str, Box] | None:
        """Return a line about what lies at a world point, and the rectangle round it."""


def fitted(bounds: Numbers, room: Numbers) -> Camera:
    """Return a camera that shows all of a rectangle, at a whole zoom if it can be magnified."""
    x, y, width, height = bounds
    zoom = min(room[0] / max(width, 1), room[1] / max(height, 1))
    return Camera((x + width // 2, y + height // 2), zoom=int(zoom) or zoom)
