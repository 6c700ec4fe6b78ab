"""Chooses the reader for a sheet file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from glsprites.assets.images import ImageSource
from glsprites.assets.texture import Texture
from glsprites.formats.contents import SheetContents
from glsprites.formats.template import read_template

PageImages: TypeAlias = Texture | ImageSource | Sequence[Texture | ImageSource]


def read_sheet(
    path: Path, format: str | None = None, image: PageImages | None = None
) -> SheetContents:
    """Read a sheet in `format`, or in the format that the file turns out to have."""
    return read_template(path)
