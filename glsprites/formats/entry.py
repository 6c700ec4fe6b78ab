"""Typed access to a record of a description file, with errors that say where the record is."""

import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from glsprites.errors import AssetError
from glsprites.formats.parsing import RepeatedKeys

_LARGEST = 2**32
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel = 1  # A binary property list may hold one list many times over, at each level.


class Entry:
    """A JSON object, an XML element's attributes or a group of key-value lines.

    `where` starts every message, as in `"hero.json: frame 'walk_0'"`. Numbers and flags may be
    spelled as text. A null field counts as missing, as does an empty number or flag, and one with
    no `default` is required. The `optional_` methods are for fields that drawing can do without.
    """

    def __init__(self, fields: object, where: str) -> None:
        if not isinstance(fields, dict):
            raise AssetError(f"{where}: expected an object, not {_BRIEF.repr(fields)}")
        self.fields: Mapping[str, Any] = fields
        self.where = where

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def error(self, message: str) -> AssetError:
        """Return an error about this entry, for the caller to raise."""
        return AssetError(f"{self.where}: {message}")

    def text(self, key: str, default: str | None = None) -> str:
        """Return a string."""
        value = self._get(key, default)
        if not isinstance(value, str):
            raise self._wrong(key, "text")
        return value

    def number(self, key: str, default: float | None = None) -> float:
        """Return a number within ±2³²."""
        return self._number(key, self._filled(key, default), "a number")

    def integer(self, key: str, default: int | None = None, *, minimum: int | None = None) -> int:
        """Return a whole number within ±2³². One written as 3.0 counts."""
        value = self._integer(key, self._filled(key, default), "a whole number")
        if minimum is not None and value < minimum:
            raise self._wrong(key, f"at least {minimum}")
        return value

    def integers(self, key: str, count: int, default: str | None = None) -> tuple[int, ...]:
        """Return `count` whole numbers from text such as `"3, 4"`."""
        wanted = f"{count} whole numbers with commas between"
        parts = self._parts(key, count, default, wanted)
        return tuple(self._integer(key, part, wanted) for part in parts)

    def numbers(self, key: str, count: int, default: str | None = None) -> tuple[float, ...]:
        """Return `count` numbers from text such as `"3, 4.5"` or `"{{0, 0}, {3, 4.5}}"`."""
        wanted = f"{count} numbers with commas between"
        parts = self._parts(key, count, default, wanted)
        return tuple(self._number(key, part.strip("{} \t\n"), wanted) for part in parts)

    def flag(self, key: str, default: bool = False) -> bool:
        """Return true or false, which may also be written as 1 or 0."""
        if (flag := _flag(self._filled(key, default))) is None:
            raise self._wrong(key, "true or false")
        return flag

    def array(self, key: str) -> list[Any]:
        """Return a list as it is; an empty one if it is missing."""
        value = self._get(key, [])
        if not isinstance(value, list):
            raise self._wrong(key, "a list")
        return value

    def child(self, key: str, default: dict[str, Any] | None = None) -> "Entry":
        """Return a nested object."""
        return Entry(self._get(key, default), f"{self.where}: {key}")

    def children(self, key: str) -> Iterator["Entry"]:
        """Yield the objects of a list; none if it is missing."""
        for index, fields in enumerate(self.array(key)):
            yield Entry(fields, f"{self.where}: {key}[{index}]")

    def optional_text(self, key: str) -> str:
        """Return a string, or an empty one if the field holds anything else."""
        return value if isinstance(value := self.fields.get(key), str) else ""

    def optional_integer(self, key: str, default: int) -> int:
        """Return the nearest whole number, or `default` if the field holds no number."""
        try:
            return round(self.number(key, default))
        except AssetError:
            return default

    def optional_flag(self, key: str) -> bool:
        """Return whether the field holds true."""
        return bool(_flag(self.fields.get(key)))

    def optional_child(self, key: str) -> "Entry":
        """Return a nested object, or an empty one if the field holds anything else."""
        return entry_or_empty(self.fields.get(key), f"{self.where}: {key}")

    def members(self) -> list[tuple[str, Any]]:
        """Return every key and value in the file's order, repeated keys included."""
        fields = self.fields
        return fields.pairs if isinstance(fields, RepeatedKeys) else list(fields.items())

    def _get(self, key: str, default: object) -> Any:
        value = self.fields.get(key)
        if value is None and default is None:
            raise self.error(f"{key!r} is missing")
        return default if value is None else value

    def _filled(self, key: str, default: object) -> Any:
        value = self._get(key, default)
        return default if value == "" and default is not None else value

    def _parts(self, key: str, count: int, default: str | None, wanted: str) -> list[str]:
        parts = (self.text(key, default) or default or "").split(",", count)
        if len(parts) != count:
            raise self._wrong(key, wanted)
        return parts

    def _number(self, key: str, value: Any, wanted: str) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise self._wrong(key, wanted) from None
        if isinstance(value, bool) or not -_LARGEST <= number <= _LARGEST:
            raise self._wrong(key, f"{wanted} within ±{_LARGEST:,}")
        return number

    def _integer(self, key: str, value: Any, wanted: str) -> int:
        number = self._number(key, value, wanted)
        if not number.is_integer():
            raise self._wrong(key, wanted)
        return int(number)

    def _wrong(self, key: str, wanted: str) -> AssetError:
        return self.error(f"{key!r} must be {wanted}, not {_BRIEF.repr(self.fields.get(key))}")


def entry_or_empty(fields: object, where: str) -> Entry:
    """Return an entry. What is no object lacks every field, and so is just one bad item."""
    return Entry(fields if isinstance(fields, dict) else {}, where)


def _flag(value: object) -> bool | None:
    return _FLAGS.get(str(value).strip().lower()) if isinstance(value, str | int) else None
