"""Draws a frame's items: uploads what they need, joins neighbours into batches, issues calls."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from glsprites.batch.camera import View
from glsprites.batch.drawlist import Item
from glsprites.batch.quads import Features, Templates, features
from glsprites.batch.runs import Run
from glsprites.batch.state import BLENDS, State
from glsprites.checks.values import RGBA, Array
from glsprites.drawables.layer import SpriteLayer
from glsprites.gl.cache import Cache
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import PAGES_UNIT
from glsprites.gl.layers import LayerCopy
from glsprites.gl.programs import Program, Programs
from glsprites.gl.storage import Table
from glsprites.gl.stream import Stream
from glsprites.gl.surface import Surface, Viewport
from glsprites.gl.textures import Store, Textures
from glsprites.model.texture import Picture, Texture

# The first vertex and the count, in the strip that quad.glsl describes.
_SHADOW, _SPRITE, _BOTH = (0, 4), (6, 4), (0, 10)

_SOURCE_OVER = api.ONE, api.ONE_MINUS_SRC_ALPHA, api.ONE, api.ONE_MINUS_SRC_ALPHA
_BY_SHADER = api.ONE, api.SRC1_COLOR, api.ONE, api.SRC1_ALPHA
_MULTIPLY = api.ONE_MINUS_DST_ALPHA, *_BY_SHADER[1:]


@dataclass(frozen=True)
class DrawStats:
    """What one `finish_draw` did.

    `quads` counts shadows too. `bytes_uploaded` counts quads, layer columns and texture pixels.
    """

    quads: int = 0
    draw_calls: int = 0
    bytes_uploaded: int = 0


@dataclass(slots=True)
class _Batch:
    """Quads for one draw call: `count` of them from `first`, in a layer or else the stream."""

    state: State
    store: Store
    layer: LayerCopy | None
    first: int
    count: int
    features: Features
    pictures: list[tuple[Picture, ...]]


class _Located(NamedTuple):
    """Where the pictures of some templates are on this device."""

    templates: Templates
    places: Array
    stores: list[Store]
    features: Features

    def stretches(self, indexes: Array) -> Iterator[tuple[Store, int]]:
        """Yield each store with the number of consecutive quads that it serves."""
        distinct = list(dict.fromkeys(self.stores))
        if len(distinct) == 1:
            yield distinct[0], len(indexes)
            return
        numbers = {store: number for number, store in enumerate(distinct)}
        by_picture = np.array([numbers[store] for store in self.stores])
        by_quad = by_picture[self.templates.picture_indexes[indexes]]
        stops = np.append(np.flatnonzero(np.diff(by_quad)) + 1, len(by_quad))
        for stop, count in zip(stops.tolist(), np.diff(stops, prepend=0).tolist(), strict=True):
            yield distinct[by_quad[stop - 1]], count


class Renderer:
    """Everything that a device keeps on the GPU. It is used only inside its context."""

    def __init__(self, context: Context) -> None:
        self._context, self._gl = context, context.gl
        self.textures = Textures(context)
        self._programs = Programs(context)
        self._stream = Stream(context)
        self._table = Table(context)
        self._layers: Cache[SpriteLayer, LayerCopy] = Cache(LayerCopy.release)

    def draw(
        self,
        items: list[Item],
        view: View,
        viewport: Viewport,
        clear: RGBA | None,
        meshes: list[Array],
    ) -> DrawStats:
        """Draw items in order. All that can fail comes first, so a failure changes no pixel."""
        self._layers.collect()
        self._programs.trim()
        batches, quads, uploaded = self._upload(items)
        cameras = view.for_shader
        if view.in_scenes or meshes:
            uploaded += self._table.write(cameras if view.in_scenes else np.concatenate(meshes))
        seen = features(mapped=view.lens != 1, turned=view.lens.imag, scenes=view.in_scenes)
        programs = [self._program(batch, seen) for batch in batches]

        width, height = viewport.size
        flip = -1 if viewport.bottom_up else 1
        uniforms = {
            "camera": tuple(cameras[0].tolist()),
            "lens": (view.lens.real, view.lens.imag),
            "view_size": view.size,
            "to_clip": (2 / width, flip * 2 / height, -1, -flip),
        }
        if clear is not None:
            viewport.clear(self._gl, clear)
        viewport.use(self._gl)
        calls, is_opaque = 0, clear is not None and clear[3] == 255
        for batch, program in zip(batches, programs, strict=True):
            viewport.clip(self._gl, batch.state.clip)
            calls += self._issue(batch, program, uniforms, is_opaque)
            is_opaque &= batch.state.blend != "replace"  # No other mode lowers alpha.
        return DrawStats(quads, calls, uploaded)

    def release(self) -> None:
        """Free all GPU memory."""
        for part in (self._layers, self._table, self._stream, self._programs, self.textures):
            part.release()

    def _upload(self, items: list[Item]) -> tuple[list[_Batch], int, int]:
        """Return the batches, the number of quads, and the bytes uploaded."""
        used = dict.fromkeys(item.templates for item in items)
        uploaded = self.textures.prepare({p: None for each in used for p in each.pictures})
        located = {templates: self._locate(templates) for templates in used}
        placed: dict[Templates, Array] = {}
        runs: list[tuple[Run, Array]] = []
        batches: list[_Batch] = []
        streamed = layered = 0
        for item in items:
            state, content = item
            at = located[item.templates]
            if isinstance(content, Run):
                if at.templates not in placed:
                    placed[at.templates] = at.templates.placed(at.places)
                runs.append((content, placed[at.templates]))
                _add(batches, state, at, item.indexes, content.features, None, streamed)
                streamed += len(content)
            else:
                copy = self._layers.get(content)
                copy = copy or self._layers.add(content, LayerCopy(self._context))
                uploaded += copy.update(content, at.places)
                needed, count = content._summarised()
                _add(batches, state, at, item.indexes, needed, copy, 0)
                layered += count
        shadows, streamed_bytes = self._stream.upload(runs)
        return batches, streamed + shadows + layered, uploaded + streamed_bytes

    def _locate(self, templates: Templates) -> _Located:
        places, stores = self.textures.locate(templates.pictures)
        is_filtered = any(picture._filter == "linear" for picture in templates.pictures)
        return _Located(templates, places, stores, features(linear=is_filtered))

    def _program(self, batch: _Batch, seen: Features) -> Program:
        effect = batch.state.effect
        needed = features(
            target=isinstance(batch.store, Surface),
            blended=batch.state.blend != "alpha",
            effect=effect,
        )
        program = self._programs.get(
            "layer" if batch.layer else "stream",
            batch.features | seen | needed,
            effect.glsl if effect else None,
        )
        program.set_effect(batch.state.uniforms)  # Only to raise now if a value does not fit.
        return program

    def _issue(
        self, batch: _Batch, program: Program, uniforms: dict[str, Any], is_opaque: bool
    ) -> int:
        """Draw one batch, on a surface that may be known as opaque. Return the draw calls."""
        gl, blend = self._gl, batch.state.blend
        program.set(uniforms)
        program.set_effect(batch.state.uniforms)
        gl.UseProgram(program.name)
        batch.store.pages.use(PAGES_UNIT)
        (batch.layer.table if batch.layer else self._table).use()
        array = (batch.layer or self._stream).array
        has_shadows = "SHADOWS" in batch.features
        factors = _SOURCE_OVER
        if blend != "alpha":
            only_scales = blend == "multiply" and is_opaque
            program.set({"blend_mode": BLENDS.index(blend), "only_scales": only_scales})
            factors = _MULTIPLY if blend == "multiply" and not is_opaque else _BY_SHADER
        if factors is _MULTIPLY and has_shadows and _may_cast_grey(batch):
            # These factors blend a black shadow rightly, but none suit a grey one too.
            for quad in range(batch.first, batch.first + batch.count):
                array.bind(quad)
                for these_factors, vertices in ((_BY_SHADER, _SHADOW), (_MULTIPLY, _SPRITE)):
                    gl.BlendFuncSeparate(*these_factors)
                    gl.DrawArraysInstanced(api.TRIANGLE_STRIP, *vertices, 1)
            return 2 * batch.count
        array.bind(batch.first)
        gl.BlendFuncSeparate(*factors)
        gl.DrawArraysInstanced(
            api.TRIANGLE_STRIP, *(_BOTH if has_shadows else _SPRITE), batch.count
        )
        return 1


def _add(
    batches: list[_Batch],
    state: State,
    at: _Located,
    indexes: Array,
    needed: Features,
    layer: LayerCopy | None,
    first: int,
) -> None:
    """Add quads to the last batch where they can join it, and to new ones where they cannot."""
    needed |= at.features
    for store, count in at.stretches(indexes):
        last = batches[-1] if batches else None
        if last and not (last.layer or layer) and last.store is store and last.state == state:
            last.count += count
            last.features |= needed
            last.pictures.append(at.templates.pictures)
        else:
            batches.append(
                _Batch(state, store, layer, first, count, needed, [at.templates.pictures])
            )
        first += count


def _may_cast_grey(batch: _Batch) -> bool:
    """Say whether any alpha in the batch may be partial, which makes a shadow grey."""
    return bool(batch.state.effect) or any(
        not isinstance(picture, Texture)
        or picture.filter == "linear"
        or (picture._pixels[..., 3] % 255).any()
        for picture in set().union(*batch.pictures)
    )
