"""A font's glyph and spacing for each character, and the quick way to set plain text."""

import threading
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from glsprites.checks import values
from glsprites.model.face import Glyph
from glsprites.model.frame import Frame
from glsprites.model.texture import Texture
from glsprites.text.breaks import HALF_PIXEL, LINE_BREAK, Step, to_tab_stop, wrap
from glsprites.text.characters import NEEDS_SHAPING, is_unseen
from glsprites.text.faces import SharedFace
from glsprites.text.outlines import Outliner

Align: TypeAlias = Literal["left", "center", "right"]
Placed: TypeAlias = list[tuple[Frame, int, int]]
"""Each visible glyph's frame, and its anchor's x and y from the top left of the block."""

TAB_SPACES = 4
MAX_PAIRS = 250_000
"""How many pairs of neighbouring characters a font remembers before it starts afresh.

It makes room for all those of the longest text that it has set, if that has more.
"""

_HALVES_OF_SLACK = {"left": 0, "center": 1, "right": 2}


class Typesetter:
    """Sets text in a face and its fallbacks. It remembers pairs of characters, never strings.

    Threads may share it. A pair that is known takes no lock.
    """

    def __init__(self, faces: Sequence[SharedFace]) -> None:
        self.faces = tuple(faces)
        self.line_height, self.baseline = faces[0].face.line_height, faces[0].face.baseline
        self.has_color = any(each.face.has_color for each in faces)
        self.outliner = Outliner()
        self._found: dict[str, tuple[Glyph, SharedFace, Step]] = {}
        self._steps: dict[str, dict[str, Step]] = {}
        self._pairs = self._longest = 0
        self._lock = threading.RLock()

    def is_plain(self, text: str) -> bool:
        """Say whether a string's characters simply follow one another, with a glyph each."""
        return text.isascii() or not (self.has_color or NEEDS_SHAPING.search(text))

    def place(self, text: str, width: float | None, align: Align) -> Placed:
        """Set plain text. The glyphs are those that `layout.set_block` gives, much sooner."""
        if align == "left" and width is None and text.isprintable():
            return self._set_line(text, self.baseline)[0]
        lines = self._set_lines(text, width)
        placed: Placed = []
        shifts = indents([length for _, length in lines], width, align)
        for (glyphs, _), indent in zip(lines, shifts, strict=True):
            placed += [(frame, x + indent, y) for frame, x, y in glyphs] if indent else glyphs
        return placed

    def measure(self, text: str, width: float | None) -> values.Size:
        """Return the length of plain text's longest line and the height of all its lines."""
        lines = self._set_lines(text, width)
        return max([length for _, length in lines]), len(lines) * self.line_height

    def make_room(self, text: str) -> None:
        """See that a long text's pairs do not push each other out."""
        if len(text) > self._longest:
            self._longest = len(text)

    def steps(self, text: str) -> list[Step]:
        """Return a step for each character of a line."""
        known, steps, previous = self._steps, [], ""
        for character in text:
            try:
                steps.append(known[previous][character])
            except KeyError:
                steps.append(self.step(previous, character))
            previous = character
        return steps

    def step(self, previous: str, character: str) -> Step:
        """Return the step of a character that follows another, or `""` at the start of a line."""
        following = self._steps.get(previous)  # Once: another thread may empty the cache.
        if following and character in following:
            return following[character]
        if character == "\t":  # Never remembered, so that `_set_line` notices it.
            return None, 0, max(round(self.glyph(" ").advance * TAB_SPACES), 1) * 64
        with self._lock:
            return self._new_step(previous, character)

    def glyph(self, character: str) -> Glyph:
        """Return what is drawn for a character by itself."""
        return self._find(character)[0]

    def _set_lines(self, text: str, width: float | None) -> list[tuple[Placed, int]]:
        self.make_room(text)
        lines = LINE_BREAK.split(text)
        if width is not None:
            room = int(values.length("width", width))
            lines = [line[a:b] for line in lines for a, b in wrap(line, self.steps(line), room)]
        top, pitch = self.baseline, self.line_height
        return [self._set_line(line, top + row * pitch) for row, line in enumerate(lines)]

    def _set_line(self, line: str, y: int) -> tuple[Placed, int]:
        """Return a line's glyphs and its length. All plain text passes through this loop."""
        placed = []
        steps, pen, previous = self._steps, HALF_PIXEL, ""
        for character in line:
            try:
                frame, kerning, advance = steps[previous][character]
            except KeyError:
                frame, kerning, advance = self.step(previous, character)
                advance = to_tab_stop(pen, advance) if character == "\t" else advance
            if kerning:
                pen += kerning
            if frame is not None:
                placed.append((frame, pen >> 6, y))
            pen += advance
            previous = character
        return placed, pen >> 6 if pen > 0 else 0

    def _new_step(self, previous: str, character: str) -> Step:
        _, face, step = self._find(character)
        may_kern = previous not in ("", "\t") and self._find(previous)[1] is face
        if may_kern and (kerning := round(face.kerning(previous, character) * 64)):
            step = step[0], kerning, step[2]
        if self._pairs >= max(MAX_PAIRS, self._longest):
            self._steps.clear()
            self._pairs = 0
        self._pairs += 1
        self._steps.setdefault(previous, {})[character] = step
        return step

    def _find(self, character: str) -> tuple[Glyph, SharedFace, Step]:
        """Return a character's glyph, the face that has it, and its step if it is not kerned."""
        if character not in self._found:
            with self._lock:
                glyph, face = self._search(character)
                self._found[character] = glyph, face, (glyph.frame, 0, round(glyph.advance * 64))
        return self._found[character]

    def _search(self, character: str) -> tuple[Glyph, SharedFace]:
        first = self.faces[0]
        if is_unseen(character):
            return Glyph(None, 0), first
        for face in self.faces:
            # An emoji font's spaces are as wide as its emoji.
            is_fit = face is first or not (face.face.has_color and character.isspace())
            if is_fit and (glyph := face.glyph(character)):
                return glyph, face
        if character == " ":
            return Glyph(None, max(round(self.line_height / 4), 1)), first
        return self.glyph(" ") if unicodedata.category(character) == "Zs" else self._stand_in, first

    @cached_property
    def _stand_in(self) -> Glyph:
        """The first face's own stand-in if that can be seen, or else a hollow white box."""
        own = self.faces[0].stand_in()
        if own and own.frame:
            return own
        height = min(max(self.line_height * 3 // 5, 3), 1024)
        width, stroke = max(height * 2 // 3, 3), max(height // 12, 1)
        box = np.full((height, width, 4), 255, np.uint8)
        box[stroke:-stroke, stroke:-stroke, 3] = 0
        texture = Texture(box, filter=self.faces[0].face.filter)
        anchor = -stroke, min(height, self.baseline)
        return Glyph(Frame(texture, None, anchor), width + 2 * stroke)


def halves_of_slack(align: Align) -> int:
    """Return how many halves of its spare room go before a line."""
    return _HALVES_OF_SLACK[values.choice("align", align, _HALVES_OF_SLACK)]


def indents(lengths: list[int], width: float | None, align: Align) -> list[int]:
    """Return how far to move each line to align it within `width`, or else the longest line."""
    room, halves = max(lengths) if width is None else int(width), halves_of_slack(align)
    return [(room - length) * halves // 2 for length in lengths]
