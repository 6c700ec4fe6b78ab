"""Submits a frame's commands: sorts them, uploads what they need, and has their batches drawn."""

from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

import numpy as np

from glsprites.batch.batcher import (
    READ_EXTRAS,
    Batch,
    Purpose,
    interleaved_stores,
    make_batches,
    make_id_batches,
)
from glsprites.batch.commands import Command, Item, has_orders, in_order
from glsprites.batch.geometry import Geometry
from glsprites.batch.groups import without_groups
from glsprites.batch.quads import QuadTable
from glsprites.batch.retained import Retained
from glsprites.batch.scratch import Scratch
from glsprites.batch.view import View
from glsprites.checks.values import RGBA, Array, Size
from glsprites.drawables.text.sharpening import sharpened
from glsprites.errors import DeviceError
from glsprites.gl import backdrop
from glsprites.gl.blending import plan_blending
from glsprites.gl.cache import Cache
from glsprites.gl.choosing import Chooser
from glsprites.gl.context.context import Context, is_software
from glsprites.gl.context.guard import TABLE_UNIT
from glsprites.gl.copying import Copier
from glsprites.gl.executor import Step, execute
from glsprites.gl.halving import Halver
from glsprites.gl.images import Images
from glsprites.gl.layers import LayerCopy
from glsprites.gl.llvmpipe.quick_path import QuickPath
from glsprites.gl.mipmaps import Mipmaps
from glsprites.gl.programs import Program, Programs
from glsprites.gl.samplers import Samplers
from glsprites.gl.sharing import Sharing
from glsprites.gl.storage import Store, Table
from glsprites.gl.stream import Stream
from glsprites.gl.surface import Surface, Viewport, read_ids
from glsprites.gl.uniforms import Packed
from glsprites.model.texture import Picture, RenderTarget
from glsprites.model.wrapped import WrappedTexture
from glsprites.text.zooming import Zoomer

_MANY_CALLS = 32


@dataclass(frozen=True)
class DrawStats:
    """What one `finish_draw` did.

    `quads` counts shadows too. `bytes_uploaded` counts quads, layers' arrays and texture pixels.
    """

    quads: int = 0
    draw_calls: int = 0
    bytes_uploaded: int = 0


class _Plan(NamedTuple):
    """What a frame's upload depends on, besides its commands."""

    view: View
    geometry: Geometry | None
    is_opaque: bool
    depth_test: bool
    has_ids: bool
    surface: Surface | None


