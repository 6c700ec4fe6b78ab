"""Shrink a template's columns and rows to fit their sprites.

Frames keep their order, look and anchors, and the file keeps its palette
and metadata.

example:
  glsprites compact hero.png --out hero-small.png
"""

import argparse

from glsprites.cli import options, wildcards
from glsprites.formats.template.reader import open_template
from glsprites.formats.template.rewriter import write_compacted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("template", type=wildcards.one_path)
    options.add_output(parser, "where to write (default: the template itself)", required=False)
    options.add_columns(parser, "as many as now")


def run(args: argparse.Namespace) -> None:
    template = open_template(args.template)
    out = options.writable(args.out or args.template, args.force)
    write_compacted(out, template, args.columns)
    options.report(out, len(template.contents.frames))
