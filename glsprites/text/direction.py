"""The order of text that runs both ways, by the Unicode Bidirectional Algorithm.

Each character has a *level*, which is odd where text runs from right to left. Only this module and
`formats.opentype` need the `text` extra, and they import it when it is first used.
"""

import re
import unicodedata
from itertools import accumulate, groupby

_BACKWARDS = frozenset({"R", "AL", "AN", "RLE", "RLO", "RLI"})
_SURROGATE = re.compile("[\ud800-\udfff]")


def levels_of(paragraph: str) -> tuple[list[int], int]:
    """Return each character's level, and the paragraph's own, which its first letter decides."""
    if _BACKWARDS.isdisjoint(map(unicodedata.bidirectional, set(paragraph))):
        return [0] * len(paragraph), 0
    import bidi

    paragraph = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", paragraph)
    # The library shows levels only in this report, which has one for each byte of UTF-8.
    report = str(bidi.get_display(paragraph, debug=True))
    listing = report.partition("\n    levels: [")[2].partition("]")[0]
    by_byte = re.findall(r"\d+", listing)
    stops = accumulate(len(character.encode()) for character in paragraph)
    return [int(by_byte[stop - 1]) for stop in stops], bidi.get_base_level(paragraph)


def mirrored(text: str) -> str:
    """Return text with its brackets turned round, as they are in a run from right to left."""
    from bidi.mirror import MIRRORED

    return "".join([MIRRORED.get(character, character) for character in text])


def visual_order(line: str, levels: list[int], base: int) -> list[int]:
    """Return the indexes of a line's characters from left to right."""
    levels, is_trailing = levels.copy(), True
    for index in reversed(range(len(line))):  # Tabs, and spaces at an end, go the paragraph's way.
        is_trailing = line[index] == "\t" or (is_trailing and line[index] == " ")
        if is_trailing:
            levels[index] = base
    order = list(range(len(line)))
    for level in range(max(levels, default=0), 0, -1):
        is_turned = [each >= level for each in levels]
        runs = [(turned, list(run)) for turned, run in groupby(order, is_turned.__getitem__)]
        order = [index for turned, run in runs for index in (run[::-1] if turned else run)]
    return order
