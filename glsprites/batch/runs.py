"""A run: many quads, kept as compact columns until the moment that they are uploaded."""

from dataclasses import dataclass, replace

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch import columns
from glsprites.batch.columns import Frames, Mask, PerSprite, Scales, Tints
from glsprites.batch.quads import (
    WHITE,
    Features,
    Templates,
    features,
    pose,
    pretransformed,
    sheet_templates,
)
from glsprites.checks.values import Array

_COLUMNS = ("indexes", "points", "scale", "rotation", "tint", "shadow_depth", "order", "scenes")


@dataclass(eq=False, slots=True)
class Run:
    """Copies of `templates.quads[indexes]`, changed by each column that is not None."""

    templates: Templates
    indexes: Array
    features: Features
    points: Array | None = None
    scale: Array | None = None
    rotation: Array | None = None
    tint: Array | None = None
    shadow_depth: Array | None = None
    order: Array | None = None
    scenes: Array | None = None

    def __len__(self) -> int:
        return len(self.indexes)

    def __getitem__(self, rows: slice | Array) -> "Run":
        present = (name for name in _COLUMNS if getattr(self, name) is not None)
        return replace(self, **{name: getattr(self, name)[rows] for name in present})

    def fill(self, out: Array, quads: Array, start: int = 0) -> None:
        """Fill `out` with the run's quads from `start` on. `quads` stands for the templates."""
        rows = slice(start, start + len(out))
        quads.take(self.indexes[rows], out=out, mode="clip")  # "raise" would buffer the output.
        if self.points is not None:
            scale = None if self.scale is None else self.scale[rows]
            rotation = None if self.rotation is None else self.rotation[rows]
            pose(out, self.points[rows], scale, rotation)
        if self.tint is not None:
            out["tint"] = self.tint[rows]
        if self.shadow_depth is not None:
            out["shadow_depth"] = self.shadow_depth[rows]
        if self.scenes is not None:
            out["lookup"] = self.scenes[rows]


def bulk_run(
    sheet: Sheet,
    positions: Array,
    frames: Frames = 0,
    *,
    shadow_depth: PerSprite = 0,
    tint: Tints = None,
    scale: Scales = 1,
    rotation: PerSprite = 0,
    order: PerSprite = 0,
    visible: Mask = True,
) -> Run:
    """Check and copy the arguments of a bulk call, given finite positions.

    Positions are `(n, 2)`, or `(scenes, n, 2)` for a run whose quads each know their scene.
    """
    templates = sheet_templates(sheet)
    shape = positions.shape[:-1]
    look: dict[str, Array] = {}
    if not _is(scale, 1):
        look["scale"] = columns.snapshot(columns.scales(scale, shape), np.float32)
    if tint is not None:
        look["tint"] = columns.snapshot(columns.tints(tint, shape), "<u4")
    if not _is(rotation, 0):
        look["rotation"] = columns.snapshot(columns.angles(rotation, shape), np.float32)
    for name, value, dtype in (
        ("shadow_depth", shadow_depth, np.float32),
        ("order", order, np.float64),
    ):
        if not _is(value, 0):
            look[name] = columns.snapshot(columns.numbers(name, value, shape), dtype)
    needed = look_features(*map(look.get, ("scale", "rotation", "tint", "shadow_depth")))
    if len(shape) > 1:
        look["scenes"] = np.arange(shape[0], dtype=np.int32).repeat(shape[1])
    indexes = columns.snapshot(columns.frames(frames, shape, sheet), np.intp)
    run = Run(templates, indexes, needed, pretransformed(positions.reshape(-1, 2)), **look)
    if visible is True:
        return run
    return run[np.flatnonzero(columns.mask("visible", visible, shape))]


def look_features(
    scale: Array | None, rotation: Array | None, tint: Array | None, shadow_depth: Array | None
) -> Features:
    """Return what the shaders need for these columns."""
    return features(
        mapped=scale is not None and (scale != 1).any(),
        turned=rotation is not None and rotation.any(),
        tinted=tint is not None and (tint != WHITE).any(),
        shadows=shadow_depth is not None and (shadow_depth > 0).any(),
    )


def _is(value: object, default: int) -> bool:
    return isinstance(value, (int, float)) and value == default
