"""What layout needs to know of Unicode: which characters are unseen, cling, or need shaping."""

import re
import unicodedata

_SHAPED_SCRIPTS = (
    "\u0590-\u109f"  # Hebrew, Arabic, the scripts of India, Thai, Lao, Tibetan and Myanmar.
    "\u1100-\u11ff"  # Korean syllables that are spelt out.
    "\u1700-\u1aaf\u1b00-\u1c4f\ua800-\ua8ff\ua900-\uaaff\uabc0-\uabff"  # Khmer and its neighbours.
    "\ufb1d-\ufdff\ufe70-\ufefc"  # Ready-joined Hebrew and Arabic.
    "\U00010800-\U00011fff\U0001e800-\U0001eeff"
)
_DIRECTION_MARKS = "\u200f\u202b\u202e\u2067"  # Those that can turn other characters round.
_FLAG_LETTERS = "\U0001f1e6-\U0001f1ff"
_EMOJI_ENDINGS = "\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"  # Keycaps, skin tones, tags.
_SYMBOLS = "\u2190-\u2bff\U0001f000-\U0001faff"

SEEN_SIGNS = (
    "\u0600\u0601\u0602\u0603\u0604\u0605\u06dd\u070f\u0890\u0891\u08e2\U000110bd\U000110cd"
)
"""Format characters that have ink, such as the ring round a verse's number in Arabic."""

IN_SHAPED_SCRIPT = re.compile(f"[{_SHAPED_SCRIPTS}]")
EMOJI = re.compile(f"[{_SYMBOLS}\ufe0f{_EMOJI_ENDINGS}]")
EMOJI_SEQUENCE = re.compile(f"[{_FLAG_LETTERS}{_EMOJI_ENDINGS}]|\u200d[{_SYMBOLS}]")
NEEDS_SHAPING = re.compile(
    f"[{_SHAPED_SCRIPTS}{_DIRECTION_MARKS}{_FLAG_LETTERS}{_EMOJI_ENDINGS}]|\u200d[{_SYMBOLS}]"
)

# What clings to the character before it, apart from marks: joiners, the Thai and Lao vowel AM, the
# later parts of a Korean syllable, and half-width voicing marks.
_CLINGS = re.compile(f"[\u200c\u200d\u0e33\u0eb3\u1160-\u11ff\uff9e\uff9f{_EMOJI_ENDINGS}]")
_FLAG_LETTER = re.compile(f"[{_FLAG_LETTERS}]")
_JOINED_EMOJI = re.compile(f"\u200d[{_SYMBOLS}]")
# A consonant joins the one before it across these scripts' viramas.
_CONJUNCT = re.compile("[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2]")


def is_unseen(character: str) -> bool:
    """Say whether a character is a joiner, a soft hyphen, a variation selector or the like."""
    return (
        (unicodedata.category(character) == "Cf" and character not in SEEN_SIGNS)
        or "\ufe00" <= character <= "\ufe0f"
        or "\U000e0100" <= character <= "\U000e01ef"
    )


def clings(text: str, index: int, start: int) -> bool:
    """Say whether a character is in one cluster with the one before it.

    A cluster is what a reader takes for one character. One begins at `start`, before `index`.
    """
    character = text[index]
    if character < "\u0300" or text[index - 1] == "\t":
        return False
    kind = unicodedata.category(character)
    if kind[0] == "M" or _CLINGS.match(character) or _JOINED_EMOJI.match(text, index - 1):
        return True
    if kind == "Lo":
        return bool(_CONJUNCT.match(text, index - 1 - (text[index - 1] == "\u200d")))
    first = index
    while first >= start and _FLAG_LETTER.match(text, first):
        first -= 1
    return first < index and (index - first) % 2 == 0  # Two letters make a flag.


def clusters(text: str, start: int, stop: int) -> list[tuple[int, int]]:
    """Return the start and the stop of each cluster in a part of some text."""
    found = []
    for index in range(start + 1, stop):
        if not clings(text, index, start):
            found.append((start, index))
            start = index
    return [*found, (start, stop)]
