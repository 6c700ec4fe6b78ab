"""Characters, anchored one pixel below the feet.

Each has the animations `NAME_idle_FACING` and `NAME_walk_FACING`, facing `down`, `up` or `side`.
The side view faces right; draw it with `scale=(-1, 1)` to face left.
"""

import numpy as np
from canvas import SheetBuilder, ball, blank, grid, grids, outlined, recolored, stamp

FACINGS = ["down", "up", "side"]

HOODS = grids("""
    ......RR......  ......RR......  ..............
    ....RROORR....  ....RROORR....  .RR.RROORR....
    ...ROOORRRr...  ...ROOORRRr...  ..RROOORRRR...
    ..ROORRRRRrr..  ..ROORRRRRrr..  ..rROORRRRRR..
    ..RRqqqqqqrr..  ..RORRRRRRrr..  ..rRRRRqqqqR..
    .RRqbcccbbqrr.  .RRRRRRRRRrrr.  ..rRRRqbccbq..
    .RRqijjbjiqrr.  .RRRRRRRRrrrr.  ..rRRRqbijj...
    .RrqjkjjkjqrR.  .RrRRRRRrrrrq.  ..rrRRqbjkjj..
    .rrqikjjkiqrq.  .rrrrRRrrrrqq.  ..qrrRqijkjj..
    ..rrqjjjjqrq..  ..qqrrRrrqqq..  ...qrrrqjjj...
""")
HATS = grids("""
    ..............  ..............  ..............
    .....ffee.....  .....ffee.....  .....ffee.....
    ....fffeed....  ....fffeed....  ....fffeed....
    ..eeRRRrrrdd..  ..eeRRRrrrdd..  ..eeRRRrrrdd..
    efffffeeeeeddd  efffffeeeeeddd  efffffeeeeeddd
    .ddeeeeeedddc.  .ddeeeeeedddc.  .ddeeeeeedddc.
    ..abiiiiiiba..  ..aaaaaaaaaa..  ...aaabiiii...
    ..bijkjjkjib..  ..bbcbbcbbba..  ...bbbbjjkjj..
    ..biikjjkiib..  ..bbbbbbbbaa..  ...bbibijkjj..
    ...bijjjjib...  ...abbabbaa...  ....abijjjj...
""")
CLOAKS = grids("""
    ...qqryOrqq...  ...qqqrrqqq...  ....qqqrry....
    ..RRrfffdrrr..  ..RRcddddcrr..  ...RRRRrff....
    .RRRrfffdrrrq.  .RRRcccyccrrq.  ..RRRRrrfe....
    .jRrbbyybbrqi.  .jRRbccccbrqi.  ..RRrrjjby....
    ..rrqfeedqqq..  ..rrrbbbbrqq..  .rrrqqqeed....
""")
OVERALLS = grids("""
    ....wtiitp....  ....wtwwtp....  .....wtwp.....
    ..wwwtuutppp..  ..wwwtwptppp..  ....wwwtut....
    ..wptuuuttpo..  ..wptuttttpo..  ....pwptut....
    ..jjtuttssii..  ..jjtuttssii..  ....tjjtts....
    ....ttssss....  ....ttssss....  ....ttssss....
""")
# Legs standing, then in each of the two strides.
LEGS = grids("""
    ..............  ....aa..aa....  ....aa..aa....
    ....aa..aa....  ....bb..cb....  ....cb..bb....
    ....cb..cb....  ....cb........  ........cb....
""")
SIDE_LEGS = grids("""
    ..............  .....aaaa.....  .....aaaa.....
    ......aa......  ...ba...bb....  ...cb...aa....
    ......cbb.....  ....b...ccb...  ....c...bbb...
""")

