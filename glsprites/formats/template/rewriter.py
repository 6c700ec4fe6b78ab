"""Edits a template that exists, and keeps all of the file that the edit is not about.

An edit only copies samples, as the file stores them, from one place to another. So palette, depth,
transparency and metadata stay as they are. Only a change of format goes through RGBA and `writer`.
"""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import ExifTags

from glsprites.checks.values import Array
from glsprites.files.atomic import write_atomically
from glsprites.files.bmp import stored_bmp
from glsprites.files.gif import stored_gif
from glsprites.files.images import open_image
from glsprites.files.png import stored_png, with_text
from glsprites.files.samples import CannotKeep, StoredImage
from glsprites.formats.animated import is_animated
from glsprites.formats.faults import warn
from glsprites.formats.template import notes as template_notes
from glsprites.formats.template import writer
from glsprites.formats.template.layout import (
    choose_controls,
    extents_of,
    picture_shape,
    place_frames,
    whole_anchors,
    widened,
)
from glsprites.formats.template.reader import Template
from glsprites.formats.template.walls import (
    OPAQUE,
    Controls,
    Walls,
    as_words,
    paint_controls,
    paint_marks,
    paint_walls,
)
from glsprites.model.frame import Frame
from glsprites.model.sheet import SheetContents
from glsprites.model.texture import texels

_OPENERS = {"PNG": stored_png, "BMP": stored_bmp, "GIF": stored_gif}


def write_anchors(path: Path, template: Template, frames: list[Frame]) -> None:
    """Write `template` with the anchors of `frames`. A cell grows to hold one that has left it."""
    samples, walls, stored = _open(path, template)
    old_cells, extents = walls.cells[: len(frames)], extents_of(frames)
    anchors = whole_anchors(frames)
    xs, ys = widened(walls, extents[:, :2] + anchors)
    samples, walls = _spread(samples, walls, xs, ys)
    extents[:, 0], extents[:, 1] = xs[extents[:, 0]], ys[extents[:, 1]]
    cells = walls.cells[: len(frames)]
    # A cell without marks means "all of it", so one that has grown needs them too.
    changed = (cells[:, 2:] != old_cells[:, 2:]).any(axis=1)
    changed |= (anchors != whole_anchors(template.contents.frames)).any(axis=1)
    repainted = np.zeros(template.texture.size[::-1], bool)
    for x, y, width, height in old_cells[changed].tolist():
        repainted[y - 1, x : x + width] = repainted[y : y + height, x - 1] = True
    _check_loss(path, template, _unread_paint(template) & repainted, "on the walls that change")
    marks = cells[changed], extents[changed], (extents[:, :2] + anchors)[changed]
    paint_marks(samples, walls.controls, *marks)
    _save(path, template, stored, samples, walls, replace(template.contents, frames=frames))


def write_compacted(path: Path, template: Template, columns: int | None) -> None:
    """Write `template` with the tightest cells. Only a copy may leave paint out."""
    samples, walls, stored = _open(path, template)
    _check_loss(path, template, _unread_paint(template), "outside every extent")
    frames = template.contents.frames
    xs, ys, extents = place_frames(frames, columns or walls.shape[0])
    walls = Walls(walls.controls, xs, ys)
    compacted = np.full(picture_shape(xs, ys), walls.controls.transparent, samples.dtype)
    for frame, (x, y, _, _) in zip(frames, extents.tolist(), strict=True):
        left, top, width, height = frame.rect
        compacted[y : y + height, x : x + width] = samples[top : top + height, left : left + width]
    paint_walls(compacted, walls)
    anchors = extents[:, :2] + whole_anchors(frames)
    paint_marks(compacted, walls.controls, walls.cells, extents, anchors)
    _save(path, template, stored, compacted, walls, template.contents)


def _open(path: Path, template: Template) -> tuple[Array, Walls, StoredImage | None]:
    """Return the samples to edit, their walls, and the file's own encoding unless that changes."""
    source, format, wanted = template.path, template.format, writer.format_of(path)
    if wanted != format and path.suffix.lower() != source.suffix.lower():
        return *_as_rgba(template, has_alpha=wanted == "PNG"), None
    with open_image(source) as image:
        is_turned = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
    try:
        if format not in _OPENERS:
            raise CannotKeep(f"its format, which is {format} despite its name")
        if is_turned:
            raise CannotKeep("its EXIF orientation")
        if is_animated(source):
            raise CannotKeep("its animation")
        stored = _OPENERS[format](source.read_bytes())
    except CannotKeep as loss:
        raise _refusal(template, loss) from None
    controls = Controls(*stored.samples[: len(Controls._fields), -1].tolist())
    return stored.samples, replace(template.walls, controls=controls), stored


