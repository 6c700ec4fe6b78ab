"""The group of quads that draws a block of text: its shadow, its outline, and then its letters."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from glsprites.assets.text_layout import TextLayout, block_of
from glsprites.batch.groups import PEN, Group
from glsprites.batch.memo import Memo
from glsprites.batch.quads import SHAPED, TINTED
from glsprites.batch.singles import joined, pack_look, patch_of
from glsprites.checks import values
from glsprites.checks.values import RGBA, Array
from glsprites.model.frame import Frame
from glsprites.text.layout import Block
from glsprites.text.outlines import MAX_WIDTH, OPAQUE, Outliner

_MOST_KEPT = 16


class Outline(NamedTuple):
    """A checked outline. `eighths` is how opaque the text is, and `has_shadow` the call's."""

    width: float
    color: RGBA
    eighths: int = OPAQUE
    has_shadow: bool = False

    @property
    def is_solid(self) -> bool:
        """Whether each glyph may have an outline of its own, since their overlaps cannot show."""
        return self.color[3] == 255 and self.eighths == OPAQUE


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
    return Outline(width, color) if width else None


def eighths_of(alpha: Any) -> Any:
    """Return the `eighths` for a tint's alpha, or for an array of them. Only 255 is opaque."""
    return alpha * OPAQUE // 255


def quads_of(frames: Sequence[Frame], tints: Sequence[RGBA | None], casts_shadow: bool) -> Array:
    """Return a group's quads for some frames, each with a tint of its own or none."""
    packed = {tint: pack_look(tint) for tint in set(tints)}
    singles = [packed[tint] + patch_of(frame) for frame, tint in zip(frames, tints, strict=True)]
    quads = joined(singles)["quad"].copy()
    quads["shadow_depth"] = casts_shadow
    return quads


def group_of(block: Block, count: int, outline: Outline | None) -> Group:
    """Return the group of a block's first so many glyphs."""
    inks = block.inks[:count]
    frames, pens = [ink.frame for ink in inks], [complex(ink.x, ink.y) for ink in inks]
    parts = [quads_of(frames, [ink.tint for ink in inks], casts_shadow=outline is None)]
    if outline is not None:
        # A span with an alpha of its own has its outline fade with it.
        alphas = [255 if ink.tint is None else ink.tint[3] for ink in inks]
        for alpha in sorted(set(alphas) - {0}, reverse=True):
            alike = [ink[:3] for ink, own in zip(inks, alphas, strict=True) if own == alpha]
            under, under_pens, under_frames = _under(block.outliner, alike, outline, alpha)
            parts, pens, frames = under + parts, under_pens + pens, frames + under_frames
    return Group(
        b"".join([part.tobytes() for part in parts]), np.array(pens, PEN).tobytes(), frames
    )


def _under(
    outliner: Outliner, glyphs: list[tuple[Frame, int, int]], outline: Outline, alpha: int
) -> tuple[list[Array], list[complex], list[Frame]]:
    """Return the quads, pens and frames of the shadow and the outline of glyphs of one alpha."""
    width, (red, green, blue, opacity), eighths, has_shadow = outline
    if outline.is_solid and alpha == 255:
        frames = [outliner.of_glyph(frame, width) for frame, _, _ in glyphs]
        pens = [complex(x, y) for _, x, y in glyphs]
    else:
        frames = outliner.merged(glyphs, width, eighths * alpha // 255)
        pens = [0j] * len(frames)
    color = red, green, blue, round(opacity * alpha / 255)
    # One shadow for the whole, so that it is even and falls on none of the text.
    shadows = outliner.merged(glyphs, width, OPAQUE) if has_shadow else []
    cast = quads_of(shadows, [(255, 255, 255, alpha)] * len(shadows), casts_shadow=True)
    cast["is_only_shadow"], cast["traits"] = True, SHAPED | TINTED * (alpha < 255)
    quads = [cast, quads_of(frames, [color] * len(frames), casts_shadow=False)]
    return quads, [0j] * len(shadows) + pens, frames + shadows


def shown_glyphs(block: Block, reveal: float | None) -> int:
    """Return how many glyphs show a block's first so many characters."""
    if reveal is None:
        return len(block.inks)
    characters = int(values.length("reveal", reveal))
    return bisect_left(block.inks, characters, key=attrgetter("character"))


def _whole(layout: TextLayout) -> Group:
    block = block_of(layout)
    return group_of(block, len(block.inks), None)


whole_group: Memo[TextLayout, Group] = Memo(_whole)
"""Return the group of all a layout's glyphs, with no outline."""

_outlined: Memo[TextLayout, dict[tuple[int, Outline], Group]] = Memo(lambda layout: {})


def kept_group(layout: TextLayout, count: int, outline: Outline | None) -> Group:
    """Do what `group_of` does for a layout, and remember the last few results."""
    if outline is None:
        return whole_group(layout).first(count)
    kept = _outlined(layout)
    if (group := kept.get((count, outline))) is None:
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        group = kept[count, outline] = group_of(block_of(layout), count, outline)
    return group
