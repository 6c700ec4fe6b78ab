"""Write each frame of a sheet as a PNG file.

The folder also gets glsprites.json, with the order, anchors, names and
animations, so that `glsprites pack` puts the same sheet together again.

example:
  glsprites unpack hero.png --out frames/
"""

import argparse

from glsprites.assets.sheet import contents_of
from glsprites.cli import options
from glsprites.files.atomic import write_atomically
from glsprites.formats.template.unpacked import unpacked_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    options.add_output(parser, "the folder to write into; it is made if need be")


def run(args: argparse.Namespace) -> None:
    sheet = options.load_source(args)
    files = {
        options.writable(args.out / name, args.force): data
        for name, data in unpacked_files(contents_of(sheet)).items()
    }
    args.out.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        write_atomically(path, data)
    options.report(args.out, len(sheet))
