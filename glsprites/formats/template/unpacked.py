"""A sheet as a folder: a PNG for each frame, and an index with all that the pictures cannot say.

The index is a template's notes, with each frame's `file` and `anchor` added.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from glsprites.checks import values
from glsprites.errors import AssetError
from glsprites.files.atomic import write_together
from glsprites.files.images import encoded_png
from glsprites.formats.budget import Budget
from glsprites.formats.faults import warn
from glsprites.formats.folder import image_files
from glsprites.formats.parsing import read_bytes
from glsprites.formats.template import notes as template_notes
from glsprites.model.frame import Frame, composed
from glsprites.model.sheet import SheetContents
from glsprites.model.texture import Texture

INDEX = "glsprites.json"

_UNFINISHED = b'{"unfinished": true}\n'
_LONGEST_STEM = 48  # Characters; at four bytes each, a name stays within 255 bytes.
_IMAGE_SUFFIX = re.compile(r"\.(png|gif|bmp|jpe?g|tga|webp|ase|aseprite)$", re.IGNORECASE)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\s*(\.|$))", re.IGNORECASE)


def unpacked_names(contents: SheetContents) -> list[str]:
    """Return the names of all the files that `write_unpacked` writes."""
    return [*_file_names(contents), INDEX]


def write_unpacked(folder: Path, contents: SheetContents) -> None:
    """Write the folder, which is made if need be. A failure leaves its files as they were."""
    folder.mkdir(parents=True, exist_ok=True)
    write_together((folder / name, data) for name, data in _files(contents))


def read_unpacked(folder: Path) -> SheetContents:
    """Return the frames that the index lists, then any images that were added since."""
    index = folder / INDEX
    present = {composed(path.name): path for path in image_files(folder)}
    if (text := read_bytes(index)) == _UNFINISHED:
        raise AssetError(
            f"{folder}: `glsprites unpack` was stopped before it finished; run it again with "
            "--force. Any files that it replaced are in a hidden .glsprites-*.tmp folder there"
        )
    try:
        notes = template_notes.parse(str(index), text)
        listed = [composed(entry["file"]) for entry in notes["frames"]]
        if missing := [name for name in listed if name not in present]:
            raise ValueError(f"it lists {missing[0]!r}, which is not in the folder")
        unlisted = present.keys() - listed
        added = [name for name in present if name in unlisted]
        notes["frames"] += [{"name": Path(name).stem} for name in added]
        paths = [present[name] for name in listed + added]
        budget = Budget(folder)
        budget.spend_frames(len(paths))
        for path in paths:
            budget.spend_image(path)
        frames = [
            Frame(Texture(path), None, values.point("anchor", entry.get("anchor", (0, 0))))
            for path, entry in zip(paths, notes["frames"], strict=True)
        ]
        contents = template_notes.apply(notes, frames)
    except AssetError:
        raise
    except template_notes.MISFITS as error:
        raise AssetError(
            f"{index}: {template_notes.explain(error)}; mend it, or delete it to load the "
            "pictures alone"
        ) from None
    if added:
        warn(
            f"{index}: {len(added)} unlisted pictures, from {added[0]}, are added as the last "
            "frames and anchored at their top left"
        )
    return contents


def _files(contents: SheetContents) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and bytes, one at a time and in the order of writing.

    The index is first replaced by one that does not load. So if the process is killed, some of
    the pictures, or a mix of old and new ones, cannot pass for a sheet.
    """
    yield INDEX, _UNFINISHED
    notes = template_notes.describe(contents)
    for index, (name, frame) in enumerate(zip(_file_names(contents), contents.frames, strict=True)):
        notes["frames"][index] = {"file": name, "anchor": frame.anchor, **notes["frames"][index]}
        yield name, _png(frame)
    yield INDEX, json.dumps(notes, indent=2).encode() + b"\n"


def _file_names(contents: SheetContents) -> Iterator[str]:
    """Yield a file name for each frame that is safe, and unique on any file system."""
    digits = max(len(str(len(contents.frames) - 1)), 3)
    taken: set[str] = set()
    for index, frame in enumerate(contents.frames):
        number = f"{index:0{digits}}"
        stem = composed(_IMAGE_SUFFIX.sub("", frame.name or ""))
        stem = re.sub(r"[^\w .()+-]", "_", stem)[:_LONGEST_STEM].strip(". ") or number
        if _WINDOWS_DEVICE.match(stem):
            stem = f"_{stem}"
        while stem.casefold() in taken:
            stem = f"{stem}~{number}"
        taken.add(stem.casefold())
        yield f"{stem}.png"


def _png(frame: Frame) -> bytes:
    _, _, width, height = frame.rect
    blank = max(height, 1), max(width, 1), 4
    return encoded_png(frame.pixels if width and height else np.zeros(blank, np.uint8))
