"""Draws template.png, a two-cell template to copy, and template-labelled.png, which explains it.

Run: python docs/images/draw_template.py
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import glsprites as gs

ART = """
.##++++A+++##.#+++++A+++++#.
#............#.............#
+....rrrr....#.............o
+...rrwrrr...+.............+
+..rrrrrrwr..+......y......A
+..rwrrrrrr..+.....yyy.....#
+..dddddddd..+..yyyywyyyy..#
+.....ss.....A...yyyyyyy...#
+.....ss.....+....yyyyy....#
+.....ss.....+...yyy.yyy...#
+....ssss....+...y.....y...#
o............#.............#
#............#.............#
.############.#############.
"""
COLORS = {
    ".": (255, 0, 255),
    "#": (255, 255, 255),
    "o": (0, 0, 255),
    "+": (0, 255, 0),
    "A": (0, 255, 255),
    "r": (176, 32, 32),
    "d": (96, 16, 24),
    "w": (255, 240, 220),
    "s": (226, 200, 160),
    "y": (255, 208, 48),
}
ZOOM, LEFT, TOP, SIZE = 22, 190, 80, (1010, 470)
PAPER, INK = "#f4f1ea", "#202028"

# The text, the template pixel that it points at, where it is written, and its Pillow anchor.
LABELS = [
    ("corner: transparent", (0, 0), (-1, -1.5), "rm"),
    ("inside: the x extent", (3, 0), (3, -1.5), "mb"),
    ("inside anchor: x", (7, 0), (9, -2.5), "mb"),
    ("each corner starts a column", (13, 0), (17, -1.5), "mb"),
    ("inside: the y extent", (0, 5), (-1, 5.5), "rm"),
    ("outside anchor: y", (0, 11), (-1, 11.5), "rm"),
    ("closing wall", (0, 13), (-1, 13.5), "rm"),
    ("1  transparent (the key)", (27, 0), (29, 0.5), "lm"),
    ("2  wall", (27, 1), (29, 1.5), "lm"),
    ("3  outside anchor", (27, 2), (29, 2.5), "lm"),
    ("4  inside", (27, 3), (29, 3.5), "lm"),
    ("5  inside anchor", (27, 4), (29, 4.5), "lm"),
]


def magnified(x, y):
    return LEFT + x * ZOOM, TOP + y * ZOOM


def labelled(template, sheet):
    page = Image.new("RGB", SIZE, PAPER)
    large = np.asarray(template).repeat(ZOOM, 0).repeat(ZOOM, 1)
    large[::ZOOM] = large[::ZOOM] * 0.8
    large[:, ::ZOOM] = large[:, ::ZOOM] * 0.8
    page.paste(Image.fromarray(large), (LEFT, TOP))
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(16)
    draw.rectangle([magnified(0, 0), magnified(*template.size)], outline="grey")
    for text, (x, y), place, anchor in LABELS:
        tip = magnified(x + 0.5, y + 0.5)
        draw.line([tip, magnified(*place)], INK)
        draw.circle(tip, 2, INK)
        nudge = {"l": 0.2, "m": 0, "r": -0.2}[anchor[0]]
        draw.text(magnified(place[0] + nudge, place[1]), text, INK, font, anchor)
    for index, frame in enumerate(sheet):
        x, y, width, height = frame.rect
        draw.rectangle([magnified(x, y), magnified(x + width, y + height)], outline=INK, width=2)
        draw.circle(magnified(x + frame.anchor[0], y + frame.anchor[1]), 6, "white", INK, 2)
        caption = f"frame {index}\nrect {frame.rect}, outlined\nanchor {frame.anchor}, ringed"
        draw.text(magnified(x - 1, template.height + 0.5), caption, INK, font)
    return page


def main():
    folder = Path(__file__).parent
    template = Image.fromarray(np.uint8([[COLORS[c] for c in row] for row in ART.split()]))
    template.save(folder / "template.png")
    sheet = gs.Sheet.load(folder / "template.png")
    labelled(template, sheet).save(folder / "template-labelled.png", optimize=True)


if __name__ == "__main__":
    main()
