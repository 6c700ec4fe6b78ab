"""An `.aseprite` file as a sheet: what Aseprite's own export with its default settings gives."""

from pathlib import Path

from glsprites.formats.aseprite.chunks import read_document
from glsprites.formats.aseprite.flatten import flatten
from glsprites.formats.aseprite.timeline import slice_marks, tag_animations
from glsprites.formats.atlas.regions import border_around
from glsprites.formats.budget import Budget
from glsprites.formats.gather import gather
from glsprites.model.frame import Frame
from glsprites.model.sheet import SheetContents


def read_aseprite_file(path: Path) -> SheetContents:
    """Read every frame as its visible layers show it, with the tags as animations."""
    budget = Budget(path)
    document = read_document(path)
    durations = [moment.duration for moment in document.moments]
    numbers = range(len(durations))
    budget.spend_frames(len(numbers))
    animations = tag_animations(str(path), document.tags, numbers, durations, budget)
    marks = slice_marks(str(path), document.slices, numbers, budget)
    places = gather(flatten(path, document, budget))
    frames = [
        Frame(
            *places[number],
            pivot or (0, 0),
            name=f"{path.stem} {number}{path.suffix}" if len(numbers) > 1 else path.name,
            duration=durations[number],
            border=centre and border_around(centre, document.size),
        )
        for number, (pivot, centre) in enumerate(marks)
    ]
    return SheetContents(frames, animations)
