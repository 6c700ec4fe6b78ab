"""Keeps a device's copy of every picture: in the atlas if it fits a page, else on its own."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import moderngl
import numpy as np

from glsprites.batch.quads import PLACE
from glsprites.checks.values import Array
from glsprites.errors import DeviceError
from glsprites.gl.cache import Cache
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import PAGES_UNIT
from glsprites.gl.packing import Packer, Spot
from glsprites.gl.storage import allocate_pages
from glsprites.gl.surface import Surface
from glsprites.model.texture import PAGE_SIZE, Picture, RenderTarget, Texture

_pack_place = struct.Struct("<6H").pack


class Atlas:
    """The pages that small textures share: one array texture, so that they share a draw call."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.page_size = min(PAGE_SIZE, context.max_size)
        self.packer = Packer(self.page_size)
        self.pages = allocate_pages(context, (self.page_size, self.page_size))

    def fit(self) -> None:
        """Grow or shrink to hold the pages in use, copying them on the GPU."""
        needed = max(self.packer.page_count, 1)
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
class Single:
    """A texture that is too large for the atlas."""

    pages: moderngl.TextureArray

    def release(self) -> None:
        """Free the GPU memory."""
        self.pages.release()


Store: TypeAlias = Atlas | Single | Surface
"""What holds a picture. Quads can share a draw call only if they share a store."""


@dataclass(eq=False, slots=True)
class _Resident:
    store: Store
    spot: Spot | None = None
    x: int = 0
    y: int = 0
    page: int = 0
    version: int | None = None


class Textures:
    """The pictures that one context holds."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.atlas = Atlas(context)
        self._residents: Cache[Picture, _Resident] = Cache(self._evict)

    def prepare(self, pictures: Iterable[Picture]) -> int:
        """Bring the pictures' copies up to date, and return the number of bytes uploaded."""
        self._residents.collect()
        stale, admitted = [], []
        try:
            for picture in pictures:
                if (resident := self._residents.get(picture)) is None:
                    resident = self._admit(picture)
                    admitted.append(picture)
                if isinstance(picture, Texture) and resident.version != picture._changes.version:
                    stale.append((picture, resident))
            self.atlas.fit()
        except DeviceError:
            for picture in admitted:
                self._residents.discard(picture)
            raise
        return sum(self._upload(texture, resident) for texture, resident in stale)

    def locate(self, pictures: Iterable[Picture]) -> tuple[Array, list[Store]]:
        """Return the `PLACE` and the store of each prepared picture."""
        places, stores = [], []
        for picture in pictures:
            at = self._residents[picture]
            filtered = picture._filter == "linear"
            places.append(_pack_place(at.x, at.y, *picture._size, at.page, filtered))
            stores.append(at.store)
        return np.frombuffer(b"".join(places), PLACE), stores

    def surface(self, target: RenderTarget) -> Surface:
        """Return the surface that holds a render target's pixels."""
        self._residents.collect()
        store = (self._residents.get(target) or self._admit(target)).store
        assert isinstance(store, Surface)
        return store

    def release(self) -> None:
        """Free all GPU memory."""
        self._residents.release()
        self.atlas.pages.release()

    def _admit(self, picture: Picture) -> _Resident:
        if not isinstance(picture, Texture):
            resident = _Resident(Surface(self._context, picture.size))
        elif max(picture.size) > self.atlas.page_size:
            resident = _Resident(Single(allocate_pages(self._context, picture.size)))
        else:
            spot = self.atlas.packer.place(picture.size)
            resident = _Resident(self.atlas, spot, spot.x, spot.shelf.y, spot.shelf.page)
        return self._residents.add(picture, resident)

    def _evict(self, resident: _Resident) -> None:
        if not isinstance(resident.store, Atlas):
            resident.store.release()
        elif resident.spot is not None:
            self.atlas.packer.free(resident.spot)

    def _upload(self, texture: Texture, at: _Resident) -> int:
        version = texture._changes.version
        uploaded = 0
        for x, y, width, height in texture._changes.since(at.version, (0, 0, *texture.size)):
            patch = np.ascontiguousarray(texture._pixels[y : y + height, x : x + width])
            at.store.pages.write(patch, (at.x + x, at.y + y, at.page, width, height, 1))
            uploaded += patch.nbytes
        at.version = version
        return uploaded
