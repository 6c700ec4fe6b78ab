"""Write the game's Tiled map, its two tilesets and their pictures.

python examples/art/glade.py [FOLDER]
"""

import itertools
import sys
from pathlib import Path
from xml.etree import ElementTree as xml

import numpy as np
import props
import tiles
from PIL import Image

TILE, PROP, ACROSS = 16, (72, 64), 8

# A letter for each corner of a tile: "~" is water, "#" is path and "=" is water under a bridge.
CORNERS = """
    .........................~~..................
    .........................~~..................
    ........................~~~..................
    ........................~~...................
    .......................~~~...................
    .......................~~...........###......
    .......................~~..........#####.....
    .............#.........~~...........###......
    .......#.....#.........~~............#.......
    .......#.....#.........~~............#.......
    .......#...#####.......~~............#.......
    ....###################==#############.......
    ...........#####.......~~......#.............
    ............#..........~~......#.............
    ............#.........~~~~.....#.............
    ............#........~~~~~~....####..........
    ............#......~~~~~~~~~......#..........
    ...........##.....~~~~~~~~~~~.....#..........
    ...........#......~~~~...~~~~.....#..........
    ...........#......~~~~...~~~~.....###........
    ...........#......~~~~...~~~~......###.......
    ........####.......~~~~~~~~~~................
    .......###..........~~~~~~~~.................
    ......................~~~~...................
    .......................~~....................
    .......................~~~...................
    ........................~~...................
    ........................~~...................
    ........................~~...................
"""
ROWS = CORNERS.split()
WIDTH, HEIGHT = len(ROWS[0]) - 1, len(ROWS) - 1

# The width and depth of what blocks the way at a prop's foot, and the depth of its shadow.
KINDS = {
    (10, 6, 5): "oak dark_oak apple_tree cherry_tree maple sapling pine small_pine",
    (62, 26, 3): "cottage",
    (54, 26, 3): "blue_cottage",
    (22, 12, 2): "well",
    (16, 7, 2): "bush rose_bush boulder fence",
    (10, 6, 2): "stump barrel sign lantern",
    (12, 6, 0): "campfire",
}

PLACES = {
    "cottage": [(208, 116)],
    "blue_cottage": [(112, 132)],
    "well": [(150, 216)],
    "lantern": [(246, 166), (352, 166), (410, 166), (574, 140)],
    "barrel": [(252, 118), (72, 134)],
    "sunflower": [(180, 126), (190, 128), (226, 127), (236, 129)],
    "fence": [(x, y) for x in range(72, 150, TILE) for y in (240, 292)],
    "cabbage": [(x, 256) for x in range(76, 140, 15)],
    "pumpkin": [(80, 274), (96, 276), (128, 274)],
    "campfire": [(258, 232), (592, 98)],
    "stump": [(280, 230), (618, 104), (140, 368)],
    "sign": [(478, 198)],
    "cherry_tree": [(316, 132), (376, 306), (454, 130)],
    "apple_tree": [(62, 214), (236, 318), (510, 112)],
    "maple": [(540, 228), (226, 392), (622, 266), (492, 330)],
    "oak": [(600, 208), (88, 344), (470, 388), (300, 82)],
    "small_pine": [(544, 86), (642, 146), (610, 370), (536, 378), (160, 92)],
    "bush": [(272, 146), (430, 212), (516, 160), (212, 262), (586, 282), (290, 376)],
    "rose_bush": [(160, 140), (84, 158), (446, 160), (160, 322)],
    "boulder": [(342, 218), (432, 78), (636, 318), (512, 284), (176, 384)],
    "rock": [(354, 206), (424, 140), (290, 200), (560, 348), (648, 222)],
    "mushroom": [(566, 200), (106, 364), (630, 290), (480, 96)],
    "toadstools": [(520, 214), (250, 340), (624, 170), (348, 296)],
    "reeds": [(282, 268), (276, 300), (466, 270), (470, 322), (352, 110), (402, 90), (340, 378)],
    "lily": [(316, 280), (420, 344), (436, 276)],
    "lily_pad": [(328, 270), (304, 312), (404, 352), (388, 240), (436, 316)],
    "tall_grass": [(306, 206), (312, 210), (170, 270), (452, 226), (458, 230), (600, 320)],
}

