"""Reads extended templates: pictures whose walls describe the sprites between them.

`walls` finds the walls and their marks, `notes` reads the PNG text chunk, `writer` writes new
ones and `rewriter` edits them.
"""

from dataclasses import dataclass
from pathlib import Path

from glsprites.errors import AssetError
from glsprites.files.images import open_image
from glsprites.formats.faults import warn
from glsprites.formats.template import notes as template_notes
from glsprites.formats.template.walls import Walls, as_words, find_walls, not_a_template, read_marks
from glsprites.model.frame import Frame
from glsprites.model.sheet import SheetContents
from glsprites.model.texture import Texture, texels


@dataclass(frozen=True)
class Template:
    """A template's sheet, with the file, the texture and the walls that it was cut from.

    `text` is the file's text chunk, if it has one. `notes` is what that says, if it fits.
    """

    contents: SheetContents
    texture: Texture
    walls: Walls
    path: Path
    format: str
    text: str | None
    notes: template_notes.Notes | None


def read_template(path: Path) -> SheetContents:
    """Return a template's frames. They share one texture of the whole picture, keyed."""
    return open_template(path).contents


def open_template(path: Path) -> Template:
    """Return a template's frames with its texture and walls, for commands that edit the file."""
    name = str(path)
    with open_image(path) as image:
        if image.format in ("JPEG", "MPO"):
            raise not_a_template(name, "JPEG does not keep colours exactly; save as PNG")
        texture, format = Texture(image), str(image.format)
        text = image.info.get(template_notes.KEYWORD)  # The chunk may come after the pixels.
    words = as_words(texels(texture))
    walls = find_walls(name, words)
    extents, anchors = read_marks(name, words, walls)
    # Clear the key colour. Alpha must match too, so soft shadows survive a black key.
    words *= words != walls.controls.transparent
    offsets = anchors - extents[:, :2]
    frames = [
        Frame(texture, extent, (x, y))
        for extent, (x, y) in zip(extents.tolist(), offsets.tolist(), strict=True)
    ]
    contents, notes = _with_notes(name, text, frames, walls)
    return Template(contents, texture, walls, path, format, text, notes)


def _with_notes(
    name: str, text: str | None, frames: list[Frame], walls: Walls
) -> tuple[SheetContents, template_notes.Notes | None]:
    if text is None:
        return SheetContents(frames), None
    try:
        notes = template_notes.parse(name, text)
        if notes.get("cells") != list(walls.shape):
            raise ValueError(
                f"it is for {notes.get('cells')} columns and rows, not {list(walls.shape)}"
            )
        count = len(frames)
        while count > len(notes["frames"]) and not frames[count - 1].pixels[..., 3].any():
            count -= 1  # Padding is hidden only while nobody has drawn in it.
        return template_notes.apply(notes, frames[:count]), notes
    except AssetError:
        raise
    except template_notes.MISFITS as error:
        warn(
            f"{name}: the text chunk with the names and animations is ignored, as it does not "
            f"fit the picture: {template_notes.explain(error)}"
        )
        return SheetContents(frames), None
