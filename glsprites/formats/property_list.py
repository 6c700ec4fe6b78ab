"""Reads Apple's property lists, XML or binary, within the limits of `parsing`."""

import io
import plistlib
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from glsprites.errors import AssetError, LimitError
from glsprites.formats.parsing import MAX_DEPTH, MAX_PARTS, read_bytes
from glsprites.formats.untidy_xml import read_untidy_xml

BINARY_SIGNATURE = b"bplist00"


def read_property_list(path: Path) -> Any:
    """Return the file's value. Numbers and flags in XML stay text, which `Entry` reads."""
    data = read_bytes(path)
    if data.startswith(BINARY_SIGNATURE):
        return _binary_value(path, data)
    root = read_untidy_xml(path)
    if root.tag != "plist" or not len(root):
        raise AssetError(
            f"{path}: expected a value in a <plist>, and this <{root.tag}> is not that"
        )
    return _xml_value(root[0])


def _xml_value(element: Element) -> Any:
    if element.tag == "dict":
        pairs = pairwise(element)
        return {key.text or "": _xml_value(value) for key, value in pairs if key.tag == "key"}
    if element.tag == "array":
        return [_xml_value(child) for child in element]
    return element.tag if element.tag in ("true", "false") else element.text or ""


class _Metered(io.BytesIO):
    """Stops a parser that reads far more than the file holds: binary objects may overlap."""

    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(data)
        self._path, self._bytes_left, self._reads_left = path, 2 * len(data), MAX_PARTS

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._bytes_left -= len(data)
        self._reads_left -= 1
        if self._reads_left < 0:
            raise LimitError(f"{self._path}: the file is past the limit of {MAX_PARTS:,} parts")
        if self._bytes_left < 0:
            raise AssetError(f"{self._path}: the property list's objects overlap")
        return data


def _binary_value(path: Path, data: bytes) -> Any:
    too_deep = LimitError(f"{path}: the nesting is past the limit of {MAX_DEPTH} levels")
    try:
        root = plistlib.load(_Metered(path, data), fmt=plistlib.FMT_BINARY)
    except RecursionError:
        raise too_deep from None
    except plistlib.InvalidFileException as error:
        if isinstance(error.__context__, AssetError):  # plistlib renames every ValueError.
            raise error.__context__ from None
        raise AssetError(f"{path}: the binary property list is malformed or cut off") from None
    # An object may be used many times, or hold itself, so each use counts as a part.
    level, parts = [root], 0
    for _ in range(MAX_DEPTH + 1):
        groups = [node for node in level if isinstance(node, dict | list)]
        parts += sum(map(len, groups))
        if parts > MAX_PARTS:
            raise LimitError(f"{path}: the file is past the limit of {MAX_PARTS:,} parts")
        level = [each for g in groups for each in (g.values() if isinstance(g, dict) else g)]
    if groups:
        raise too_deep
    return root
