"""Reads a map's tilesets into one list of tiles, and turns global tile ids into indexes of it."""

import base64
import io
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

from glsprites.checks.values import RGBA, Array
from glsprites.errors import AssetError
from glsprites.files.images import open_image
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.formats.gather import gather
from glsprites.formats.locate import find_file, find_image
from glsprites.formats.tiled.documents import read_document
from glsprites.formats.tiled.objects import read_object
from glsprites.formats.tiled.properties import read_class, read_color, read_properties
from glsprites.model.animation import Animation
from glsprites.model.frame import ANCHOR_WORDS, Frame
from glsprites.model.map import MapTile, Placement
from glsprites.model.texture import Texture, texels

FLIP_SHIFT = 28

_CELLS_A_PASS = 1 << 18


class Tilesets:
    """The tiles of the map at `path`, in the order of `MapContents`.

    A tileset that cannot be read fails the first layer that uses it, and no other.
    """

    def __init__(self, path: Path) -> None:
        self.frames: list[Frame] = []
        self.tiles: list[MapTile] = []
        self.placements: list[Placement] = []
        self.flipped: dict[tuple[int, int], int] = {}
        self._path = path
        self._budget = Budget(path)
        self._textures: dict[tuple[Path | str, RGBA | None], Texture] = {}
        self._by_gid: dict[int, dict[int, int] | AssetError] = {}
        self._by_file: dict[Path, dict[int, int]] = {}

    def add(self, entry: Entry) -> None:
        """Read a tileset that the map holds or names."""
        first = entry.integer("firstgid", minimum=1)
        try:
            self._by_gid[first] = self._read(entry, self._path, first)
        except AssetError as error:
            self._by_gid[first] = error

    def warn_of_unused_faults(self) -> None:
        """Say which tilesets could not be read, once it is known that nothing uses them."""
        for fault in self._by_gid.values():
            if isinstance(fault, AssetError):
                warnings.warn(f"{fault}; the map uses none of its tiles", stacklevel=4)

    def index(self, gid: int, user: Entry) -> int:
        """Return the index of the tile that one of the map's ids means, whatever its flips."""
        gid &= (1 << FLIP_SHIFT) - 1
        first = max((first for first in self._by_gid if first <= gid), default=0)
        indexes = self._by_gid.get(first, {})
        if isinstance(indexes, AssetError):
            raise user.error(f"cannot read the tileset of tile id {gid}: {indexes}")
        return _index(indexes, gid, first, user)

    def index_in_object_template(self, gid: int, tileset: Entry, path: Path, user: Entry) -> int:
        """Like `index`, for an id in the object template at `path`, which names its own tileset."""
        indexes = self._read(tileset, path, 0)
        return _index(indexes, gid & (1 << FLIP_SHIFT) - 1, tileset.integer("firstgid"), user)

    def as_cells(self, gids: Array, layer: Entry) -> Array:
        """Turn a layer's ids into the cells that `MapContents` describes, in the same memory."""
        known = {0: -1}
        flat = gids.reshape(-1)
        for start in range(0, len(flat), _CELLS_A_PASS):
            part = flat[start : start + _CELLS_A_PASS]
            distinct = np.unique(part)
            for gid in distinct.tolist():
                if gid not in known:
                    known[gid] = self._cell(gid, layer)
            cells = np.array([known[gid] for gid in distinct.tolist()], "<i4")
            part.view("<i4")[:] = cells.take(distinct.searchsorted(part))
        return gids.view("<i4")

    def image(self, owner: Entry, path: Path) -> Texture | None:
        """Return the image of a tileset, tile or layer in the file at `path`, if it has one."""
        named, embedded = owner.text("image", ""), owner.text("imagedata", "")
        if not named and not embedded:
            return None
        source = find_image(path, named, own_stem=False) if named else embedded
        key = source, read_color(owner, "transparentcolor")
        if key not in self._textures:
            with owner.checking():
                file = source if isinstance(source, Path) else io.BytesIO(base64.b64decode(source))
            with open_image(file) as image:
                self._budget.spend_pixels(image.width * image.height)
                self._textures[key] = Texture(image, color_key=key[1])
        return self._textures[key]

    def _cell(self, gid: int, layer: Entry) -> int:
        flips = gid >> FLIP_SHIFT
        if gid == flips << FLIP_SHIFT:
            return -1
        index = self.index(gid, layer)
        if not flips:
            return index
        return -2 - self.flipped.setdefault((index, flips), len(self.flipped))

    def _read(self, entry: Entry, path: Path, first: int) -> dict[int, int]:
        """Read a tileset unless it has been read, and map each of its ids to a tile's index."""
        if "source" not in entry:
            return self._add_tiles(entry, path, first)
        path = find_file(path, entry.text("source"))
        if (key := path.resolve()) not in self._by_file:
            self._by_file[key] = self._add_tiles(read_document(path, "tileset"), path, first)
        return self._by_file[key]

    def _add_tiles(self, tileset: Entry, path: Path, first: int) -> dict[int, int]:
        name = tileset.text("name", "")
        tileset = Entry(tileset.fields, f"{path}: tileset {name!r}")
        described = _described(tileset)
        frames = self._cut(tileset, path) or self._collected(described, path)
        indexes = {id: index for index, id in enumerate(frames, len(self.tiles))}
        tiles = [MapTile(name, id, first and first + id) for id in frames]
        for position, id in enumerate(frames):
            if entry := described.get(id):
                shapes = entry.child("objectgroup", {}).children("objects")
                tiles[position] = replace(
                    tiles[position],
                    type=read_class(entry),
                    properties=read_properties(entry, path.parent),
                    objects=tuple(read_object(shape, path.parent) for shape in shapes),
                    animation=self._animation(entry, indexes),
                )
        self.placements += [_placement(tileset)] * len(tiles)
        self.frames += frames.values()
        self.tiles += tiles
        return indexes

    def _cut(self, tileset: Entry, path: Path) -> dict[int, Frame]:
        """Return the cells of a tileset's one image. Like Tiled, trust the image over the file."""
        if (texture := self.image(tileset, path)) is None:
            return {}
        width, height = (tileset.integer(key, minimum=1) for key in ("tilewidth", "tileheight"))
        margin, spacing = (tileset.integer(key, 0, minimum=0) for key in ("margin", "spacing"))
        lefts = range(margin, texture.width - width + 1, width + spacing)
        tops = range(margin, texture.height - height + 1, height + spacing)
        self._budget.spend_frames(len(lefts) * len(tops))
        return dict(enumerate(Frame(texture, (x, y, width, height)) for y in tops for x in lefts))

    def _collected(self, described: dict[int, Entry], path: Path) -> dict[int, Frame]:
        """Return the tiles that have an image of their own, or a part of one."""
        self._budget.spend_frames(len(described))
        frames = {}
        for id, tile in sorted(described.items()):
            unkeyed = Entry({**tile.fields, "transparentcolor": None}, tile.where)  # As in Tiled.
            if texture := self.image(unkeyed, path):
                whole = {"x": 0, "y": 0, "width": texture.width, "height": texture.height}
                with tile.checking():
                    frames[id] = Frame(texture, [tile.integer(*field) for field in whole.items()])
        return _gathered(frames)

    def _animation(self, tile: Entry, indexes: dict[int, int]) -> Animation | None:
        if not (steps := list(tile.children("animation"))):
            return None
        self._budget.spend_steps(len(steps))
        frames = [_index(indexes, step.integer("tileid"), 0, step) for step in steps]
        durations = [step.integer("duration", minimum=0) / 1000 for step in steps]
        return Animation(frames, durations) if any(durations) else Animation(frames[:1])


