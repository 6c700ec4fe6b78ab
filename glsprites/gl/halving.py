"""Draws the levels of a render target's pyramid, since only the GPU has its pixels."""

from collections.abc import Callable
from itertools import pairwise
from weakref import WeakKeyDictionary

from glsprites.checks.values import Rect
from glsprites.gl.attributes import VertexArray
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import PAGES_UNIT
from glsprites.gl.programs import Programs
from glsprites.gl.surface import Surface
from glsprites.model.pyramid import Pyramid
from glsprites.model.texture import Picture, RenderTarget


class Halver:
    """Does for one context's targets what `TexturePyramid.follow` does for textures."""

    def __init__(
        self, context: Context, programs: Programs, surface_of: Callable[[Picture], Surface]
    ) -> None:
        self._gl, self._programs, self._surface_of = context.gl, programs, surface_of
        self._no_attributes = VertexArray(context.gl, [])
        # No surface may be sampled while it is drawn into, so each level goes by way of another.
        self._scratch: WeakKeyDictionary[Pyramid, RenderTarget] = WeakKeyDictionary()

    def follow(self, pyramid: Pyramid, target: Picture, destination: Surface | None) -> None:
        """Draw a pyramid again if its target has changed. This frame goes to `destination`."""
        original = self._surface_of(target)
        # A destination is not shown in its own frame, and has its new version but its old pixels.
        if original is destination or pyramid.version == original.changes.version:
            return
        surface = self._surface_of(pyramid)
        self._resize(original, pyramid.frame, surface, pyramid.levels[0])
        for larger, smaller in pairwise(pyramid.levels):
            if pyramid not in self._scratch:
                self._scratch[pyramid] = RenderTarget(smaller[2:])
            scratch, box = self._surface_of(self._scratch[pyramid]), (0, 0, *smaller[2:])
            self._resize(surface, larger, scratch, box)
            self._resize(scratch, box, surface, smaller)
        pyramid.version = original.changes.version

    def release(self) -> None:
        """Free all GPU memory, or leave it to be freed with the scratch targets."""
        self._scratch.clear()
        self._no_attributes.release()

    def _resize(self, source: Surface, region: Rect, surface: Surface, box: Rect) -> None:
        gl, program = self._gl, self._programs.get("halve", frozenset(), None)
        program.set({"region": region, "view_size": box[2:]})
        gl.UseProgram(program.name)
        self._no_attributes.bind()
        gl.BlendFuncSeparate(api.ONE, api.ZERO, api.ONE, api.ZERO)
        source.use(PAGES_UNIT)
        surface.viewport._replace(box=box).use(gl)
        gl.DrawArrays(api.TRIANGLE_STRIP, 0, 4)
