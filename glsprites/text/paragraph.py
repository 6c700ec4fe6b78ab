"""Finds the glyphs and the spacing of a paragraph, before it is broken into lines.

It is cut into *items*, each of one font and direction. Those in a script that needs shaping go to
their face's shaper. The rest are set a character at a time, so Latin looks the same everywhere.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from glsprites.formats.faults import warn
from glsprites.model.face import Glyph, Shaped
from glsprites.text import direction
from glsprites.text.breaks import Step
from glsprites.text.characters import (
    EMOJI,
    EMOJI_SEQUENCE,
    IN_SHAPED_SCRIPT,
    NEEDS_SHAPING,
    SEEN_SIGNS,
    clusters,
    is_unseen,
)
from glsprites.text.faces import SharedFace
from glsprites.text.typesetter import Typesetter

_EXTRA = "uharfbuzz", "freetype", "bidi"


class _Item(NamedTuple):
    """What an item's characters have in common. It has a `face` only if it is to be shaped."""

    level: int
    face: SharedFace | None = None
    script: str = ""


class Paragraph:
    """Text with no line break, given the typesetter of each character.

    `steps` has one for each character. A character that is in `glyphs` shows those in place of its
    step's frame, each at an x and a y in 64ths of a pixel. Those in `tied` are shown by the glyphs
    of a character before them. `levels` is None if all runs from left to right.
    """

    def __init__(self, text: str, setters: Sequence[Typesetter]) -> None:
        self.text = text
        self.steps: list[Step] = []
        self.glyphs: dict[int, list[tuple[Glyph, int, int]]] = {}
        self.tied: set[int] = set()
        self.levels: list[int] | None = None
        self.base_level = 0
        is_shaped = not text.isascii() and _will_shape(text, setters)
        if is_shaped:
            levels, self.base_level = direction.levels_of(text)
            self.levels = levels if any(levels) else None
        for setter, same in groupby(setters):
            start = len(self.steps)
            stop = start + len(list(same))
            if is_shaped:
                self._add_items(setter, start, stop)
            else:
                self._add_characters(setter, text[start:stop])

    def order(self, start: int, stop: int) -> Sequence[int]:
        """Return the characters of a line from left to right, counted from its start."""
        if self.levels is None:
            return range(stop - start)
        return direction.visual_order(
            self.text[start:stop], self.levels[start:stop], self.base_level
        )

    def _add_items(self, setter: Typesetter, start: int, stop: int) -> None:
        for item, parts in groupby(self._classified(setter, start, stop), itemgetter(0)):
            stop = [end for _, end in parts][-1]
            if item.face is not None:
                self._add_shaped(
                    item.face.shape(self.text, start, stop, bool(item.level % 2)), stop
                )
            elif item.level % 2:
                for character in direction.mirrored(self.text[start:stop]):
                    self._add_characters(setter, character)  # Pairs are kerned only left to right.
            else:
                self._add_characters(setter, self.text[start:stop])
            start = stop

    def _classified(self, setter: Typesetter, start: int, stop: int) -> Iterator[tuple[_Item, int]]:
        """Yield each cluster's item, and its stop."""
        script, face = "", None
        for first, end in clusters(self.text, start, stop):
            cluster, level = self.text[first:end], self.levels[first] if self.levels else 0
            if self.levels:
                self.levels[first:end] = [level] * (end - first)
            if unicodedata.category(cluster[0])[0] in "LM" or cluster[0] in SEEN_SIGNS:
                script = _script_of(cluster[0])  # Other characters go with the letter before.
            is_emoji = EMOJI.search(cluster)
            if not (script or is_emoji) or cluster == "\t":
                face = None
            elif face is None or not is_unseen(cluster[0]):
                face = _face_for(cluster, setter.faces)
            if face and is_emoji and (face.face.has_color or EMOJI_SEQUENCE.search(cluster)):
                yield _Item(level, face, "emoji"), end
            else:
                yield _Item(level, face, script) if face and script else _Item(level), end

    def _add_characters(self, setter: Typesetter, text: str) -> None:
        if setter.has_color:
            for index, character in enumerate(text, len(self.steps)):
                if character != "\t" and (glyph := setter.glyph(character)).is_colored:
                    self.glyphs[index] = [(glyph, 0, 0)]
        self.steps += setter.steps(text)

    def _add_shaped(self, shaped: list[Shaped], stop: int) -> None:
        """Give all the glyphs of each of the shaper's clusters to its first character."""
        start = len(self.steps)
        self.steps += [(None, 0, 0)] * (stop - start)
        found = {first: list(each) for first, each in groupby(shaped, attrgetter("cluster"))}
        firsts = sorted(found)
        for first, end in zip(firsts, [*firsts[1:], stop], strict=False):
            self.tied.update(range(first + 1, end))
            # The letters of a ligature share its width, so that each has a box.
            letters = [index for index, _ in clusters(self.text, first, end)]
            width = sum([each.advance for each in found[first]])
            share = width // len(letters)
            for index in letters:
                self.steps[index] = None, 0, share
            others = share * (len(letters) - 1)
            self.steps[first] = None, 0, width - others
            pen = -others if self.levels and self.levels[first] % 2 else 0
            glyphs = self.glyphs[first] = []
            for glyph, _, x, y, advance in found[first]:
                glyphs.append((glyph, pen + x, y))
                pen += advance


def _script_of(letter: str) -> str:
    """Return the name of a letter's script if that needs shaping, or else `""`."""
    if not IN_SHAPED_SCRIPT.match(letter):
        return ""
    return unicodedata.name(letter, "UNKNOWN").partition(" ")[0]


def _face_for(cluster: str, faces: Sequence[SharedFace]) -> SharedFace | None:
    """Return the face to shape a cluster in, or None if it is to be set a character at a time.

    That is the first face that has all of it, or failing that the first that has its start.
    """
    seen = "".join([each for each in cluster if not is_unseen(each)]) or cluster
    if "\ufe0f" in cluster or EMOJI_SEQUENCE.search(cluster):  # It asks to be in colour.
        faces = sorted(faces, key=lambda face: not face.face.has_color)
    elif cluster.isspace():
        faces = [face for face in faces if not face.face.has_color]
    for wanted in seen, seen[0]:
        for face in faces:
            shaper = face.shaper()
            if all(map(shaper.has if shaper else face.glyph, wanted)):
                return face if shaper else None
    return None


def _will_shape(text: str, setters: Sequence[Typesetter]) -> bool:
    """Say whether a paragraph is to be shaped. Warn if it should be, but cannot."""
    if NEEDS_SHAPING.search(text):
        if not has_extra():
            _warn_of_extra()
        return has_extra()
    return any(each.has_color for each in set(setters)) and bool(EMOJI.search(text)) and has_extra()


@cache
def has_extra() -> bool:
    """Say whether the libraries of the `text` extra are installed."""
    try:
        for name in _EXTRA:
            import_module(name)
    except ImportError:
        return False
    return True


@cache  # So it warns once.
def _warn_of_extra() -> None:
    warn(
        "this text needs shaping, and is drawn unjoined and from left to right without the "
        "`text` extra: pip install 'glsprites[text]'"
    )
