"""Opens Tiled's maps, tilesets and object templates. XML is converted to Tiled's JSON layout."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from glsprites.errors import AssetError
from glsprites.formats.parsing import opening_of, read_head, read_json, read_xml
from glsprites.formats.tiled.record import Record

_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")
_LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_LISTS = {
    ("map", "tileset"): "tilesets",
    ("tileset", "tile"): "tiles",
    ("objectgroup", "object"): "objects",
    ("property", "item"): "value",
    ("item", "item"): "value",
}
_NOT_SHEETS = {
    "map": "load it with TileMap.load",
    "tileset": (
        "open a map that uses it, with TileMap.load or `glsprites view`, or cut its image with "
        "Sheet.grid"
    ),
}


def refuse_as_sheet(path: Path, kind: str) -> None:
    """Raise a helpful error if a file that was loaded as a sheet is a Tiled map or tileset."""
    if kind in _NOT_SHEETS:
        raise AssetError(f"{path}: this is a Tiled {kind}, not a sheet; {_NOT_SHEETS[kind]}")


def read_document(path: Path, kind: str) -> Record:
    """Return a file's root. `kind` is its type: "map", "tileset" or (object) "template"."""
    first = opening_of(read_head(path))[:1]
    if first == "{" or (first != "<" and path.suffix.lower() in _JSON_SUFFIXES):
        root = Record(read_json(path), str(path))
        found = root.fields.get("type", kind)
    else:
        element = read_xml(path)
        root, found = Record(_recast(element), str(path)), element.tag
    if found != kind:
        expected = "object template" if kind == "template" else kind
        raise AssetError(f"{path}: expected a Tiled {expected}, not {found!r}")
    return root


def _recast(element: Element) -> dict[str, Any]:
    fields: dict[str, Any] = dict(element.attrib)
    for child in element:
        if child.tag in _LAYER_TYPES and element.tag in ("map", "group"):
            _append(fields, "layers", _recast(child) | {"type": _LAYER_TYPES[child.tag]})
        elif key := _LISTS.get((element.tag, child.tag)):
            _append(fields, key, _recast(child))
        elif child.tag == "properties":  # Tiled merges them, if there are several.
            for each in child.findall("property"):
                _append(fields, "properties", _recast(each))
        else:
            fields |= _fields_for(child)
    if element.tag in ("property", "item") and "value" not in fields:
        fields["value"] = element.text or ""
    return fields


def _append(fields: dict[str, Any], key: str, item: dict[str, Any]) -> None:
    if not isinstance(fields.get(key), list):
        fields[key] = []
    fields[key].append(item)


def _fields_for(element: Element) -> dict[str, Any]:
    """Return what an element that occurs once adds to its parent."""
    match element.tag:
        case "animation":
            return {"animation": [frame.attrib for frame in element.findall("frame")]}
        case "image":
            return {
                "image": element.get("source"),
                "imagewidth": element.get("width"),
                "imageheight": element.get("height"),
                "imagedata": element.findtext("data"),
                "transparentcolor": element.get("trans"),
            }
        case "data":
            chunks = [chunk.attrib | _cells(chunk) for chunk in element.findall("chunk")]
            return element.attrib | ({"chunks": chunks} if chunks else _cells(element))
        case "polygon" | "polyline":
            pairs = (pair.partition(",") for pair in element.get("points", "").split())
            return {element.tag: [{"x": x, "y": y} for x, _, y in pairs]}
        case "ellipse" | "capsule" | "point":
            return {element.tag: True}
        case "text":
            return {"text": element.attrib | {"text": element.text or ""}}
        case "tileoffset" | "grid" | "objectgroup" | "tileset" | "object":
            return {element.tag: _recast(element)}
    return {}


def _cells(element: Element) -> dict[str, Any]:
    if tiles := element.findall("tile"):
        return {"data": ",".join(tile.get("gid") or "0" for tile in tiles), "encoding": "xml"}
    return {"data": element.text or ""}
