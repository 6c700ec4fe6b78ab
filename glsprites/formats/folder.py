"""A folder of images, a frame each."""

import re
from pathlib import Path

from glsprites.checks.values import Pixels
from glsprites.errors import AssetError
from glsprites.files.images import open_image, to_rgba
from glsprites.formats.animated import has_more_frames
from glsprites.formats.budget import Budget
from glsprites.formats.faults import skipping, warn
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
    opened: list[Path] = []
    for file in files:
        with skipping():
            budget.spend_image(file)
            opened.append(file)
    names, pictures = [], []
    for file in opened:
        with skipping():
            pictures.append(_first_picture(file))
            names.append(file.stem)
    if not names:
        raise AssetError(f"{path}: neither {files[0].name} nor any other image in it can be read")
    return SheetContents(
        [Frame(*place, name=name) for name, place in zip(names, gather(pictures), strict=True)]
    )


def _first_picture(file: Path) -> Pixels:
    with open_image(file) as image:
        pixels = to_rgba(image)
        is_animated = has_more_frames(file, image)
    if is_animated:
        warn(f"{file}: only its first frame is taken; load the file by itself for them all")
    return pixels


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