@dataclass(slots=True)
class _Frame:
    """A frame that has been uploaded, and needs only to be drawn."""

    steps: list[Step]
    id_steps: list[Step]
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
        self._id_surface: Surface | None = None
        self._scratch = Scratch()
        self._has_dual_source = context.gl.has("blend_func_extended")
        self.sharing = Sharing(context)
        self._make_copies()
        self._is_sound = True

    def submit(
        self,
        items: list[Item],
        view: View,
        viewport: Viewport,
        clear: RGBA | None,
        sort: bool,
        geometry: Geometry | None = None,
        depth_test: bool = False,
        ids: Array | None = None,
    ) -> DrawStats:
        """Draw a frame. If `ids` is given, draw it again as ids, and read those into that array.

        Groups are drawn first, into scratch targets. Then all that can fail comes before the clear,
        so a failure changes no pixel.
        """
        self._scratch.begin_frame()
        self._chooser.begin_frame()
        passes, commands = without_groups(items, view, geometry, self._scratch)
        stats = []
        for members, slots, target, size in passes:
            area = self._scratch_surface(target).viewport.part((0, 0, *size))
            stats.append(self._submit(members, slots, area, (0, 0, 0, 0), sort, geometry))
        last = self._submit(commands, view, viewport, clear, sort, geometry, depth_test, ids)
        return (
            DrawStats(*map(sum, zip(*map(astuple, [*stats, last]), strict=True))) if stats else last
        )

    def prepare(self) -> None:
        """Compile now the programs that frames would otherwise compile as they came to them."""
        self._chooser.prepare()

    def lend(self, target: RenderTarget, premultiplied: bool) -> int:
        """Return the name of a texture that holds a target's pixels from now on."""
        if not self._is_sound:
            self._start_afresh()
        surface = self.surface_of(target)
        return self.sharing.lend(surface, target.filter, premultiplied, self._copier)

    def _submit(
        self,
        commands: list[Command],
        view: View,
        viewport: Viewport,
        clear: RGBA | None,
        sort: bool,
        geometry: Geometry | None,
        depth_test: bool = False,
        ids: Array | None = None,
    ) -> DrawStats:
        """Draw one pass."""
        self.sharing.check(commands, viewport)
        if sort and has_orders(commands):
            commands = in_order(commands)
        if any(command.state.backdrop for command in commands):
            commands = backdrop.mixing(commands, self._scratch.take(backdrop.size_for(viewport)))
        is_opaque = clear is not None and clear[3] == 255
        plan = _Plan(view, geometry, is_opaque, depth_test, ids is not None, viewport.surface)
        with self.sharing:
            stats = self._draw(commands, plan, viewport, clear, ids)
            self._copier.update_twin(viewport.surface)
        return stats

    def _draw(
        self,
        commands: list[Command],
        plan: _Plan,
        viewport: Viewport,
        clear: RGBA | None,
        ids: Array | None,
    ) -> DrawStats:
        if not self._is_sound:
            self._start_afresh()
        id_area = None if ids is None else self._id_viewport(viewport.size)
        self._is_sound = False
        general, view = viewport, plan.view
        if plan.geometry and plan.geometry.has_free_quads and viewport.surface:
            general = viewport._replace(framebuffer=viewport.surface.for_free_quads())
        try:
            frame = self._upload(commands, plan, may_bake=viewport.surface is not None)
        except DeviceError as error:
            if not isinstance(error.__cause__, MemoryError):
                raise
            self._start_afresh()
            frame = self._upload(commands, plan, may_bake=False)
        if clear is None:
            viewport.use(self._gl)
        else:
            viewport.clear(self._gl, clear)
        if plan.depth_test:
            self.context.borrow_depth_test()
        calls = execute(self._gl, frame.steps, view, viewport, general)
        if calls > _MANY_CALLS:
            batches = [step.batch for step in frame.steps]
            self._images.share(interleaved_stores(batches, _MANY_CALLS // 2))
        if ids is not None and id_area is not None:
            id_area.clear(self._gl, (0, 0, 0, 0))
            calls += execute(self._gl, frame.id_steps, view, id_area, id_area)
            read_ids(self.context, id_area, ids)
        self._is_sound = True
        return DrawStats(frame.quads, calls, frame.uploaded)

    def _scratch_surface(self, target: RenderTarget) -> Surface:
        try:
            return self.surface_of(target)
        except DeviceError:
            self._scratch = Scratch()  # A target that is too large must not be used again.
            raise

    def _new_surface(self, size: Size, may_be_bgra: bool = True) -> Surface:
        """Return a new surface, even if the copies have to go to make room for it."""
        try:
            return Surface(self.context, size, may_be_bgra)
        except DeviceError as error:
            if not isinstance(error.__cause__, MemoryError):
                raise
        self._is_sound = False
        self._start_afresh()
        return Surface(self.context, size, may_be_bgra)

    def surface_of(self, target: Picture) -> Surface:
        """Return the surface that holds a render target's pixels."""
        self._targets.collect()
        return self._targets.get(target) or self._targets.add(
            target, self._new_surface(target.size)
        )

    def release(self) -> None:
        """Free all GPU memory."""
        for part in (*self._copies, self._targets, self.sharing):
            part.release()
        self._release_id_surface()

    def _id_viewport(self, size: Size) -> Viewport:
        """Return somewhere to draw a frame's ids. It is kept for as long as the size stays."""
        if self._id_surface is None or self._id_surface.size != size:
            self._release_id_surface()
            # The quick rasteriser cannot draw ids, and BGRA would only slow the general one.
            self._id_surface = self._new_surface(size, may_be_bgra=False)
        return self._id_surface.viewport

    def _release_id_surface(self) -> None:
        surface, self._id_surface = self._id_surface, None
        if surface is not None:
            surface.release()

    def _make_copies(self) -> None:
        context = self.context
        self._images = Images(context, self._store_of)
        self._programs = Programs(context)
        self._chooser = Chooser(
            self._programs, is_software(context.renderer), self._has_dual_source
        )
        self._quick = QuickPath(context, self._programs)
        self._stream = Stream(context)
        self._table = Table(context, TABLE_UNIT)
        self._table.write(np.zeros((1, 4)))  # llvmpipe would compile again once it had a texture.
        self._layers: Cache[Retained, LayerCopy] = Cache(LayerCopy.release)
        self._copier = copier = Copier(context, self._programs)
        self._samplers = Samplers(context, copier, self._store_of)
        self._mipmaps = Mipmaps(context, Halver(copier, self._sampled_surface_of), self._store_of)
        self._zoomer = Zoomer()
        parts = self._images, self._programs, self._quick, self._stream, self._table, self._layers
        self._copies: list[Any] = [*parts, copier, self._samplers, self._mipmaps]

    def _start_afresh(self) -> None:
        while self._copies:
            self._copies.pop().release()
        self._gl.Finish()  # A driver frees nothing that an unfinished frame reads.
        self._make_copies()

    def _store_of(self, picture: Picture) -> Store:
        """Return the store of a picture whose pixels are on the GPU alone."""
        if isinstance(picture, WrappedTexture):
            return self.sharing.store_of(picture)
        return self._sampled_surface_of(picture)

    def _sampled_surface_of(self, target: Picture) -> Surface:
        targets = self._targets
        return targets.get(target) or targets.add(target, Surface(self.context, target.size))

    def _upload(self, commands: list[Command], plan: _Plan, may_bake: bool) -> _Frame:
        self._targets.collect()
        self._layers.collect()
        self._programs.trim()
        view, geometry, is_opaque, depth_test, has_ids, surface = plan
        commands = sharpened(commands, view, self._zoomer)
        commands, stand_ins = self._mipmaps.prepare(commands, surface)
        tables = list({command.payload.table: None for command in commands})
        if stand_ins:
            tables = [stand_ins.get(table, table) for table in tables]
        placements, uploaded = self._images.prepare(tables)
        for table, stand_in in stand_ins.items():
            placements[table] = placements[stand_in]
        purpose: Purpose = "depth-tested colors" if depth_test else "colors"
        stream, batches, quads = make_batches(commands, view, placements, is_opaque, purpose)
        plan_blending(batches, self._has_dual_source)
        if may_bake:
            batches = self._quick.divide(batches, view)
        for_colors = len(batches)
        if has_ids:
            batches += make_id_batches(commands, view, placements)

        uploaded += self._stream.upload(stream)
        if any(batch.features & READ_EXTRAS and batch.layer is None for batch in batches):
            uploaded += self._stream.upload_extras(stream)
        rows = geometry.rows() if geometry else None
        blocks = [view.table_rows()] if view.in_scenes else []
        if rows is not None:
            blocks.append(rows)
        if blocks:
            uploaded += self._table.write(np.concatenate(blocks))
        steps, size = self._steps(batches, stand_ins, view, rows)
        return _Frame(steps[:for_colors], steps[for_colors:], quads, uploaded + size)

    def _steps(
        self,
        batches: list[Batch[Store]],
        stand_ins: dict[QuadTable, QuadTable],
        view: View,
        geometry: Array | None,
    ) -> tuple[list[Step], int]:
        """Make ready the GPU objects of each batch. Return them, and the bytes uploaded."""
        uploaded = 0
        for batch in batches:
            if batch.layer is not None:
                frames = stand_ins.get(batch.layer.table, batch.layer.table)
                uploaded += self._copy_of(batch.layer).update(batch.layer, frames)
        try:
            shaders = [self._shader(batch, view, geometry) for batch in batches]
        except (DeviceError, ValueError):
            self._is_sound = True  # A user's effect is at fault, and nothing is half done.
            raise
        sampled, size = self._samplers.prepare(
            {p for _, each in shaders if each for p in each.pictures}
        )
        if sampled:
            self.context.borrow_units(max(len(each.pictures) for _, each in shaders if each))
        steps = []
        for batch, (program, uniforms) in zip(batches, shaders, strict=True):
            store = batch.baked or batch.store
            copy = None if batch.layer is None else self._layers[batch.layer]
            source, table = (copy, copy.table) if copy else (self._stream, self._table)
            array = source.array_for(batch.features)
            textures = [sampled[picture] for picture in uniforms.pictures] if uniforms else []
            steps.append(Step(batch, program, uniforms, textures, store, array, table))
        return steps, uploaded + size

    def _copy_of(self, layer: Retained) -> LayerCopy:
        return self._layers.get(layer) or self._layers.add(layer, LayerCopy(self.context))

    def _shader(
        self, batch: Batch[Store], view: View, geometry: Array | None
    ) -> tuple[Program, Packed | None]:
        """Return a batch's program and its effect's uniforms. Raise if either is at fault."""
        state, program = batch.state, self._chooser.program_for(batch, view, geometry)
        return program, None if state.effect is None else program.effect.pack(state.uniforms)
