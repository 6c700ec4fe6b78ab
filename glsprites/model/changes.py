"""A record of recent edits, so that each device uploads only what it has not seen."""

import threading
from collections import deque
from itertools import islice
from typing import Any, Generic, TypeVar

Region = TypeVar("Region")

_lock = threading.RLock()  # One for all logs, because a log that held its own could not be pickled.


class ChangeLog(Generic[Region]):
    """The regions most recently written to, and a version that counts every write."""

    REMEMBERED = 256

    def __init__(self) -> None:
        self.version = 0
        self._recent: deque[Region] | None = None  # Most logs are never written to.

    def add(self, region: Region) -> None:
        """Note that `region` has changed."""
        with _lock:
            if self._recent is None:
                self._recent = deque(maxlen=self.REMEMBERED)
            self._recent.append(region)
            self.version += 1

    def since(self, version: int | None, whole: Region) -> tuple[list[Region], int]:
        """Return what changed after `version`, and the version that this brings a reader to.

        The regions are `[whole]` if `version` is None or too long ago.
        """
        with _lock:
            latest = self.version
            if version is None or latest - version > self.REMEMBERED:
                return [whole], latest
            regions = list(islice(reversed(self._recent or ()), latest - version))
        return [whole] if whole in regions else regions, latest

    def __getstate__(self) -> dict[str, Any]:
        """Give a pickle or a deep copy a snapshot, since another thread may be adding regions."""
        with _lock:
            return vars(self) | {"_recent": self._recent and self._recent.copy()}
