"""Reads the fields and the shape of a Tiled object, and merges those of its object template."""

from typing import Any

from glsprites.formats.faults import skipping
from glsprites.formats.tiled.properties import read_class
from glsprites.formats.tiled.record import Record
from glsprites.model.map import MapObject

_FLAGGED_SHAPES = ("ellipse", "capsule", "point")
_LISTED_SHAPES = ("polygon", "polyline")
_SHAPES = (*_FLAGGED_SHAPES, *_LISTED_SHAPES, "text")


def read_object(entry: Record, properties: dict[str, Any], layer: str = "") -> MapObject:
    """Return an object as its fields give it. The caller adds a tile and a world position."""
    shapes = [shape for shape in _FLAGGED_SHAPES if entry.flag(shape)]
    shapes += [shape for shape in (*_LISTED_SHAPES, "text") if shape in entry]
    points = []
    for corner in (corner for shape in _LISTED_SHAPES for corner in entry.children(shape)):
        with skipping("the corner is left out"):
            points.append((corner.number("x"), corner.number("y")))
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
        points=tuple(points),
        text=entry.child("text", {}).text("text", ""),
        tile=None,
        properties=properties,
        opacity=entry.opacity(),
    )


def merged(instance: Record, template: Record) -> Record:
    """Return an object with its object template's value in each field that it leaves empty."""
    own = {key: value for key, value in instance.fields.items() if value not in (None, "")}
    for side in ("width", "height"):
        if not instance.number(side, 0):
            own.pop(side, None)
    replaced = {"id", "x", "y"}
    for alternatives in (_SHAPES, ("type", "class")):
        if own.keys() & alternatives:
            replaced.update(alternatives)
    kept = {key: value for key, value in template.fields.items() if key not in replaced}
    return Record(kept | own, instance.where)
