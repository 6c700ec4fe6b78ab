"""An element of a Tiled file, read as Tiled reads it: a bad optional field takes its default."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from glsprites.checks import values
from glsprites.checks.values import RGBA
from glsprites.errors import AssetError
from glsprites.formats.entry import Entry
from glsprites.formats.faults import skipping, warn

Value = TypeVar("Value")

_HEX_COLOR = re.compile(r"#?([0-9a-f]{2})?([0-9a-f]{6})", re.IGNORECASE)


class Record(Entry):
    """An `Entry` that forgives each field that has a default.

    An empty field counts as missing, and a malformed one is a warning.
    """

    def text(self, key: str, default: str | None = None) -> str:
        """Return a string. A number is taken as its digits."""
        if type(value := self.fields.get(key)) in (int, float):
            return str(value)
        return self._forgiven(super().text, key, default)

    def number(self, key: str, default: float | None = None) -> float:
        """Return a number within ±2³²."""
        return self._forgiven(super().number, key, default)

    def integer(self, key: str, default: int | None = None, *, minimum: int | None = None) -> int:
        """Return a whole number within ±2³²."""
        return self._forgiven(super().integer, key, default, minimum=minimum)

    def flag(self, key: str, default: bool = False) -> bool:
        """Return true or false."""
        return self._forgiven(super().flag, key, default)

    def word(self, key: str, words: Sequence[str]) -> str:
        """Return one of `words`; by default, the first."""
        if (word := self.text(key, words[0])) in words:
            return word
        warn(f"{self.where}: {key!r} must be one of {[*words]}, not {word[:40]!r}; it is ignored")
        return words[0]

    def opacity(self) -> float:
        """Return a layer's or an object's opacity, from 0 to 1."""
        return min(max(self.number("opacity", 1), 0), 1)

    def color(self, key: str) -> RGBA | None:
        """Return a colour written as `#AARRGGBB`, `#RRGGBB`, `#RGB` or a name, if there is one."""
        if not (text := self.text(key, "").strip()):
            return None
        if match := _HEX_COLOR.fullmatch(text):
            red, green, blue, alpha = bytes.fromhex(match[2] + (match[1] or "ff"))
            return red, green, blue, alpha
        try:
            return values.color(key, text)
        except ValueError:
            warn(f"{self.where}: {key!r} must be #AARRGGBB, not {text[:20]!r}; it is ignored")
            return None

    def child(self, key: str, default: dict[str, Any] | None = None) -> "Record":
        """Return a nested object. An empty list will do for an empty one."""
        value = self.fields.get(key)
        if default is not None and not isinstance(value, dict):
            if value:
                warn(f"{self.where}: {key!r} must be an object, not {value!r:.40}; it is ignored")
            return Record(default, f"{self.where}: {key}")
        return Record(super().child(key).fields, f"{self.where}: {key}")

    def children(self, key: str) -> Iterator["Record"]:
        """Yield the objects of a list, leaving out whatever else is there."""
        items = []
        if self.fields.get(key):
            with skipping("it is ignored"):
                items = self.array(key)
        for index, fields in enumerate(items):
            if isinstance(fields, dict):
                yield Record(fields, f"{self.where}: {key}[{index}]")
            else:
                warn(f"{self.where}: {key}[{index}] is not an object; it is left out")

    def _forgiven(
        self, read: Callable[..., Value], key: str, default: Value | None, **options: Any
    ) -> Value:
        if default is None:
            return read(key, **options)
        if self.fields.get(key) in (None, ""):
            return default
        try:
            return read(key, **options)
        except AssetError as error:
            warn(f"{error}; it is ignored")
            return default
