"""Values that are worked out once for an object, and forgotten when the object goes."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar
from weakref import ref

Owner = TypeVar("Owner")
Value = TypeVar("Value")


class Memo(Generic[Owner, Value]):
    """Calls `make` once for each owner. A value must not refer to its owner, or neither goes.

    Owners are told apart by identity, because hashing a `Frame` takes longer than drawing it.
    A hot path may look `id(owner)` up in `known`, and call the memo only if it is not there.

    There is no lock. Threads that ask at once may each call `make`, but all get the first value.
    """

    def __init__(self, make: Callable[[Owner], Value]) -> None:
        self.known: dict[int, Value] = {}
        self._make = make
        self._watchers: dict[int, ref[Any]] = {}

    def __call__(self, owner: Owner) -> Value:
        key = id(owner)
        if key not in self.known:
            value = self._make(owner)
            self._watchers[key] = ref(owner, lambda _: self._forget(key))
            return self.known.setdefault(key, value)
        return self.known[key]

    def _forget(self, key: int) -> None:
        self.known.pop(key, None)
        self._watchers.pop(key, None)