def _as_rgba(template: Template, *, has_alpha: bool) -> tuple[Array, Walls]:
    """Return the picture as words. See-through control colours are replaced if they must be."""
    words = as_words(template.texture.pixels)
    walls, frames = template.walls, template.contents.frames
    if not has_alpha and min(walls.controls) < OPAQUE:
        walls = replace(walls, controls=choose_controls(words))
    words[words >> 24 == 0] = walls.controls.transparent
    paint_walls(words, walls)
    extents = extents_of(frames)
    paint_marks(words, walls.controls, walls.cells, extents, extents[:, :2] + whole_anchors(frames))
    return words, walls


def _spread(samples: Array, walls: Walls, xs: Array, ys: Array) -> tuple[Array, Walls]:
    """Move each column to its place in `xs` and each row to its place in `ys`, filling the gaps."""
    controls, height = walls.controls, len(samples)
    if (xs[-1], ys[-1]) == (walls.xs[-1], walls.ys[-1]):
        return samples, walls
    moved = Walls(controls, xs[walls.xs], ys[walls.ys])
    ys = np.append(ys, ys[-1] + np.arange(1, height - len(ys) + 1))  # Rows below the last wall.
    samples[: len(controls), -1] = controls.wall  # The control pixels must stay at the top.
    samples[walls.ys[walls.ys < len(controls)], -1] = controls.transparent
    spread = np.full((ys[-1] + 1, xs[-1] + 1), controls.transparent, samples.dtype)
    paint_walls(spread, moved)
    spread[np.ix_(ys, xs)] = samples
    paint_controls(spread, controls)
    return spread, moved


def _save(
    path: Path,
    template: Template,
    stored: StoredImage | None,
    samples: Array,
    walls: Walls,
    contents: SheetContents,
) -> None:
    if stored is None:
        writer.save(path, samples[..., None].view(np.uint8), contents, walls)
        return
    is_png = template.format == "PNG"
    padding = math.prod(walls.shape) - len(contents.frames)
    has_notes = is_png and (padding or template.text is not None)
    try:
        file = stored.encode(samples)
        if has_notes and walls.shape != template.walls.shape:
            file = with_text(file, template_notes.KEYWORD, _notes_for(template, walls))
    except CannotKeep as loss:
        raise _refusal(template, loss) from None
    write_atomically(path, file)
    writer.warn_of_losses(path, contents.frames, [] if is_png else writer.padding_topics(padding))


def _notes_for(template: Template, walls: Walls) -> str:
    """Return the template's notes, with fields that we do not know, for other columns and rows."""
    if template.text is not None and template.notes is None:
        raise CannotKeep("its text chunk of names and animations, which does not fit the picture")
    notes = template.notes or template_notes.describe(template.contents)
    return json.dumps(notes | {"cells": walls.shape}, separators=(",", ":"))


def _refusal(template: Template, loss: CannotKeep) -> ValueError:
    return ValueError(
        f"{template.path}: rewriting cannot keep {loss}; `glsprites pack` makes a plain copy, "
        "which can be edited"
    )


def _unread_paint(template: Template) -> Array:
    """Return, for each pixel, whether it is painted and is neither a frame's nor a wall's."""
    words, walls = as_words(texels(template.texture)), template.walls
    unread: Array = words >> 24 != 0
    unread[walls.ys] &= ~np.isin(words[walls.ys], walls.controls)
    unread[:, walls.xs] &= ~np.isin(words[:, walls.xs], walls.controls)
    for frame in template.contents.frames:
        x, y, width, height = frame.rect
        unread[y : y + height, x : x + width] = False
    return unread


def _check_loss(path: Path, template: Template, lost: Array, where: str) -> None:
    """Refuse to drop the `lost` pixels from the template itself, or warn that a copy lacks them."""
    if not lost.any():
        return
    y, x = divmod(int(lost.argmax()), lost.shape[1])
    loss = f"{template.path}: {lost.sum()} painted pixels, from ({x}, {y}), lie {where}"
    if path.exists() and path.samefile(template.path):
        raise ValueError(
            f"{loss} and would be erased; mend the walls and marks, or write a copy without "
            "those pixels with --out"
        )
    warn(f"{loss} and are left out of {path}")
