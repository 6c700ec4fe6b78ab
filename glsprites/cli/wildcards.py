"""Argument types that expand `*` and `?`, which the shells of Windows leave to the program."""

import argparse
import glob
import os
from pathlib import Path

from glsprites.formats.folder import natural_order


def paths(text: str) -> list[Path]:
    """Return what a pattern matches, in natural order. The name of a file is never a pattern."""
    if os.path.lexists(text) or not {"*", "?"} & set(text):
        return [Path(text)]
    pattern = text.replace("[", "[[]")  # Brackets are ordinary characters, as on Windows.
    if not (matches := glob.glob(pattern)):  # noqa: PTH207 (`Path.glob` takes no absolute pattern)
        raise argparse.ArgumentTypeError(f"nothing matches {text!r}")
    return [Path(match) for match in sorted(matches, key=natural_order)]


def one_path(text: str) -> Path:
    """Return the one file or folder that a name or a pattern stands for."""
    first, *others = paths(text)
    if others:
        raise argparse.ArgumentTypeError(f"{text!r} matches {len(others) + 1} files; give one")
    return first
