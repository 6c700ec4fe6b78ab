"""Half-timbered cottages."""

from random import Random

import numpy as np
from canvas import blank, coordinates, grid, outlined, recolored, stamp, tiled

STONES = grid("""
    ppponpppon
    ooonmooonm
    nmmnnnmmnn
    onpppponpp
    nmoooonmoo
    mnnnmmnnnm
""")
SHINGLE = grid("""
    11111
    23221
    23321
    13310
""")
DOOR = grid("""
    ...pponpp...
    .ppnaaaanpo.
    .onabbbbaon.
    poabcbcbbaon
    onacdbdcbanm
    ppacdbdcbaon
    onammmmmbanm
    poacdbdcbaon
    onacdbdcbanm
    ppacdbdyOaon
    onacdbdcbanm
    poammmmmbaon
    onacdbdcbanm
    ppaccbccbaon
    onaaaaaaaanm
    pppppppppppo
""")
WINDOW = grid("""
    ..aaaaaaaaa..
    utaOOObOOOaut
    tsaOwybyyyats
    utaOyybyywaut
    tsabbbbbbbats
    utaOyybyyyaut
    tsaywybyyyats
    ..4h43i4w43..
    .4343h343h43.
    .ddddddddddc.
    ..bbbbbbbbb..
""")
PORTHOLE = grid("""
    ..aaa..
    .aObOa.
    aOybywa
    abbbbba
    aOybyya
    .awbya.
    ..aaa..
""")
CHIMNEY = grid("""
    pppppppo
    pkkkkkko
    pppppooo
    nnnnnmmm
    .ponpon.
    .onmonm.
    .nppnpn.
    .noomom.
    .ponpon.
    .onmonm.
""")


def roof(width, height, ramp, seed):
    """Return rows of shingles, hipped at both ends. The ramp has five tones."""
    random = Random(seed)
    drawing = blank(width, height)
    for y in range(0, height, 4):
        for x in range(-(y // 4 % 2) * 3, width, 5):
            faded = random.random() < 0.75 - 0.8 * y / height - 0.35 * x / width
            tones = ramp[1] + ramp[2] + ramp[3] * 2 if faded else ramp[:2] + ramp[2] * 2
            stamp(drawing, recolored(SHINGLE, "0123", tones), x, y)
    drawing[0], drawing[1], drawing[2], drawing[-1] = ramp[4], ramp[3], ramp[0], ramp[0]
    x, y = coordinates(drawing)
    inset = (height - 1 - y) // 4
    drawing[x == inset], drawing[x == width - 1 - inset] = ramp[3], ramp[0]
    drawing[(x < inset) | (x > width - 1 - inset)] = "."
    return drawing


def wall(width):
    drawing = blank(width, 23, "f")
    drawing[:2], drawing[2:4], drawing[16] = "b", "D", "b"
    for x in (0, width // 2 - 10, width // 2 + 8, width - 2):
        drawing[2:17, x : x + 2] = ["c", "b"]
    drawing[17:] = tiled(STONES, width, 6)
    stamp(drawing, DOOR, width // 2 - 6, 7)
    for x in (width // 4 - 10, width - width // 4 - 3):
        stamp(drawing, WINDOW, x, 5)
    return drawing


def gable(ramp):
    x, y = coordinates(blank(31, 21))
    under = y - np.abs(x - 15)
    trim = np.where(x <= 15, ramp[3], ramp[2])
    layers = [".", ramp[0], trim, ramp[1], "a", "D"]
    drawing = np.select([under < depth for depth in (0, 1, 4, 5, 6, 8)], layers, "f")
    drawing[-1, 1:-1] = "b"
    return stamp(drawing, PORTHOLE, 12, 12)


def cottage(width, ramp, *, gabled):
    drawing = blank(width + 10, 58)
    stamp(drawing, outlined(wall(width)), 4, 33)
    stamp(drawing, outlined(roof(width + 8, 28, ramp, width)), 0, 5)
    stamp(drawing, outlined(CHIMNEY), width - 12, 0)
    return stamp(drawing, gable(ramp), width // 2 - 10, 14) if gabled else drawing


def add_to(props):
    props.add("cottage", cottage(60, "qrROy", gabled=True))
    props.add("blue_cottage", cottage(52, "mstuv", gabled=False))