FOXES = grids("""
    ........ww........  ....a........a....  ..........a...a...
    ....a..wwwf..a....  ....RR......Rr....  ..........Ra..Ra..
    ....RR.OwOR.Rr....  ....ROROOOORRr....  ww........OiOOOR..
    ....RiRrrrrRir....  ....OOOOOOOORr....  wwfO......OOOOOOO.
    ....ROOOOOOORr....  ...wOOOOOOORRrf...  wfOOO.....OOOkOOO.
    ...OOOkOOOOkORR...  ....fRRRRRRrrf....  .OOOOR.OOOwwOkOOOk
    ...wwOkOOOOkOff...  .....RrqwwqrR.....  .ROOORrOOOOwwwwwf.
    ....wwwwkkwwff....  .....OqwwwfqR.....  ..RRRrOOOOORwwf...
    ......ffwwff......  .....RqOwOOqr.....  ....rROOOORRwf....
    ......OwwwfR......  .....RrqOORqr.....  .....RRRRRRrf.....
""")
PAWS = grids("""
    ..................  ......ORffRr......  ......ORffRr......
    ......OR..Rr......  ......OR..Rr......  ......OR..Rr......
    ......ba..ba......  ......ba..........  ..........ba......
""")
SIDE_PAWS = grids("""
    ..................  .....Rr...Rr......  .....RRr.RRr......
    .....Rr...Rr......  ....Rr.....Rr.....  ......Rr.Rr.......
    .....ba...ba......  ...ba.......ba....  .......baba.......
""")
SLIME_FACE = grid("""
    .k...k.
    .k...k.
    i..s..i
""")
DUCKS = grids("""
    ......www..  ...........
    .....wwkwOO  ......www..
    w....wwwwR.  .....wwkwOO
    wwwwwwwwp..  www..wwwwR.
    pwpwwwpww..  pwwwwwwww..
    .ppoooppp..  .ppoooppp..
""")


def posed(head, body, legs, bob):
    """Stack a figure's parts, with the head `bob` pixels above its place and the body after it."""
    height = len(head) + len(body) + len(legs)
    figure = stamp(blank(legs.shape[1], height), legs, 0, height - len(legs))
    stamp(figure, body, 0, len(head) + 1 - max(bob, 0))
    return outlined(stamp(figure, head, 0, 1 - bob))


def add_walker(characters, name, facing, head, body, legs):
    standing, left, right = legs
    idle = [posed(head, body, standing, bob) for bob in (0, -1)]
    steps = [(left, 1), (standing, 0), (right, 1), (standing, 0)]
    characters.animate(f"{name}_idle_{facing}", idle, [0.7, 0.4])
    characters.animate(f"{name}_walk_{facing}", [posed(head, body, *step) for step in steps], 0.14)


def slime(facing, width, height, lift=0):
    """Return a slime squashed to a size, `lift` pixels off the ground."""
    jelly = ball(width, height + 3, "ttuuv")[:height]
    jelly[-1, 1:-1] = "t"
    stamp(jelly, grid(".W\nW."), width // 4, 1)
    if facing != "up":
        stamp(jelly, SLIME_FACE, width // 2 - (3 if facing == "down" else 2), height - 5)
    return np.vstack([outlined(jelly), blank(width + 2, lift)])


def sheet():
    characters = SheetBuilder("foot")
    dyed = [[recolored(part, "qrRO", "xxgh") for part in parts] for parts in (HOODS, CLOAKS)]
    people = {"wanderer": (HOODS, CLOAKS), "herbalist": dyed, "farmer": (HATS, OVERALLS)}
    for name, (heads, bodies) in people.items():
        for facing, head, body in zip(FACINGS, heads, bodies, strict=True):
            legs = SIDE_LEGS if facing == "side" else LEGS
            add_walker(characters, name, facing, head, body, legs)
    for facing, fox in zip(FACINGS, FOXES, strict=True):
        legs = SIDE_PAWS if facing == "side" else PAWS
        add_walker(characters, "fox", facing, fox[:-2], fox[-2:], legs)
    for facing in FACINGS:
        idle = [slime(facing, 13, 9), slime(facing, 15, 8)]
        hop = [slime(facing, *shape) for shape in [(15, 7), (11, 11, 1), (13, 10, 4), (13, 9, 1)]]
        characters.animate(f"slime_idle_{facing}", idle, 0.4)
        characters.animate(f"slime_walk_{facing}", hop, 0.14)
    characters.animate("duck_swim", [outlined(duck, "s") for duck in DUCKS], 0.5)
    return characters.sheet()
