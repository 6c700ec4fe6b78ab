"""Turns any font into the frames of a font template.

A template's glyph advances by its width and has no other metrics. So each frame is as wide as the
advance and as tall as the line, and an overhang is kept by moving the x anchor.
"""

import math
import unicodedata
import warnings

import numpy as np

from glsprites.assets.sheet import Sheet, sheet_of
from glsprites.formats.template.notes import FIRST_CHARACTER
from glsprites.model.face import BitmapFace, Face, Glyph
from glsprites.model.frame import Frame
from glsprites.model.sheet import SheetContents
from glsprites.model.texture import Texture

_ASCII = "".join(map(chr, range(FIRST_CHARACTER, 128)))


def usual_characters(face: Face) -> str:
    """Return all of a bitmap font's characters, or 32 to 127 for a TrueType font."""
    return "".join(sorted(face.glyphs)) if isinstance(face, BitmapFace) else _ASCII


def font_sheet(face: Face, characters: str | None = None) -> Sheet:
    """Return a frame for each character. One that the font lacks gets an empty frame."""
    glyphs = {
        character: face.glyph(character) for character in characters or usual_characters(face)
    }
    if not any(glyph and glyph.frame for glyph in glyphs.values()):
        raise ValueError("the font draws none of the characters; choose others with --chars")
    lacking = [c for c, glyph in glyphs.items() if not glyph and unicodedata.category(c) != "Cc"]
    if lacking:
        warnings.warn(
            f"the font lacks {len(lacking)} of the characters, from {''.join(lacking[:20])!r}, "
            "so their cells are empty",
            stacklevel=2,
        )
    if isinstance(face, BitmapFace) and any(face.pairs.values()):
        warnings.warn("a template cannot hold kerning, so the font's is left out", stacklevel=2)
    blank = Glyph(None, max(face.line_height // 2, 1))
    frames = {character: _cell(face, glyph or blank) for character, glyph in glyphs.items()}
    if " " in frames and not isinstance(face, BitmapFace) and (mark := face.glyph("!")):
        model = _cell(face, mark)
        frames[" "] = Frame(Texture(np.zeros_like(model.pixels)), None, model.anchor)
    return sheet_of(SheetContents(list(frames.values()), {}, "".join(frames)))


def _cell(face: Face, glyph: Glyph) -> Frame:
    """Return a glyph padded to its cell. Coordinates are from its origin on the baseline."""
    advance = max(math.floor(glyph.advance + 0.5), 0)
    top, bottom = -face.baseline, max(face.line_height - face.baseline, 1 - face.baseline)
    if glyph.frame is None:
        empty = np.zeros((bottom - top, max(advance, 1), 4), np.uint8)
        return Frame(Texture(empty), (0, 0, advance, bottom - top), (0, -top))
    x, y = (-round(axis) for axis in glyph.frame.anchor)
    _, _, ink_width, ink_height = glyph.frame.rect
    width = max(advance, ink_width, 1)
    left = min(max(x + ink_width - width, 0), x)
    top, bottom = min(top, y), max(bottom, y + ink_height)
    pixels = np.zeros((bottom - top, width, 4), np.uint8)
    pixels[y - top :, x - left :][:ink_height, :ink_width] = glyph.frame.pixels
    return Frame(Texture(pixels), None, (-left, -top))
