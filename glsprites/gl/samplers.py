"""The pictures that effects sample. Each is a whole GL texture, never a part of the atlas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from glsprites.gl.cache import Cache
from glsprites.gl.context import api
from glsprites.gl.context.api import GL
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import EFFECT_UNITS
from glsprites.gl.storage import Store
from glsprites.model.texture import Picture, Texture

Sampled: TypeAlias = tuple[Store, int]
"""A store, and the name of the sampler object that filters and repeats it."""


@dataclass(slots=True)
class _Copy:
    store: Store
    version: int | None = None


class Samplers:
    """What one context holds for effects. `surface_of` gives a render target's store."""

    def __init__(self, context: Context, surface_of: Callable[[Picture], Store]) -> None:
        self._context, self._surface_of = context, surface_of
        self._copies: Cache[Texture, _Copy] = Cache(lambda copy: copy.store.release())
        self._objects: dict[int, int] = {}  # By GL's filter.

    def prepare(self, pictures: set[Picture]) -> tuple[dict[Picture, Sampled], int]:
        """Bring some pictures up to date. Return what samples each, and the bytes uploaded."""
        self._copies.collect()
        sampled, uploaded = {}, 0
        for picture in pictures:
            if isinstance(picture, Texture):
                copy = self._copies.get(picture) or self._copies.add(
                    picture, _Copy(Store(self._context, picture.size))
                )
                copy.version, size = copy.store.follow(picture, copy.version)
                store, uploaded = copy.store, uploaded + size
            else:
                store = self._surface_of(picture)
            filter = api.NEAREST if picture.filter == "nearest" else api.LINEAR
            sampled[picture] = store, self._object(filter)
        return sampled, uploaded

    def release(self) -> None:
        """Free all GPU memory."""
        self._copies.release()
        while self._objects:
            self._context.gl.delete("Samplers", self._objects.popitem()[1])

    def _object(self, filter: int) -> int:
        if filter not in self._objects:
            gl = self._context.gl
            name = self._objects[filter] = gl.generate("Samplers")
            for parameter in (api.MIN_FILTER, api.MAG_FILTER):
                gl.SamplerParameteri(name, parameter, filter)
            for parameter in (api.WRAP_S, api.WRAP_T):
                gl.SamplerParameteri(name, parameter, api.REPEAT)
        return self._objects[filter]


def bind(gl: GL, sampled: list[Sampled]) -> None:
    """Put stores on the effects' texture units, in order."""
    for unit, (store, sampler) in zip(EFFECT_UNITS, sampled, strict=False):
        store.use(unit)
        gl.BindSampler(unit, sampler)
