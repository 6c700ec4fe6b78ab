"""Trees and bushes, grown from seeded clumps of leaves."""

from random import Random

import numpy as np
from canvas import blank, coordinates, grid, grids, outlined, recolored, shades, stamp

# A sprig is drawn in a tone (+) over the next darker one (-).
SPRIGS = grids("""
    .+++.  .++..  ..++.
    +++++  +++++  +++++
    +++++  ++++-  -++++
    -+-+-  -++-.  .-++-
    .-.-.  .--..  ..--.
""")
TRUNK = grid("""
    aa..aaaa..aa
    .aaaaaaaaaa.
    ..aaaaaaaa..
    ...abaaba...
    ...bbabba...
    ...cbbbba...
    ...ccbcba...
    ...dcbcba...
    ...dcccba...
    ...cdcbba...
    ..cdcccbba..
    .cdcbccbbba.
    ccb..cb..bba
""")
FRUIT = grid("""
    OR
    Rr
""")
OAK = [(19, 12, 9), (27, 14, 8), (11, 20, 8), (34, 22, 7), (11, 28, 7), (32, 28, 7), (21, 26, 9)]
SAPLING = [(15, 11, 8), (9, 17, 6), (22, 17, 6), (15, 19, 6)]
BUSH = [(10, 7, 4), (6, 10, 3), (14, 10, 3), (10, 11, 3)]


def foliage(lobes, ramp, seed):
    """Return a crown of round lobes, each (x, y, radius), painted from the back to the front."""
    random = Random(seed)
    width, height = (max(lobe[axis] + lobe[2] for lobe in lobes) + 3 for axis in (0, 1))
    crown = blank(width, height)
    xs, ys = coordinates(crown)
    for x, y, radius in lobes:
        crown[np.hypot(xs - x, ys - y) <= radius + 0.5] = ramp[1]
        for dy in range(radius - 1, -radius - 1, -3):
            for dx in range(-radius + dy % 2 * 2, radius + 1, 4):
                if np.hypot(dx, dy) > radius:
                    continue
                light = 0.88 - (0.22 * dx + 0.45 * dy) / radius - 0.5 * y / height - 0.3 * x / width
                tone = int(np.clip((light + random.uniform(-0.06, 0.06)) * 4, 0, 3)) + 1
                sprig = recolored(random.choice(SPRIGS), "-+", ramp[tone - 1 : tone + 1])
                stamp(crown, sprig, x + dx - 2, y + dy - 2 + random.randint(0, 1))
    return crown


def fruiting(crown, places, fruit=FRUIT):
    for x, y in places:
        stamp(crown, fruit, x, y)
    return crown


def tree(crown, ink):
    height, width = crown.shape
    drawing = blank(width + 2, height + 11)
    stamp(drawing, outlined(TRUNK), width // 2 - 6, height - 4)
    return stamp(drawing, outlined(crown, ink), 0, 0)


def pine(tiers):
    width, height = 8 + 6 * tiers, 9 * tiers + 15
    drawing = stamp(blank(width, height), outlined(TRUNK[3:, 2:-2]), width // 2 - 5, height - 12)
    for tier in reversed(range(tiers)):
        reach, drop = 6 + 3 * tier, 14 + tier
        x, y = coordinates(blank(2 * reach, drop + 1))
        x = x - reach + 0.5
        tips = np.abs((x * 9 / (y + 4)) % 4 - 2)
        hem = drop - 3 * (x / reach) ** 2 - tips
        inside = (np.abs(x) <= 0.6 + (y - y % 3 / 2) * reach / (drop - 3)) & (y <= hem)
        light = 0.12 + 0.62 * y / drop - 0.42 * x / reach - 0.13 * (tips - 1) - 0.04 * tier
        bough = outlined(np.where(inside, shades("22345", light), "."), "1")
        stamp(drawing, bough, width // 2 - reach - 1, 8 * tier)
    return drawing


def add_to(props):
    apples = [(17, 10), (28, 14), (9, 21), (20, 23), (34, 24), (26, 29), (13, 29)]
    props.add("oak", tree(foliage(OAK, "23456", 1), "1"))
    props.add("dark_oak", tree(foliage(OAK, "12345", 5), "1"))
    props.add("apple_tree", tree(fruiting(foliage(OAK, "23456", 2), apples), "1"))
    props.add("cherry_tree", tree(foliage(OAK, "ghijw", 3), "x"))
    props.add("maple", tree(foliage(OAK, "qrROy", 4), "a"))
    props.add("sapling", tree(foliage(SAPLING, "23456", 6), "1"))
    props.add("pine", pine(4))
    props.add("small_pine", pine(3))
    props.add("bush", outlined(foliage(BUSH, "23456", 7), "1"))
    berries = [(7, 5), (12, 7), (4, 10), (9, 11), (14, 11)]
    bush = fruiting(foliage(BUSH, "12345", 8), berries, recolored(FRUIT, "ORr", "wih"))
    props.add("rose_bush", outlined(bush, "1"))
