"""Tiled's maps, in TMX or JSON: the grid, the tree of layers, and the objects on them."""

from pathlib import Path
from typing import Any, NamedTuple

from glsprites.checks import values
from glsprites.checks.values import Point
from glsprites.errors import AssetError
from glsprites.formats.entry import Entry
from glsprites.formats.locate import find_file
from glsprites.formats.tiled.cells import CellReader
from glsprites.formats.tiled.documents import read_document
from glsprites.formats.tiled.objects import SHAPE_KEYS, read_object
from glsprites.formats.tiled.properties import read_color, read_properties
from glsprites.formats.tiled.tilesets import FLIP_SHIFT, Tilesets
from glsprites.model.map import (
    Backdrop,
    Block,
    Geometry,
    LayerContents,
    MapContents,
    MapObject,
    Objects,
    with_pose,
    with_tile,
)
from glsprites.model.object_geometry import Pose

_LAYOUTS = ("orthogonal", "isometric", "staggered", "hexagonal")
_STEPS = {"right-down": (1, 1), "right-up": (-1, 1), "left-down": (1, -1), "left-up": (-1, -1)}
_LINES = {"y": "rows", "x": "columns"}


def read_tiled(path: Path) -> MapContents:
    """Read the map at `path`, with its tilesets, object templates and images."""
    root = read_document(path, "map")
    geometry = _geometry(root)
    tilesets = Tilesets(path)
    for entry in root.children("tilesets"):
        tilesets.add(entry)
    layers = _LayerReader(path, geometry, tilesets).layers(root, "", (0, 0))
    tilesets.warn_of_unused_faults()
    return MapContents(
        geometry,
        tilesets.frames,
        tilesets.tiles,
        tilesets.placements,
        list(tilesets.flipped),
        layers,
        root.text("class", ""),
        read_properties(root, path.parent),
        read_color(root, "backgroundcolor"),
        _pair(root, "parallaxorigin", 0),
    )


def _geometry(root: Entry) -> Geometry:
    layout = _word(root, "orientation", _LAYOUTS)
    parity = _word(root, "staggerindex", ("odd", "even"))
    steps = _STEPS[_word(root, "renderorder", tuple(_STEPS))]
    return Geometry(
        layout,
        (root.integer("tilewidth", minimum=1), root.integer("tileheight", minimum=1)),
        (root.integer("height", minimum=0), root.integer("width", minimum=0)),
        f"{parity} {_LINES[_word(root, 'staggeraxis', tuple(_LINES))]}",
        root.integer("hexsidelength", 0, minimum=0) if layout == "hexagonal" else None,
        steps,
        root.flag("infinite"),
    )


def _word(entry: Entry, key: str, words: tuple[str, ...]) -> str:
    """Return one of `words`; the first if the entry gives none."""
    with entry.checking():
        return values.choice(repr(key), entry.text(key, "") or words[0], words)


def _pair(entry: Entry, stem: str, default: float) -> Point:
    return entry.number(f"{stem}x", default), entry.number(f"{stem}y", default)


class _ObjectTemplate(NamedTuple):
    """What an object inherits from one of Tiled's object templates."""

    entry: Entry
    properties: dict[str, Any]
    tile: int | None
    flips: int


