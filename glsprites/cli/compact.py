"""Shrink a template's columns and rows to fit their sprites.

Frames keep their order, look and anchors, and the walls keep their colours.

example:
  glsprites compact hero.png --out hero-small.png
"""

import argparse
from pathlib import Path

from glsprites.cli import options
from glsprites.formats.template.reader import open_template


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("template", type=Path)
    options.add_output(parser, "where to write (default: the template itself)", required=False)
    options.add_columns(parser, "as many as now")


def run(args: argparse.Namespace) -> None:
    template = open_template(args.template)
    out = options.writable(args.out or args.template, args.force)
    options.rewrite(template, template.contents, out, args.columns)
    options.report(out, len(template.contents.frames))
