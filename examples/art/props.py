"""Things that stand on the ground, each anchored below the middle of its foot."""

import buildings
import plants
from canvas import SheetBuilder, blank, grid, grids, outlined, recolored, stamp

BOULDER = grid("""
    ....5554p.......
    ..55454pppoo....
    .p443pppppoon...
    .pppppppooonn...
    ppppppoooonnnn..
    oppoooonoonnnpo.
    ooooooonnnnmppon
    noooonnnnnmpoonn
    nnonnnnnmmmoonnm
    .mnnnmmmmmmnnmm.
""")
ROCK, MUSHROOM, TOADSTOOLS, LILY = grids("""
    .........  ..RRwRr..  .........  .........
    ..pppo...  .RwRRRrr.  .edd.....  ....i....
    .ppppoon.  RRRRRwrwr  eddcc....  .55iwi.4.
    pppoooonn  qrwrrrrqq  .bfb..ed.  5554h.444
    ooooonnnm  ...ffd...  ..f..edcc  454444443
    .nnnnmmm.  ...wfe...  ..f...f..  .3444333.
""")
STUMP, BARREL, SIGN = grids("""
    ............  ...dddddc...  .....ed.....
    ............  ..dbbbbbbc..  eeeeeeeeedd.
    ............  .dbcccccbbc.  edbbdbdbbddc
    ...eeeeed...  .edddddddcb.  dddddddddddc
    ..eefddfed..  .poooonnnmm.  ddbdbbbdbdc.
    ..efdffded..  .edcdcccbcb.  cccccccccc..
    ..deeeeedc..  .edcdcccbcb.  .....ba.....
    ..cbccbcbb..  .ddcdcccbcb.  .....cb.....
    ..cbccbbba..  .poooonnnmm.  .....db.....
    .ccbcbbbbaa.  .dcbcccbbba.  .....db.....
    cb.bcb.bb.aa  ..cbccbbba..  .....cb.....
""")
REEDS, TALL_GRASS, SUNFLOWER = grids("""
    ....c....  .........  ...yyy...
    ....b..c.  .........  ..yOOOy..
    .c..b..b.  .........  .yOcbbOy.
    .b..3..b.  .........  .yObbaOy.
    .b..3..3.  .........  ..yOOOy..
    .3..3.43.  ....5....  ...yOy...
    .3.43.3..  .5..4..5.  .54.3....
    4.343.3.4  .4.54.54.  ..443.54.
    3.333.3.3  ..443.4.4  ....344..
    .3323323.  4.333.343  ....3....
    .2222222.  .3323332.  ...232...
""")
PUMPKIN, CABBAGE = grids("""
    ....43...  ...565...
    .OORbROR.  .4566654.
    OyOROORRr  455656543
    OOROOORRr  345555433
    ROROORRrr  334444332
    .rrRRrrq.  .2233222.
""")
LANTERN = grid("""
    ...o...
    ..onm..
    .onnmm.
    onnnmmm
    .OywyO.
    .ywwwy.
    .OywyO.
    .nnmmm.
    ...n...
    ..onm..
    ...n...
    ...n...
    ...n...
    ...n...
    ...n...
    ...n...
    ...n...
    ..onm..
    .onnmm.
""")
FENCE = grid("""
    ......aaa.......
    .....afeda......
    .....aedca......
    aaaaaadccaaaaaaa
    eedeeadcbaedeeee
    cccbcadcbacccccb
    aaaaaadcbaaaaaaa
    eeeedadcbaeeedee
    cbcccadcbaccbccc
    aaaaaadcbaaaaaaa
    .....acbba......
    ......aaa.......
""")
WELL = grid("""
    ..cb......f.....cb..
    ..dbccccceedccccdbo.
    ..db......e.....db.n
    ..db.....dcb....db.n
    ..dbppppponmppppdb..
    .pdbmmmmmccbmmmmdbo.
    ppcbssssssssssssbboo
    pppmsstuttttsuttmooo
    opppppttttuvttppooon
    noopppppppppppooonnm
    ponoooonoooonnnmnnmm
    oonppponpppomoonmnnm
    nnmooonmooonmnnnmmmm
    opponnppponmoonmnnmm
    .oonmnooonnmnnnmmmm.
    ...mmnnnmmmmmmmmm...
""")
HEARTH = grid("""
    ....po..po.po...
    .po.nnaaaaann.po
    .onaabbqqbbaaaon
    poaaccbRRbccbapo
    onadcbqOOqbcdaon
    .ppoaappoaappon.
    .onnm.onnm.onnm.
""")
FLAMES = grids("""
    ....R.....  ......O...  ..O.......  .....R....
    ....RR....  ..........  .....R....  ..........
    ...RRR....  .....R....  ....RR....  ...R....O.
    ...ROR..R.  ....RRR...  ....ROR...  ...RR.....
    ..RROOR...  .R..ROR...  ...RROR...  ..RROR....
    ..ROOORR..  ..RROORR..  .R.ROORR..  ..ROORR.R.
    .RROyOOR..  ..ROOyOR..  .RROOyORR.  ..ROyOORR.
    .ROyyyORR.  .RROyyOOR.  .ROOyyOOR.  .RROyyOOR.
    .ROywyyOR.  .ROyywyOR.  .ROyyyyOR.  .ROyywyOR.
    .ROywwyOR.  .ROywwyOR.  .ROywwyOR.  .ROywwyOR.
    ..ROyyOR..  ..ROyyOR..  ..ROyyOR..  ..ROyyOR..
""")


def well():
    drawing = stamp(blank(26, 29), outlined(WELL), 2, 11)
    return stamp(drawing, outlined(buildings.roof(24, 11, "qrROy", 3)), 0, 0)


def campfire(flame):
    return stamp(stamp(blank(18, 17), outlined(HEARTH), 0, 8), flame, 4, 2)


def sheet():
    props = SheetBuilder("foot")
    plants.add_to(props)
    buildings.add_to(props)
    inked = {
        "boulder": BOULDER,
        "rock": ROCK,
        "mushroom": MUSHROOM,
        "toadstools": TOADSTOOLS,
        "stump": STUMP,
        "barrel": BARREL,
        "sign": SIGN,
        "pumpkin": PUMPKIN,
        "lantern": LANTERN,
    }
    for name, drawing in inked.items():
        props.add(name, outlined(drawing))
    props.add("cabbage", outlined(CABBAGE, "1"))
    props.add("sunflower", outlined(SUNFLOWER, "2"))
    props.add("lily", outlined(LILY, "s"))
    props.add("lily_pad", outlined(recolored(LILY[2:], "iwh", "554"), "s"))
    props.add("reeds", REEDS)
    props.add("tall_grass", TALL_GRASS[5:])
    props.add("fence", FENCE)
    props.add("well", well())
    props.animate("campfire", [campfire(flame) for flame in FLAMES], 0.12)
    return props.sheet()
