"""A record of recent edits, so that each device uploads only what it has not seen."""

from collections import deque
from typing import Generic, TypeVar

Region = TypeVar("Region")


class ChangeLog(Generic[Region]):
    """The regions most recently written to, and a version that counts every write."""

    REMEMBERED = 256

    def __init__(self) -> None:
        self.version = 0
        self._recent: deque[Region] | None = None  # Most logs are never written to.

    def add(self, region: Region) -> None:
        """Note that `region` has changed."""
        if self._recent is None:
            self._recent = deque(maxlen=self.REMEMBERED)
        self._recent.append(region)
        self.version += 1

    def since(self, version: int | None, whole: Region) -> list[Region]:
        """Return what changed after `version`: `[whole]` if that is None or too long ago."""
        if version == self.version:
            return []
        if version is None or self.version - version > self.REMEMBERED:
            return [whole]
        regions = list(self._recent or ())[version - self.version :]
        return [whole] if whole in regions else list(dict.fromkeys(regions))
