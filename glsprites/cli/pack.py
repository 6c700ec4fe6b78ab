"""Pack a folder of pictures, or any sheet, into a template.

example:
  glsprites pack frames/ --anchor bottom --out hero.png
"""

import argparse

from glsprites.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    options.add_output(parser, "the template to write: .png, .bmp or .gif")
    options.add_columns(parser)
    parser.add_argument(
        "--anchor", type=options.anchor, help="every frame's anchor: X,Y or a word such as bottom"
    )


def run(args: argparse.Namespace) -> None:
    sheet = options.load_source(args)
    if args.anchor is not None:
        sheet = sheet.with_anchor(args.anchor)
    options.save_sheet(sheet, options.writable(args.out, args.force), args.columns)
