"""Reads a description file as bytes, text, JSON, XML or a property list, within limits."""

import io
import json
import plistlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from glsprites.errors import AssetError, LimitError
from glsprites.formats.faults import warn

MAX_FILE_BYTES = 32 * 2**20
MAX_DEPTH = 100
MAX_PARTS = 2_000_000
"""The most brackets and keys in JSON, tags and attributes in XML, or lines in text."""

_HEAD_BYTES = 1024
_ROOT_TAG = re.compile(r"(?:<[?!][^>]*>\s*)*<(\w+)")
# A font's name and a glyph's own character are written unescaped, as in letter=""" or letter="<".
_RAW_ATTRIBUTE = re.compile(r'\s(?:face|letter|char)="(?:"|[^"]*+)"')
_BARE_AMPERSAND = re.compile(r"&(?!#?\w++;)")


class RepeatedKeys(dict[str, Any]):
    """A JSON object in which a key occurs twice. `pairs` holds every member, in order."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return the contents of a file of at most `limit` bytes."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise LimitError(f"{path}: the file is past the limit of {limit >> 20} MiB")
    return data


def read_head(path: Path) -> bytes:
    """Return enough of a file's start to tell its format by."""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def decoded(data: bytes) -> str:
    """Return Unicode bytes as text, with their line ends as they are, and U+FFFD for others."""
    return data.decode(json.detect_encoding(data), "replace")


def opening_of(data: bytes) -> str:
    """Return the text that a file starts with, after any blank space."""
    return decoded(data[:_HEAD_BYTES]).lstrip("\ufeff \t\r\n")


def root_tag(opening: str) -> str | None:
    """Return the name of the first element, if a file's opening is XML that reaches one."""
    return match[1] if (match := _ROOT_TAG.match(opening)) else None


def read_text(path: Path) -> str:
    """Return a file's text; see `decoded`."""
    return decoded(_uncrowded(path, b"\n\r"))


def read_json(path: Path) -> Any:
    """Return a JSON file's value. Strings may hold raw newlines, as Aseprite's user data does."""
    text = decoded(_uncrowded(path, b"[{:"))
    try:
        root = json.loads(text, object_pairs_hook=_json_object, strict=False)
    except RecursionError:
        raise _too_deep(path) from None
    except ValueError as error:
        raise AssetError(f"{path}: the JSON is malformed or cut off ({error})") from None
    _check_depth(path, [root] if isinstance(root, dict | list) else [], _json_containers)
    _warn_of_lost_letters(path, text)
    return root


def read_xml(path: Path, *, is_untidy: bool = False) -> Element:
    """Return an XML file's root, even if its encoding is misstated or unknown to the parser.

    A file that `is_untidy` may also have unescaped text, as some font and atlas exporters write
    and their engines take.
    """
    data = _uncrowded(path, b"<=")
    try:
        root = _parsed_xml(path, data)
    except AssetError:
        text = decoded(data)
        if is_untidy:
            text = _RAW_ATTRIBUTE.sub("", text.strip(" \t\r\n\0"))
            root = _parsed_xml(path, _BARE_AMPERSAND.sub("&amp;", text))
        else:
            root = _parsed_xml(path, text)
            _warn_of_lost_letters(path, text)
    _check_depth(path, [root], iter)
    return root


def read_property_list(path: Path) -> Any:
    """Return the value in one of Apple's property lists, XML or binary."""
    data = _uncrowded(path, b"<").lstrip()
    try:
        format = plistlib.FMT_BINARY if data.startswith(b"bplist") else plistlib.FMT_XML
        return plistlib.load(_ReadTwice(data), fmt=format)
    except Exception as error:  # plistlib raises whatever its bad value does.
        raise AssetError(f"{path}: cannot read the property list ({error})") from None


class _ReadTwice(io.BytesIO):
    """Ends once it has given twice its size, since a binary property list's objects may overlap."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._left = 2 * len(data)

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size) if self._left > 0 else b""
        self._left -= len(data)
        return data


def _uncrowded(path: Path, marks: bytes) -> bytes:
    """Return a file's bytes, unless parsing would make far more objects than any real file."""
    data = read_bytes(path)
    if sum(map(data.count, marks)) > MAX_PARTS:
        raise LimitError(f"{path}: the file is past the limit of {MAX_PARTS:,} parts")
    return data


def _warn_of_lost_letters(path: Path, text: str) -> None:
    if (first := text.find("\N{REPLACEMENT CHARACTER}")) >= 0:
        line = text.count("\n", 0, first) + 1
        warn(f"{path}: line {line} is not UTF-8, so some letters are lost; save it as UTF-8")


def _parsed_xml(path: Path, contents: bytes | str) -> Element:
    """A DOCTYPE may name a DTD, which is never fetched."""

    def check_doctype(name: str, system: object, public: object, has_declarations: int) -> None:
        if has_declarations:
            raise ValueError("its DOCTYPE declares entities or defaults; remove them")

    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = check_doctype
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(contents, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise AssetError(f"{path}: cannot read the XML ({error})") from None
    return builder.close()


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    return members if len(members) == len(pairs) else RepeatedKeys(pairs)


def _json_containers(node: dict[str, Any] | list[Any]) -> list[Any]:
    children = node.values() if isinstance(node, dict) else node
    return [child for child in children if isinstance(child, (dict, list))]


def _check_depth(path: Path, level: list[Any], children: Callable[[Any], Iterable[Any]]) -> None:
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in children(node)]
    if level:
        raise _too_deep(path)


def _too_deep(path: Path) -> AssetError:
    return LimitError(f"{path}: the nesting is past the limit of {MAX_DEPTH} levels")
