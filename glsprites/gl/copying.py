"""Draws a region of one store into a surface, with no quads and no blending."""

from typing import Literal

from glsprites.batch.batcher import Features, store_features
from glsprites.checks.values import Rect
from glsprites.gl.attributes import VertexArray
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import PAGES_UNIT
from glsprites.gl.programs import Programs
from glsprites.gl.storage import Store
from glsprites.gl.surface import Surface


class Copier:
    """Copies and shrinks pixels that only the GPU has. What it draws has its top row first."""

    def __init__(self, context: Context, programs: Programs) -> None:
        self._gl, self._programs = context.gl, programs
        self._no_attributes = VertexArray(context.gl, [])

    def copy(self, source: Store, region: Rect, surface: Surface, straight: bool = False) -> None:
        """Copy a region to a surface's corner, with premultiplied colour unless `straight`."""
        features = store_features(source) | ({"STRAIGHT"} if straight else set())
        self._draw("copy", features, source, region, surface, (0, 0, *region[2:]))

    def update_twin(self, surface: Surface | None) -> None:
        """Copy a surface to its twin, if it has one."""
        if surface is not None and surface.twin is not None:
            self.copy(surface, surface.viewport.box, surface.twin, straight=True)

    def halve(self, source: Surface, region: Rect, surface: Surface, box: Rect) -> None:
        """Shrink a region into a box that is at least half its size."""
        self._draw("halve", frozenset(), source, region, surface, box)

    def release(self) -> None:
        """Free all GPU memory."""
        self._no_attributes.release()

    def _draw(
        self,
        shader: Literal["copy", "halve"],
        features: Features,
        source: Store,
        region: Rect,
        surface: Surface,
        box: Rect,
    ) -> None:
        gl, program = self._gl, self._programs.get(shader, features, None)
        program.set({"region": region, "view_size": box[2:]})
        gl.UseProgram(program.name)
        self._no_attributes.bind()
        gl.BlendFuncSeparate(api.ONE, api.ZERO, api.ONE, api.ZERO)
        source.use(PAGES_UNIT)
        surface.viewport._replace(box=box).use(gl)
        gl.DrawArrays(api.TRIANGLE_STRIP, 0, 4)
