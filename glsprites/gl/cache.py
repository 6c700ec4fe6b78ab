"""Ties GPU objects to the lives of the CPU objects that they stand for."""

from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import ref

Owner = TypeVar("Owner")
Copy = TypeVar("Copy")


class Cache(Generic[Owner, Copy]):
    """A weak mapping whose values are released at `collect`, since a finalizer must not call GL."""

    def __init__(self, release: Callable[[Copy], None]) -> None:
        self._release = release
        self._copies: dict[ref[Owner], Copy] = {}
        self._dropped: list[ref[Owner]] = []

    def __getitem__(self, owner: Owner) -> Copy:
        return self._copies[ref(owner)]

    def get(self, owner: Owner) -> Copy | None:
        """Return the owner's copy, if it has one."""
        return self._copies.get(ref(owner))

    def items(self) -> list[tuple[Owner, Copy]]:
        """Return every owner that is alive, with its copy."""
        pairs = [(owner(), copy) for owner, copy in self._copies.items()]
        return [(owner, copy) for owner, copy in pairs if owner is not None]

    def add(self, owner: Owner, copy: Copy) -> Copy:
        """Keep and return `copy`."""
        self._copies[ref(owner, self._dropped.append)] = copy
        return copy

    def discard(self, owner: Owner) -> None:
        """Release the owner's copy now."""
        self._release(self._copies.pop(ref(owner)))

    def collect(self) -> None:
        """Release the copies whose owners are gone."""
        while self._dropped:
            self._release(self._copies.pop(self._dropped.pop()))

    def release(self, how: Callable[[Copy], None] | None = None) -> None:
        """Release every copy, in the usual way unless another is given."""
        while self._copies:
            (how or self._release)(self._copies.popitem()[1])
        self._dropped.clear()
