"""Sprites that stay on the GPU. This is the CPU's copy, and the record of what changed in it."""

import copy
from typing import Any, TypeAlias

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch import columns
from glsprites.batch.columns import Frames, Mask, PerSprite, Positions, Scales, Tints
from glsprites.batch.quads import Features, sheet_templates
from glsprites.batch.runs import look_features
from glsprites.checks import values
from glsprites.checks.values import Array, Numbers
from glsprites.drawables import picking
from glsprites.model.changes import ChangeLog

Where: TypeAlias = int | slice | list[int] | list[bool] | Array | None
Span: TypeAlias = tuple[int, int]

_DTYPES: dict[str, Any] = {
    "positions": np.float32,
    "frames": np.int32,
    "scale": np.float32,
    "rotation": np.float32,
    "tint": np.dtype("<u4"),
    "shadow_depth": np.float32,
    "visible": np.bool_,
}
_BRIDGED_GAP = 16
_MOST_SPANS = 128


class SpriteLayer:
    """Sprites that stay on the GPU, painted in index order by `manager.draw(layer)`.

    The arguments are those of `draw_many`, and are copied. Only what changes is uploaded again:
    eight bytes for each sprite that moved. With `sort=True` the layer is one item, at `order`.
    """

    def __init__(
        self,
        sheet: Sheet,
        positions: Positions,
        frames: Frames = 0,
        *,
        shadow_depth: PerSprite = 0,
        tint: Tints = None,
        scale: Scales = 1,
        rotation: PerSprite = 0,
        visible: Mask = True,
        order: float = 0,
    ) -> None:
        self._templates = sheet_templates(sheet)
        self._sheet = sheet
        self.order = values.number("order", order)
        self._count = 0
        self._arrays: dict[str, Array] = {
            name: np.empty((0, 2) if name in ("positions", "scale") else 0, dtype)
            for name, dtype in _DTYPES.items()
        }
        self._changes: dict[str, ChangeLog[Span]] = {name: ChangeLog() for name in _DTYPES}
        self._summary: tuple[Features, int] | None = None
        self.extend(
            positions,
            frames,
            shadow_depth=shadow_depth,
            tint=tint,
            scale=scale,
            rotation=rotation,
            visible=visible,
        )

    def __len__(self) -> int:
        return self._count

    def __copy__(self) -> "SpriteLayer":
        """Share the sheet, and nothing that changes."""
        return copy.deepcopy(
            self, {id(shared): shared for shared in (self._sheet, self._templates)}
        )

    @property
    def sheet(self) -> Sheet:
        """The sheet that the frames index."""
        return self._sheet

    @property
    def positions(self) -> Array:
        """A copy of the `(n, 2)` positions. Change them with `update`."""
        return self._column("positions").copy()

    @property
    def frames(self) -> Array:
        """A copy of the `(n,)` frame indexes. Change them with `update`."""
        return self._column("frames").copy()

    def update(
        self,
        where: Where = None,
        *,
        positions: Positions | None = None,
        frames: Frames | None = None,
        shadow_depth: PerSprite | None = None,
        tint: Tints = None,
        scale: Scales | None = None,
        rotation: PerSprite | None = None,
        visible: Mask | None = None,
    ) -> None:
        """Change the given columns for the sprites at an index, slice, index array or mask.

        An array has one value for each chosen sprite. If an argument is bad, nothing changes.
        """
        rows, count = self._rows(where)
        given = {
            "positions": positions, "frames": frames, "scale": scale, "rotation": rotation,
            "tint": tint, "shadow_depth": shadow_depth, "visible": visible,
        }  # fmt: skip
        changed = {name: value for name, value in given.items() if value is not None}
        self._write(rows, {name: self._checked(name, changed[name], count) for name in changed})

    def extend(
        self,
        positions: Positions,
        frames: Frames = 0,
        *,
        shadow_depth: PerSprite = 0,
        tint: Tints = None,
        scale: Scales = 1,
        rotation: PerSprite = 0,
        visible: Mask = True,
    ) -> None:
        """Add sprites at the end, where they are painted last."""
        checked = {"positions": columns.pairs("positions", positions)}
        count = len(checked["positions"])
        given = {
            "frames": frames, "scale": scale, "rotation": rotation,
            "tint": tint, "shadow_depth": shadow_depth, "visible": visible,
        }  # fmt: skip
        checked |= {name: self._checked(name, value, count) for name, value in given.items()}
        self._resize(self._count + count)
        self._write(slice(self._count - count, self._count), checked)

    def remove(self, where: Where) -> None:
        """Remove sprites, or all for None. The rest keep their order, so later indexes fall."""
        kept = np.ones(self._count, np.bool_)
        kept[self._rows(where)[0]] = False
        if not kept.all():
            first = int(kept.argmin())
            moved = first + np.flatnonzero(kept[first:])
            tails = {name: array.take(moved, axis=0) for name, array in self._arrays.items()}
            self._resize(first + len(moved))
            self._write(slice(first, self._count), tails)

    def pick(self, point: Numbers, *, min_alpha: int = 1) -> int | None:
        """Return the index of the topmost visible sprite at a world point; see `pick`."""
        return picking.pick(
            point,
            self._sheet,
            self._column("positions"),
            self._column("frames"),
            scale=self._column("scale"),
            rotation=self._column("rotation"),
            visible=self._column("visible"),
            min_alpha=min_alpha,
        )

    def _column(self, name: str) -> Array:
        return self._arrays[name][: self._count]

    def _summarised(self) -> tuple[Features, int]:
        """Return the shader features that the layer needs, and its number of quads."""
        if self._summary is None:
            names = "scale", "rotation", "tint", "shadow_depth", "visible"
            scale, rotation, tint, depth, visible = map(self._column, names)
            quads = np.count_nonzero(visible) + np.count_nonzero(visible & (depth > 0))
            self._summary = look_features(scale, rotation, tint, depth), int(quads)
        return self._summary

    def _checked(self, name: str, value: Any, count: int) -> Array:
        match name:
            case "positions":
                return columns.positions(value, (count,))
            case "frames":
                return columns.frames(value, (count,), self._sheet)
            case "scale":
                return columns.scales(value, (count,))
            case "rotation":
                return columns.angles(value, (count,))
            case "tint":
                return columns.tints(value, (count,))
            case "visible":
                return columns.mask(name, value, (count,))
        return columns.numbers(name, value, (count,))

    def _rows(self, where: Where) -> tuple[slice | Array, int]:
        """Return `where` as a plain slice or as non-negative indexes, and how many it names."""
        if where is None or isinstance(where, slice):
            rows = range(self._count)[where or slice(None)]
            if rows.step == 1:
                return slice(rows.start, rows.start + len(rows)), len(rows)
            return np.arange(rows.start, rows.stop, rows.step), len(rows)
        chosen = np.atleast_1d(where)
        if chosen.dtype == np.bool_:
            chosen = np.flatnonzero(columns.mask("where", chosen, (self._count,)))
        elif chosen.ndim != 1 or (chosen.size and chosen.dtype.kind not in "iu"):
            raise TypeError("where must be an index, a slice, a 1-D array of indexes or a mask")
        for index in (int(chosen.min()), int(chosen.max())) if chosen.size else ():
            if not -self._count <= index < self._count:
                raise IndexError(f"sprite {index} is outside a layer of {self._count}")
        return chosen.astype(np.intp) % max(self._count, 1), len(chosen)

    def _write(self, rows: slice | Array, checked: dict[str, Array]) -> None:
        spans = [(rows.start, rows.stop)] if isinstance(rows, slice) else _spans(rows)
        for name, column in checked.items():
            self._arrays[name][rows] = column
            for span in spans:
                self._changes[name].add(span)
            if name not in ("positions", "frames"):
                self._summary = None

    def _resize(self, count: int) -> None:
        """Set the length, with room to spare so that growing a little at a time stays cheap."""
        capacity = len(self._arrays["positions"])
        if not capacity // 4 <= count <= capacity:
            room = count + min(count, self._count) // 2
            for name, old in self._arrays.items():
                self._arrays[name] = np.empty((room, *old.shape[1:]), old.dtype)
                self._arrays[name][: min(count, self._count)] = old[: min(count, self._count)]
        self._count = count


def _spans(indexes: Array) -> list[Span]:
    """Cover indexes with few spans: an upload call costs as much as a few hundred bytes."""
    if not len(indexes):
        return []
    ordered = np.sort(indexes)
    gaps = np.diff(ordered)
    cuts = np.flatnonzero(gaps > _BRIDGED_GAP)
    if len(cuts) >= _MOST_SPANS:
        cuts = np.sort(cuts[np.argpartition(gaps[cuts], 1 - _MOST_SPANS)[1 - _MOST_SPANS :]])
    starts, stops = ordered[np.append(0, cuts + 1)], ordered[np.append(cuts, -1)] + 1
    return list(zip(starts.tolist(), stops.tolist(), strict=True))
