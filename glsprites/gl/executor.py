"""Draws a frame's batches once all is uploaded, setting only the state that changes."""

from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from glsprites.batch.batcher import Batch
from glsprites.batch.state import BLENDS, EVERYWHERE, intersection
from glsprites.batch.view import ROWS_A_SCENE, View
from glsprites.gl.attributes import VertexArray
from glsprites.gl.backdrop import copy_under
from glsprites.gl.blending import OUTPUTS, REPLACE, SOURCE_OVER, Pass, passes_of
from glsprites.gl.context import api
from glsprites.gl.context.api import GL
from glsprites.gl.context.guard import PAGES_UNIT
from glsprites.gl.llvmpipe.bundling import Bundles
from glsprites.gl.llvmpipe.rectangles import QUADS_IN_A_BUNDLE, WORTH_A_CALL
from glsprites.gl.programs import Program
from glsprites.gl.samplers import Sampled, bind
from glsprites.gl.storage import Store, Table
from glsprites.gl.surface import Viewport
from glsprites.gl.uniforms import Packed

# The vertices of a strip, as quad.glsl describes them: how many to skip, and how many to draw.
_PARTS = {"both": (0, 10), "shadow": (0, 4), "sprite": (6, 4)}


class Step(NamedTuple):
    """A batch, and the GPU objects that it is drawn with."""

    batch: Batch[Store]
    program: Program
    uniforms: Packed | None
    sampled: list[Sampled]
    store: Store
    array: VertexArray | Bundles
    table: Table


def execute(gl: GL, steps: list[Step], view: View, viewport: Viewport, general: Viewport) -> int:
    """Draw batches, and return the number of draw calls.

    `general` is the same area as `viewport`, for the batches that are not baked.
    """
    calls, last_area, is_source_over = 0, viewport, False
    whole = (0, 0, *view.size) if view.slots is None else EVERYWHERE
    last_clip = last_program = last_store = last_array = None
    for batch, program, uniforms, sampled, store, array, table in steps:
        state = batch.state
        if state.backdrop is not None and "IDS" not in batch.features:
            copy_under(gl, batch, view, viewport, sampled[0][0])
            viewport.use(gl)
            last_clip, last_program, last_area = None, None, viewport
        if state.clip != last_clip and not view.in_scenes:
            viewport.clip(gl, state.clip)
        if program is not last_program:
            area = viewport.exact() if batch.quick_pixels else general
            if area is not last_area:
                gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, area.framebuffer)
                gl.Viewport(*area.box)
                last_area = area
            program.set_view(_view_uniforms(view, area))
            gl.UseProgram(program.name)
        program.switch_to(batch.features)
        if view.in_scenes:  # No scissor box could clip them all.
            program.set({"scene_clip": intersection(state.clip, whole)})
        if state.effect is not None and uniforms is not None:
            program.effect.set(uniforms)
            if state.pad:
                program.set({"pad": state.pad})
            if sampled:
                bind(gl, sampled)
        if state.shadow_color is not None:
            program.set({"shadow_color": tuple(level / 255 for level in state.shadow_color)})
        if "BUNDLED" in batch.features:
            program.set({"bundles": (batch.first, batch.count, QUADS_IN_A_BUNDLE)})
        if store is not last_store:
            store.use(PAGES_UNIT)
        if array is not last_array:
            array.bind()
            table.use()
        last_clip, last_program, last_store, last_array = state.clip, program, store, array
        if state.blend == "alpha":
            if not is_source_over:
                gl.BlendFuncSeparate(*(REPLACE if "IDS" in batch.features else SOURCE_OVER))
            _draw_over(gl, batch, array, is_alone=len(steps) == 1)
            calls, is_source_over = calls + 1, True
        else:
            calls += _draw_blended(gl, batch, program, array, viewport.is_float)
            is_source_over = False
    return calls


def _draw_over(gl: GL, batch: Batch[Store], array: VertexArray | Bundles, is_alone: bool) -> None:
    """Draw a batch that blends source-over, which is always one draw call."""
    has_shadows = "SHADOWS" in batch.features
    if not batch.quick_pixels:
        array.draw(api.TRIANGLE_STRIP, _vertices(batch), batch.first, batch.count)
        return
    flushes = not is_alone and batch.quick_pixels >= WORTH_A_CALL  # See rectangles.py.
    if flushes:
        gl.Flush()
    array.draw(api.TRIANGLES, 12 if has_shadows else 6, batch.first, batch.count)
    if flushes:
        gl.Flush()


def _vertices(batch: Batch[Store]) -> int:
    """Return the length of the strip that each quad of a batch is drawn as."""
    return 10 if "SHADOWS" in batch.features else 4


def _draw_blended(
    gl: GL, batch: Batch[Store], program: Program, array: VertexArray | Bundles, on_float: bool
) -> int:
    """Draw a batch in any other blend mode, and return the number of draw calls."""
    blend, first, count = batch.state.blend, batch.first, batch.count
    passes = passes_of(blend, batch.features, batch.on_opaque, batch.passes_apart, on_float)

    def draw(each: Pass, first: int, count: int, skipped: int, vertices: int) -> None:
        output = OUTPUTS.index(each.output)
        program.set({"blend_mode": BLENDS.index(blend), "gives": output, "skipped": skipped})
        gl.BlendFuncSeparate(*each.factors)
        if each.caps_alpha:
            gl.BlendEquationSeparate(api.FUNC_ADD, api.MIN)
        try:
            array.draw(api.TRIANGLE_STRIP, vertices, first, count)
        finally:
            if each.caps_alpha:
                gl.BlendEquationSeparate(api.FUNC_ADD, api.FUNC_ADD)

    if not batch.passes_apart:
        for each in passes:
            draw(each, first, count, 0, _vertices(batch))
        return len(passes)
    has_shadows = "SHADOWS" in batch.features
    for quad, each in product(range(first, first + count), passes):
        draw(each, quad, 1, *(_PARTS[each.part] if has_shadows else (0, 4)))
    return count * len(passes)


@lru_cache(maxsize=16)
def _view_uniforms(view: View, viewport: Viewport) -> dict[str, Any]:
    """Return what quad.glsl needs to put a view's points on a viewport."""
    (width, height), flip = viewport.size, -1 if viewport.bottom_up else 1
    numbers = tuple(view.for_shader[0].tolist())
    return {
        "camera": numbers[:4],
        "focus": numbers[4:8],
        "lens": (view.lens.real, view.lens.imag),
        "view_size": view.size,
        "first_row": ROWS_A_SCENE * len(view.positions) * view.in_scenes,
        "to_clip": (2 / width, flip * 2 / height, -1, -flip),
        "is_hosts": viewport.surface is None,
    }