SPAWNS = {
    "hero": {"wanderer": (208, 178), "fox": (172, 166), "duck": (372, 226)},
    "slime": [(268, 328), (120, 330), (470, 180), (560, 110), (580, 310), (540, 270), (636, 190)],
    "coin": [
        *[(256, 178), (288, 178), (320, 178), (112, 274), (112, 352), (268, 96), (258, 362)],
        *[(392, 322), (352, 312), (380, 130), (372, 362), (440, 296)],
        *[(592, 76), (560, 178), (486, 128), (576, 328), (650, 296), (500, 368)],
    ],
}


def element(parent, tag, /, **attributes):
    attributes = {key: str(value) for key, value in attributes.items()}
    return (
        xml.Element(tag, attributes) if parent is None else xml.SubElement(parent, tag, attributes)
    )


def save(root, path):
    xml.indent(root, " ")
    path.write_bytes(xml.tostring(root, "UTF-8", xml_declaration=True) + b"\n")


def number_property(tile, name, value):
    element(element(tile, "properties"), "property", name=name, type="int", value=value)


def tileset(folder, name, sheet, size, anchor):
    """Write a sheet as a plain grid, and return a tileset with an element for each tile."""
    width, height = size
    picture = Image.new("RGBA", (ACROSS * width, -(-len(sheet) // ACROSS) * height))
    for index, frame in enumerate(sheet):
        corner = np.multiply(divmod(index, ACROSS)[::-1], size) + anchor - frame.anchor
        picture.paste(Image.fromarray(frame.pixels), tuple(corner.tolist()))
    picture.save(folder / f"{name}.png", optimize=True)
    root = element(
        None, "tileset", version=1.8, name=name, tilewidth=width, tileheight=height,
        tilecount=ACROSS * picture.height // height, columns=ACROSS,
    )  # fmt: skip
    element(root, "image", source=f"{name}.png", width=picture.width, height=picture.height)
    entries = [element(root, "tile", id=i, type=frame.name) for i, frame in enumerate(sheet)]
    for animation in sheet.animations.values():
        steps = element(entries[animation.indexes[0]], "animation")
        for index, seconds in zip(animation.indexes, animation.durations, strict=True):
            element(steps, "frame", tileid=index, duration=round(1000 * seconds))
    return root, entries


def first(sheet, name):
    """Return the index of a still, or of an animation's first frame."""
    return sheet.index(name if name in sheet else f"{name}_0")


def write_ground(folder, sheet):
    root, entries = tileset(folder, "ground", sheet, (TILE, TILE), (0, 0))
    terrains = element(element(root, "wangsets"), "wangset", name="ground", type="corner", tile=-1)
    for name, color in [("grass", "#7ab450"), ("path", "#e0b878"), ("water", "#3c84b8")]:
        element(terrains, "wangcolor", name=name, color=color, tile=-1, probability=1)
    brushes = {first(sheet, f"grass_{n}"): (1, 0) for n in range(6)}
    for corners in range(1, 16):
        brushes[first(sheet, f"path_{corners}")] = 2, corners
        brushes[first(sheet, f"water_{corners}")] = 3, corners
        number_property(entries[first(sheet, f"water_{corners}")], "wet", corners)
    for index, (terrain, corners) in sorted(brushes.items()):
        clockwise = [f"0,{terrain if corners & bit else 1}" for bit in (2, 8, 4, 1)]
        element(terrains, "wangtile", tileid=index, wangid=",".join(clockwise))
    number_property(entries[sheet.index("bridge_far")], "dry", 4 + 8)
    number_property(entries[sheet.index("bridge_near")], "dry", 1 + 2)
    save(root, folder / "ground.tsx")
    return int(root.get("tilecount"))


def write_props(folder, sheet):
    x, y = foot = PROP[0] // 2, PROP[1]
    root, entries = tileset(folder, "props", sheet, PROP, foot)
    root.set("objectalignment", "bottom")
    for (width, depth, shadow), names in KINDS.items():
        for name in names.split():
            tile = entries[first(sheet, name)]
            number_property(tile, "shadow", shadow)
            shapes = element(tile, "objectgroup", draworder="index")
            element(
                shapes, "object", id=1, x=x - width // 2, y=y - depth, width=width, height=depth
            )
    save(root, folder / "props.tsx")


def lay_tiles(sheet, random):
    """Return the ground's and the bridge's cells, as Tiled numbers them."""
    lawn = [f"grass_{n % 6}" for n in range(18)] + [f"flowers_{n}" for n in range(4)]
    ground, bridge = np.zeros((2, HEIGHT, WIDTH), int)
    for y, x in np.ndindex(HEIGHT, WIDTH):
        corners = ROWS[y][x : x + 2] + ROWS[y + 1][x : x + 2]
        water = sum(1 << bit for bit, corner in enumerate(corners) if corner in "~=")
        path = sum(1 << bit for bit, corner in enumerate(corners) if corner == "#")
        name = f"water_{water}" if water else f"path_{path}" if path else random.choice(lawn)
        ground[y, x] = 1 + first(sheet, name)
        if "=" in corners:
            bridge[y, x] = 1 + sheet.index("bridge_near" if "=" in corners[:2] else "bridge_far")
    return {"ground": ground, "bridge": bridge}


def forest(random):
    """Yield the trees round the edge, which leave room for the river."""
    right, bottom = WIDTH * TILE, HEIGHT * TILE
    feet = [(x, y) for y in (22, 50, bottom + 4, bottom + 26) for x in range(y % 7, right, 30)]
    feet += [(x, y) for x in (2, 26, right - 26, right - 2) for y in range(70 + x % 9, bottom, 30)]
    for foot in feet:
        x, y = (foot + random.integers(-5, 6, 2)).tolist()
        if not 364 < x < 440:
            yield random.choice(["pine", "pine", "dark_oak", "oak"]), (x, y)


def write_map(folder):
    ground, scenery, random = tiles.sheet(), props.sheet(), np.random.default_rng(8)
    first_prop = 1 + write_ground(folder, ground)
    write_props(folder, scenery)
    size = {"width": WIDTH, "height": HEIGHT}
    root = element(
        None, "map", version=1.8, orientation="orthogonal", renderorder="right-down", **size,
        tilewidth=TILE, tileheight=TILE, infinite=0, nextlayerid=5,
    )  # fmt: skip
    element(root, "tileset", firstgid=1, source="ground.tsx")
    element(root, "tileset", firstgid=first_prop, source="props.tsx")
    for number, (name, cells) in enumerate(lay_tiles(ground, random).items(), 1):
        data = element(element(root, "layer", id=number, name=name, **size), "data", encoding="csv")
        data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in cells) + "\n"

    layer, ids = element(root, "objectgroup", id=3, name="props"), itertools.count(1)
    placed = [(name, foot) for name, feet in PLACES.items() for foot in feet]
    for name, (x, y) in [*placed, *forest(random)]:
        gid = first_prop + first(scenery, name)
        element(layer, "object", id=next(ids), gid=gid, x=x, y=y, width=PROP[0], height=PROP[1])
    layer = element(root, "objectgroup", id=4, name="spawns")
    for kind, places in SPAWNS.items():
        for name, (x, y) in places.items() if kind == "hero" else ((kind, p) for p in places):
            element(element(layer, "object", id=next(ids), name=name, type=kind, x=x, y=y), "point")
    root.set("nextobjectid", str(next(ids)))
    save(root, folder / "glade.tmx")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1] / "game/map"
    folder.mkdir(parents=True, exist_ok=True)
    write_map(folder)
    print(folder / "glade.tmx")
