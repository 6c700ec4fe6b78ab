"""List a sheet's frames and animations, or a font's glyphs.

Rectangles are in the picture; anchors are measured from a rectangle's top left.

examples:
  glsprites info hero.png
  glsprites info hero.png --json
"""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import Any

from glsprites.assets.face import Face
from glsprites.assets.sheet import Sheet
from glsprites.cli import options
from glsprites.cli.glyphs import usual_characters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    parser.add_argument("--json", action="store_true", help="print everything, as JSON")


def run(args: argparse.Namespace) -> None:
    if face := options.load_face(args):
        facts, print_facts = _font_facts(face), _print_font
    else:
        facts, print_facts = _sheet_facts(options.load_source(args)), _print_sheet
    if args.json:
        print(json.dumps(facts, indent=2))
    else:
        print_facts(facts)


def print_table(rows: Sequence[dict[str, object]]) -> None:
    """Print rows in columns under their keys. A column of None is left out."""
    if not rows:
        return
    keys = [key for key in rows[0] if any(row[key] is not None for row in rows)]
    lines = [keys, *([_cell(row[key]) for key in keys] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print()
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    """Escape what would break a line, or what the terminal cannot show."""
    if isinstance(value, tuple):
        return ",".join(map(_cell, value))
    text = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
    encoding = sys.stdout.encoding or "utf-8"
    printable = text if text.isprintable() and not text.isspace() else repr(text)
    return printable.encode(encoding, "backslashreplace").decode(encoding)


def _sheet_facts(sheet: Sheet) -> dict[str, Any]:
    table = sheet._table
    return {
        "textures": [picture.size for picture in table.pictures],
        "frames": [
            {
                "index": index,
                "name": frame.name,
                "character": sheet._characters[index] if sheet._characters else None,
                "texture": int(table.picture_indexes[index]),
                "rect": frame.rect,
                "anchor": frame.anchor,
                "duration": frame.duration,
                "untrimmed": frame.untrimmed,
                "border": frame.border,
            }
            for index, frame in enumerate(sheet)
        ],
        "animations": {
            name: {"frames": animation.indexes, "durations": animation.durations}
            for name, animation in sheet.animations.items()
        },
    }


def _print_sheet(facts: dict[str, Any]) -> None:
    frames, textures = facts["frames"], facts["textures"]
    single = len(textures) == 1
    where = "one {}x{} picture".format(*textures[0]) if single else f"{len(textures)} pictures"
    print(f"{len(frames)} frame{'s' * (len(frames) != 1)} on {where}")
    hidden = {"untrimmed": None} | ({"texture": None} if single else {})
    print_table([frame | hidden for frame in frames])
    print_table(
        [
            {"animation": name, "seconds": sum(entry["durations"]), "frames": entry["frames"]}
            for name, entry in facts["animations"].items()
        ]
    )


def _font_facts(face: Face) -> dict[str, Any]:
    glyphs = [
        {
            "character": character,
            "size": glyph.frame and glyph.frame.rect[2:],
            "anchor": glyph.frame and glyph.frame.anchor,
            "advance": glyph.advance,
        }
        for character in usual_characters(face)
        if (glyph := face.glyph(character))
    ]
    return {"line_height": face.line_height, "baseline": face.baseline, "glyphs": glyphs}


def _print_font(facts: dict[str, Any]) -> None:
    print("a font with lines of {line_height} pixels and a baseline at {baseline}".format(**facts))
    print_table(facts["glyphs"])
