"""The arguments that several commands take, and the loading and saving behind them."""

import argparse
import os
from pathlib import Path
from typing import Literal, cast

from glsprites.assets.sheet import Sheet
from glsprites.checks import values
from glsprites.checks.values import Point
from glsprites.cli import wildcards
from glsprites.cli.glyphs import font_sheet
from glsprites.drawables.tiles.tilemap import TileMap, geometry_of
from glsprites.files.atomic import write_atomically
from glsprites.formats.aseprite.chunks import is_aseprite_file
from glsprites.formats.bmfont.records import is_bmfont
from glsprites.formats.fonts import DEFAULT_SIZE, read_face
from glsprites.formats.parsing import (
    decoded,
    opening_of,
    read_bytes,
    read_head,
    read_json,
    root_tag,
)
from glsprites.formats.truetype import SIGNATURES
from glsprites.model.face import Face
from glsprites.model.frame import ANCHOR_WORDS, Anchor


def add_source(parser: argparse.ArgumentParser, *, maps: bool = False) -> None:
    """Add what `load_source` needs."""
    kinds = (
        f"a template, atlas, Aseprite file, animated image, {'Tiled map, ' * maps}folder or font"
    )
    parser.add_argument("source", type=wildcards.one_path, help=kinds)
    add_source_options(parser)


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read a source."""
    parser.add_argument("--format", help="the source's format, where the file does not show it")
    parser.add_argument(
        "--image",
        type=wildcards.paths,
        action="extend",
        help="the picture to use in place of the one that an atlas names; repeat for more pages",
    )
    add_size(parser)


def add_size(parser: argparse.ArgumentParser) -> None:
    """Add `--size`."""
    parser.add_argument(
        "--size", type=float, help=f"a TrueType font's size in pixels (default: {DEFAULT_SIZE})"
    )


def load_source(args: argparse.Namespace) -> TileMap | Face | Sheet:
    """Return what the arguments of `add_source` name."""
    kind = _kind_of(args)
    if kind == "map":
        if args.image or args.size is not None:
            raise ValueError(f"{args.source}: --image and --size do not apply to a Tiled map")
        return TileMap.load(args.source)
    if kind == "font":
        return read_face(args.source, args.size, True, "nearest", args.image)
    sheet = Sheet.load(args.source, format=args.format, image=args.image)
    if args.size is not None:
        raise ValueError(f"{args.source}: --size is for TrueType fonts only")
    return sheet


def load_sheet(args: argparse.Namespace) -> Sheet:
    """Like `load_source`, but a font gives its glyphs and a map is refused."""
    if _kind_of(args) == "map":
        raise ValueError(
            f"{args.source}: this is a Tiled map, not a sheet; `glsprites view` and "
            "`glsprites info` take maps"
        )
    source = load_source(args)
    return source if isinstance(source, Sheet) else font_sheet(cast(Face, source))


def map_summary(tilemap: TileMap) -> str:
    """Return a map's layout, size and number of layers in a few words."""
    geometry = geometry_of(tilemap)
    rows, columns = geometry.shape
    tile = "{}x{}".format(*tilemap.tile_size)
    layers = counted(len(tilemap.layers), "layer")
    return f"{geometry.layout} map, {columns}x{rows} cells of {tile} pixels, {layers}"


def _kind_of(args: argparse.Namespace) -> Literal["map", "font", "sheet"]:
    path = args.source
    # An Aseprite file starts with its size, which may look like the start of a font or a map.
    if args.format is not None or not path.is_file() or is_aseprite_file(head := read_head(path)):
        return "sheet"
    suffix, opening = path.suffix.lower(), opening_of(head)
    if suffix in (".tmx", ".tmj") or root_tag(opening) == "map":
        return "map"
    if suffix == ".fnt" or head.startswith(SIGNATURES) or is_bmfont(head):
        return "font"
    keys = _json_keys(path) if opening.startswith("{") else set()
    if {"layers", "tilesets", "tilewidth"} <= keys:
        return "map"
    return "font" if {"chars", "common"} <= keys else "sheet"


def _json_keys(path: Path) -> set[str]:
    """Return the top keys of JSON that may be a map or a font, and spare an atlas the parsing."""
    text = decoded(read_bytes(path))
    return set(read_json(path)) if '"tilesets"' in text or '"chars"' in text else set()


def add_output(parser: argparse.ArgumentParser, help: str, *, required: bool = True) -> None:
    """Add `--out` and `--force`."""
    parser.add_argument("-o", "--out", type=Path, required=required, help=help)
    parser.add_argument("-f", "--force", action="store_true", help="replace existing files")


def add_columns(parser: argparse.ArgumentParser, default: str = "about square") -> None:
    """Add `--columns`."""
    parser.add_argument("--columns", type=count, help=f"cells in a row (default: {default})")


def writable(path: Path, force: bool) -> Path:
    """Return `path`, unless something is there and `force` is off."""
    if not force and os.path.lexists(path):
        raise FileExistsError(f"{path} exists; add --force to replace it, or choose another --out")
    return path


def save_png(png: bytes, path: Path, force: bool) -> None:
    """Write a picture that a command has rendered."""
    if path.suffix.lower() != ".png":
        raise ValueError(f"{path}: the picture is a PNG, so its name must end in .png")
    write_atomically(writable(path, force), png)


def save_sheet(sheet: Sheet, path: Path, columns: int | None) -> None:
    """Write a template and say so."""
    sheet.save_template(path, columns=columns)
    report(path, len(sheet))


def report(path: Path, frames: int) -> None:
    """Say what was written."""
    print(f"wrote {path}: {counted(frames, 'frame')}")


def counted(number: int, noun: str) -> str:
    """Return "1 frame" or "2 frames"."""
    return f"{number} {noun}{'s' * (number != 1)}"


def explained(error: Exception) -> str:
    """Return an error's message, without the errno that an `OSError` would show."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def count(text: str) -> int:
    """Parse a whole number of at least 1."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, not {text!r}")
    return int(text)


def index(text: str) -> int:
    """Parse a whole number from 0 up."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 up, not {text!r}")
    return int(text)


def point(text: str) -> Point:
    """Parse `X,Y`."""
    try:
        return values.point("a point", [float(part) for part in text.split(",")])
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected X,Y such as 16,32, not {text!r}") from None


def anchor(text: str) -> Anchor:
    """Parse `X,Y` or one of the anchor words."""
    if text not in ANCHOR_WORDS and "," not in text:
        words = ", ".join(ANCHOR_WORDS)
        raise argparse.ArgumentTypeError(f"expected X,Y or one of {words}, not {text!r}")
    return text if text in ANCHOR_WORDS else point(text)
