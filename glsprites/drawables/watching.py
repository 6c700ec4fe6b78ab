"""Fields that are properties, and yet behave as plain attributes do.

A `Sprite` keeps its packed single until a field is set, and noticing that takes a property. But
programs also treat the fields as plain attributes: they read and set them through `vars(sprite)`,
and declare them in dataclasses. This module keeps all that working.
"""

import inspect
from collections.abc import Callable, Iterator, MutableMapping
from operator import attrgetter
from typing import Any

from glsprites.batch.memo import Memo


class Watched(property):
    """A field whose value is in the attribute `stored`. Its setter sets `kept` to None."""

    def __init__(self, stored: str, kept: str, setter: Callable[[Any, Any], None]) -> None:
        super().__init__(attrgetter(stored), setter, lambda owner: delattr(owner, stored))
        self.stored, self.kept = stored, kept


class _Unwatched:
    """Hides a watched field from a subclass, whose instances then hold it as a plain attribute."""

    def __get__(self, owner: object, kind: type) -> None:
        raise AttributeError("the field has not been set")


class _HasDict:
    """Gives its subclasses a real `__dict__`."""


_real_dict = vars(_HasDict)["__dict__"].__get__


class HasWatchedFields(_HasDict):
    """The base of a class with `Watched` fields."""

    def __init_subclass__(cls, **options: Any) -> None:
        """Stop watching where that would change how a subclass behaves.

        A dataclass would take a property for the default of a field that it declares. And a mixin
        that comes first among the bases brings its own `__dict__`, which shows the stored names.
        """
        super().__init_subclass__(**options)
        first_with_dict = next(base for base in cls.__mro__ if "__dict__" in vars(base))
        for name in _watched_fields(cls).keys() - vars(cls).keys():
            if name in inspect.get_annotations(cls) or first_with_dict is not HasWatchedFields:
                setattr(cls, name, _Unwatched())

    @property  # type: ignore[override]
    def __dict__(self) -> "_Attributes":
        return _Attributes(self)

    @__dict__.setter
    def __dict__(self, attributes: dict[str, Any]) -> None:
        attributes = dict(attributes)
        _real_dict(self).clear()
        vars(self).update(attributes)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *vars(self)})

    def __getstate__(self) -> object:
        """Leave what is kept out of a pickle or a copy, for which it may be wrong."""
        _Attributes(self).forget()
        return super().__getstate__()


@Memo
def watches_all(kind: type) -> bool:
    """Say whether a class still watches every field that any of its bases does."""
    watched = _watched_fields(kind).keys()
    return all(_watched_fields(base).keys() <= watched for base in kind.__mro__)


def _watched_fields(kind: type) -> dict[str, Watched]:
    members = {name: member for base in kind.__mro__[::-1] for name, member in vars(base).items()}
    return {name: member for name, member in members.items() if isinstance(member, Watched)}


_watched_fields_of = Memo(_watched_fields)


class _Attributes(MutableMapping[str, Any]):
    """What `vars` gives: a live view of the attributes, with each field under its own name."""

    def __init__(self, owner: HasWatchedFields) -> None:
        fields = _watched_fields_of(type(owner))
        self._real = _real_dict(owner)
        self._stored = {name: field.stored for name, field in fields.items()}
        self._kept = {field.kept for field in fields.values()}

    def __getitem__(self, name: str) -> Any:
        return None if name in self._kept else self._real[self._stored.get(name, name)]

    def __setitem__(self, name: str, value: Any) -> None:
        self._real[self._stored.get(name, name)] = value
        self.forget()

    def __delitem__(self, name: str) -> None:
        del self._real[self._stored.get(name, name)]

    def __iter__(self) -> Iterator[str]:
        names = {stored: name for name, stored in self._stored.items()}
        return iter([names.get(stored, stored) for stored in self._real])

    def __len__(self) -> int:
        return len(self._real)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __or__(self, other: dict[str, Any]) -> dict[str, Any]:
        return dict(self) | other

    def copy(self) -> dict[str, Any]:
        return dict(self)

    def forget(self) -> None:
        """Throw away what the owner keeps."""
        self._real.update(dict.fromkeys(self._kept))
