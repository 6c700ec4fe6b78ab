"""Submits a frame's commands: sorts them, uploads what they need, and draws their batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from glsprites.batch.batcher import Batch, Driver, interleaved_stores, make_batches
from glsprites.batch.camera import View
from glsprites.batch.commands import Command, in_order
from glsprites.batch.rectangles import WORTH_A_CALL
from glsprites.batch.retained import Retained
from glsprites.batch.state import BLENDS
from glsprites.checks.values import RGBA, Array, Size
from glsprites.errors import DeviceError
from glsprites.gl.attributes import VertexArray
from glsprites.gl.baking import Bakery
from glsprites.gl.cache import Cache
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import PAGES_UNIT, TABLE_UNIT
from glsprites.gl.images import Images
from glsprites.gl.layers import LayerCopy
from glsprites.gl.programs import EffectData, Program, Programs
from glsprites.gl.storage import Store, Table
from glsprites.gl.stream import Stream
from glsprites.gl.surface import Surface, Viewport
from glsprites.model.texture import Picture

# The primitive, the first vertex and the number of vertices, as quad.glsl describes them.
_SHADOW, _SPRITE, _BOTH = ((api.TRIANGLE_STRIP, *part) for part in ((0, 4), (6, 4), (0, 10)))
_BAKED_SPRITE, _BAKED_BOTH = (api.TRIANGLES, 0, 6), (api.TRIANGLES, 0, 12)

_MANY_CALLS = 32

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


@dataclass(slots=True)
class _Frame:
    """A frame that has been uploaded, and needs only to be drawn."""

    batches: list[Batch[Store]]
    shaders: list[tuple[Program, EffectData]]
    baked: dict[Store, Store]
    quads: int
    uploaded: int


class Renderer:
    """Everything that a device keeps on the GPU. It is used only inside `with context:`.

    All but the render targets is a copy of what the CPU has. So after a frame that did not finish,
    whether for want of memory or through an interrupt, the copies are simply made afresh.
    """

    def __init__(self, context: Context) -> None:
        self.context, self._gl = context, context.gl
        self._targets: Cache[Picture, Surface] = Cache(Surface.release)
        self._make_copies()
        self._is_sound = True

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
        if sort:
            commands = in_order(commands)
        if not self._is_sound:
            self._start_afresh()
        self._is_sound = False
        is_opaque = clear is not None and clear[3] == 255
        general = viewport.surface.for_meshes() if meshes and viewport.surface else viewport
        try:
            frame = self._upload(commands, view, meshes, is_opaque, viewport.surface is not None)
        except DeviceError as error:
            if not isinstance(error.__cause__, MemoryError):
                raise
            self._start_afresh()
            frame = self._upload(commands, view, meshes, is_opaque, may_bake=False)
        if clear is None:
            viewport.use(self._gl)
        else:
            viewport.clear(self._gl, clear)
        calls = self._execute(frame, view, viewport, general)
        if calls > _MANY_CALLS:
            self._images.share(interleaved_stores(frame.batches, _MANY_CALLS // 2))
        self._is_sound = True
        return DrawStats(frame.quads, calls, frame.uploaded)

    def surface(self, size: Size) -> Surface:
        """Return a new surface, even if the copies have to go to make room for it."""
        try:
            return Surface(self.context, size)
        except DeviceError as error:
            if not isinstance(error.__cause__, MemoryError):
                raise
        self._is_sound = False
        self._start_afresh()
        return Surface(self.context, size)

    def surface_of(self, target: Picture) -> Surface:
        """Return the surface that holds a render target's pixels."""
        self._targets.collect()
        return self._targets.get(target) or self._targets.add(target, self.surface(target.size))

    def release(self) -> None:
        """Free all GPU memory."""
        for part in (*self._copies, self._targets):
            part.release()

    def _make_copies(self) -> None:
        context = self.context
        self._images = Images(context, self._sampled_surface_of)
        self._programs = Programs(context)
        self._bakery = Bakery(context, self._programs)
        self._driver = Driver(context.renderer, self._bakery.is_worth_it)
        self._stream = Stream(context)
        self._table = Table(context, TABLE_UNIT)
        self._layers: Cache[Retained, LayerCopy] = Cache(LayerCopy.release)
        parts = self._images, self._programs, self._bakery, self._stream, self._table, self._layers
        self._copies: list[Any] = list(parts)

    def _start_afresh(self) -> None:
        while self._copies:
            self._copies.pop().release()
        self._make_copies()

    def _sampled_surface_of(self, target: Picture) -> Surface:
        targets = self._targets
        return targets.get(target) or targets.add(target, Surface(self.context, target.size))

    def _upload(
        self,
        commands: list[Command],
        view: View,
        meshes: Sequence[Array],
        is_opaque: bool,
        may_bake: bool,
    ) -> _Frame:
        self._targets.collect()
        self._layers.collect()
        self._programs.trim()
        tables = list({command.payload.table: None for command in commands})
        placements, uploaded = self._images.prepare(tables)
        driver = self._driver if may_bake else None
        stream, batches, quads = make_batches(commands, view, placements, is_opaque, driver)

        uploaded += self._stream.upload(stream)
        if view.in_scenes or meshes:
            uploaded += self._table.write(np.concatenate(meshes) if meshes else view.for_shader)
        to_bake: dict[Store, bool] = {}
        for batch in batches:
            if batch.layer is not None:
                uploaded += self._copy_of(batch.layer).update(batch.layer)
            if batch.quick_pixels:
                to_bake[batch.store] = to_bake.get(batch.store) or "SHADOWS" in batch.features
        try:
            shaders = [self._shader(batch) for batch in batches]
        except (DeviceError, ValueError):
            self._is_sound = True  # A user's effect is at fault, and nothing is half done.
            raise
        return _Frame(batches, shaders, self._bakery.bake(to_bake), quads, uploaded)

    def _copy_of(self, layer: Retained) -> LayerCopy:
        return self._layers.get(layer) or self._layers.add(layer, LayerCopy(self.context))

    def _shader(self, batch: Batch[Store]) -> tuple[Program, EffectData]:
        """Return a batch's program and its effect's uniforms. Raise if either is at fault."""
        _, _, effect, uniforms = batch.state
        glsl = None if effect is None else effect.glsl
        program = self._programs.get("layer" if batch.layer else "stream", batch.features, glsl)
        return program, program.pack_effect(uniforms)

    def _execute(self, frame: _Frame, view: View, viewport: Viewport, general: Viewport) -> int:
        """Draw batches, setting only the state that changes. Return the number of draw calls.

        `general` is the same area as `viewport`, for the batches that are not baked.
        """
        gl, calls, batches, shaders = self._gl, 0, frame.batches, frame.shaders
        last_area = viewport
        last_clip = last_program = last_store = last_arrays = last_factors = None
        for batch, (program, effect_data) in zip(batches, shaders, strict=True):
            blend, clip, effect, _ = batch.state
            if clip != last_clip:
                viewport.clip(gl, clip)
            if program is not last_program:
                area = viewport.exact() if batch.quick_pixels else general
                if area is not last_area:
                    gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, area.framebuffer)
                    gl.Viewport(*area.box)
                    last_area = area
                program.set_view(_view_uniforms(view, area))
                gl.UseProgram(program.name)
            if effect is not None:
                program.set_effect(effect_data)
            store = frame.baked[batch.store] if batch.quick_pixels else batch.store
            if store is not last_store:
                store.use(PAGES_UNIT)
            arrays = self._stream if batch.layer is None else self._layers[batch.layer]
            if arrays is not last_arrays:
                arrays.array.bind()
                (arrays.table if isinstance(arrays, LayerCopy) else self._table).use()
            factors = _SOURCE_OVER if blend == "alpha" else _set_blend(program, batch)
            if factors is not last_factors:
                gl.BlendFuncSeparate(*factors)
            last_clip, last_program, last_store = clip, program, store
            last_arrays, last_factors = arrays, factors
            calls += self._draw(batch, arrays.array, is_alone=len(batches) == 1)
        return calls

    def _draw(self, batch: Batch[Store], array: VertexArray, is_alone: bool) -> int:
        """Draw a batch's quads, each as one instance. Return the number of draw calls."""
        has_shadows = "SHADOWS" in batch.features
        if batch.passes_apart:
            for quad in range(batch.first, batch.first + batch.count):
                for factors, vertices in ((_BY_SHADER, _SHADOW), (_MULTIPLY, _SPRITE)):
                    self._gl.BlendFuncSeparate(*factors)
                    array.draw(vertices, quad, 1)
            return 2 * batch.count
        if not batch.quick_pixels:
            array.draw(_BOTH if has_shadows else _SPRITE, batch.first, batch.count)
            return 1
        flushes = not is_alone and batch.quick_pixels >= WORTH_A_CALL  # See rectangles.py.
        if flushes:
            self._gl.Flush()
        array.draw(_BAKED_BOTH if has_shadows else _BAKED_SPRITE, batch.first, batch.count)
        if flushes:
            self._gl.Flush()
        return 1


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
