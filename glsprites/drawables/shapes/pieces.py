"""What shapes of many pieces share: one look for all, and all their shadows drawn first."""

import numpy as np

from glsprites.batch.extras import Extras
from glsprites.batch.looks import LOOKS, repeated
from glsprites.batch.quads import MESH, SHAPED, QuadTable, pretransformed
from glsprites.batch.runs import Run
from glsprites.batch.singles import Box, joined, pack_look, pack_patch
from glsprites.checks import arrays
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Array
from glsprites.model.texture import Picture


def checked_points(points: Positions, least: int) -> Array:
    """Return `(n, 2)` points as fresh complex numbers."""
    array = arrays.finite("points", points)
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(f"points must have the shape (n, 2), not {array.shape}")
    if len(array) < least:
        raise ValueError(f"at least {least} points are needed, not {len(array)}")
    return np.array(array, np.float64, order="C").view(np.complex128)[:, 0]


def checked_look(order: float, shadow_depth: float, extras: Extras) -> dict[str, Array]:
    """Return the one value of each look option that is not left at its default."""
    given = {"order": order, "shadow_depth": shadow_depth}
    given |= zip(("effect_params", "window_z", "mask_id"), extras, strict=True)
    return {
        name: np.array(LOOKS[name].check_one(name, value), LOOKS[name].dtype.base)
        for name, value in given.items()
        if not LOOKS[name].is_default(value)
    }


def pieces_table(picture: Picture, source: Box, form: int) -> QuadTable:
    """Return the table of a shape's quads: one that is drawn, and one that only casts a shadow."""
    patch = pack_patch(picture, source[2:], source, (0, 0), form, traits=MESH | SHAPED)
    quads = joined([pack_look() + patch] * 2)["quad"].copy()
    quads["is_only_shadow"][1] = True
    return QuadTable.of(quads)


def pieces_run(table: QuadTable, origin: complex, rows: Array, look: dict[str, Array]) -> Run:
    """Return the run of a shape, given each piece's row in the geometry."""
    has_shadow = bool(look.get("shadow_depth", 0) > 0)
    indexes = np.array([1, 0] if has_shadow else [0]).repeat(len(rows))
    points = repeated(pretransformed(np.array(origin, np.complex64)), len(indexes))
    run = Run(
        table, indexes, points, {name: repeated(one, len(indexes)) for name, one in look.items()}
    )
    run.looks["detail"] = np.tile(rows, 1 + has_shadow)
    if has_shadow:
        run.looks["shadow_depth"] = look["shadow_depth"] * indexes
    return run


def origin_of(points: Array) -> complex:
    """Return a whole pixel amid some points, from which float32 can count them finely."""
    return complex(np.complex64(points.mean().round()))
