"""A folder of images, a frame each."""

import re
from pathlib import Path

from glsprites.errors import AssetError
from glsprites.files.images import read_pixels
from glsprites.formats.budget import Budget
from glsprites.formats.gather import gather
from glsprites.formats.locate import IMAGE_SUFFIXES
from glsprites.model.frame import Frame, composed
from glsprites.model.sheet import SheetContents


def read_folder(path: Path) -> SheetContents:
    """Read the images directly in a folder, in natural order, each named by its stem."""
    files = image_files(path)
    if not files:
        raise AssetError(f"{path}: the folder holds no images ({', '.join(IMAGE_SUFFIXES)})")
    budget = Budget(path)
    budget.spend_frames(len(files))
    for file in files:
        budget.spend_image(file)
    places = gather([read_pixels(file) for file in files])
    return SheetContents(
        [Frame(*place, name=file.stem) for file, place in zip(files, places, strict=True)]
    )


def image_files(folder: Path) -> list[Path]:
    """Return the images directly in a folder, in natural order, without the hidden ones."""
    files = [
        file
        for file in folder.iterdir()
        if file.suffix.lower() in IMAGE_SUFFIXES and not file.name.startswith(".")
        if file.is_file()
    ]
    return sorted(files, key=lambda file: (natural_order(file.stem), file.suffix))


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """Return a sort key that ignores case and puts `walk_2` before `walk_10`."""
    parts = re.split("([0-9]+)", composed(name).casefold())
    key = [(0, part) for part in parts]
    key[1::2] = [(len(digits), digits) for digits in (part.lstrip("0") for part in parts[1::2])]
    return key, name
