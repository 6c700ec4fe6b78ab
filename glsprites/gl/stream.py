"""The one dynamic VBO that every frame's quads are streamed to."""

import numpy as np

from glsprites.batch.batcher import READ_EXTRAS, Features
from glsprites.batch.commands import RunPart, extras_of
from glsprites.gl.attributes import Attribute, VertexArray
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.llvmpipe.bundling import Bundles
from glsprites.gl.storage import VertexBuffer
from glsprites.kernel.record import EXTRAS, QUAD

_CHUNK = 4096
"""Quads are filled and uploaded this many at a time, so that they never leave the CPU's cache."""


class Stream:
    """Expands runs into the VBO, one after another. It grows to fit and never drops a quad."""

    def __init__(self, context: Context) -> None:
        self._buffer = buffer = VertexBuffer(context)
        self._extras = extras = VertexBuffer(context)
        self._chunk = np.empty(_CHUNK, QUAD)
        self._bytes = self._chunk.view(np.uint8)
        self._discards = context.has_frames_in_flight
        self._bundles = Bundles(context.gl, [(buffer, api.RGBA32F)])
        stride = QUAD.itemsize
        at = {
            name: field[1] for kind in (QUAD, EXTRAS) for name, field in (kind.fields or {}).items()
        }
        inputs = [  # Those of stream.vert.
            Attribute(buffer, 4, api.FLOAT, stride, at["image"]),
            Attribute(buffer, 4, api.FLOAT, stride, at["across"]),
            Attribute(buffer, 4, api.FLOAT, stride, at["source"]),
            Attribute(buffer, 4, api.UNSIGNED_BYTE, stride, at["tint"], normalized=True),
            Attribute(buffer, 2, api.FLOAT, stride, at["scene"]),
            Attribute(buffer, 4, api.UNSIGNED_BYTE, stride, at["traits"]),
        ]
        extra_inputs = [
            Attribute(extras, 4, api.FLOAT, EXTRAS.itemsize, at["effect_params"]),
            Attribute(extras, 4, api.FLOAT, EXTRAS.itemsize, at["window_z"]),
            Attribute(extras, 3, api.FLOAT, EXTRAS.itemsize, at["pin"]),
            Attribute(extras, 4, api.FLOAT, EXTRAS.itemsize, at["margins"]),
        ]
        self._array = VertexArray(context.gl, inputs)
        self._array_with_extras = VertexArray(context.gl, inputs + extra_inputs)

    def array_for(self, features: Features) -> VertexArray | Bundles:
        """Return what a batch with some features reads its quads through."""
        if "BUNDLED" in features:
            return self._bundles
        return self._array if READ_EXTRAS.isdisjoint(features) else self._array_with_extras

    def upload(self, parts: list[RunPart]) -> int:
        """Upload the quads of some parts, one after another, and return the number of bytes."""
        size = sum([stop - start for _, start, stop in parts]) * QUAD.itemsize
        self._make_room(self._buffer, size)
        uploaded = filled = 0
        for run, start, stop in parts:
            while start < stop:
                out = self._chunk[filled : filled + stop - start]
                run.fill(out, start)
                start, filled = start + len(out), filled + len(out)
                if filled == _CHUNK or uploaded + filled * QUAD.itemsize == size:
                    uploaded += self._buffer.write(self._bytes[: filled * QUAD.itemsize], uploaded)
                    filled = 0
        return uploaded

    def upload_extras(self, parts: list[RunPart]) -> int:
        """Upload the extras of those same quads, and return the number of bytes."""
        rows = extras_of(parts).view(np.uint8)
        self._make_room(self._extras, rows.nbytes)
        return self._extras.write(rows, 0)

    def release(self) -> None:
        """Free the GPU memory."""
        self._array.release()
        self._array_with_extras.release()
        self._bundles.release()
        self._buffer.release()
        self._extras.release()

    def _make_room(self, buffer: VertexBuffer, size: int) -> None:
        # Writing over the quads of a frame in flight would wait for it. Fresh storage,
        # Direct3D's "discard", does not.
        if size > buffer.size or (size and self._discards):
            buffer.resize(size + size // 4)
