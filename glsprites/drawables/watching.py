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
    """A field whose value is in the attribute `stored`.

    `kept` names the attributes that hold what is worked out from it. None in them means nothing.
    """

    def __init__(
        self, stored: str, kept: tuple[str, ...], setter: Callable[[Any, Any], None]
    ) -> None:
        super().__init__(attrgetter(stored), setter, lambda owner: delattr(owner, stored))
        self.stored, self.kept = stored, kept


class _Unwatched:
    """Hides a watched field from a subclass, whose instances then hold it as a plain attribute."""

    def __init__(self, name: str, field: Watched) -> None:
        self._name, self._stored = name, field.stored

    def __get__(self, owner: object, kind: type) -> Any:
        if not hasattr(owner, self._stored):  # It is there if the owner's class has been changed.
            raise AttributeError(f"{kind.__name__} has no attribute {self._name!r}")
        return getattr(owner, self._stored)


class _HasDict:
    """Gives its subclasses a real `__dict__`."""


_real_dict = vars(_HasDict)["__dict__"].__get__


class HasWatchedFields(_HasDict):
    """The base of a class with `Watched` fields."""

    def __init_subclass__(cls, **options: Any) -> None:
        """Stop watching where that would change how a subclass behaves.

        A later base may define the field itself. A dataclass would take a property for the default
        of a field that it declares. And a mixin that comes first among the bases brings its own
        `__dict__`, which would show the stored names.
        """
        super().__init_subclass__(**options)
        first_with_dict = next(base for base in cls.__mro__ if "__dict__" in vars(base))
        for name, field in _watched_fields(cls).items():
            members = [vars(base)[name] for base in cls.__mro__ if name in vars(base)]
            if len(members) > 1:
                setattr(cls, name, members[1])
            elif name not in vars(cls) and (
                name in inspect.get_annotations(cls) or first_with_dict is not HasWatchedFields
            ):
                setattr(cls, name, _Unwatched(name, field))

    @property
    def __dict__(self) -> "_Attributes":
        return _Attributes(self)

    @__dict__.setter
    def __dict__(self, attributes: dict[str, Any]) -> None:
        attributes = dict(attributes)
        _real_dict(self).clear()
        vars(self).update(attributes)

    def __getstate__(self) -> object:
        """Give a pickle or a copy the fields' own names, and nothing that is kept."""
        state = super().__getstate__()  # With slots, it is a pair.
        return (vars(self).copy(), state[1]) if isinstance(state, tuple) else vars(self).copy()


def watches_all(kind: type, base: type) -> bool:
    """Say whether a subclass still has every watched field of a base."""
    return all(getattr(kind, name, None) is getattr(base, name) for name in _names(base)[0])


def _watched_fields(kind: type) -> dict[str, Watched]:
    members = {name: member for base in kind.__mro__[::-1] for name, member in vars(base).items()}
    return {name: member for name, member in members.items() if isinstance(member, Watched)}


@Memo
def _names(kind: type) -> tuple[dict[str, str], dict[str, str], dict[str, None]]:
    """Return where each field is stored, the reverse of that, and None for each kept attribute."""
    fields = _watched_fields(kind)
    stored = {name: field.stored for name, field in fields.items()}
    everywhere = [each for base in kind.__mro__ for each in _watched_fields(base).values()]
    kept = dict.fromkeys(name for field in everywhere for name in field.kept)
    return stored, {place: name for name, place in stored.items()}, kept


# Type checkers take `dict` for a subclass of `MutableMapping`, and so refuse this order of bases.
_Dict: Any = dict


class _Attributes(MutableMapping[str, Any], _Dict):  # type: ignore[misc]
    """What `vars` gives: a live view of the attributes, with each field under its own name.

    It is a `dict` as well, filled once, for code that insists on one.
    """

    def __init__(self, owner: HasWatchedFields) -> None:
        self._real = _real_dict(owner)
        self._stored, self._shown, self._nothing_kept = _names(type(owner))
        _Dict.update(self, self.copy())

    def __getitem__(self, name: str) -> Any:
        return None if name in self._nothing_kept else self._real[self._stored.get(name, name)]

    def __setitem__(self, name: str, value: Any) -> None:
        self.update({name: value})

    def __delitem__(self, name: str) -> None:
        del self._real[self._stored.get(name, name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self._real)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)

    def __ior__(self, other: Any) -> "_Attributes":
        self.update(other)
        return self

    def update(self, *others: Any, **more: Any) -> None:
        given = dict(*others, **more)
        self._real.update(zip(map(self._stored.get, given, given), given.values(), strict=True))
        self._real.update(self._nothing_kept)

    def copy(self) -> dict[str, Any]:
        names: Iterator[Any] = map(self._shown.get, self._real, self._real)
        return dict(zip(names, self._real.values(), strict=True)) | self._nothing_kept
