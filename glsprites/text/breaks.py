"""Where lines end: at line breaks, at gaps, and between Chinese and Japanese characters."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import TypeAlias

from glsprites.model.frame import Frame
from glsprites.text.characters import clings

Step: TypeAlias = tuple[Frame | None, int, int]
"""A character's frame, the kerning before it and its advance. A tab's is that between stops."""

HALF_PIXEL = 32
"""The pen starts here, so that `pen >> 6` rounds to the nearest pixel."""

LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")

_GAPS = " \t\u200b\u3000"
_GLUE = "\u00a0\u202f\u2060\ufeff"
_UNSPACED = re.compile(  # Chinese, Japanese and Yi, with their punctuation. Korean has spaces.
    "[\u2e80-\u312f\u3190-\u9fff\ua000-\ua4cf\uf900-\ufaff\ufe30-\ufe4f\uff01-\uff9f"
    "\U00020000-\U0003ffff]"
)
# Closing punctuation, and the small kana and signs of length or repetition that end a syllable.
_WIDE_CLOSERS = frozenset(
    "、。，．：；！？）］｝〕〉》」』】〗〙〛〞〟｠｡｣､･・〜～％"  # noqa: RUF001
    "ーｰゝゞヽヾ々〻゛゜ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶｧｨｩｪｫｬｭｮｯ"
)
_NARROW_CLOSERS = ",.:;!?)]}%\u2019\u201d\u2014\u2025\u2026\u203c\u2047\u2048\u2049"
_WIDE_OPENERS = frozenset("（［｛〔〈《「『【〖〘〚〝｟｢")  # noqa: RUF001
_NARROW_OPENERS = frozenset("([{$\u00a3\u00a5\u2018\u201c")
_LEADING_VOWELS = frozenset("เแโใไເແໂໃໄ")  # Thai and Lao write these before their consonant.
_MOST_HANGING = 3


def to_tab_stop(pen: int, interval: int) -> int:
    """Return how far a tab moves the pen."""
    return interval - (pen - HALF_PIXEL) % interval


def wrap(
    text: str, steps: Sequence[Step], width: int, tied: Container[int] = ()
) -> Iterator[tuple[int, int]]:
    """Yield the start and stop of each line of a paragraph, without the gaps at which it breaks.

    `tied` has the indexes of the characters that share a glyph with the one before them.
    """
    start = 0
    while (overflow := _overflow(text, steps, start, width)) < len(text):
        stop = _soft_break(text, start, overflow, tied) or _cut(text, start, overflow, tied)
        yield start, start + len(text[start:stop].rstrip(_GAPS))
        start = stop
        while start < len(text) and text[start] in _GAPS:
            start += 1
        if start == len(text):
            return
    yield start, len(text)


def _overflow(text: str, steps: Sequence[Step], start: int, width: int) -> int:
    """Return the index of the first character that ends past `width`, or the text's length."""
    pen = HALF_PIXEL - (steps[start][1] if text else 0)  # Nothing is kerned across lines.
    for index in range(start, len(text)):
        _, kerning, advance = steps[index]
        pen += to_tab_stop(pen, advance) if text[index] == "\t" else kerning + advance
        if pen >> 6 > width:
            return index
    return len(text)


def _soft_break(text: str, start: int, overflow: int, tied: Container[int]) -> int | None:
    """Return the last place up to `overflow` where a line may end, if there is one."""
    indent = overflow - start - len(text[start:overflow].lstrip(_GAPS))
    for index in range(overflow, start + indent, -1):
        before, after = text[index - 1], text[index]
        if before in _GAPS or after in _GAPS:
            following = text[index + 1 : index + 2] if after in _GAPS else after
            if not _closes(following, text, start, index):
                return index
        elif (
            (before > "\u2e7f" or after > "\u2e7f")
            and (_UNSPACED.match(before) or _UNSPACED.match(after))
            and not (after in _NARROW_CLOSERS or before in _NARROW_OPENERS)
            and not (after in _GLUE or before in _GLUE)
            and _may_cut(text, index, start, tied)
        ):
            return index
    return None


def _cut(text: str, start: int, overflow: int, tied: Container[int]) -> int:
    """Return where to cut a word that is too long. A line keeps at least one cluster."""
    for index in range(overflow, start, -1):
        if _may_cut(text, index, start, tied):
            return index
    stop = max(overflow, start + 1)
    while stop < len(text) and (stop in tied or clings(text, stop, start)):
        stop += 1
    # Rather than start a line, a little punctuation hangs over the edge.
    for index in range(stop, stop + _MOST_HANGING + 1):
        if index == len(text) or _may_cut(text, index, start, tied):
            return index
    return stop


def _closes(character: str, text: str, start: int, index: int) -> bool:
    """Say whether a character may not start a line that follows `text[start:index]`."""
    if not character or character not in _NARROW_CLOSERS:
        return character in _WIDE_CLOSERS
    before = text[max(start, index - _MOST_HANGING - 1) : index].rstrip(_GAPS + _NARROW_CLOSERS)
    return bool(_UNSPACED.match(before[-1:]))


def _may_cut(text: str, index: int, start: int, tied: Container[int]) -> bool:
    before, after = text[index - 1], text[index]
    return not (
        _closes(text[index + 1 : index + 2] if after in _GAPS else after, text, start, index)
        or before in _WIDE_OPENERS
        or before in _LEADING_VOWELS
        or index in tied
        or clings(text, index, start)
    )
