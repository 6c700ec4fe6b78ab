"""The outlines of text, as white frames: one for each glyph, or merged for a whole text.

Neighbouring glyphs' outlines overlap. That cannot be seen while they are opaque, but translucent
ones would be darker there, and so would their shadows. Then they are merged beforehand.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from glsprites.checks.values import Array
from glsprites.model.frame import Frame, frame_texels
from glsprites.model.texture import Filter, Texture

MAX_WIDTH = 64
MAX_PIXELS = 2**23
"""How many pixels of outlines a font remembers before it starts afresh."""
OPAQUE = 8
"""A merged outline is made for letters whose opacity is so many eighths."""

_TILE = 512  # A merged outline is cut into squares that are small enough to share the atlas.

_Glyphs: TypeAlias = Sequence[tuple[Frame, int, int]]


class Outliner:
    """Makes outlines and remembers them. Threads that ask at once may each make their own."""

    def __init__(self) -> None:
        # Keys have the ids of frames, so each value keeps those frames alive beside the result.
        self._made: dict[Hashable, tuple[object, list[Frame]]] = {}
        self._pixels = 0

    def __reduce__(self) -> tuple[type["Outliner"], tuple[()]]:
        return Outliner, ()  # A copy's frames have other ids.

    def of_glyph(self, frame: Frame, width: float) -> Frame:
        """Return a glyph grown by `width` all round, with its anchor in the same place."""
        if known := self._made.get((id(frame), width)):
            return known[1][0]
        margin = math.ceil(width) + 1  # One more, for a filter's blur.
        alpha = _grown(frame_texels(frame)[..., 3], width, margin)
        anchor = frame.anchor[0] + margin, frame.anchor[1] + margin
        grown = Frame(_white(alpha, frame.texture.filter), None, anchor)
        return self._remember((id(frame), width), frame, [grown])[0]

    def merged(self, glyphs: _Glyphs, width: float, eighths: int) -> list[Frame]:
        """Return frames that never overlap and are anchored at the block's top left.

        Under letters that are less than `OPAQUE`, the outline is cut away, so it does not dim them.
        """
        key = width, eighths, *[(id(frame), x, y) for frame, x, y in glyphs]
        if known := self._made.get(key):
            return known[1]
        outlines = _tiled([(self.of_glyph(frame, width), x, y) for frame, x, y in glyphs])
        for corner, letters in _tiled(glyphs if eighths < OPAQUE else []).items():
            # What makes letter over outline as opaque as the pair would be if faded together.
            covered = letters / np.float32(255)
            left = (1 - covered) / (1 - covered * np.float32(eighths / OPAQUE))
            outlines[corner] = np.rint(outlines[corner] * left).astype(np.uint8)
        frames = list(_frames(outlines, glyphs[0][0].texture.filter)) if glyphs else []
        return self._remember(key, glyphs, frames)

    def _remember(self, key: Hashable, sources: object, frames: list[Frame]) -> list[Frame]:
        if self._pixels > MAX_PIXELS:
            self._made, self._pixels = {}, 0
        self._pixels += sum([frame.rect[2] * frame.rect[3] for frame in frames]) + _TILE
        self._made[key] = sources, frames
        return frames


def _grown(alpha: Array, width: float, margin: int) -> Array:
    """Return the coverage of all that is within `width` of some ink. Hard edges stay hard.

    Ink reaches further from a pixel the more of that pixel it covers.
    """
    steps = np.arange(-margin, margin + 1, dtype=np.float32)
    reach = width - np.hypot(steps, steps[:, None])
    coverage = alpha / np.float32(255)
    grown = np.pad(np.where(alpha, coverage + width, 0), margin)
    solid = np.pad(alpha == 255, 1)
    is_inside = solid[:-2, 1:-1] & solid[2:, 1:-1] & solid[1:-1, :-2] & solid[1:-1, 2:]
    for y, x in np.argwhere((alpha > 0) & ~is_inside).tolist():
        around = grown[y : y + len(steps), x : x + len(steps)]
        np.maximum(around, reach + coverage[y, x], out=around)
    levels = grown.clip(0, 1) if (alpha % 255).any() else grown >= 0.5
    return np.asarray(np.rint(levels * 255), np.uint8)


def _tiled(glyphs: _Glyphs) -> dict[tuple[int, int], Array]:
    """Return the greatest alpha of some glyphs at each pixel, in tiles by their top and left."""
    tiles: dict[tuple[int, int], Array] = defaultdict(lambda: np.zeros((_TILE, _TILE), np.uint8))
    for frame, x, y in glyphs:
        alpha = frame_texels(frame)[..., 3]
        x, y = x - round(frame.anchor[0]), y - round(frame.anchor[1])
        for top in _tile_starts(y, alpha.shape[0]):
            for left in _tile_starts(x, alpha.shape[1]):
                part = alpha[max(top - y, 0) : top + _TILE - y, max(left - x, 0) : left + _TILE - x]
                under = tiles[top, left][max(y - top, 0) :, max(x - left, 0) :]
                under = under[: part.shape[0], : part.shape[1]]
                np.maximum(under, part, out=under)
    return tiles


def _tile_starts(start: int, length: int) -> range:
    """Tiles start before the block does, so that a short text and its outline need only one."""
    return range(start - (start + MAX_WIDTH) % _TILE, start + length, _TILE)


def _frames(tiles: dict[tuple[int, int], Array], filter: Filter) -> Iterator[Frame]:
    """Yield the tiles in reading order, cut to a pixel beyond their ink."""
    for (top, left), alpha in sorted(tiles.items()):
        rows, columns = np.flatnonzero(alpha.any(axis=1)), np.flatnonzero(alpha.any(axis=0))
        if len(rows):
            x, y = max(int(columns[0]) - 1, 0), max(int(rows[0]) - 1, 0)
            texture = _white(alpha[y : rows[-1] + 2, x : columns[-1] + 2], filter)
            yield Frame(texture, None, (-left - x, -top - y))


def _white(alpha: Array, filter: Filter) -> Texture:
    pixels = np.full((*alpha.shape, 4), 255, np.uint8)
    pixels[..., 3] = alpha
    return Texture(pixels, filter=filter)
