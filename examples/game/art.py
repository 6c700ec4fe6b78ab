"""The game's sheets and font. Loading them needs no window."""

from pathlib import Path

import glsprites as gs

HERE = Path(__file__).resolve().parent
ART = HERE.parents[1] / "glsprites/cli/art"

VIEW = (384, 216)

CHARACTERS = gs.Sheet.load(ART / "characters.png")
ITEMS = gs.Sheet.load(ART / "items.png")
CURSOR = gs.Sheet.load(ART / "cursor.png")
FONT = gs.Font.load(ART / "font.png")
MINIMAP = gs.TileMap.load(HERE / "map/glade.tmx", filter="mipmap")  # It is shown very small.
