"""Move a template's anchors.

Only the marks on the walls change, and a cell grows if its anchor leaves it.
Write a negative number as --by=-1,0.

examples:
  glsprites anchor hero.png --to bottom --force
  glsprites anchor hero.png --by 0,2 --frames 4 jump --out hero-2.png
"""

import argparse
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from glsprites.assets.sheet import Sheet, sheet_of
from glsprites.cli import options, wildcards
from glsprites.formats.template.reader import open_template
from glsprites.formats.template.rewriter import write_anchors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("template", type=wildcards.one_path)
    move = parser.add_mutually_exclusive_group(required=True)
    move.add_argument(
        "--to", type=options.anchor, help="X,Y from a frame's top left, or a word such as bottom"
    )
    move.add_argument("--by", type=options.point, help="X,Y to add to the anchors")
    parser.add_argument(
        "--frames", nargs="+", help="numbers, names or animations to change (default: all)"
    )
    options.add_output(parser, "where to write (default: the template itself)", required=False)


def run(args: argparse.Namespace) -> None:
    template = open_template(args.template)
    sheet = sheet_of(template.contents)
    frames = list(sheet)
    chosen = [_indexes(args.template, sheet, word) for word in args.frames or ()]
    for index in set().union(*chosen) if chosen else range(len(sheet)):
        frame = frames[index]
        if args.by is None:
            frames[index] = frame.with_anchor(args.to)
        else:
            x, y = frame.anchor
            frames[index] = replace(frame, anchor=(x + args.by[0], y + args.by[1]))
    out = options.writable(args.out or args.template, args.force)
    write_anchors(out, template, frames)
    options.report(out, len(frames))


def _indexes(path: Path, sheet: Sheet, word: str) -> set[int]:
    if word.isdecimal() and int(word) < len(sheet):
        return {int(word)}
    with suppress(KeyError):
        return {sheet.index(word)}
    if word in sheet.animations:
        return set(sheet.animations[word].indexes)
    raise ValueError(
        f"{path}: {word!r} is not a name, an animation or a number below {len(sheet)}; "
        "`glsprites info` lists them"
    )
