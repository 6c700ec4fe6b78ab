"""A run: many quads, kept as compact arrays until the moment that they are uploaded."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch import looks
from glsprites.batch.looks import LOOKS, Frames
from glsprites.batch.quads import (
    QUAD_BYTES,
    QuadTable,
    pose,
    pretransformed,
    sheet_table,
    traits_of,
    unposed,
)
from glsprites.batch.state import Blend, GroupBlend
from glsprites.batch.transform import IDENTITY, Transform, transform_pins, transform_quads
from glsprites.checks.arrays import Positions, as_points
from glsprites.checks.values import Array
from glsprites.kernel.images import image_of
from glsprites.kernel.quad import WHITE_TEXEL
from glsprites.kernel.record import QUAD, TILE, WHITE

_IN_THE_QUAD = set(QUAD.names or ())
_WHITE_SHEET = Sheet.from_images([WHITE_TEXEL])


@dataclass(eq=False, slots=True)
class Run:
    """The quads `table.quads[indexes]`, posed at `points`. Every array has a row for each quad.

    Without `indexes` they are the whole table, and without `points` they are finished already.
    `looks` has an array for each look option that is not left as the table has it. `scenes` is
    for a `SceneBatch`, and ascends. `are_tiles` gives every quad the trait `TILE`. A map's
    layer may have a `blend` of its own, which its command's state takes. Last of all, the quads go
    through `transform`.

    `role` is for measuring a group, whose effect must know its whole box. A `"cropped"` run has
    only what is near the view. An `"extent"` is not drawn, and covers all that was cropped. A
    `"blank"` is drawn, but is transparent and so needs no room.
    """

    table: QuadTable
    indexes: Array | None = None
    points: Array | None = None
    looks: dict[str, Array] = field(default_factory=dict)
    scenes: Array | None = None
    are_tiles: bool = False
    blend: Blend | GroupBlend | None = None
    transform: Transform = IDENTITY
    role: Literal["whole", "cropped", "extent", "blank"] = "whole"

    def __len__(self) -> int:
        return len(self.table.quads if self.indexes is None else self.indexes)

    def __getitem__(self, rows: slice | Array) -> "Run":
        indexes = np.arange(len(self)) if self.indexes is None else self.indexes
        return Run(
            self.table,
            indexes[rows],
            None if self.points is None else self.points[rows],
            {name: array[rows] for name, array in self.looks.items()},
            None if self.scenes is None else self.scenes[rows],
            self.are_tiles,
            self.blend,
            self.transform,
            self.role,
        )

    def traits(self) -> int:
        """Return all the traits that any of the run's quads has."""
        traits = self.table.traits
        if self.points is None:
            return traits | self.transform.traits
        if traits and self.indexes is not None and len(self.table.quads) > 1:
            # A map's flipped tiles may be out of view.
            traits = traits_of(self.table.quads["traits"][self.indexes])
        return (
            traits
            | looks.traits_of_looks(self.looks)
            | TILE * self.are_tiles
            | self.transform.traits
        )

    def shadow_depths(self) -> Array:
        """Return each quad's shadow depth."""
        if (depths := self.looks.get("shadow_depth")) is None:
            depths = self.table.quads["shadow_depth"]
            depths = depths if self.indexes is None else depths[self.indexes]
        return depths

    def fill(self, out: Array, start: int = 0) -> None:
        """Fill `out` with the run's finished quads, from number `start` on."""
        rows = slice(start, start + len(out))
        if self.indexes is None:
            out.view(QUAD_BYTES)[:] = self.table.quads.view(QUAD_BYTES)[rows]
        else:  # The usual mode, "raise", would fill a buffer first and then copy that.
            self.table.quads.take(self.indexes[rows], out=out, mode="clip")
        if self.points is not None:
            look = {name: array[rows] for name, array in self.looks.items()}
            scale, rotation = look.pop("scale", None), look.pop("rotation", None)
            pose(out, self.points[rows], scale, rotation, alike=len(self.table.quads) == 1)
            for name in look.keys() & _IN_THE_QUAD:
                out[name] = look[name]
        if self.transform != IDENTITY:
            transform_quads(out, [self.transform], [len(out)])
        if self.are_tiles:
            out["traits"] |= TILE
        if self.scenes is not None:
            out["scene"] = self.scenes[rows]


