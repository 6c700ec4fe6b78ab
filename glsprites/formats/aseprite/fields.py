"""Reads the little-endian fields of a binary record in order, and never past its end."""

import struct
from typing import Any

from glsprites.errors import AssetError


class Fields:
    """What is left of a record. `where` starts every message, as in `"hero.ase: frame 2"`."""

    def __init__(self, data: memoryview, where: str) -> None:
        self.rest = data
        self.where = where

    def error(self, message: str) -> AssetError:
        """Return an error about this record, for the caller to raise."""
        return AssetError(f"{self.where}: {message}")

    def take(self, count: int) -> memoryview:
        """Return the next `count` bytes, uncopied."""
        if not 0 <= count <= len(self.rest):
            raise self.error("it is cut off or damaged")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """Return the next values, by a format of the `struct` module."""
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def text(self) -> str:
        """Return a string that is led by its length."""
        return str(self.take(*self.unpack("H")), "utf-8", "replace")
