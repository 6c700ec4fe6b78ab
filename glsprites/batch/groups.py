"""A group: ready quads that one call places and tints together, such as the glyphs of a kept text.

The call records just one single, which stands in for the group. At `finish_draw`, all the groups
of the frame take their singles' places at once.
"""

import struct
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from glsprites.batch import looks
from glsprites.batch.images import pictures_of
from glsprites.batch.quads import (
    GROUP,
    QUAD,
    QUAD_BYTES,
    TINTED,
    QuadTable,
    pose,
    pretransformed,
    traits_of,
)
from glsprites.batch.runs import Run
from glsprites.batch.singles import pack_patch
from glsprites.checks.values import Array, Point
from glsprites.model.texture import Texture

PEN = np.dtype("<c8")

_NEVER_SHOWN = Texture(np.zeros((1, 1, 4), np.uint8))
_SCALE = struct.Struct("2d")
_BEFORE_SOURCE = pack_patch(_NEVER_SHOWN, (1, 1), (0, 0, 1, 1), (0, 0), GROUP)[: -_SCALE.size]


class Group(NamedTuple):
    """The bytes of unposed quads, and of the `PEN` at which each one's anchor lies in the group.

    A quad with the trait `TINTED` keeps its colour, and takes only the alpha of the call's tint.
    Its `shadow_depth` is 1 if it takes the call's, or else 0. `owner` keeps the pictures alive.
    """

    quads: bytes
    pens: bytes
    owner: object

    def first(self, count: int) -> "Group":
        """Return a group of the first so many quads."""
        quads, pens, owner = self
        return Group(quads[: count * QUAD.itemsize], pens[: count * PEN.itemsize], owner)


def stand_in_patch(scale: Point) -> bytes:
    """Return the patch of a group's single. In place of a source it has the scale, unrounded."""
    return _BEFORE_SOURCE + _SCALE.pack(*scale)


def unpacked(groups: list[Group]) -> tuple[Array, Array, Array]:
    """Return the quads and the pens of all the groups, and how many each has."""
    quads, pens = [each.quads for each in groups], [each.pens for each in groups]
    counts = np.fromiter(map(len, pens), np.intp, len(pens)) // PEN.itemsize
    return np.frombuffer(bytearray().join(quads), QUAD), np.frombuffer(b"".join(pens), PEN), counts


def place(quads: Array, pens: Array, counts: Array, starts: Array, look: dict[str, Array]) -> int:
    """Finish the quads of some groups in place, and return their traits.

    `counts`, `starts` and each array of `look` have a row for each group. The pens are scaled and
    turned in double precision, as those of a string are, so both give the same pixels.
    """
    own_traits, traits = traits_of(quads["traits"]), looks.traits_of_looks(look)
    scale = rotation = None
    points = starts.repeat(counts)
    if "scale" in look or "rotation" in look:
        scales = look.get("scale", np.ones((len(counts), 2)))
        degrees = look.get("rotation", np.zeros(len(counts)))
        turns = np.exp(1j * np.radians(degrees % 360, dtype=np.float64)).round(15)
        points += pens.real * (scales[:, 0] * turns).repeat(counts)
        points += pens.imag * (scales[:, 1] * turns * 1j).repeat(counts)
        scale = scales.astype(np.float32).repeat(counts, axis=0)
        rotation = looks.reduced_angles(degrees).astype(np.float32).repeat(counts)
    else:
        points += pens
    pose(quads, pretransformed(points.astype(np.complex64)), scale, rotation)

    quads["shadow_depth"] *= look["shadow_depth"].repeat(counts) if "shadow_depth" in look else 0
    if traits & TINTED:
        tints = look["tint"].repeat(counts)
        if own_traits & TINTED:
            own = looks.faded(quads["tint"], (tints >> 24) / 255)
            tints = np.where(quads["traits"] & TINTED, own, tints)
        quads["tint"] = tints
    return own_traits | traits


def with_groups(
    run: Run, records: Array, points: Array, groups: Mapping[int, Group]
) -> tuple[Run, Array]:
    """Put groups in place of their singles, given the singles' run, records and unrounded points.

    Also return where each single's quads start in the new run, and where the last one's stop.
    """
    singles = records["quad"]
    is_group = singles["form"] == GROUP
    rows = np.flatnonzero(is_group)
    quads, pens, counts = unpacked(list(map(groups.__getitem__, rows.tolist())))
    look = {
        "tint": singles["tint"][rows],
        "shadow_depth": singles["shadow_depth"][rows],
        "scale": singles["source"][rows].view(np.float64),
        "rotation": records["rotation"][rows],
    }
    look = {name: array for name, array in look.items() if looks.traits_of_looks({name: array})}
    traits = run.table.traits | place(quads, pens, counts, points[rows], look)

    sizes = np.ones(len(singles), np.intp)
    sizes[rows] = counts
    if len(rows) < len(singles):
        merged = singles.view(QUAD_BYTES).repeat(sizes)
        merged[is_group.repeat(sizes)] = quads.view(QUAD_BYTES)
        quads = merged.view(QUAD)
    table = QuadTable(quads, pictures_of(quads["image"]), traits)
    look = {name: array.repeat(sizes, axis=0) for name, array in run.looks.items()}
    return Run(table, looks=look), np.append(0, sizes.cumsum())
