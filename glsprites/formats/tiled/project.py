"""Finds the Tiled project that a map belongs to, and reads the classes that it defines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from glsprites.errors import AssetError
from glsprites.formats.faults import warn
from glsprites.formats.locate import files_above, find_file
from glsprites.formats.parsing import read_json, read_xml
from glsprites.formats.tiled.record import Record

MAX_CLASS_DEPTH = 16
MAX_CLASS_VALUES = 10_000


class CustomClass(NamedTuple):
    """A class's members by name, each laid out as a property, and the folder of its file."""

    members: dict[str, Record]
    folder: Path


Classes = dict[tuple[str, str], CustomClass]
"""Classes by name and by use, which is "property", "map", "layer", "object" or "tile"."""


def read_classes(map_path: Path) -> Classes:
    """Return the classes of a map's project. Drawing needs none, so any fault is a warning."""
    try:
        if found := _project_of(map_path):
            path, project = found
            classes = dict(_property_types(project, path.parent))
            return dict(_object_types(project, path)) | _without_endless(classes, path)
    except (AssetError, OSError) as error:
        warn(f"{error}; the project's class defaults are left out")
    return {}


def _project_of(map_path: Path) -> tuple[Path, Record] | None:
    """Return the nearest project that lies beside a map, or lies above and lists its folder."""
    folder = map_path.parent.resolve()
    for paths in files_above(folder, ".tiled-project"):
        projects = [(path, Record(read_json(path), str(path))) for path in paths]
        owners = [each for each in projects if _lists(*each, folder)]
        if not owners and paths[0].parent == folder:
            owners = projects
        if len(owners) > 1:
            names = ", ".join(path.name for path, _ in owners)
            warn(f"{map_path}: it is in several projects ({names}); classes come from the first")
        if owners:
            return owners[0]
    return None


def _lists(path: Path, project: Record, folder: Path) -> bool:
    listed = (path.parent / str(each).replace("\0", "") for each in project.array("folders"))
    return any(each.resolve() in (folder, *folder.parents) for each in listed)


def _property_types(project: Record, folder: Path) -> Iterator[tuple[tuple[str, str], CustomClass]]:
    for kind in project.children("propertyTypes"):
        if kind.text("type", "") == "class":
            name = kind.text("name", "")
            members = _members(kind, "members")
            uses = kind.array("useAs") if "useAs" in kind else ["property"]  # Tiled 1.8 has none.
            yield from (((name, str(use)), CustomClass(members, folder)) for use in uses)


def _object_types(project: Record, path: Path) -> Iterator[tuple[tuple[str, str], CustomClass]]:
    """Yield the classes of objects and tiles, which had a file of their own before Tiled 1.9."""
    if not (named := project.text("objectTypesFile", "")):
        return
    try:
        path = find_file(path, named)
        kinds = read_json(path) if path.suffix.lower() == ".json" else _xml_object_types(path)
    except AssetError as error:
        warn(f"{error}; its object types are left out")
        return
    for kind in Record({"types": kinds}, str(path)).children("types"):
        custom = CustomClass(_members(kind, "properties"), path.parent)
        yield from (((kind.text("name", ""), use), custom) for use in ("object", "tile"))


def _xml_object_types(path: Path) -> list[dict[str, Any]]:
    return [
        {
            "name": kind.get("name"),
            "properties": [{**each.attrib, "value": each.get("default")} for each in kind],
        }
        for kind in read_xml(path)
    ]


def _members(kind: Record, key: str) -> dict[str, Record]:
    where = f"{kind.where}: class {kind.text('name', '')!r}"
    named = {member.text("name", ""): member for member in kind.children(key)}
    return {name: Record(each.fields, f"{where}: member {name!r}") for name, each in named.items()}


def class_of_value(entry: Record) -> str:
    """Return the name of a property's custom type. Maps and projects spell the key differently."""
    return entry.text("propertytype", "") or entry.text("propertyType", "")


def _without_endless(classes: Classes, path: Path) -> Classes:
    """Leave out the classes that contain themselves, or that unfold past a limit."""
    parts = {
        name: [part for member in custom.members.values() for part in _parts(member.fields)]
        for (name, use), custom in classes.items()
        if use == "property"
    }
    sizes: dict[str | None, float] = dict.fromkeys(parts, float("inf"))
    for _ in range(MAX_CLASS_DEPTH):  # Each round settles the classes that nest one level deeper.
        sizes = {name: sum(1 + sizes.get(part, 0) for part in parts[name]) for name in parts}
    endless = {name for name in parts if sizes[name] > MAX_CLASS_VALUES}
    for name in sorted(endless):
        warn(
            f"{path}: class {name!r} is past the limit of {MAX_CLASS_DEPTH} levels or "
            f"{MAX_CLASS_VALUES:,} values; its defaults are left out"
        )
    return {key: custom for key, custom in classes.items() if key[0] not in endless}


def _parts(value: object) -> Iterator[str | None]:
    """Yield the name of the custom type, or else None, for each object within a JSON value."""
    if isinstance(value, dict):
        yield class_of_value(Record(value, "a class")) or None
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _parts(item)
