"""Isometric blocks with a 32x16 top and 8-pixel sides, and things to stand on them.

A block is anchored in the middle of its top, so a tree drawn at the same point stands on it.
"""

import numpy as np
import plants
import props
from canvas import SheetBuilder, blank, coordinates, grid, outlined, recolored, stamp, tiled
from tiles import PEBBLES, RIPPLES, TUFTS

WIDTH, TOP, SIDE = 32, 16, 8

EARTH = grid("""
    cccccccc
    cccdcccc
    cccccccb
    cbbccccc
    cccccdcc
    bcccbccc
    cbbcbbcb
    bbbbbbbb
""")
MASONRY = grid("""
    pppppppo
    ooooooon
    ooooooon
    nnnnnnnn
    pponpppp
    ooonoooo
    ooonoooo
    nnnnnnnn
""")
TURF = grid("""
    44444444
    44344443
    33b343b3
    bb.b3b.b
    ....b...
""")
DARKER = "34bcdnoptu", "23abcmnost"


def block(face, rim, marks, side):
    """Return a block whose top is the colour `face`, with `marks` on it and a lit front `rim`."""
    x, y = coordinates(blank(WIDTH, TOP + SIDE))
    inset = np.abs(2 * x + 1 - WIDTH) // 4
    below = y - (TOP - inset)
    walls = tiled(side, WIDTH, SIDE)[below % SIDE, x]
    walls = np.where(x < WIDTH // 2, walls, recolored(walls, *DARKER))
    layers = [y < inset, below < -1, below < 0, below < SIDE]
    drawing = np.select(layers, [".", face, rim, walls], ".")
    for mark, (left, top) in zip(marks, [(13, 2), (6, 6), (20, 6), (13, 9)], strict=False):
        stamp(drawing, mark, left, top)
    return drawing


def pebbles(colors):
    return [recolored(pebble, "fDd", colors) for pebble in PEBBLES]


def water(phase):
    ripples = [recolored(ripple, "uv", "vW") for ripple in RIPPLES[phase:] + RIPPLES[:phase]]
    return block("u", "u", ripples, recolored(EARTH, "bcd", "ttu"))


def sheet():
    iso = SheetBuilder((WIDTH // 2, TOP // 2))
    iso.add("grass", block("8", "5", TUFTS, stamp(EARTH.copy(), TURF, 0, 0)))
    iso.add("dirt", block("D", "e", pebbles("fdc"), EARTH))
    iso.add("sand", block("f", "w", pebbles("wee"), recolored(EARTH, "bcd", "cdd")))
    iso.add("stone", block("p", "w", pebbles("woo"), MASONRY))
    iso.animate("water", [water(phase) for phase in range(4)], 0.25)
    iso.add("tree", plants.tree(plants.foliage(plants.SAPLING, "23456", 6), "1"), anchor="foot")
    iso.add("pine", plants.pine(3), anchor="foot")
    iso.add("boulder", outlined(props.BOULDER), anchor=(9, 9))
    return iso.sheet()
