"""Keeps a device's copy of every picture, and its rows of the image table that say where.

A texture goes into the atlas if it fits a page, and otherwise has a GPU texture of its own.
"""

from dataclasses import dataclass
from typing import TypeAlias
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from glsprites.batch.batcher import Placement
from glsprites.batch.images import Pictures, image_of
from glsprites.batch.quads import QuadTable
from glsprites.errors import DeviceError
from glsprites.gl.cache import Cache
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import IMAGES_UNIT, PAGES_UNIT
from glsprites.gl.packing import Packer, Spot
from glsprites.gl.storage import Table, allocate_pages
from glsprites.gl.surface import Surface
from glsprites.model.texture import (
    EDITED,
    PAGE_SIZE,
    Picture,
    RenderTarget,
    Texture,
    changes_of,
    texels,
)

_FEW = 4  # For a table of so few pictures, remembering where they are takes longer than asking.


class Atlas:
    """The pages that small textures share: one array texture, so that they share a draw call."""

    is_target = False

    def __init__(self, context: Context) -> None:
        self._context = context
        self.page_size = min(PAGE_SIZE, context.max_size)
        self.packer = Packer(self.page_size)
        self.pages = allocate_pages(context, (self.page_size, self.page_size))

    def fit(self) -> None:
        """Grow or shrink to hold the pages in use, copying them on the GPU."""
        needed = self.packer.page_count or 1
        count = 1 << (needed - 1).bit_length() if needed <= 8 else -(-needed // 8) * 8
        old, gl = self.pages, self._context.gl
        if old.layers == count:
            return
        self.pages = allocate_pages(self._context, (self.page_size, self.page_size), count)
        reader = gl.generate("Framebuffers")
        gl.BindFramebuffer(api.READ_FRAMEBUFFER, reader)
        self.pages.use(PAGES_UNIT)
        for page in range(min(needed, old.layers)):
            gl.FramebufferTextureLayer(
                api.READ_FRAMEBUFFER, api.COLOR_ATTACHMENT0, old.glo, 0, page
            )
            gl.CopyTexSubImage3D(api.TEXTURE_2D_ARRAY, 0, 0, 0, page, 0, 0, old.width, old.height)
        gl.delete("Framebuffers", reader)
        old.release()


@dataclass(eq=False)
class Large:
    """A texture that is too large for the atlas."""

    pages: moderngl.TextureArray
    is_target = False

    def release(self) -> None:
        """Free the GPU memory."""
        self.pages.release()


Store: TypeAlias = Atlas | Large | Surface
"""What holds a picture. Quads can share a draw call only if they share a store."""


@dataclass(eq=False, slots=True)
class _Resident:
    """Where a picture is, and the filter and the version of its pixels that the GPU has."""

    image: int
    store: Store
    spot: Spot | None = None
    filter: str | None = None
    version: int | None = None

    @property
    def corner(self) -> tuple[int, int, int]:
        """Its x, y and page in the store."""
        return (self.spot.x, self.spot.shelf.y, self.spot.shelf.page) if self.spot else (0, 0, 0)


class Images:
    """The pictures that one context holds.

    A frame costs nothing for each picture of a sheet: a table's placement is remembered, and
    `EDITED` says which pictures have changed.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self.atlas = Atlas(context)
        self._residents: Cache[Picture, _Resident] = Cache(self._evict)
        self._placements: WeakKeyDictionary[QuadTable, Placement[Store]] = WeakKeyDictionary()
        self._stale: dict[int, _Resident] = {}  # By image. They are updated when next drawn.
        self._has_evicted = False
        self._edits_seen = EDITED.version
        self._rows = np.zeros((0, 2, 4), np.float32)  # As `image_row` in quad.glsl reads them.
        self._table = Table(context, IMAGES_UNIT)

    def prepare(self, tables: list[QuadTable]) -> tuple[dict[QuadTable, Placement[Store]], int]:
        """Bring the tables' pictures up to date. Return where they are, and the bytes uploaded."""
        self._residents.collect()
        if self._edits_seen != EDITED.version:
            self._note_edits()
        placements = self._place_all(tables)
        uploaded = 0
        if self._stale:
            for table in tables:
                stale = table.pictures.keys() & self._stale.keys()
                uploaded += self._update({image: table.pictures[image] for image in stale})
        self._table.use()
        return placements, uploaded

    def surface(self, target: RenderTarget) -> Surface:
        """Return the surface that holds a render target's pixels."""
        self._residents.collect()
        store = (self._residents.get(target) or self._admit(target)).store
        assert isinstance(store, Surface)
        return store

    def release(self) -> None:
        """Free all GPU memory."""
        self._residents.release()
        self._table.release()
        self.atlas.pages.release()

    def _note_edits(self) -> None:
        edits, version = EDITED.since(self._edits_seen, None)
        pictures = self._residents.owners() if None in edits else [e() for e in edits if e]
        for picture in pictures:
            if picture is not None and (resident := self._residents.get(picture)):
                if resident.filter != picture.filter:
                    self._placements.clear()
                elif _version(picture) == resident.version:
                    continue
                self._stale[resident.image] = resident
        self._edits_seen = version

    def _place_all(self, tables: list[QuadTable]) -> dict[QuadTable, Placement[Store]]:
        """Make room for the pictures that are new, or for none if that fails."""
        admitted: list[Picture] = []
        placements = {}
        try:
            for table in tables:
                if len(table.pictures) <= _FEW:
                    placements[table] = self._place(table, admitted)
                else:
                    placement = self._placements.get(table) or self._place(table, admitted)
                    placements[table] = self._placements[table] = placement
            if admitted or self._has_evicted:
                self.atlas.fit()
                self._has_evicted = False
        except DeviceError:
            self._placements.clear()
            for picture in admitted:
                self._residents.discard(picture)
            raise
        return placements

    def _place(self, table: QuadTable, admitted: list[Picture]) -> Placement[Store]:
        """Say where a table's pictures are, and note those that had to be admitted for it."""
        numbers: dict[Store, int] = {}
        by_picture, is_filtered = [], False
        for picture in table.pictures.values():
            if (resident := self._residents.get(picture)) is None:
                resident = self._admit(picture)
                admitted.append(picture)
            by_picture.append(numbers.setdefault(resident.store, len(numbers)))
            is_filtered = is_filtered or picture.filter == "linear"
        by_row = None
        if len(numbers) > 1:
            by_image = np.zeros(max(table.pictures) + 1, np.intp)
            by_image[list(table.pictures)] = by_picture
            by_row = by_image.take(table.quads["image"].astype(np.intp))
        return Placement(list(numbers), by_row, is_filtered)

    def _admit(self, picture: Picture) -> _Resident:
        image = image_of(picture)
        if not isinstance(picture, Texture):
            resident = _Resident(image, Surface(self._context, picture.size))
        elif max(picture.size) > self.atlas.page_size:
            resident = _Resident(image, Large(allocate_pages(self._context, picture.size)))
        else:
            resident = _Resident(image, self.atlas, self.atlas.packer.place(picture.size))
        self._stale[image] = resident
        return self._residents.add(picture, resident)

    def _evict(self, resident: _Resident) -> None:
        if self._stale.get(resident.image) is resident:  # Else a new picture has its number.
            del self._stale[resident.image]
        if not isinstance(resident.store, Atlas):
            resident.store.release()
        elif resident.spot is not None:
            self.atlas.packer.free(resident.spot)
            self._has_evicted = True

    def _update(self, pictures: Pictures) -> int:
        """Upload the rows and the pixels of stale pictures, and return the bytes of pixels."""
        self._write_rows({n: p for n, p in pictures.items() if self._stale[n].filter != p.filter})
        uploaded = 0
        for image, picture in pictures.items():
            if isinstance(picture, Texture):
                uploaded += _upload(picture, self._stale[image])
            del self._stale[image]
        return uploaded

    def _write_rows(self, pictures: Pictures) -> None:
        if not pictures:
            return
        first, stop = min(pictures), max(pictures) + 1
        if stop > len(self._rows):
            self._rows = np.resize(self._rows, (2 * stop, 2, 4))
        filters = {image: picture.filter for image, picture in pictures.items()}
        self._rows[list(pictures)] = [
            ((*self._stale[image].corner, filters[image] == "linear"), (*picture.size, 0, 0))
            for image, picture in pictures.items()
        ]
        self._table.write(self._rows.reshape(-1, 4), slice(2 * first, 2 * stop))
        for image in pictures:
            self._stale[image].filter = filters[image]


def _version(picture: Picture) -> int | None:
    return changes_of(picture).version if isinstance(picture, Texture) else None


def _upload(texture: Texture, resident: _Resident) -> int:
    """Upload what has been written since the GPU's version, and return the bytes."""
    regions, version = changes_of(texture).since(resident.version, (0, 0, *texture.size))
    left, top, page = resident.corner
    uploaded = 0
    for x, y, width, height in set(regions):
        patch = np.ascontiguousarray(texels(texture)[y : y + height, x : x + width])
        resident.store.pages.write(patch, (left + x, top + y, page, width, height, 1))
        uploaded += patch.nbytes
    resident.version = version
    return uploaded
