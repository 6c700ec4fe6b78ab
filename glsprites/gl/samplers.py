"""The pictures that effects sample. Each is a whole GL texture, never a part of the atlas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias
from weakref import WeakKeyDictionary

from glsprites.gl.cache import Cache
from glsprites.gl.context import api
from glsprites.gl.context.api import GL
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import EFFECT_UNITS, PAGES_UNIT
from glsprites.gl.copying import Copier
from glsprites.gl.storage import BYTES, Store
from glsprites.gl.surface import Surface
from glsprites.model.pyramid import halved
from glsprites.model.texture import Picture, Texture, texels

Sampled: TypeAlias = tuple[Store, int]
"""A store, and the name of the sampler object that filters and repeats it."""

_SHRINKING = {"nearest": api.NEAREST, "mipmap": api.LINEAR_MIPMAP_LINEAR}  # The rest are linear.


@dataclass(slots=True)
class _Copy:
    store: Store
    version: int | None = None


class Samplers:
    """What one context holds for effects. `store_of` gives that of any picture but a texture."""

    def __init__(
        self, context: Context, copier: Copier, store_of: Callable[[Picture], Store]
    ) -> None:
        self._context, self._copier, self._store_of = context, copier, store_of
        self._upright: Cache[Picture, Surface] = Cache(Surface.release)
        self._copies: Cache[Texture, _Copy] = Cache(lambda copy: copy.store.release())
        self._objects: dict[int, int] = {}  # By GL's filter for shrinking.
        self._levels_made: WeakKeyDictionary[Store, int] = WeakKeyDictionary()  # At what version.

    def prepare(self, pictures: set[Picture]) -> tuple[dict[Picture, Sampled], int]:
        """Bring some pictures up to date. Return what samples each, and the bytes uploaded."""
        self._copies.collect()
        self._upright.collect()
        sampled, uploaded = {}, 0
        for picture in pictures:
            filter = picture.filter
            if isinstance(picture, Texture):
                copy = self._copies.get(picture) or self._copies.add(
                    picture, _Copy(Store(self._context, picture.size))
                )
                copy.version, size = copy.store.follow(picture, copy.version)
                store, uploaded = copy.store, uploaded + size
            else:
                store = self._store_of(picture)
            is_as_promised = not (store.is_flipped or store.is_premultiplied or filter == "mipmap")
            if store.is_hosts and not is_as_promised:
                store = self._upright_copy(picture, store)
            if filter == "mipmap" and self._levels_made.get(store) != store.changes.version:
                uploaded += self._make_levels(picture, store)
            sampled[picture] = store, self._object(_SHRINKING.get(filter, api.LINEAR))
        return sampled, uploaded

    def release(self) -> None:
        """Free all GPU memory."""
        self._copies.release()
        self._upright.release()
        while self._objects:
            self._context.gl.delete("Samplers", self._objects.popitem()[1])

    def _upright_copy(self, picture: Picture, hosts: Store) -> Surface:
        """Copy a host's texture, since an effect's own `texture()` cannot be told how it lies."""
        surface = self._upright.get(picture) or self._upright.add(
            picture, Surface(self._context, picture.size)
        )
        self._copier.copy(hosts, hosts.written, surface, straight=True)
        surface.note_change(hosts.written)
        return surface

    def _make_levels(self, picture: Picture, store: Store) -> int:
        """Give a picture's store OpenGL's own mipmaps, and return the bytes uploaded."""
        gl, uploaded = self._context.gl, 0
        store.use(PAGES_UNIT)
        gl.take_error()
        if isinstance(picture, Texture):  # OpenGL would not weight its straight colours by alpha.
            pixels, (width, height), (internal, *layout) = texels(picture), picture.size, BYTES
            for level in range(1, max(picture.size).bit_length()):
                size = width, height = max(width // 2, 1), max(height // 2, 1)
                pixels = halved(pixels, size, range(width), range(height))
                gl.TexImage2D(
                    api.TEXTURE_2D, level, internal, *size, 0, *layout, pixels.ctypes.data
                )
                uploaded += pixels.nbytes
        else:
            gl.GenerateMipmap(api.TEXTURE_2D)
        gl.check(f"make mipmaps of {picture.width}x{picture.height} pixels")
        self._levels_made[store] = store.changes.version
        return uploaded

    def _object(self, filter: int) -> int:
        if filter not in self._objects:
            enlarging = api.NEAREST if filter == api.NEAREST else api.LINEAR
            self._objects[filter] = self._context.gl.sampler(filter, enlarging, api.REPEAT)
        return self._objects[filter]


def bind(gl: GL, sampled: list[Sampled]) -> None:
    """Put stores on the effects' texture units, in order."""
    for unit, (store, sampler) in zip(EFFECT_UNITS, sampled, strict=False):
        store.use(unit)
        gl.BindSampler(unit, sampler)
