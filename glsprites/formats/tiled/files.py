"""Finds the tilesets, object templates and images that a map names, and decodes each image once."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

from glsprites.checks.values import RGBA
from glsprites.files.images import open_image, to_rgba
from glsprites.formats.budget import Budget
from glsprites.formats.faults import blaming
from glsprites.formats.locate import Search, find_file, find_image
from glsprites.formats.tiled.record import Record
from glsprites.model.texture import Texture


class MapFiles:
    """The files of the map at `path`. `search` has more folders to look in."""

    def __init__(self, path: Path, search: Sequence[Path]) -> None:
        self.path = path
        self.budget = Budget(path)
        self._search = Search(search)
        self._textures: dict[tuple[Path | str, RGBA | None], Texture] = {}

    def find(self, named: str, path: Path) -> Path:
        """Return a tileset or an object template that the file at `path` names."""
        return find_file(path, named, search=self._search)

    def image(self, owner: Record, path: Path, color_key: RGBA | None = None) -> Texture | None:
        """Return the image of a tileset, tile or layer in the file at `path`, if it has one."""
        named, embedded = owner.text("image", ""), owner.text("imagedata", "")
        if not named and not embedded:
            return None
        source = find_image(path, named, own_stem=False, search=self._search) if named else embedded
        if (source, color_key) not in self._textures:
            with blaming(owner.where):
                file = io.BytesIO(base64.b64decode(source)) if isinstance(source, str) else source
            with open_image(file) as image:
                self.budget.spend_pixels(image.width * image.height)
                pixels = to_rgba(image, upright=False)  # Tiled ignores a photograph's EXIF tag.
            self._textures[source, color_key] = Texture(pixels, color_key=color_key)
        return self._textures[source, color_key]
