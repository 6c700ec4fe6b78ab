"""Chooses between a general program, which is already there, and a special one for each batch.

Compiling takes a tenth of a second, which a player sees as a hitch. So it has to pay for itself.

- A GPU skips what a batch has switched off. What is left is the cost of a general program's many
  varyings, which only a very long batch notices.
- A software driver runs every branch for every pixel. There, what each mix of features loses by
  that is estimated, and one that loses too much in several frames gets a program of its own.

No clock is read, so the same frames always meet the same programs.
"""

from collections import defaultdict
from itertools import product

import numpy as np

from glsprites.batch.batcher import Batch
from glsprites.batch.retained import Retained
from glsprites.batch.view import View
from glsprites.checks.values import Array
from glsprites.gl.glsl import Reader, Variant
from glsprites.gl.programs import SWITCHES, Program, Programs, general
from glsprites.gl.storage import Store
from glsprites.kernel.record import DISC, FREE_QUAD, QUAD, SEGMENT, TRIANGLE

_READERS: tuple[Reader, ...] = "stream", "layer"

LONG_BATCH = 100_000
"""On a GPU, a batch of this many quads gets a special program."""

# In software, a mix that loses `MOST_LOSS` within a period repays compiling in a few seconds, if it
# lasts. So one frame counts for only a part of that, unless it alone repays compiling.
_FRAMES_A_PERIOD = 90
MOST_LOSS, _MOST_A_FRAME, _COMPILING = 0.05, 0.015, 0.4  # Seconds on llvmpipe, as are the next.
_LOSS_A_BATCH, _LOSS_A_QUAD, _LOSS_A_PIXEL, _LOSS_A_COSTLY_PIXEL = 50e-6, 2e-6, 40e-9, 200e-9

# These are most of a general program. Software also has one without them, for other batches.
_COSTLY = frozenset({"MESHES", "SOFT", "MIPMAPS", "TILES"})

# An effect may sample thousands of times for a pixel, which no estimate could foresee. So in
# software it never pays for a way of sampling that it does not use.
_SAMPLING = frozenset({"LINEAR", "MIPMAPS", "WRAPPED", "PREMULTIPLIED", "FLIPPED", "SOFT"})


class Chooser:
    """Remembers what one context has lately lost by drawing with general programs."""

    def __init__(self, programs: Programs, is_software: bool, has_dual_source: bool) -> None:
        self._programs, self._is_software = programs, is_software
        self._dual = frozenset({"DUAL"} if has_dual_source else ())
        self._lost_before: defaultdict[Variant, float] = defaultdict(float)
        self._lost_now: defaultdict[Variant, float] = defaultdict(float)
        self._frames = 0

    def prepare(self) -> None:
        """Compile the general programs, which between them draw all that has no effect."""
        self._compile_general(None)
        self._programs[general("copy", frozenset())]
        self._programs[Variant("halve", frozenset())]

    def begin_frame(self) -> None:
        """Count the last frame's losses, and forget them all at the end of a period."""
        for special, loss in self._lost_now.items():
            self._lost_before[special] += min(loss, _MOST_A_FRAME)
        self._lost_now.clear()
        self._frames += 1
        if self._frames % _FRAMES_A_PERIOD == 0:
            self._lost_before.clear()

    def program_for(self, batch: Batch[Store], view: View, geometry: Array | None) -> Program:
        """Return a program that can draw a batch. Raises `DeviceError` if its effect is faulty.

        `geometry` has the rows of the frame's geometry, if there is any.
        """
        glsl = None if batch.state.effect is None else batch.state.effect.glsl
        special = Variant("stream" if batch.layer is None else "layer", batch.features, glsl)
        if special in self._programs or "BAKED" in batch.features:
            return self._programs[special]
        stand_in = self._general(special)
        if self._is_software:
            is_special = self._loses_too_much(special, batch, view, geometry)
        else:
            is_special = batch.count >= LONG_BATCH
            if glsl is not None and stand_in not in self._programs:
                self._compile_general(glsl)  # So an effect's first use is its only hitch.
        return self._programs[special if is_special else stand_in]

    def _compile_general(self, glsl: str | None) -> None:
        always, nothing = frozenset(() if glsl is None else {"EFFECT"}), frozenset[str]()
        for reader, output, costly in product(_READERS, (nothing, self._dual), (nothing, _COSTLY)):
            self._programs[self._general(Variant(reader, always | output | costly, glsl))]

    def _general(self, special: Variant) -> Variant:
        """Return the general variant that stands in for a special one."""
        reader, features, glsl, _ = special
        switches = SWITCHES
        if self._is_software:  # Mesa ignores a second output that no factor reads; a GPU may not.
            features |= self._dual
        if self._is_software and not features & _COSTLY:
            switches -= _COSTLY | {"GRADED"}  # Only a mesh is graded.
        if self._is_software and glsl is not None:
            switches -= _SAMPLING
        return general(reader, features, glsl, switches)

    def _loses_too_much(
        self, special: Variant, batch: Batch[Store], view: View, geometry: Array | None
    ) -> bool:
        now = self._lost_now
        now[special] += _LOSS_A_BATCH + _LOSS_A_QUAD * batch.count
        if now[special] < _COMPILING:  # So a very long batch is never measured.
            each = _LOSS_A_COSTLY_PIXEL if batch.features & _COSTLY else _LOSS_A_PIXEL
            now[special] += each * _pixels(batch, view, geometry)
        lately = self._lost_before[special] + min(now[special], _MOST_A_FRAME)
        return lately >= MOST_LOSS or now[special] >= _COMPILING


def _pixels(batch: Batch[Store], view: View, geometry: Array | None) -> float:
    """Return about how many pixels the fragment shader runs for."""
    quads, done = np.empty(batch.count, QUAD), 0
    for payload, start, stop in batch.parts:
        run = payload.as_run() if isinstance(payload, Retained) else payload
        run.fill(quads[done : done + stop - start], start)
        done += stop - start
    sides = _sides(quads, geometry if "MESHES" in batch.features else None)
    if batch.state.pad:
        sides *= 1 + 2 * batch.state.pad / np.maximum(quads["source"][:, 2:].T, 1)
    sides *= 1 if "PINNED" in batch.features else abs(view.each_lens).max()
    areas = np.fmin((sides[0] + 2) * (sides[1] + 2), view.size[0] * view.size[1])
    return float(areas.sum()) * (1 + ("SHADOWS" in batch.features))


def _sides(quads: Array, geometry: Array | None) -> Array:
    """Return `(2, quads)`: about the sides of each one's rectangle. shapes.glsl has the forms."""
    form, sides = quads["form"], np.abs([quads["across"], quads["down"]], dtype=np.float64)
    sides[:, form == DISC] = 2 * sides[0, form == DISC]
    if geometry is not None:
        points = geometry[:, :2]
        for kind, step in (FREE_QUAD, 1), (TRIANGLE, 3):
            rows = quads["detail"][form == kind].astype(np.intp)
            edges = points[np.stack([rows + step, rows + 2 * step])] - points[rows]
            sides[:, form == kind] = np.hypot(edges[..., 0], edges[..., 1])
        rows = quads["detail"][form == SEGMENT].astype(np.intp)
        sides[1, form == SEGMENT] = 2 * points[rows + 1, 0]
    return np.asarray(sides)
