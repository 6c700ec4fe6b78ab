"""The parts that draw a block of text: any shadow, any outline, and then the letters."""

import math
import unicodedata
from itertools import starmap
from typing import Any, NamedTuple

from glsprites.batch.state import State
from glsprites.checks import values
from glsprites.checks.values import RGBA
from glsprites.kernel.parts import Part, close_pairs, glyph_parts
from glsprites.kernel.record import TILE
from glsprites.model.frame import Anchor, anchor_point
from glsprites.model.glyph_pages import Page
from glsprites.text import merging
from glsprites.text.inking import Ink
from glsprites.text.layout import Block
from glsprites.text.merging import Edges, Letter
from glsprites.text.outlines import MAX_WIDTH

OPAQUE, BLENDED, SHADOWED = range(3)
"""How a call lays its ink. Only `OPAQUE` ink, blended source-over, hides where glyphs overlap."""

_WIDTH_STEPS = 16  # To a pixel. An outline that pulses then needs only a few pictures.
_PADDED_SIDE = 2048
_WHITE, _NO_COLOR = (255, 255, 255, 255), (0, 0, 0, 0)
_JOINING = {"R", "AL", "NSM"}  # The bidirectional classes of Hebrew, Arabic and marks.


class Outline(NamedTuple):
    """A checked outline."""

    width: float
    color: RGBA


def checked_outline(outline: Any) -> Outline | None:
    """Check a call's `(width, color)`. A width of zero is no outline."""
    if outline is None:
        return None
    if not values.is_sequence(outline) or len(outline) != 2:
        raise TypeError(f"outline must be (width, color), not {outline!r}")
    width = values.length("the outline's width", outline[0])
    if width > MAX_WIDTH:
        raise ValueError(f"the outline's width must be at most {MAX_WIDTH}, not {outline[0]}")
    color = values.color("the outline's color", outline[1])
    return Outline(math.ceil(width * _WIDTH_STEPS) / _WIDTH_STEPS, color) if width else None


def tile_side(state: State) -> int:
    """Return the side for tiles of merged text. An effect's pad would draw along their edges."""
    return _PADDED_SIDE if state.pad else merging.TILE


def origin_of(block: Block, anchor: Anchor) -> tuple[int, int]:
    """Return the point of a block that an anchor names. It is whole, so that glyphs stay sharp."""
    across = block.size[0] if block.width is None else float(block.width)
    left, top = anchor_point(anchor, (across, block.size[1]))
    return math.ceil(left), math.ceil(top)


def needs_merging(block: Block, outline: Outline | None, laying: int) -> bool:
    """Say whether a block, drawn a glyph at a time, would show ink that is blended twice."""
    inks = block.inks
    is_opaque = laying == OPAQUE and not block.has_faint_spans
    if outline is not None:
        return not is_opaque or outline.color[3] < 255
    if is_opaque or len(inks) < 2:
        return False
    if not any(isinstance(ink[0].texture, Page) for ink in inks):
        return False  # A bitmap font's glyphs are laid as its artist drew them.
    if not block.text.isascii() and _JOINING & set(map(unicodedata.bidirectional, block.text)):
        return True
    return any(starmap(block.inker.overlap, close_pairs(inks)))


def outlines_of(block: Block, inks: list[Ink], outline: Outline) -> list[Ink]:
    """Return the outline of each of some glyphs of a block."""
    grown, (width, color) = block.inker.outline, outline
    return [(grown(frame, width), x, y, color, at) for frame, x, y, _, at in inks]


def takes_color(inks: list[Ink], outline: Outline | None) -> bool:
    """Say whether merged text must be made in the call's colour, as a tint would spoil it."""
    return any(ink[3] for ink in inks) or (outline is not None and any(outline.color[:3]))


def merged_parts(
    block: Block,
    inks: list[Ink],
    outline: Outline | None,
    origin: tuple[int, int],
    laying: int,
    color: RGBA | None,
    side: int,
    clip: Edges | None = None,
) -> list[Part]:
    """Return the parts of merged glyphs. Without the call's `color`, they are to be tinted.

    `side` is each tile's, and `clip` is in the block's pixels.
    """
    by_alpha: dict[int, list[Letter]] = {}  # A span's outline fades with it.
    for frame, x, y, own, _ in inks:
        rgba = own or color or _WHITE
        by_alpha.setdefault(rgba[3], []).append((frame, x, y, rgba))
    tiles = []
    width, rim = outline or (0, _NO_COLOR)
    for alpha, alike in by_alpha.items():
        tint = None if color is None else (255, 255, 255, alpha)
        for frame, x, y in block.inker.merged(alike, width, rim, side, clip):
            tiles.append((frame, x * 64, y * 64, tint, 0))
    parts = glyph_parts(tiles, *origin, laying == SHADOWED)
    if len(parts) > 1:
        shadows = glyph_parts(tiles, *origin, True) if laying == SHADOWED else []
        for part in parts:
            part.casts_shadow = False
            part.quad.traits |= TILE  # Their edges stay hard, and so meet without a seam.
        for part in shadows:  # These all come first, so that none falls on the text.
            part.quad.is_only_shadow = True
            part.quad.traits |= TILE
        parts[:0] = shadows
    return parts
