"""`draw_labels`: many short strings from arrays. Each distinct one is set once."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from glsprites.assets.font import Font, typesetter_of
from glsprites.assets.text_layout import block_of
from glsprites.batch import groups, looks
from glsprites.batch.images import pictures_of
from glsprites.batch.looks import LOOKS, Option, Scales
from glsprites.batch.quads import QuadTable, pretransformed
from glsprites.batch.runs import Run, with_looks
from glsprites.checks import arrays
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Array, Color
from glsprites.drawables.text.glyphs import Outline, checked_outline, eighths_of, group_of, quads_of
from glsprites.model.frame import Anchor, anchor_point
from glsprites.text.lines import set_lines
from glsprites.text.outlines import OPAQUE
from glsprites.text.typesetter import Align, halves_of_slack

Texts: TypeAlias = str | list[str] | tuple[str, ...] | list[list[str]] | Array

_NO_TABLE = QuadTable.of(quads_of([], [], casts_shadow=False))
_UNROUNDED_SCALE = LOOKS["scale"]._replace(dtype=np.dtype(("<f8", 2)))
_PLACING = "scale", "rotation", "tint", "shadow_depth"


class _Set(NamedTuple):
    """The groups of the distinct labels, as `groups.unpacked` gives them, and their sizes."""

    quads: Array
    pens: Array
    counts: Array
    sizes: Array
    owner: object


def labels_run(
    font: Font,
    texts: Texts,
    positions: Positions,
    align: Align,
    anchor: Anchor | None,
    outline: tuple[float, Color] | None,
    scale: Scales,
    scenes: int | None,
    is_pinned: bool,
    look: dict[str, Any],
) -> Run:
    """Return the finished quads of `draw_labels`."""
    typesetter_of(font), halves_of_slack(align)  # Each raises for a bad argument.
    distinct, labels = _checked_labels(texts, positions, scale, scenes, look)
    assert labels.indexes is not None and labels.points is not None
    numbers, starts, checked = labels.indexes, labels.points, checked_outline(outline)
    outlines = [checked] * len(distinct)
    if checked:  # The same text needs another outline at another opacity.
        has_shadow = bool(np.any(labels.looks.get("shadow_depth", 0) > 0))
        checked = checked._replace(has_shadow=has_shadow)
        alphas = labels.looks["tint"] >> 24 if "tint" in labels.looks else 255
        kinds, numbers = np.unique(numbers * (OPAQUE + 1) + eighths_of(alphas), return_inverse=True)
        distinct = [distinct[number] for number in (kinds // (OPAQUE + 1)).tolist()]
        outlines = [checked._replace(eighths=each) for each in (kinds % (OPAQUE + 1)).tolist()]
    made = _set_in_bulk(font, distinct, outlines) or _set_each(font, distinct, align, outlines)

    counts, pens = made.counts[numbers], made.pens
    if anchor is not None:
        left, top = np.ceil(anchor_point(anchor, made.sizes.T))  # type: ignore[arg-type]
        pens = pens - np.broadcast_to(left + 1j * top, len(distinct)).repeat(made.counts)
    firsts = (made.counts.cumsum() - made.counts)[numbers]
    rows = (firsts - (counts.cumsum() - counts)).repeat(counts) + np.arange(counts.sum())
    quads, placing = made.quads.take(rows), labels.looks.keys() & _PLACING
    if is_pinned:
        labels.looks["pin"], starts = pretransformed(starts.astype(np.complex64)), starts * 0
    traits = groups.place(
        quads, pens[rows], counts, starts, {name: labels.looks.pop(name) for name in placing}
    )
    return Run(
        QuadTable(quads, pictures_of(quads["image"]), traits),
        looks={name: array.repeat(counts, axis=0) for name, array in labels.looks.items()},
        scenes=None if labels.scenes is None else labels.scenes.repeat(counts),
    )


def _checked_labels(
    texts: Texts, positions: Positions, scale: Scales, scenes: int | None, look: dict[str, Any]
) -> tuple[list[str], Run]:
    """Return the distinct texts, and a run with an unrounded row for each visible label."""
    distinct: dict[str, int] = {}

    def number_of(name: str, text: Any) -> int:
        if not isinstance(text, str):
            raise TypeError(f"{name} must hold strings, not {text!r}; try array.astype(str)")
        return distinct.setdefault(text, len(distinct))

    def numbers_of(name: str, array: Array, shape: looks.Shape) -> Array:
        return arrays.looked_up(array, lambda text: number_of(name, text), np.intp)

    (pairs, masked), shape = looks.checked_positions(positions, scenes)
    given = np.array(texts, object) if isinstance(texts, list | tuple) else texts
    option = Option("", np.dtype(np.intp), number_of, numbers_of)
    numbers, masked_texts = looks.per_sprite("texts", option, given, shape)
    run, hidden = Run(_NO_TABLE, numbers, arrays.points(pairs)), [masked, masked_texts]
    if not LOOKS["scale"].is_default(scale):
        scales = looks.per_sprite("scale", _UNROUNDED_SCALE, scale, shape)
        run.looks["scale"] = scales.rows
        hidden.append(scales.masked)
    return list(distinct), with_looks(run, shape, hidden, look)[0]


def _set_in_bulk(font: Font, texts: list[str], outlines: list[Outline | None]) -> _Set | None:
    """Set plain single lines whose outline, if they have one, can be drawn glyph by glyph."""
    setter, kinds = typesetter_of(font), set(outlines) - {None}
    if any(each.has_shadow or not each.is_solid for each in kinds if each):
        return None
    if (found := set_lines(setter, texts)) is None:
        return None
    frames, indexes, xs, lines, lengths = found
    tints: list[Any] = [None] * len(frames)
    if kinds and (outline := kinds.pop()):
        order = np.append(lines, lines).argsort(
            kind="stable"
        )  # A line's outlines, then its letters.
        indexes = np.append(indexes + len(frames), indexes)[order]
        xs, lines = np.append(xs, xs)[order], lines.repeat(2)
        tints += [outline.color] * len(frames)
        frames += [setter.outliner.of_glyph(frame, outline.width) for frame in frames]
    quads = quads_of(frames, tints, casts_shadow=True).take(indexes)
    sizes = np.stack([lengths, np.full(len(texts), setter.line_height)], axis=1)
    counts = np.bincount(lines, minlength=len(texts))
    return _Set(quads, xs + 1j * setter.baseline, counts, sizes, frames)


def _set_each(font: Font, texts: list[str], align: Align, outlines: list[Outline | None]) -> _Set:
    blocks = [block_of(font.layout(text, align=align)) for text in texts]
    made = [group_of(each, len(each.inks), own) for each, own in zip(blocks, outlines, strict=True)]
    return _Set(*groups.unpacked(made), np.array([each.size for each in blocks]), made)
