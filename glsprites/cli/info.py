"""List a sheet's frames and animations, a font's glyphs, or a map's layers.

Rectangles are in the picture; anchors are measured from a rectangle's top left.

examples:
  glsprites info hero.png
  glsprites info village.tmx --json
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from glsprites.assets.sheet import Sheet, characters_of, frame_table
from glsprites.cli import options
from glsprites.cli.glyphs import usual_characters
from glsprites.drawables.tiles.image import ImageContent
from glsprites.drawables.tiles.layer import MapLayer, content_of
from glsprites.drawables.tiles.tile_layer import TileLayer, cell_content
from glsprites.drawables.tiles.tilemap import TileMap, geometry_of
from glsprites.model.face import Face

# A map's tables leave these values blank.
_USUAL = {
    "name": "",
    "type": "",
    "visible": True,
    "opacity": 1,
    "offset": (0, 0),
    "parallax": (1, 1),
    "properties": {},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser, maps=True)
    parser.add_argument("--json", action="store_true", help="print everything, as JSON")


def run(args: argparse.Namespace) -> None:
    source = options.load_source(args)
    if isinstance(source, TileMap):
        facts, print_facts = _map_facts(source), _print_map
    elif isinstance(source, Sheet):
        facts, print_facts = _sheet_facts(source), _print_sheet
    else:
        facts, print_facts = _font_facts(source), _print_font
    if args.json:
        print(json.dumps(facts, indent=2, default=str))
    else:
        print_facts(facts)


def print_table(rows: Sequence[dict[str, object]]) -> None:
    """Print rows as a table headed by their keys. A key that is None in every row is left out."""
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
    table, characters = frame_table(sheet), characters_of(sheet)
    return {
        "textures": [picture.size for picture in table.pictures],
        "frames": [
            {
                "index": index,
                "name": frame.name,
                "character": characters[index] if characters else None,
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
    print(f"{options.counted(len(frames), 'frame')} on {where}")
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


def _map_facts(tilemap: TileMap) -> dict[str, Any]:
    tiles = Counter(tile.tileset for tile in tilemap.tiles)
    animated = Counter(tile.tileset for tile in tilemap.tiles if tile.animation)
    geometry = geometry_of(tilemap)
    rows, columns = geometry.shape
    return {
        "summary": options.map_summary(tilemap),
        "layout": geometry.layout,
        "infinite": geometry.is_infinite,
        "columns": columns,
        "rows": rows,
        "tile_size": tilemap.tile_size,
        "bounds": tilemap.bounds,
        "background_color": tilemap.background_color,
        "properties": tilemap.properties,
        "tilesets": [
            {"name": name, "tiles": count, "animated": animated[name]}
            for name, count in tiles.items()
        ],
        "layers": [_layer_facts(name, layer) for name, layer in tilemap.layers.items()],
        "objects": [
            {f.name: getattr(each, f.name) for f in fields(each) if not f.name.startswith("_")}
            for each in tilemap.objects
        ],
    }


def _layer_facts(name: str, layer: MapLayer) -> dict[str, Any]:
    if isinstance(layer, TileLayer):
        kind, count = "tiles", int((cell_content(layer).cells.array >= 0).sum())
    elif isinstance(content_of(layer), ImageContent):
        kind, count = "image", 1
    else:
        kind, count = "objects", len(layer.objects)
    look = ("type", "visible", "opacity", "offset", "parallax", "tint", "properties")
    return {"name": name, "kind": kind, "count": count} | {key: getattr(layer, key) for key in look}


def _print_map(facts: dict[str, Any]) -> None:
    def print_rows(rows: list[dict[str, Any]], heading: str, *keys: str) -> None:
        print_table(
            [
                {heading: row[keys[0]]}
                | {key: None if row[key] == _USUAL.get(key) else row[key] for key in keys[1:]}
                for row in rows
            ]
        )

    print(facts["summary"])
    print_table([{"property": key, "value": value} for key, value in facts["properties"].items()])
    print_rows(facts["tilesets"], "tileset", "name", "tiles", "animated")
    look = ("visible", "opacity", "offset", "parallax", "properties")
    print_rows(facts["layers"], "layer", "name", "kind", "count", "type", *look)
    about = ("name", "type", "layer", "shape", "position", "properties")
    print_rows(facts["objects"], "object", "id", *about)
