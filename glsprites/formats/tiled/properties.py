"""Tiled's custom properties and colours, as Python values."""

import re
from pathlib import Path
from typing import Any

from glsprites.checks.values import RGBA
from glsprites.formats.entry import Entry

_COLOR = re.compile(r"#?([0-9a-f]{2})?([0-9a-f]{6})", re.IGNORECASE)


def read_color(entry: Entry, key: str) -> RGBA | None:
    """Return a colour written as `#RRGGBB` or `#AARRGGBB`, or None if there is none."""
    if not (text := entry.text(key, "").strip()):
        return None
    if not (match := _COLOR.fullmatch(text)):
        raise entry.error(f"{key!r} must be #RRGGBB or #AARRGGBB, not {text[:20]!r}")
    red, green, blue, alpha = bytes.fromhex(match[2] + (match[1] or "ff"))
    return red, green, blue, alpha


def read_class(entry: Entry) -> str:
    """Return an object's or a tile's class, which all but Tiled 1.9 write as its type."""
    return entry.text("class", "") or entry.text("type", "")


def read_properties(owner: Entry, folder: Path) -> dict[str, Any]:
    """Return the properties of anything in a file that lies in `folder`."""
    if isinstance(plain := owner.fields.get("properties"), dict):  # JSON before Tiled 1.2.
        types = owner.child("propertytypes", {}).fields
        listed = [{"name": name, "type": types.get(name), "value": plain[name]} for name in plain]
        owner = Entry({"properties": listed}, owner.where)
    properties = {}
    for entry in owner.children("properties"):
        name = entry.text("name")
        properties[name] = _value(Entry(entry.fields, f"{owner.where}: property {name!r}"), folder)
    return properties


def _value(entry: Entry, folder: Path) -> Any:
    value = entry.fields.get("value", "")
    match entry.text("type", "string"):
        case "int" | "object":
            return entry.integer("value")
        case "float":
            try:
                return float(value)  # Entry.number is for sizes, and refuses large numbers.
            except (TypeError, ValueError, OverflowError):
                raise entry.error(f"'value' must be a number, not {value!r:.40}") from None
        case "bool":
            return entry.flag("value")
        case "color":
            return read_color(entry, "value")
        case "file":
            return folder / entry.text("value") if value else None
        case "class":
            return value if isinstance(value, dict) else read_properties(entry, folder)
        case "list":
            return [_value(item, folder) for item in entry.children("value")] if value else []
    return value
