"""Sets many plain strings at once, in numpy, each as one line."""

from typing import NamedTuple

import numpy as np

from glsprites.checks.values import Array
from glsprites.model.frame import Frame
from glsprites.text.breaks import HALF_PIXEL
from glsprites.text.typesetter import Typesetter

_BITS = 21  # Of a character's code.


class Lines(NamedTuple):
    """Each visible glyph's index in `frames`, its x and its line; and each line's length."""

    frames: list[Frame]
    indexes: Array
    xs: Array
    lines: Array
    lengths: Array


def set_lines(setter: Typesetter, texts: list[str]) -> Lines | None:
    """Set strings as `Typesetter.place` would, or return None unless all are plain, single lines.

    The typesetter is asked once about each distinct pair of neighbours.
    """
    joined = "".join(texts)
    if not (joined.isprintable() and setter.is_plain(joined)):
        return None
    counts = np.fromiter(map(len, texts), np.intp, len(texts))
    stops, lines = counts.cumsum(), np.arange(len(texts)).repeat(counts)
    codes = np.frombuffer(joined.encode("utf-32-le"), "<u4").astype(np.int64)
    previous = np.append(0, codes)
    previous[stops - counts] = 0
    pairs, which = np.unique(previous[:-1] << _BITS | codes, return_inverse=True)
    steps = [
        setter.step(chr(before) if before else "", chr(code))
        for before, code in (divmod(pair, 2**_BITS) for pair in pairs.tolist())
    ]
    frames = {id(frame): frame for frame, _, _ in steps if frame is not None}
    numbers = {key: number for number, key in enumerate(frames)}
    rows = [(numbers.get(id(frame), -1), kerning, advance) for frame, kerning, advance in steps]
    indexes, kernings, advances = np.array(rows, np.int64).reshape(-1, 3)[which].T

    pens = np.append(0, (kernings + advances).cumsum())
    line_starts = pens[stops - counts] - HALF_PIXEL
    xs = pens[:-1] + kernings - line_starts[lines] >> 6
    lengths, seen = (pens[stops] - line_starts).clip(min=0) >> 6, indexes >= 0
    return Lines(list(frames.values()), indexes[seen], xs[seen], lines[seen], lengths)
