"""The demo's village glade. It uses public names only, and what it draws depends on time alone."""

from importlib import resources
from typing import TypeAlias

import numpy as np

import glsprites as gs

Point: TypeAlias = tuple[int, int]

SIZE = (1152, 648)
VIEW = (384, 216)  # The same, in the art's pixels.
TILE = 16

# Painting order. Whatever stands on the ground lies between the first two, at its own y.
GROUND, SKY, CAPTION = -1000, 1000, 2000

# A letter for each corner of a tile: "~" is water, "#" is path and "=" is water under a bridge.
MAP = """
    ...................~~....
    ..................~~~....
    ..................~~.....
    .................~~~.....
    .................~~......
    .............#...~~......
    .......#.....#...~~......
    .......##########==######
    ############.....~~......
    .......####......~~~.....
    .......##.......~~~~~....
    .......#.......~~~~~~~...
    ......##.......~~~~~~~...
    ......#.........~~~~~~~..
    ......#..........~~~~~~..
"""

# By shadow depth, then by frame: where the props stand.
PROPS = {
    5: {
        "dark_oak": [(14, 30), (84, 22), (160, 24), (232, 20), (374, 34), (-2, 88), (378, 226)],
        "oak": [(50, 40), (124, 30), (8, 196), (342, 20), (44, 240), (192, 246)],
        "pine": [(194, 22), (264, 40), (26, 96), (384, 96), (4, 238), (380, 186)],
        "small_pine": [(168, 58), (356, 60), (74, 244)],
        "cherry_tree": [(334, 92)],
        "maple": [(152, 236)],
        "apple_tree": [(58, 108)],
    },
    3: {"cottage": [(208, 80)], "blue_cottage": [(112, 106)]},
    2: {
        "well": [(146, 142)],
        "lantern": [(250, 102), (96, 146)],
        "fence": [(x, 156) for x in range(28, 90, TILE)],
        "bush": [(164, 82), (254, 66), (344, 152), (226, 214), (18, 112)],
        "rose_bush": [(152, 104), (362, 100), (116, 214)],
        "barrel": [(246, 82)],
        "sign": [(322, 134)],
        "boulder": [(250, 152), (322, 46)],
        "stump": [(208, 166)],
        "sunflower": [(182, 90), (191, 92), (226, 91), (235, 93)],
    },
    1: {
        "cabbage": [(40, 168), (54, 168), (68, 168), (82, 168)],
        "pumpkin": [(46, 181), (61, 183), (77, 181)],
        "mushroom": [(356, 142), (26, 202), (364, 146)],
        "toadstools": [(40, 114), (140, 182)],
        "rock": [(260, 142), (316, 102), (122, 198)],
        "reeds": [(238, 178), (250, 202), (333, 166), (341, 172), (268, 60)],
        "lily": [(266, 186), (326, 200)],
        "lily_pad": [(276, 194), (314, 208), (316, 170)],
        "tall_grass": [(222, 136), (228, 140), (172, 98), (130, 170), (212, 196), (346, 128)],
    },
}

# Who walks, how fast in pixels a second, and round which points.
WALKERS = [
    ("wanderer", 22, [(226, 116), (420, 116), (420, 112), (140, 112), (140, 116)]),
    ("fox", 22, [(204, 117), (420, 117), (420, 113), (140, 113), (140, 117)]),
    ("farmer", 14, [(113, 146), (113, 184), (113, 132), (66, 132), (113, 132)]),
    ("slime", 9, [(350, 132), (374, 132), (338, 132)]),
]

CHIMNEY = (226, 22)


