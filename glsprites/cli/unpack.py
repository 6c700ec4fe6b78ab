"""Write each frame of a sheet as a PNG file.

The folder also gets glsprites.json, with the order, anchors, names and
animations, so that `glsprites pack` puts the same sheet together again.

example:
  glsprites unpack hero.png --out frames/
"""

import argparse

from glsprites.assets.sheet import contents_of
from glsprites.cli import inputs, options
from glsprites.formats.template.unpacked import unpacked_names, write_unpacked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    options.add_output(parser, "the folder to write into; it is made if need be")


def run(args: argparse.Namespace) -> None:
    with inputs.noting() as read:
        sheet = options.load_sheet(args)
    contents = contents_of(sheet)
    outputs = [args.out / name for name in unpacked_names(contents)]
    inputs.spare(read, outputs)
    for path in outputs:
        options.writable(path, args.force)
    write_unpacked(args.out, contents)
    options.report(args.out, len(sheet))
