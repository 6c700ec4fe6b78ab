"""Ground tiles, 16 pixels square and anchored at the top left.

Paths and water are corner tiles. The number in `path_N`, and in the animation `water_N`, adds up
the corners that are path or water: top left 1, top right 2, bottom left 4, bottom right 8.
"""

from random import Random

import numpy as np
from canvas import SheetBuilder, blank, coordinates, grid, grids, recolored, stamp, tiled

SIZE = 16
X, Y = coordinates(blank(SIZE, SIZE))
TURN = 2 * np.pi / SIZE  # Waves of a whole number of turns a tile meet their neighbours.

TUFTS = grids("""
    .....  ..5..  .....  .5...  .....
    7.7..  5.7.5  .99..  .7.5.  .9.9.
    .7...  .747.  ...9.  .4.7.  .7.7.
""")
FLOWER = grid("""
    .w.
    wyw
    .w.
    747
""")
PEBBLES = grids("""
    ff.  ...  ...  .f.
    DdD  DD.  .D.  .d.
""")
RIPPLES = grids("""
    .....  .uuu.  uuvuu  u..uu
    .....  .....  ...uu  .....
""")
PLANKS = grid("""
    dccbddcb
    dccbddcb
    dccbdccb
    dccbdccb
    dccbdccb
    ddcbdccb
    ddcbdccb
    ddcbcccb
    dccbdccb
""")
RAIL = grid("""
    ......aaaa......
    .....afeeda.....
    aaaaaaeddcaaaaaa
    fffefadccbaffeff
    dddcdadccbaddddc
    aaaaaadccbaaaaaa
    .....acbbba.....
    ......aaaa......
""")


def scatter(tile, parts, count, seed):
    """Stamp parts in different quarters of a tile, so that none overlap."""
    random = Random(seed)
    for x, y in random.sample([(0, 0), (8, 0), (0, 8), (8, 8)], count):
        stamp(tile, random.choice(parts), x + random.randrange(4), y + random.randrange(5))
    return tile


def grass(count, seed):
    return scatter(blank(SIZE, SIZE, "8"), TUFTS, count, seed)


def cover(corners, down=0):
    """Return how far inside the terrain each pixel is, from about -0.5 to 0.5."""
    across, below = (X + 0.5) / SIZE, np.clip((Y + down + 0.5) / SIZE, 0, 1)
    top, bottom = (
        (pair & 1) * (1 - across) + (pair >> 1 & 1) * across for pair in (corners, corners >> 2)
    )
    wobble = np.sin(X * TURN + 1) + np.sin((Y + down) * TURN + 2)
    return top * (1 - below) + bottom * below - 0.45 + 0.03 * wobble


def path(corners):
    fringe = 0.05 * np.sin((4 * X + Y) * TURN) + 0.04 * np.sin((3 * Y - X) * TURN)
    depth = cover(corners) + fringe
    dirt = scatter(blank(SIZE, SIZE, "e"), PEBBLES, 3, corners)
    dirt[depth < 0.15] = "D"
    dirt[cover(corners, -1) + np.roll(fringe, 1, 0) < 0] = "d"
    lawn = np.where(depth > -0.08, "7", grass(1, corners))
    return np.where(depth > 0, dirt, lawn)


def water(corners, phase):
    depth = cover(corners)
    surface = np.minimum(depth, cover(corners, -3))  # The far bank hides three pixels of water.
    swell = 0.035 * np.sin((X + Y) * TURN + phase * np.pi / 2)
    tile = blank(SIZE, SIZE, "t")
    stamp(tile, RIPPLES[phase], 1, 3)
    stamp(tile, RIPPLES[(phase + 2) % 4], 9, 10)
    tile[surface < 0.24 + swell] = "u"
    tile[surface < 0.07 + swell] = "v"
    tile[surface < 0] = np.where((X + Y // 2) % 4 == 0, "b", "c")[surface < 0]
    tile[cover(corners, -1) < 0] = "b"
    lawn = np.select([depth > -0.06, depth > -0.13], ["3", "5"], grass(0, corners))
    return np.where(depth > 0, tile, lawn)


def bridge():
    """Return the far and the near half of a bridge that runs left to right, to lay over water."""
    deck = blank(SIZE, 2 * SIZE)
    deck[7:25] = tiled(PLANKS, SIZE, 18)
    deck[6], deck[25:27], deck[27] = "a", "b", "a"
    stamp(deck, RAIL, 0, 0)
    stamp(deck, RAIL, 0, 21)
    return deck[:SIZE], deck[SIZE:]


def sheet():
    tiles = SheetBuilder((0, 0))
    for number, count in enumerate([0, 1, 2, 2, 3, 4]):
        tiles.add(f"grass_{number}", grass(count, number))
    for number, petals in enumerate(["wy", "yO", "iw", "vw"]):
        flower = recolored(FLOWER, "wy", petals)
        tiles.add(f"flowers_{number}", scatter(grass(0, 0), [flower], 2 + number % 2, number))
    for corners in range(16):
        tiles.add(f"path_{corners}", path(corners))
    for corners in range(16):
        tiles.animate(f"water_{corners}", [water(corners, phase) for phase in range(4)], 0.25)
    for name, half in zip(["bridge_far", "bridge_near"], bridge(), strict=True):
        tiles.add(name, half)
    return tiles.sheet()
