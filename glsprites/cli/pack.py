"""Pack pictures, a folder of them, or any sheet, into a template.

examples:
  glsprites pack frames/ --anchor bottom --out hero.png
  glsprites pack "walk_*.png" idle.png --out hero.png
"""

import argparse
from itertools import chain
from pathlib import Path

from glsprites.assets.sheet import Sheet
from glsprites.cli import inputs, options, wildcards
from glsprites.formats.budget import Budget
from glsprites.model.frame import Frame


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        metavar="source",
        type=wildcards.paths,
        nargs="+",
        help="a template, atlas description, animated image, folder or font; or several pictures",
    )
    options.add_source_options(parser)
    options.add_output(parser, "the template to write: .png, .bmp or .gif")
    options.add_columns(parser)
    parser.add_argument(
        "--anchor", type=options.anchor, help="every frame's anchor: X,Y or a word such as bottom"
    )


def run(args: argparse.Namespace) -> None:
    with inputs.noting() as read:
        sheet = _load(list(chain.from_iterable(args.sources)), args)
    inputs.spare(read, [args.out])
    if args.anchor is not None:
        sheet = sheet.with_anchor(args.anchor)
    options.save_sheet(sheet, options.writable(args.out, args.force), args.columns)


def _load(paths: list[Path], args: argparse.Namespace) -> Sheet:
    """Return one source's sheet, or else a frame for each picture, named by its stem."""
    if len(paths) == 1:
        return options.load_sheet(argparse.Namespace(source=paths[0], **vars(args)))
    if args.format is not None or args.image or args.size is not None:
        raise ValueError("--format, --image and --size do not apply to several pictures")
    budget = Budget(args.out)
    budget.spend_frames(len(paths))
    for path in paths:
        budget.spend_image(path)
    return Sheet(Frame(path, name=path.stem) for path in paths)
