"""A picture whose pixels are in a host's own GL texture."""

from weakref import ref

from glsprites.checks import values
from glsprites.checks.values import Numbers
from glsprites.model.texture import Filter, Picture

_alive: "set[ref[WrappedTexture]]" = set()  # Unlike a WeakSet, it can be copied in any thread.


class WrappedTexture(Picture):
    """What `Device.wrap_texture` returns."""

    def __init__(
        self, name: int, size: Numbers, bottom_up: bool, premultiplied: bool, filter: Filter
    ) -> None:
        super().__init__(size, filter)
        self.name = values.integer("name", name, 0)
        if self.name >= 2**31:
            raise ValueError(f"name must be that of an OpenGL texture, not {name}")
        self.bottom_up, self.premultiplied = bool(bottom_up), bool(premultiplied)
        _alive.add(ref(self, _alive.discard))

    def __copy__(self) -> "WrappedTexture":
        return self  # The pixels are the host's, so a copied sprite shows the same ones.

    def __deepcopy__(self, memo: object) -> "WrappedTexture":
        return self

    def __reduce__(self) -> str:
        raise TypeError("a wrapped texture belongs to its device, and cannot be pickled")

    def __repr__(self) -> str:
        return f"<wrapped texture {self.name}, {self.width}x{self.height}>"


def all_wrapped() -> list[WrappedTexture]:
    """Return every device's wrapped textures. While there are none, no frame is searched."""
    return [texture for each in _alive.copy() if (texture := each())] if _alive else []