def _gathered(frames: dict[int, Frame]) -> dict[int, Frame]:
    """Move frames to a few shared textures, since each texture adds to the cost of drawing."""
    pictures = list(dict.fromkeys(frame.texture for frame in frames.values()))
    places = dict(zip(pictures, gather([texels(picture) for picture in pictures]), strict=True))
    moved = {}
    for id, frame in frames.items():
        (texture, (left, top, _, _)), (x, y, width, height) = places[frame.texture], frame.rect
        moved[id] = Frame(texture, (left + x, top + y, width, height))
    return moved


def _index(indexes: dict[int, int], gid: int, first: int, user: Entry) -> int:
    if gid - first not in indexes:
        ids = f"runs from {first + min(indexes)} to {first + max(indexes)}" if indexes else ""
        raise user.error(f"no tile has the id {gid}" + (ids and f"; the nearest tileset {ids}"))
    return indexes[gid - first]


def _described(tileset: Entry) -> dict[int, Entry]:
    """Return the entries of the tiles that a tileset says something of, by id."""
    if isinstance(tileset.fields.get("tiles"), dict) or "tileproperties" in tileset:
        keys = "tiles", "tileproperties", "tilepropertytypes"  # JSON before Tiled 1.2.
        own, properties, types = (tileset.child(key, {}) for key in keys)
        listed = [
            {"id": id, "properties": properties.fields.get(id)}
            | {"propertytypes": types.fields.get(id), **own.child(id, {}).fields}
            for id in {**own.fields, **properties.fields}
        ]
        tileset = Entry({"tiles": listed}, tileset.where)
    by_id = {tile.integer("id", minimum=0): tile for tile in tileset.children("tiles")}
    return {id: Entry(tile.fields, f"{tileset.where}: tile {id}") for id, tile in by_id.items()}


def _placement(tileset: Entry) -> Placement:
    offset = tileset.child("tileoffset", {})
    alignment = tileset.text("objectalignment", "")
    return Placement(
        (offset.number("x", 0), offset.number("y", 0)),
        alignment if alignment in ANCHOR_WORDS else "",
        tileset.text("tilerendersize", "") == "grid",
        tileset.text("fillmode", "") == "preserve-aspect-fit",
    )
