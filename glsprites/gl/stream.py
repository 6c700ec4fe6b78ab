"""The one dynamic VBO that every frame's quads are streamed to."""

import numpy as np

from glsprites.batch.quads import PLACE, QUAD
from glsprites.batch.runs import Run
from glsprites.checks.values import Array
from glsprites.gl.attributes import Attribute, VertexArray
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.storage import VertexBuffer

_CHUNK = 4096
"""Quads are filled and uploaded this many at a time, so that they never leave the CPU's cache."""


class Stream:
    """Expands runs into the VBO, one after another. It grows to fit and never drops a quad."""

    def __init__(self, context: Context) -> None:
        self._buffer = buffer = VertexBuffer(context)
        self._chunk = np.empty(_CHUNK, QUAD)
        self._bytes = self._chunk.view(np.uint8)
        self._discards = context.is_shared
        stride = QUAD.itemsize
        at = {name: field[1] for name, field in (QUAD.fields or {}).items()}
        self.array = VertexArray(
            context.gl,
            [  # The inputs of stream.vert.
                Attribute(buffer, 4, api.FLOAT, stride, at["corner"]),
                Attribute(buffer, 4, api.FLOAT, stride, at["across"]),
                Attribute(buffer, 4, api.FLOAT, stride, at["source"]),
                Attribute(buffer, 4, api.UNSIGNED_BYTE, stride, at["tint"], normalized=True),
                Attribute(buffer, 4, api.UNSIGNED_SHORT, stride, at["place"]),
                Attribute(buffer, 2, api.UNSIGNED_SHORT, stride, at["place"] + PLACE[0].itemsize),
            ],
        )

    def upload(self, runs: list[tuple[Run, Array]]) -> tuple[int, int]:
        """Upload runs, each with its placed templates. Return the shadows and the bytes."""
        size = sum(len(run) for run, _ in runs) * QUAD.itemsize
        # A host or a window has frames in flight, and writing over their quads would wait for
        # them. Fresh storage, Direct3D's "discard", does not. Headless frames are read back.
        if size > self._buffer.size or (size and self._discards):
            self._buffer.resize(size + size // 4)
        shadows = uploaded = filled = 0
        for run, templates in runs:
            done, count = 0, len(run)
            while done < count:
                part = self._chunk[filled : filled + count - done]
                run.fill(part, templates, done)
                if "SHADOWS" in run.features:
                    shadows += int(np.count_nonzero(part["shadow_depth"] > 0))
                done, filled = done + len(part), filled + len(part)
                if filled == _CHUNK or uploaded + filled * QUAD.itemsize == size:
                    uploaded += self._buffer.write(self._bytes[: filled * QUAD.itemsize], uploaded)
                    filled = 0
        return shadows, uploaded

    def release(self) -> None:
        """Free the GPU memory."""
        self.array.release()
        self._buffer.release()
