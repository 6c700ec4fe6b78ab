"""Reads the fields and the shape of a Tiled object."""

from pathlib import Path

from glsprites.formats.entry import Entry
from glsprites.formats.tiled.properties import read_class, read_properties
from glsprites.model.map import MapObject

_FLAGGED_SHAPES = ("ellipse", "capsule", "point")
_LISTED_SHAPES = ("polygon", "polyline")

SHAPE_KEYS = frozenset((*_FLAGGED_SHAPES, *_LISTED_SHAPES, "text"))


def read_object(entry: Entry, folder: Path, layer: str = "") -> MapObject:
    """Return an object as its own fields give it. The caller adds a tile and a world position."""
    shapes = [shape for shape in _FLAGGED_SHAPES if entry.flag(shape)]
    shapes += [shape for shape in (*_LISTED_SHAPES, "text") if shape in entry]
    corners = (corner for shape in _LISTED_SHAPES for corner in entry.children(shape))
    x, y, rotation = (entry.number(key, 0) for key in ("x", "y", "rotation"))
    return MapObject(
        id=entry.integer("id", 0),
        name=entry.text("name", ""),
        type=read_class(entry),
        layer=layer,
        shape=shapes[0] if shapes else "rectangle",
        x=x,
        y=y,
        width=entry.number("width", 0),
        height=entry.number("height", 0),
        rotation=rotation,
        position=(x, y),
        visible=entry.flag("visible", True),
        points=tuple((corner.number("x"), corner.number("y")) for corner in corners),
        text=entry.child("text", {}).text("text", ""),
        tile=None,
        properties=read_properties(entry, folder),
    )
