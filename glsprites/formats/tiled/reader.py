"""Tiled's maps, in TMX or JSON: the grid, and the tree of layers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from glsprites.checks import values
from glsprites.checks.values import Point
from glsprites.formats.faults import blaming, skipping, warn
from glsprites.formats.tiled.cells import CellReader
from glsprites.formats.tiled.documents import read_document
from glsprites.formats.tiled.files import MapFiles
from glsprites.formats.tiled.gids import Gids
from glsprites.formats.tiled.object_layers import ObjectLayerReader
from glsprites.formats.tiled.properties import PropertyReader
from glsprites.formats.tiled.record import Record
from glsprites.formats.tiled.tilesets import TilesetReader
from glsprites.model.map import Backdrop, Block, Geometry, LayerContents, MapContents, Objects

_LAYOUTS = ("orthogonal", "isometric", "staggered", "hexagonal", "oblique")
_STEPS = {"right-down": (1, 1), "right-up": (-1, 1), "left-down": (1, -1), "left-up": (-1, -1)}
_LINES = {"y": "rows", "x": "columns"}
_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer", "group")
_BLENDS = (
    *("add", "multiply", "screen", "darken", "lighten", "overlay", "color-dodge", "color-burn"),
    *("hard-light", "soft-light", "difference", "exclusion"),
)


def read_tiled(path: Path, search: Sequence[Path]) -> MapContents:
    """Read the map at `path`, with its tilesets, object templates and images.

    Those that are not where the map says are looked for in the folders of `search`.
    """
    root = read_document(path, "map")
    geometry = _geometry(root)
    files = MapFiles(path, search)
    properties = PropertyReader(path, files.budget)
    tilesets = TilesetReader(files, properties)
    gids = Gids(root, path, tilesets)
    objects = ObjectLayerReader(geometry, files, properties, tilesets, gids)
    layers = _LayerReader(CellReader(geometry), objects, files, properties, gids)
    kind = root.text("class", "")
    top_layers = list(layers.members(root, _Group("", (0, 0), is_shown=True)))
    gids.warn_of_unread_tilesets()
    return MapContents(
        geometry,
        tilesets.tiles,
        list(gids.flipped),
        top_layers,
        kind,
        properties.over(properties.defaults(kind, "map"), root, path.parent),
        root.color("backgroundcolor"),
        _pair(root, "parallaxorigin", 0),
    )


def _geometry(root: Record) -> Geometry:
    with blaming(root.where):
        layout = values.choice("'orientation'", root.text("orientation", _LAYOUTS[0]), _LAYOUTS)
    is_infinite = root.flag("infinite")
    parity, axis = root.word("staggerindex", ["odd", "even"]), root.word("staggeraxis", [*_LINES])
    unstated = 0 if is_infinite else None
    return Geometry(
        layout,
        (root.integer("tilewidth", minimum=1), root.integer("tileheight", minimum=1)),
        (root.integer("height", unstated, minimum=0), root.integer("width", unstated, minimum=0)),
        f"{parity} {_LINES[axis]}",
        root.integer("hexsidelength", 0, minimum=0) if layout == "hexagonal" else None,
        _STEPS[root.word("renderorder", [*_STEPS])],
        is_infinite,
        _pair(root, "skew", 0) if layout == "oblique" else (0, 0),
    )


def _pair(entry: Record, stem: str, default: float) -> Point:
    return entry.number(f"{stem}x", default), entry.number(f"{stem}y", default)


def _blend(layer: Record) -> str | None:
    """Return a layer's blend mode, or None for the usual one."""
    mode = layer.text("mode", "normal")
    if mode not in ("normal", *_BLENDS):
        warn(
            f"{layer.where}: the blend mode {mode[:40]!r} is not one of {', '.join(_BLENDS)}; "
            "the layer is drawn as a normal one"
        )
    return mode if mode in _BLENDS else None


class _Group(NamedTuple):
    """What the groups round a layer add up to: a path, an offset and whether all are visible."""

    prefix: str
    origin: Point
    is_shown: bool


@dataclass
class _LayerReader:
    cells: CellReader
    objects: ObjectLayerReader
    files: MapFiles
    properties: PropertyReader
    gids: Gids

    def members(self, owner: Record, group: _Group) -> Iterator[LayerContents]:
        """Read the layers of the map, or of one of its groups."""
        for entry in owner.children("layers"):
            name = entry.text("name", "")
            entry = Record(entry.fields, f"{self.files.path}: layer {group.prefix + name!r}")
            if (kind := entry.text("type", "tilelayer")) in _LAYER_TYPES:
                yield self._layer(entry, name, kind, group)
            else:
                warn(f"{entry.where}: Tiled has no layers of the type {kind!r}; it is left out")

    def _layer(self, entry: Record, name: str, kind: str, group: _Group) -> LayerContents:
        is_old_image = kind == "imagelayer" and "offsetx" not in entry and "offsety" not in entry
        offset = _pair(entry, "" if is_old_image else "offset", 0)
        origin = group.origin[0] + offset[0], group.origin[1] + offset[1]
        is_visible = entry.flag("visible", True)
        is_shown = is_visible and group.is_shown
        body: Block | Backdrop | Objects | list[LayerContents]
        if kind == "group":
            body = list(self.members(entry, _Group(f"{group.prefix}{name}/", origin, is_shown)))
        elif kind == "objectgroup":
            body = self.objects.read(entry, name, origin, is_shown)
        elif kind == "imagelayer":
            body = self._backdrop(entry, group.prefix + name)
        else:
            body = self.cells.read(entry)
            body = body._replace(cells=self.gids.as_cells(body.cells, entry, is_shown))
        custom, folder = entry.text("class", ""), self.files.path.parent
        return LayerContents(
            name,
            custom,
            self.properties.over(self.properties.defaults(custom, "layer"), entry, folder),
            is_visible,
            offset,
            entry.color("tintcolor"),
            entry.opacity(),
            _pair(entry, "parallax", 1),
            None if kind == "group" else _blend(entry),  # Tiled does not hand a group's mode down.
            body,
        )

    def _backdrop(self, layer: Record, name: str) -> Backdrop:
        texture = None
        with skipping(f"the layer {name!r} draws nothing"):
            texture = self.files.image(layer, self.files.path, layer.color("transparentcolor"))
        return Backdrop(texture, (layer.flag("repeatx"), layer.flag("repeaty")))
