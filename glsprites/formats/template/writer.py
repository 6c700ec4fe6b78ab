"""Writes extended templates.

What would change the art is refused with `ValueError`. What only drops a note, or moves an anchor
by under a pixel, is written with a warning.
"""

import io
import json
import math
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from glsprites.checks.values import Array, Pixels
from glsprites.files.atomic import write_atomically
from glsprites.formats.template import notes as template_notes
from glsprites.formats.template.layout import (
    choose_columns,
    choose_controls,
    picture_shape,
    place_walls,
)
from glsprites.formats.template.reader import Template
from glsprites.formats.template.walls import OPAQUE, Controls, Walls, as_words, paint_marks
from glsprites.model.frame import Frame
from glsprites.model.sheet import SheetContents

_FORMATS = {".png": "PNG", ".bmp": "BMP", ".gif": "GIF"}
_GIF_COLORS = 256
_GIF_SIDE = 65535


def write_template(
    path: Path,
    contents: SheetContents,
    *,
    columns: int | None = None,
    controls: Controls | None = None,
) -> None:
    """Write a sheet compactly. `controls` must have a key that the art does not use."""
    format = _format(path)
    frames = contents.frames
    if not frames:
        raise ValueError(f"{path}: a template needs at least one frame")
    sizes, anchors = _extents(frames)[:, 2:], _whole_anchors(frames)
    margins = np.maximum(-anchors, 0)
    spans = margins + np.maximum(sizes, anchors + 1)
    if columns is None:
        noted = bool(template_notes.topics(template_notes.describe(contents)))
        columns = choose_columns(spans, padding=noted and format == "PNG")
    xs, ys = place_walls(spans, columns)

    pixels = np.zeros((*picture_shape(xs, ys), 4), np.uint8)
    rows, across = np.divmod(np.arange(len(frames)), columns)
    corners = np.stack([xs[across], ys[rows]], axis=-1) + 1 + margins
    for frame, (x, y) in zip(frames, corners.tolist(), strict=True):
        pixels[y : y + frame.rect[3], x : x + frame.rect[2]] = frame.pixels
    words = as_words(pixels)
    if controls is None or (format != "PNG" and min(controls) < OPAQUE):
        controls = choose_controls(words)
    walls = Walls(controls, xs, ys)
    words[pixels[..., 3] == 0] = controls.transparent
    _paint_walls(words, walls)
    paint_marks(words, walls, np.hstack([corners, sizes]), corners + anchors)
    _save(path, pixels, contents, walls)


def write_anchors(path: Path, template: Template, contents: SheetContents) -> bool:
    """Write `template` with the anchors of `contents`, changing nothing but marks on walls.

    Returns False, and writes nothing, if an anchor has left its cell.
    """
    frames, walls = contents.frames, template.walls
    extents, cells = _extents(frames), walls.cells[: len(frames)]
    anchors = extents[:, :2] + _whole_anchors(frames)
    offsets = anchors - cells[:, :2]
    needs_alpha = min(walls.controls) < OPAQUE and _format(path) != "PNG"
    if needs_alpha or ((offsets < 0) | (offsets >= cells[:, 2:])).any():
        return False
    pixels = template.texture.pixels
    words = as_words(pixels)
    words[pixels[..., 3] == 0] = walls.controls.transparent
    if not all(walls.controls[1:]):  # A see-through control colour cannot be told from the key.
        _paint_walls(words, walls)
    paint_marks(words, walls, extents, anchors)
    _save(path, pixels, contents, walls)
    return True


def _format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise ValueError(f"{path}: a template's name must end in {', '.join(_FORMATS)}")
    return _FORMATS[path.suffix.lower()]


def _extents(frames: list[Frame]) -> Array:
    """Return the frames' rectangles, enlarged to at least 1x1. The notes record a size of zero."""
    return np.maximum([frame.rect for frame in frames], [0, 0, 1, 1])


def _whole_anchors(frames: list[Frame]) -> Array:
    """Round the anchors. Halves go up, so a sprite at a whole position covers the same pixels."""
    anchors: Array = np.floor(np.array([frame.anchor for frame in frames]) + 0.5)
    return anchors.clip(-(2**31), 2**31).astype(np.int64)


def _paint_walls(words: Array, walls: Walls) -> None:
    controls = walls.controls
    words[walls.ys] = words[:, walls.xs] = controls.wall
    words[np.ix_(walls.ys, walls.xs)] = controls.transparent
    words[: len(controls), -1] = controls


def _save(path: Path, pixels: Pixels, contents: SheetContents, walls: Walls) -> None:
    format = _format(path)
    opaque = pixels[..., 3].min() == 255
    if format != "PNG" and not opaque:
        _refuse_alpha(path, contents.frames)
    image = _paletted(path, pixels) if format == "GIF" else Image.fromarray(pixels)
    if opaque and image.mode == "RGBA":
        image = image.convert("RGB")
    notes = template_notes.describe(contents) | {"cells": walls.shape}
    topics = template_notes.topics(notes)
    if padding := math.prod(walls.shape) - len(contents.frames):
        topics.append(f"the frame count (it will load {padding} more, which are empty)")
    chunks = PngImagePlugin.PngInfo()
    if topics or contents.characters:
        chunks.add_text(template_notes.KEYWORD, json.dumps(notes, separators=(",", ":")))
    file = io.BytesIO()
    image.save(file, format, pnginfo=chunks)
    write_atomically(path, file.getvalue())
    _warn_of_losses(path, contents.frames, [] if format == "PNG" else topics)


def _warn_of_losses(path: Path, frames: list[Frame], topics: list[str]) -> None:
    losses = []
    if topics:
        losses.append(f"{_format(path)} cannot hold {', '.join(topics)}; save as PNG to keep all")
    if moved := [i for i, frame in enumerate(frames) if any(axis % 1 for axis in frame.anchor)]:
        first = frames[moved[0]]
        losses.append(
            f"a template cannot hold fractional anchors, so {len(moved)} were rounded; frame "
            f"{moved[0]}'s {first.anchor} is now {tuple(_whole_anchors([first])[0].tolist())}"
        )
    for loss in losses:
        warnings.warn(f"{path}: {loss}", stacklevel=5)  # The caller of `Sheet.save_template`.


def _refuse_alpha(path: Path, frames: list[Frame]) -> None:
    soft = (f"frame {i}" for i, frame in enumerate(frames) if (frame.pixels[..., 3] % 255).any())
    raise ValueError(
        f"{path}: {next(soft, 'the picture')} has soft alpha, which {_format(path)} cannot hold; "
        "save as PNG"
    )


def _paletted(path: Path, pixels: Pixels) -> Image.Image:
    """Index the colours exactly, where Pillow would quantise them."""
    words = as_words(pixels)
    colors = np.unique(words)
    if len(colors) > _GIF_COLORS:
        raise ValueError(
            f"{path}: GIF holds {_GIF_COLORS} colours, and with the control colours there are "
            f"{len(colors)}; save as PNG"
        )
    if max(words.shape) > _GIF_SIDE:
        raise ValueError(f"{path}: GIF holds up to {_GIF_SIDE} pixels a side; save as PNG")
    image = Image.fromarray(np.searchsorted(colors, words).astype(np.uint8))
    image.putpalette(colors.tobytes(), "RGBX")
    return image
