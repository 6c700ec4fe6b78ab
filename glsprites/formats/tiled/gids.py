"""Turns the global tile ids of a map's cells and objects into indexes of its tiles."""

from pathlib import Path

import numpy as np

from glsprites.checks.values import Array
from glsprites.errors import AssetError
from glsprites.formats.faults import warn
from glsprites.formats.locate import NotFound
from glsprites.formats.tiled.record import Record
from glsprites.formats.tiled.tilesets import TilesetReader
from glsprites.model.map import Tileset

FLIP_SHIFT = 28
ID_BITS = (1 << FLIP_SHIFT) - 1

_CELLS_A_PASS = 1 << 18
_IDS_NAMED = 5
_ADVICE = ". If it has moved, give TileMap.load its folder as `search`"


class Gids:
    """The ids of the map at `path`, whose root is `root`. An id that no tile has is a warning.

    A tileset that cannot be read fails the first visible layer that uses it, and no other.
    """

    def __init__(self, root: Record, path: Path, reader: TilesetReader) -> None:
        self.flipped: dict[tuple[int, int], int] = {}
        by_gid: dict[int, Tileset | AssetError] = {}
        for entry in root.children("tilesets"):
            first = entry.integer("firstgid", minimum=1)
            try:
                by_gid[first] = reader.read(entry, path, first)
            except AssetError as error:
                by_gid[first] = error
        self._firsts = np.array(sorted(by_gid), np.int64)
        self._tilesets = [by_gid[first] for first in sorted(by_gid)]
        self._of_objects: dict[int, int] = {}

    def warn_of_unread_tilesets(self) -> None:
        """Say which tilesets could not be read, once it is known that the picture needs none."""
        for fault in self._tilesets:
            if isinstance(fault, AssetError):
                warn(f"{fault}; the map uses none of its tiles in a visible layer")

    def of_object(self, gid: int, user: Record, is_shown: bool) -> int | None:
        """Return the index of an object's tile, whatever its flips."""
        gid &= ID_BITS
        if gid and self._of_objects.get(gid, -1) < 0:
            self._of_objects[gid] = self._indexes(np.array([gid]), user, is_shown).item()
        index = self._of_objects.get(gid, -1)
        return index if index >= 0 else None

    def as_cells(self, gids: Array, layer: Record, is_shown: bool) -> Array:
        """Turn a layer's ids into the cells that `MapContents` describes, in the same memory."""
        flat = gids.reshape(-1)
        for start in range(0, len(flat), _CELLS_A_PASS):
            part = flat[start : start + _CELLS_A_PASS]
            distinct = np.unique(part)
            cells = self._indexes(distinct & ID_BITS, layer, is_shown)
            flips = distinct >> FLIP_SHIFT
            for at in np.flatnonzero((cells >= 0) & (flips > 0)):
                flipped = int(cells[at]), int(flips[at])
                cells[at] = -2 - self.flipped.setdefault(flipped, len(self.flipped))
            part.view("<i4")[:] = cells.take(distinct.searchsorted(part))
        return gids.view("<i4")

    def _indexes(self, gids: Array, user: Record, is_shown: bool) -> Array:
        """Return the index for each id that has no flip bits, or -1 if there is no such tile."""
        indexes = np.full(len(gids), -1, "<i4")
        is_stale = gids > 0
        owners = self._firsts.searchsorted(gids, "right") - 1
        for owner in np.unique(owners[owners >= 0]):
            tileset, is_own = self._tilesets[owner], owners == owner
            if isinstance(tileset, Tileset):
                indexes[is_own] = tileset.indexes(gids[is_own] - self._firsts[owner])
            elif is_shown:
                gid, advice = gids[is_own][0], _ADVICE if isinstance(tileset, NotFound) else ""
                raise user.error(f"cannot read the tileset of tile id {gid}: {tileset}{advice}")
            else:
                is_stale[is_own] = False
        if (stale := np.unique(gids[is_stale & (indexes < 0)])).size:
            named = ", ".join(map(str, stale[:_IDS_NAMED]))
            more = f" or {len(stale) - _IDS_NAMED:,} others" if len(stale) > _IDS_NAMED else ""
            warn(f"{user.where}: no tile has the id {named}{more}; nothing is drawn there")
        return indexes
