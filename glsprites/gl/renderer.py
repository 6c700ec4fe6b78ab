"""Submits a frame's commands: sorts them, uploads what they need, and draws their batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from glsprites.batch.batcher import Batch, make_batches
from glsprites.batch.camera import View
from glsprites.batch.commands import Command, in_order
from glsprites.batch.retained import Retained
from glsprites.batch.state import BLENDS
from glsprites.checks.values import RGBA, Array
from glsprites.gl.attributes import VertexArray
from glsprites.gl.cache import Cache
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import PAGES_UNIT, TABLE_UNIT
from glsprites.gl.images import Images, Store
from glsprites.gl.layers import LayerCopy
from glsprites.gl.programs import EffectData, Program, Programs
from glsprites.gl.storage import Table
from glsprites.gl.stream import Stream
from glsprites.gl.surface import Viewport

# The first vertex and the count, in the strip that quad.glsl describes.
_SHADOW, _SPRITE, _BOTH = (0, 4), (6, 4), (0, 10)

_SOURCE_OVER = api.ONE, api.ONE_MINUS_SRC_ALPHA, api.ONE, api.ONE_MINUS_SRC_ALPHA
_BY_SHADER = api.ONE, api.SRC1_COLOR, api.ONE, api.SRC1_ALPHA
_MULTIPLY = api.ONE_MINUS_DST_ALPHA, *_BY_SHADER[1:]


@dataclass(frozen=True)
class DrawStats:
    """What one `finish_draw` did.

    `quads` counts shadows too. `bytes_uploaded` counts quads, layers' arrays and texture pixels.
    """

    quads: int = 0
    draw_calls: int = 0
    bytes_uploaded: int = 0


class Renderer:
    """Everything that a device keeps on the GPU. It is used only inside `with context:`."""

    def __init__(self, context: Context) -> None:
        self.context, self._gl = context, context.gl
        self.images = Images(context)
        self._programs = Programs(context)
        self._stream = Stream(context)
        self._table = Table(context, TABLE_UNIT)
        self._layers: Cache[Retained, LayerCopy] = Cache(LayerCopy.release)

    def submit(
        self,
        commands: list[Command],
        view: View,
        viewport: Viewport,
        clear: RGBA | None,
        sort: bool,
        meshes: Sequence[Array] = (),
    ) -> DrawStats:
        """Draw a frame. All that can fail comes first, so a failure changes no pixel."""
        self._layers.collect()
        self._programs.trim()
        if sort:
            commands = in_order(commands)
        tables = list({command.payload.table: None for command in commands})
        placements, uploaded = self.images.prepare(tables)
        is_opaque = clear is not None and clear[3] == 255
        stream, batches, quads = make_batches(commands, view, placements, is_opaque)

        uploaded += self._stream.upload(stream)
        if view.in_scenes or meshes:
            uploaded += self._table.write(np.concatenate(meshes) if meshes else view.for_shader)
        shaders = []
        for batch in batches:
            if batch.layer is not None:
                uploaded += self._copy_of(batch.layer).update(batch.layer)
            shaders.append(self._shader(batch))

        if clear is None:
            viewport.use(self._gl)
        else:
            viewport.clear(self._gl, clear)
        return DrawStats(quads, self._execute(batches, shaders, view, viewport), uploaded)

    def release(self) -> None:
        """Free all GPU memory."""
        for part in (self._layers, self._table, self._stream, self._programs, self.images):
            part.release()

    def _copy_of(self, layer: Retained) -> LayerCopy:
        return self._layers.get(layer) or self._layers.add(layer, LayerCopy(self.context))

    def _shader(self, batch: Batch[Store]) -> tuple[Program, EffectData]:
        """Return a batch's program and its effect's uniforms. Raise if either is at fault."""
        _, _, effect, uniforms = batch.state
        glsl = None if effect is None else effect.glsl
        program = self._programs.get("layer" if batch.layer else "stream", batch.features, glsl)
        return program, program.pack_effect(uniforms)

    def _execute(
        self,
        batches: list[Batch[Store]],
        shaders: list[tuple[Program, EffectData]],
        view: View,
        viewport: Viewport,
    ) -> int:
        """Draw batches, setting only the state that changes. Return the number of draw calls."""
        gl, calls = self._gl, 0
        last_clip = last_program = last_store = last_arrays = last_factors = None
        for batch, (program, effect_data) in zip(batches, shaders, strict=True):
            blend, clip, effect, _ = batch.state
            if clip != last_clip:
                viewport.clip(gl, clip)
            if program is not last_program:
                program.set_view(_view_uniforms(view, viewport))
                gl.UseProgram(program.name)
            if effect is not None:
                program.set_effect(effect_data)
            if batch.store is not last_store:
                batch.store.pages.use(PAGES_UNIT)
            arrays = self._stream if batch.layer is None else self._layers[batch.layer]
            if arrays is not last_arrays:
                arrays.array.bind()
                (arrays.table if isinstance(arrays, LayerCopy) else self._table).use()
            factors = _SOURCE_OVER if blend == "alpha" else _set_blend(program, batch)
            if factors is not last_factors:
                gl.BlendFuncSeparate(*factors)
            last_clip, last_program, last_store = clip, program, batch.store
            last_arrays, last_factors = arrays, factors
            if batch.passes_apart:
                calls += self._draw_passes_apart(batch, arrays.array)
            else:
                vertices = _BOTH if "SHADOWS" in batch.features else _SPRITE
                arrays.array.draw(vertices, batch.first, batch.count)
                calls += 1
        return calls

    def _draw_passes_apart(self, batch: Batch[Store], array: VertexArray) -> int:
        """Draw each shadow and each multiplied sprite by itself. Return the number of calls."""
        for quad in range(batch.first, batch.first + batch.count):
            for factors, vertices in ((_BY_SHADER, _SHADOW), (_MULTIPLY, _SPRITE)):
                self._gl.BlendFuncSeparate(*factors)
                array.draw(vertices, quad, 1)
        return 2 * batch.count


def _set_blend(program: Program, batch: Batch[Store]) -> tuple[int, ...]:
    """Tell the shader of a blend mode other than source-over, and return its blend factors."""
    blend = batch.state.blend
    only_scales = blend == "multiply" and batch.on_opaque
    program.set({"blend_mode": BLENDS.index(blend), "only_scales": only_scales})
    return _MULTIPLY if blend == "multiply" and not only_scales else _BY_SHADER


@lru_cache(maxsize=16)
def _view_uniforms(view: View, viewport: Viewport) -> dict[str, Any]:
    """Return what quad.glsl needs to put a view's points on a viewport."""
    (width, height), flip = viewport.size, -1 if viewport.bottom_up else 1
    return {
        "camera": tuple(view.for_shader[0].tolist()),
        "lens": (view.lens.real, view.lens.imag),
        "view_size": view.size,
        "to_clip": (2 / width, flip * 2 / height, -1, -flip),
    }