class DemoScene:
    """The demo's art and map, ready to be drawn at any time."""

    def __init__(self) -> None:
        with resources.as_file(resources.files("glsprites.cli") / "art") as art:
            self.tiles = gs.Sheet.load(art / "tiles.png")
            self.props = gs.Sheet.load(art / "props.png")
            self.characters = gs.Sheet.load(art / "characters.png")
            self.items = gs.Sheet.load(art / "items.png")
            self.font = gs.Font.load(art / "font.png")
        self.camera = gs.Camera((VIEW[0] / 2, VIEW[1] / 2), zoom=SIZE[0] / VIEW[0])
        self.ground, self.bridge = lay_tiles()

    def draw(self, manager: gs.SpriteManager, time: float) -> gs.DrawStats:
        """Draw the whole scene as it is at `time` seconds, on a surface of `SIZE`."""
        self.draw_ground(manager, time)
        self.draw_village(manager, time)
        self.draw_sky(manager, time)
        self.draw_caption(manager)
        return manager.finish_draw(clear="black", camera=self.camera)

    def draw_ground(self, manager: gs.SpriteManager, time: float) -> None:
        for name, positions in self.ground.items():
            index = index_at(self.tiles, name, time)
            manager.draw_many(self.tiles, np.array(positions), index, order=GROUND)
        for name, position in self.bridge:
            manager.blit(self.tiles[name], position, shadow_depth=3, order=GROUND)

    def draw_village(self, manager: gs.SpriteManager, time: float) -> None:
        def stand(
            sheet: gs.Sheet, name: str, x: float, y: float, *, depth: int = 2, facing: int = 1
        ) -> None:
            frame = sheet[index_at(sheet, name, time)]
            manager.blit(frame, (x, y), scale=(facing, 1), shadow_depth=depth, order=y)

        for depth, props in PROPS.items():
            for name, feet in props.items():
                for x, y in feet:
                    stand(self.props, name, x, y, depth=depth)
        for name, speed, route in WALKERS:
            here = along(route, speed * time)
            right, down = np.subtract(along(route, speed * time + 0.01), here)
            view = "side" if right else "down" if down > 0 else "up"
            stand(self.characters, f"{name}_walk_{view}", *here, facing=-1 if right < 0 else 1)
        stand(self.props, "campfire", 190, 168, depth=0)
        stand(self.characters, "herbalist_idle_side", 170, 166)
        swim = time / 4
        heading = 1 if np.cos(swim) > 0 else -1
        stand(self.characters, "duck_swim", 292 + 16 * np.sin(swim), 180, depth=1, facing=heading)
        for x in (20, 34, 48):
            stand(self.items, "coin", x, 126 + 1.5 * np.sin(4 * time - x / 12), depth=3)

    def draw_sky(self, manager: gs.SpriteManager, time: float) -> None:
        def fly(name: str, x: float, y: float, *, height: int, alpha: float = 1) -> None:
            frame = self.items[index_at(self.items, name, time + x / 200)]
            manager.blit(frame, (x, y), shadow_depth=height, opacity=alpha, order=SKY + height)

        for number in range(6):
            age = (time / 6 + number / 6) % 1
            sway = 3 * np.sin(2 * time + 5 * number)
            fade = min(1, 4 - 4 * age)
            fly("petal", 330 - 70 * age + sway, 62 + 7 * number + 24 * age, height=3, alpha=fade)
            fly("leaf", 150 - 44 * age + sway, 194 + 3 * number + 8 * age, height=3, alpha=fade)
            x, y = CHIMNEY
            fly("smoke", x + (16 + sway) * age, y - 26 * age, height=0, alpha=1 - age)
        for x, y in [(160, 92), (206, 186), (84, 186)]:
            fly("butterfly", x + 12 * np.sin(time + x), y + 5 * np.sin(2.3 * time + y), height=6)
        for x, y in [(342, 30), (334, 12), (318, 40)]:
            fly("bird", (x + 40 * time) % 560 - 40, y + 3 * np.sin(2 * time + x), height=16)

    def draw_caption(self, manager: gs.SpriteManager) -> None:
        manager.draw_nine_slice(self.items["panel"], (5, 4, 150, 44), shadow_depth=2, order=CAPTION)
        # A pale copy sets the title off, and two red ones side by side make it bold.
        for x, y, color in [(16, 12, "#d6a869"), (15, 11, "#b5413f"), (16, 11, "#b5413f")]:
            manager.draw_text(self.font, "glsprites", (x, y), scale=2, tint=color, order=CAPTION)
        line = "Fast, pixel-exact 2D in Python"
        manager.draw_text(self.font, line, (15, 32), tint="#4a2f35", order=CAPTION)


def lay_tiles() -> tuple[dict[str, list[Point]], list[tuple[str, Point]]]:
    """Return where each ground tile lies, and the bridge's tiles in painting order."""
    rows = MAP.split()
    lawn = [f"grass_{n % 6}" for n in range(18)] + [f"flowers_{n}" for n in range(4)]
    random = np.random.default_rng(3)
    ground: dict[str, list[Point]] = {}
    bridge = []
    for y, x in np.ndindex(len(rows) - 1, len(rows[0]) - 1):
        corners = rows[y][x : x + 2] + rows[y + 1][x : x + 2]
        water = sum(1 << bit for bit, corner in enumerate(corners) if corner in "~=")
        path = sum(1 << bit for bit, corner in enumerate(corners) if corner == "#")
        name = f"water_{water}" if water else f"path_{path}" if path else random.choice(lawn)
        ground.setdefault(name, []).append((x * TILE, y * TILE))
        if "=" in corners:
            half = "bridge_near" if "=" in corners[:2] else "bridge_far"
            bridge.append((half, (x * TILE, y * TILE)))
    return ground, bridge


def index_at(sheet: gs.Sheet, name: str, time: float) -> int:
    """Return the frame index that the animation `name` shows at `time`, or that frame's index."""
    return sheet.animations[name].index_at(time) if name in sheet.animations else sheet.index(name)


def along(route: list[Point], distance: float) -> tuple[float, float]:
    """Return the point that is `distance` pixels round a closed route."""
    xs, ys = np.array([*route, route[0]]).T
    marks = np.hypot(np.diff(xs, prepend=xs[0]), np.diff(ys, prepend=ys[0])).cumsum()
    distance %= marks[-1]
    return float(np.interp(distance, marks, xs)), float(np.interp(distance, marks, ys))
