"""Loads something again whenever a file that went into it is saved.

Python raises an audit event for each file that it opens and each folder that it lists. An audit
hook therefore finds an atlas's pages and a map's tilesets with no help from the readers.
"""

import functools
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from glsprites.cli.options import explained

T = TypeVar("T")
Stamps: TypeAlias = dict[Path, tuple[int, ...] | None]

_READING_EVENTS = ("open", "os.listdir", "os.scandir")


class Watched(Generic[T]):
    """Holds the last good result of `load` as `value`. The first load raises as usual.

    `error` says why the latest load failed, and `warnings` are those of `value`.
    """

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self._read: Stamps = {}
        self._latest: Stamps = {}
        self.error: str | None = None
        self._try()

    def poll(self) -> None:
        """Load again if a file has changed, and has then stayed the same since the last poll."""
        before, self._latest = self._latest, {path: _stamp(path) for path in self._read}
        if before == self._latest != self._read:
            # The old files stay watched: a failure may come before it reaches them.
            self._read = dict(self._latest)
            try:
                self._try()
            except (OSError, ValueError) as error:
                self.error = explained(error)

    def _try(self) -> None:
        read: Stamps = {}
        try:
            with _noting(read), warnings.catch_warnings(record=True, action="always") as caught:
                self.value = self._load()
        finally:
            self._read |= read
        self._read, self.error = read, None
        self.warnings = [str(each.message) for each in caught if each.category is UserWarning]


@contextmanager
def _noting(read: Stamps) -> Iterator[None]:
    """Stamp each path just before it is read, so that a save during the load is not missed."""
    _listeners().append(read)
    try:
        yield
    finally:
        _listeners().pop()


@functools.cache
def _listeners() -> list[Stamps]:
    """Install the hook. Python cannot remove one, so there is one for the whole process."""
    listeners: list[Stamps] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if listeners and event in _READING_EVENTS and isinstance(arguments[0], str | os.PathLike):
            path = Path(arguments[0])
            listeners[-1].setdefault(path, _stamp(path))

    sys.addaudithook(hook)
    return listeners


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
