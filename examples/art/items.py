"""Pick-ups, things that fly and parts of an interface, anchored in the middle."""

import numpy as np
from canvas import SheetBuilder, ball, blank, coordinates, grid, grids, outlined, recolored, stamp

COINS = grids("""
    ..yyyy..  ...yy...  ...wy...  ...yy...
    .ywwyyO.  ..ywyO..  ...wO...  ..Oywy..
    ywyyOyyO  .ywyOyO.  ...yO...  .OywOyy.
    ywywOyyO  .ywyOyO.  ...yO...  .OywOyy.
    yyywOyyO  .yyyOyO.  ...yO...  .OyyOyy.
    yyyOOyOR  .yyOOOR.  ...yO...  .ROyOyO.
    .OyyyOR.  ..OyOR..  ...OR...  ..ROyO..
    ..OORR..  ...OR...  ...OR...  ...RO...
""")
GEM, HEART = grids("""
    ..vvvvu..  .RRR.RRr.
    .vWWvvut.  RwiRRRRrr
    vvvvvuutt  RiRRRRRrr
    uuuvuttss  RRRRRRrrq
    .uuvutss.  .rRRRrrq.
    ..uvuts..  ..rRrrq..
    ...uus...  ...rrq...
    ....t....  ....q....
""")
SPARKLES = grids("""
    .......  .......  ...y...  ...w...
    .......  ...y...  ...w...  .......
    ...y...  ...w...  ..yWy..  .......
    ..yWy..  .ywWwy.  ywWWWwy  w..y..w
    ...y...  ...w...  ..yWy..  .......
    .......  ...y...  ...w...  .......
    .......  .......  ...y...  ...w...
""")
LEAVES = grids("""
    ..yO  ....  yO..  .y..
    .yOR  yyO.  OOR.  .OR.
    .OR.  .ORr  .RR.  .OR.
    r...  ....  ...r  ..r.
""")
BUTTERFLIES = grids("""
    ww...ww  .w...w.  ..w.w..
    wyyayyw  .wyayw.  ..yay..
    .yyayy.  ..yay..  ..yay..
    .OO.OO.  ..O.O..  ...O...
""")
BIRDS = grids("""
    ..ww.........  .............  .............
    ..pww.p......  .............  .............
    ...wwwpo.....  .............  .............
    ...pwww..ww..  ..wwww...ww..  .........ww..
    ww..pwwwwwkwO  wwppwwwwwwkwO  ww..wwwwwwkwO
    .wwwwwwwwww..  .wwoppwwwww..  .wwwpwwwwww..
    ...ppwwwpp...  ...ppppwpp...  ...owwwppp...
    .....ppp.....  .....ppp.....  ...wwwpo.....
    .............  .............  ...wpp.......
""")
# The top left quarter of the panel; the other three mirror it.
PANEL_CORNER = grid("""
    ..kkkkkk
    .kyydeee
    kywOcddd
    kyOOaaaa
    kdcaefff
    kedaffff
    kedaffff
    kedaffff
""")
PANEL_BORDER = 6
POINTER = grid("""
    w.......
    ww......
    wwf.....
    wwwf....
    wwwwf...
    wwwwwf..
    wwwwffe.
    wwffeeee
    wf.fe...
    f...fe..
    ....ee..
""")


def cloud():
    drawing = blank(56, 22)
    drawing[17:, 2:-2] = "v"
    puffs = [(17, 0, 20), (31, 5, 16), (7, 7, 16), (41, 11, 15), (0, 13, 14), (19, 10, 20)]
    for x, y, size in puffs:
        stamp(drawing, ball(size, size * 4 // 5, "vvwWW"), x, y)
    return drawing


def ring(phase):
    """Return an ellipse whose dashes have moved on by `phase` quarters of their spacing."""
    x, y = coordinates(blank(22, 12))
    x, y = (x - 10.5) / 11, (y - 5.5) / 6
    on_ring = (np.hypot(x, y) <= 1) & (np.hypot(x * 11 / 9, y * 6 / 4.6) > 1)
    dash = (np.arctan2(y, x) * 2 / np.pi - phase / 4) % 1 < 0.5
    return np.where(on_ring, np.where(dash, "w", "y"), ".")


def panel():
    top = np.hstack([PANEL_CORNER, PANEL_CORNER[:, ::-1]])
    return np.vstack([top, recolored(top[::-1], "dc", "cb")])


def sheet():
    items = SheetBuilder("middle")
    items.animate("coin", [outlined(coin, "a") for coin in COINS], [0.3, 0.1, 0.1, 0.1])
    items.add("gem", outlined(GEM))
    items.add("heart", outlined(HEART))
    items.add("empty_heart", outlined(recolored(HEART, "wiRrq", "onnmm")))
    items.animate("sparkle", SPARKLES, 0.12)
    items.animate("leaf", LEAVES, 0.18)
    items.animate("petal", [recolored(leaf[:3], "yORr", "wjih") for leaf in LEAVES], 0.18)
    items.animate("butterfly", [BUTTERFLIES[pose] for pose in (0, 1, 2, 1)], 0.08)
    items.animate("bird", [outlined(BIRDS[pose], "m") for pose in (0, 1, 2, 1)], 0.12)
    items.add("cloud", cloud())
    items.add("smoke", ball(8, 7, "ppww"))
    items.animate("ring", [ring(phase) for phase in range(4)], 0.12)
    items.add("panel", panel(), anchor=(0, 0), border=[PANEL_BORDER] * 4)
    return items.sheet()


def cursor():
    """Return a pointer with a glint that runs down it. Its anchor is its tip."""
    x, y = coordinates(POINTER)
    frames = []
    for reach in (-9, 2, 6, 10, 14):
        glint = np.abs(x + y - reach) <= 2
        frames.append(outlined(np.where(glint, recolored(POINTER, "wfe", "yOR"), POINTER)))
    pointer = SheetBuilder((1, 1))
    pointer.animate("pointer", frames, [0.6, 0.08, 0.08, 0.08, 0.08])
    return pointer.sheet()