def extents(corners: Array, sizes: Array, scenes: Array | None) -> Run:
    """Return a run of extents, given the points of their top lefts and their `(n, 2)` sizes."""
    origins = np.zeros_like(sizes)
    quads = unposed(np.array(image_of(WHITE_TEXEL)), np.hstack([origins, sizes]), origins)
    points = pretransformed(corners.astype(np.complex64))
    return Run(QuadTable.of(quads), points=points, scenes=scenes, role="extent")


def blanks(corners: Array, sizes: Array, scenes: Array) -> Run:
    """Return a run of transparent rectangles, given what `extents` is given."""
    run = Run(sheet_table(_WHITE_SHEET), np.zeros(len(sizes), np.intp), scenes=scenes, role="blank")
    run.points = pretransformed(corners.astype(np.complex64))
    run.looks = {"scale": sizes.astype(np.float32), "tint": np.zeros(len(sizes), "<u4")}
    return run


def pinned(run: Run) -> Run:
    """Return a run whose quads are posed round the origin, and hang from their points."""
    assert run.points is not None
    origins = looks.repeated(pretransformed(np.zeros((), np.complex64)), len(run))
    return replace(run, points=origins, looks=run.looks | {"pin": run.points})


def with_margins(run: Run) -> Run:
    """Return a run that has its trimmed frames' margins, which only an effect has a use for."""
    if (margins := run.table.margins) is None:
        return run
    rows = margins if run.indexes is None else margins.take(run.indexes, axis=0)
    return replace(run, looks=run.looks | {"margins": rows})


def transformed(run: Run, transform: Transform) -> Run:
    """Return a run under a transform. If it hangs from pins, those take the offset."""
    if transform == IDENTITY:
        return run
    if "radius" in run.looks:
        radii = run.looks["radius"] * np.float32(abs(transform.scale))
        run = replace(run, looks=run.looks | {"radius": radii})
    if "pin" not in run.looks:
        return replace(run, transform=transform)
    pins = run.looks["pin"].copy()
    transform_pins(pins, [transform], [len(pins)])
    return replace(run, looks=run.looks | {"pin": pins}, transform=transform._replace(offset=0))


def bulk_run(
    sheet: Sheet, positions: Positions, frames: Frames, scenes: int | None = None, **look: Any
) -> tuple[Run, Array | None]:
    """Check and copy the arguments of a bulk call, for one scene or for each of many.

    Return the visible sprites and, unless that is all of them, their indexes in the call.
    """
    table = sheet_table(sheet)
    (pairs, masked), shape = looks.checked_positions(positions, scenes)
    option = looks.frames_option(sheet, len(pairs))
    indexes, masked_frames = looks.per_sprite("frames", option, frames, shape)
    run = Run(table, looks.snapshot(indexes, np.intp), pretransformed(as_points(pairs)))
    return with_looks(run, shape, [masked, masked_frames], look)


def with_looks(
    run: Run, shape: looks.Shape, hidden: list[Array | None], look: dict[str, Any]
) -> tuple[Run, Array | None]:
    """Finish `bulk_run`, given the call's look options and the masks of its other arguments."""
    for name, value in look.items():
        if not LOOKS[name].is_default(value):
            rows, masked = looks.per_sprite(name, LOOKS[name], value, shape)
            run.looks[name] = looks.snapshot(rows, LOOKS[name].dtype.base)
            hidden.append(masked)
    if len(shape) > 1:
        run.scenes = np.arange(shape[0], dtype=np.int32).repeat(shape[-1])
    if "opacity" in run.looks:
        tints = run.looks.get("tint", np.array([WHITE], "<u4"))
        run.looks["tint"] = looks.faded(tints, run.looks.pop("opacity"))
    if "visible" in run.looks:
        hidden.append(~run.looks.pop("visible"))
    masks = [mask for mask in hidden if mask is not None]
    if not masks:
        return run, None
    shown = np.flatnonzero(~np.logical_or.reduce(masks))
    return run[shown], shown