class _LayerReader:
    def __init__(self, path: Path, geometry: Geometry, tilesets: Tilesets) -> None:
        self._path, self._geometry, self._tilesets = path, geometry, tilesets
        self._cells = CellReader(geometry.is_infinite)
        self._object_templates: dict[str, _ObjectTemplate] = {}

    def layers(self, group: Entry, prefix: str, origin: Point) -> list[LayerContents]:
        """Read the layers in a group whose path is `prefix` and whose total offset is `origin`."""
        return [self._layer(entry, prefix, origin) for entry in group.children("layers")]

    def _layer(self, entry: Entry, prefix: str, origin: Point) -> LayerContents:
        name = entry.text("name", "")
        entry = Entry(entry.fields, f"{self._path}: layer {prefix + name!r}")
        kind = _word(entry, "type", ("tilelayer", "objectgroup", "imagelayer", "group"))
        is_old_image = kind == "imagelayer" and "offsetx" not in entry
        offset = _pair(entry, "" if is_old_image else "offset", 0)
        origin = origin[0] + offset[0], origin[1] + offset[1]
        body: Block | Backdrop | Objects | list[LayerContents]
        if kind == "group":
            body = self.layers(entry, f"{prefix}{name}/", origin)
        elif kind == "objectgroup":
            objects = tuple(self._object(each, name, origin) for each in entry.children("objects"))
            body = Objects(objects, _word(entry, "draworder", ("topdown", "index")) == "topdown")
        elif kind == "imagelayer":
            body = self._backdrop(entry)
        else:
            body = self._cells.read(entry)
            body = body._replace(cells=self._tilesets.as_cells(body.cells, entry))
        return LayerContents(
            name,
            entry.text("class", ""),
            read_properties(entry, self._path.parent),
            entry.flag("visible", True),
            offset,
            read_color(entry, "tintcolor"),
            min(max(entry.number("opacity", 1), 0), 1),
            _pair(entry, "parallax", 1),
            body,
        )

    def _backdrop(self, layer: Entry) -> Backdrop:
        try:
            texture = self._tilesets.image(layer, self._path)
        except AssetError as error:
            raise layer.error(f"cannot read its image: {error}") from None
        return Backdrop(texture, (layer.flag("repeatx"), layer.flag("repeaty")))

    def _object(self, entry: Entry, layer: str, origin: Point) -> MapObject:
        gid = entry.integer("gid", 0, minimum=0)
        tile = self._tilesets.index(gid, entry) if gid else None
        flips, inherited = gid >> FLIP_SHIFT, {}
        if "template" in entry:
            base = self._object_template(entry)
            dropped = {"properties"} | (SHAPE_KEYS if SHAPE_KEYS & entry.fields.keys() else set())
            kept = {key: value for key, value in base.entry.fields.items() if key not in dropped}
            entry, inherited = Entry(kept | dict(entry.fields), entry.where), base.properties
            if tile is None:
                tile, flips = base.tile, base.flips
        own = read_object(entry, self._path.parent, layer)
        x, y = self._projected(own.x, own.y)
        x, y = origin[0] + x, origin[1] + y
        pose = self._slant(own.shape).within(Pose.turned(complex(x, y), own.rotation))
        own = with_pose(own, pose, position=(x, y), properties=inherited | own.properties)
        if tile is None:
            return own
        size = self._tilesets.frames[tile].rect[2:]
        return with_tile(own, tile, self._tilesets.tiles[tile], size, flips)

    def _object_template(self, user: Entry) -> _ObjectTemplate:
        """Return the object template that an object names. Each file is read only once."""
        named = user.text("template")
        if named not in self._object_templates:
            try:
                self._object_templates[named] = self._read_object_template(named)
            except AssetError as error:
                raise user.error(f"cannot read its object template: {error}") from None
        return self._object_templates[named]

    def _read_object_template(self, named: str) -> _ObjectTemplate:
        path = find_file(self._path, named)
        root = read_document(path, "template")
        entry = root.child("object")
        properties, tile = read_object(entry, path.parent).properties, None
        if gid := entry.integer("gid", 0, minimum=0):
            tile = self._tilesets.index_in_object_template(gid, root.child("tileset"), path, entry)
        return _ObjectTemplate(entry, properties, tile, gid >> FLIP_SHIFT)

    def _slant(self, shape: str) -> Pose:
        """Return the skew that lays a shape along an isometric grid. Text is never skewed."""
        if self._geometry.layout != "isometric" or shape == "text":
            return Pose(0)
        width, height = self._geometry.tile_size
        return Pose(0, complex(width / height, 1) / 2, complex(-width / height, 1) / 2)

    def _projected(self, x: float, y: float) -> Point:
        """Return an object's place on screen. Isometric maps measure both axes in tile heights."""
        if self._geometry.layout != "isometric":
            return x, y
        (width, height), (rows, _) = self._geometry.tile_size, self._geometry.shape
        return (x - y) / height * width / 2 + rows * width // 2, (x + y) / 2
