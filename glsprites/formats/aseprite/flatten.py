"""Paints each frame's cels into one picture, in the order that Aseprite does."""

from pathlib import Path
from typing import TypeAlias

import numpy as np

from glsprites.checks.values import Pixels, Size
from glsprites.errors import LimitError
from glsprites.files.images import MAX_PIXELS
from glsprites.formats.aseprite.blending import blend, times
from glsprites.formats.aseprite.cels import CelImage, Cels
from glsprites.formats.aseprite.document import Document, Layer, Moment
from glsprites.formats.budget import Budget
from glsprites.formats.faults import skipping

MAX_PAINTED_PIXELS = 8 * MAX_PIXELS
"""The most pixels in the visible cels of all frames. It bounds the time that a load takes."""

_LEAST_COST = 2048  # Even the smallest cel takes about as long as this many pixels.
_STRIP_PIXELS = 1 << 16

Stacks: TypeAlias = dict[Layer | None, list[Layer]]
"""The layers to paint, bottom first: on the canvas (None), and on each group's own picture."""


def flatten(path: Path, document: Document, budget: Budget) -> list[Pixels]:
    """Return every frame's picture, unless that would go past a limit."""
    _check_limits(path, document, budget)
    painter = _Painter(document)
    return [painter.picture(moment, _stacks(document, moment)) for moment in document.moments]


def _stacks(document: Document, moment: Moment) -> Stacks:
    """Return the order of painting. Groups get pictures of their own only if the file says so."""

    def order(layer: Layer) -> tuple[bool, int, int]:
        z_index = moment.cels[layer].z_index if layer in moment.cels else 0
        return not layer.is_background, layer.index + z_index, z_index

    stacks: Stacks = {None: []}

    def add(layer: Layer) -> None:
        group = layer.parent if document.blends_groups else None
        if group is not None and group not in stacks:
            stacks[group] = []
            add(group)
        stacks[group].append(layer)

    for layer in moment.cels:
        add(layer)
    return {group: sorted(layers, key=order) for group, layers in stacks.items()}


def _check_limits(path: Path, document: Document, budget: Budget) -> None:
    canvas = _area(str(path), document.size)
    groups = max((layer.depth for layer in document.layers), default=0) * document.blends_groups
    budget.spend_pixels((len(document.moments) + groups) * canvas)
    for tileset in document.tilesets.values():
        if tileset.raster is not None:
            budget.spend_pixels(_area(tileset.where, tileset.raster.size))
    painted = 0
    for moment in document.moments:
        painted += (len(_stacks(document, moment)) - 1) * max(canvas, _LEAST_COST)
        for cel in moment.cels.values():
            least = max(canvas if cel.tile_bits else 0, _LEAST_COST)
            painted += max(_area(cel.where, cel.raster.size), least)
        if painted > MAX_PAINTED_PIXELS:
            raise LimitError(
                f"{path}: its cels are past the limit of {MAX_PAINTED_PIXELS:,} pixels in all"
            )


def _area(where: str, size: Size) -> int:
    width, height = size
    if width * height > MAX_PIXELS:
        raise LimitError(f"{where}: {width}x{height} is past the limit of {MAX_PIXELS:,} pixels")
    return width * height


class _Painter:
    def __init__(self, document: Document) -> None:
        self._size = document.size
        self._cels = Cels(document)

    def picture(self, moment: Moment, stacks: Stacks, group: Layer | None = None) -> Pixels:
        """Return the layers of `group`, or of the whole frame, on a transparent canvas."""
        canvas = np.zeros((self._size[1], self._size[0], 4), np.uint8)
        for layer in stacks[group]:
            if layer in stacks:
                image = _whole(self.picture(moment, stacks, layer))
                _paint(canvas, image, (0, 0), layer.blend_mode, layer.opacity)
                del image  # So that the next group's picture takes its place in memory.
            else:
                with skipping():
                    self._paint_cel(canvas, moment, layer)
        return canvas

    def _paint_cel(self, canvas: Pixels, moment: Moment, layer: Layer) -> None:
        cel = moment.cels[layer]
        if image := self._cels.image(layer, cel, moment.palette):
            opacity = int(times(np.array(cel.opacity), layer.opacity))
            _paint(canvas, image, cel.corner, layer.blend_mode, opacity)


def _whole(pixels: Pixels) -> CelImage:
    return CelImage((pixels.shape[1], len(pixels)), lambda rows, columns: pixels[rows, columns])


def _paint(
    canvas: Pixels, image: CelImage, corner: tuple[int, int], mode: int, opacity: int
) -> None:
    """Blend the part of `image` that lies on the canvas, in strips that fit the CPU's cache."""
    (x, y), (width, height) = corner, image.size
    left, right = max(x, 0), min(x + width, canvas.shape[1])
    top, bottom = max(y, 0), min(y + height, canvas.shape[0])
    if left >= right:
        return
    rows = _STRIP_PIXELS // (right - left) + 1
    for start in range(top, bottom, rows):
        stop = min(start + rows, bottom)
        strip = image.cut(slice(start - y, stop - y), slice(left - x, right - x))
        blend(canvas[start:stop, left:right], strip, mode, opacity)
