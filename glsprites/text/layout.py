"""Text layout for every kind of font: line breaks, tabs, wrapping, alignment and stand-ins.

The pen moves in 64ths of a pixel, as FreeType's does, and each glyph lands on the nearest pixel.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from glsprites.checks import values
from glsprites.model.face import Face, Glyph
from glsprites.model.frame import Frame
from glsprites.model.texture import Texture

Align: TypeAlias = Literal["left", "center", "right"]
Placed: TypeAlias = list[tuple[Frame, int, int]]
_Step: TypeAlias = tuple[Frame | None, int, int]  # The frame, the kerning before it, its advance.

TAB_SPACES = 4
MAX_PAIRS = 50_000
"""How many pairs of neighbouring characters a font remembers before it starts afresh."""

_HALVES_OF_SLACK = {"left": 0, "center": 1, "right": 2}
_HALF_PIXEL = 32  # The pen starts here, so that `pen >> 6` rounds to the nearest pixel.
_LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")
_GAPS = " \t\u200b\u3000"  # Where a line may wrap.
_VARIATION_SELECTORS = ("\ufe00", "\ufe0f")


class Typesetter:
    """Sets text in one face. It caches the layout of character pairs, never whole strings.

    Threads may share it. A pair that is known takes no lock. A new one is worked out under the
    lock, so the face, which may draw glyphs as it is asked for them, serves one thread at a time.
    """

    def __init__(self, face: Face) -> None:
        self.face = face
        self._glyphs: dict[str, Glyph] = {}
        self._steps: dict[str, dict[str, _Step]] = {}
        self._pairs = 0
        self._lock = threading.RLock()

    def place(self, text: str, width: float | None, align: Align) -> Placed:
        """Return each visible glyph's frame and its anchor's place from the block's top left."""
        if align == "left" and width is None and type(text) is str and text.isprintable():
            return self._set_line(text, self.face.baseline)[0]
        halves = _HALVES_OF_SLACK[values.choice("align", align, _HALVES_OF_SLACK)]
        lines = self._set_lines(text, width)
        room = max(length for _, length in lines) if width is None else int(width)
        placed: Placed = []
        for glyphs, length in lines:
            indent = (room - length) * halves // 2
            placed += [(frame, x + indent, y) for frame, x, y in glyphs] if indent else glyphs
        return placed

    def measure(self, text: str, width: float | None) -> values.Size:
        """Return the length of the longest line and the height of all the lines."""
        lines = self._set_lines(text, width)
        return max(length for _, length in lines), len(lines) * self.face.line_height

    def _set_lines(self, text: str, width: float | None) -> list[tuple[Placed, int]]:
        if not isinstance(text, str):
            raise TypeError(f"text must be a string, not {text!r}")
        lines: Sequence[str] = _LINE_BREAK.split(text)
        if width is not None:
            if values.number("width", width) < 0:
                raise ValueError(f"width must not be negative, not {width}")
            lines = [line for paragraph in lines for line in self._wrap(paragraph, int(width))]
        top, pitch = self.face.baseline, self.face.line_height
        return [self._set_line(line, top + row * pitch) for row, line in enumerate(lines)]

    def _set_line(self, line: str, y: int) -> tuple[Placed, int]:
        """Return a line's glyphs and its length. All drawn text passes through this loop."""
        placed = []
        steps, pen, previous = self._steps, _HALF_PIXEL, ""
        for character in line:
            try:
                frame, kerning, advance = steps[previous][character]
            except KeyError:
                frame, kerning, advance = self._step(previous, character, pen)
            if kerning:
                pen += kerning
            if frame is not None:
                placed.append((frame, pen >> 6, y))
            pen += advance
            previous = character
        return placed, pen >> 6 if pen > 0 else 0

    def _wrap(self, paragraph: str, width: int) -> Iterator[str]:
        """Yield lines of at most `width`, without the gaps at which they break."""
        start = 0
        while (stop := self._overflow(paragraph, start, width)) < len(paragraph):
            line = paragraph[start : stop + 1]
            last_gap = max(map(line.rfind, _GAPS))
            if words := line[: last_gap + 1].rstrip(_GAPS):
                line = words
            else:  # The first word is too long: cut it, but keep at least one character.
                line = line[: max(stop - start, 1)]
            yield line.rstrip(_GAPS)
            start += len(line)
            while start < len(paragraph) and paragraph[start] in _GAPS:
                start += 1
            if start == len(paragraph):
                return
        yield paragraph[start:]

    def _overflow(self, paragraph: str, start: int, width: int) -> int:
        """Return the index of the first character that ends past `width`, or the text's length."""
        pen, previous = _HALF_PIXEL, ""
        for index in range(start, len(paragraph)):
            _, kerning, advance = self._step(previous, paragraph[index], pen)
            pen += kerning + advance
            if pen >> 6 > width:
                return index
            previous = paragraph[index]
        return len(paragraph)

    def _step(self, previous: str, character: str, pen: int) -> _Step:
        following = self._steps.get(previous)  # Once: another thread may empty the cache.
        if following and character in following:
            return following[character]
        if character == "\t":  # Never remembered, as it depends on the pen.
            interval = max(round(self._glyph(" ").advance * TAB_SPACES), 1) * 64
            return None, 0, interval - (pen - _HALF_PIXEL) % interval
        with self._lock:
            return self._new_step(previous, character)

    def _new_step(self, previous: str, character: str) -> _Step:
        frame, advance = self._glyph(character)
        kerning = self.face.kerning(previous, character) if previous not in ("", "\t") else 0
        if self._pairs == MAX_PAIRS:
            self._steps.clear()
            self._pairs = 0
        self._pairs += 1
        step = frame, round(kerning * 64), round(advance * 64)
        self._steps.setdefault(previous, {})[character] = step
        return step

    def _glyph(self, character: str) -> Glyph:
        if character not in self._glyphs:
            with self._lock:
                if character not in self._glyphs:  # Another thread may have been first.
                    self._glyphs[character] = self._find_glyph(character)
        return self._glyphs[character]

    def _find_glyph(self, character: str) -> Glyph:
        category = unicodedata.category(character)
        first, last = _VARIATION_SELECTORS
        if category == "Cf" or first <= character <= last:  # Joiners, soft hyphens and the like.
            return Glyph(None, 0)
        if glyph := self.face.glyph(character):
            return glyph
        if character == " ":
            return Glyph(None, max(round(self.face.line_height / 4), 1))
        return self._glyph(" ") if category == "Zs" else self._stand_in

    @cached_property
    def _stand_in(self) -> Glyph:
        """The face's own stand-in if that can be seen, or else a hollow white box."""
        own = self.face.stand_in()
        if own and own.frame:
            return own
        height = min(max(self.face.line_height * 3 // 5, 3), 1024)
        width, stroke = max(height * 2 // 3, 3), max(height // 12, 1)
        box = np.full((height, width, 4), 255, np.uint8)
        box[stroke:-stroke, stroke:-stroke, 3] = 0
        anchor = -stroke, min(height, self.face.baseline)
        return Glyph(Frame(Texture(box, filter=self.face.filter), None, anchor), width + 2 * stroke)
