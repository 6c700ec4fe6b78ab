"""A device's copy of a `SpriteLayer`: a buffer for each column, and a table of the frames."""

import numpy as np

from glsprites.batch.quads import turn
from glsprites.checks.values import Array
from glsprites.drawables.layer import SpriteLayer
from glsprites.gl.attributes import Attribute, VertexArray
from glsprites.gl.context import api
from glsprites.gl.context.context import Context
from glsprites.gl.storage import Table, VertexBuffer

# The inputs of layer.vert: components, their kind, and bytes for each sprite.
_COLUMNS = {
    "positions": (2, api.FLOAT, 8),
    "frames": (1, api.INT, 4),
    "scale": (2, api.FLOAT, 8),
    "rotation": (2, api.FLOAT, 8),
    "tint": (4, api.UNSIGNED_BYTE, 4),
    "shadow_depth": (1, api.FLOAT, 4),
    "visible": (1, api.FLOAT, 4),
}


class LayerCopy:
    """Follows one layer, uploading only what has changed since the last frame."""

    def __init__(self, context: Context) -> None:
        self._buffers = {name: VertexBuffer(context) for name in _COLUMNS}
        self._versions: dict[str, int] = {}
        self._places = b""
        self.table = Table(context)
        attributes = [
            Attribute(self._buffers[name], *layout, normalized=name == "tint")
            for name, layout in _COLUMNS.items()
        ]
        self.array = VertexArray(context.gl, attributes)

    def update(self, layer: SpriteLayer, places: Array) -> int:
        """Catch up, given the places of the layer's pictures. Return the bytes uploaded."""
        uploaded = 0
        if places.tobytes() != self._places:
            uploaded += self.table.write(_frame_rows(layer, places))
            self._places = places.tobytes()
        for name, buffer in self._buffers.items():
            stride, changes = _COLUMNS[name][2], layer._changes[name]
            if buffer.size != len(layer._arrays[name]) * stride:
                self._versions.pop(name, None)
                buffer.resize(len(layer._arrays[name]) * stride)
            if (seen := self._versions.get(name)) != changes.version:
                column = layer._column(name)
                for start, stop in _merged(changes.since(seen, (0, len(layer))), len(layer)):
                    uploaded += buffer.write(_for_gpu(name, column[start:stop]), start * stride)
                self._versions[name] = changes.version
        return uploaded

    def release(self) -> None:
        """Free the GPU memory."""
        self.array.release()
        self.table.release()
        for buffer in self._buffers.values():
            buffer.release()


def _merged(spans: list[tuple[int, int]], count: int) -> list[tuple[int, int]]:
    """Join the spans that touch, and drop what lies past `count`."""
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], stop)
        elif start < min(stop, count):
            merged.append((start, stop))
    return merged


def _for_gpu(name: str, rows: Array) -> Array:
    if name == "rotation":  # A GPU's own sine is too coarse to agree with `draw_many`.
        return np.stack(turn(rows), axis=1)
    return rows.astype(np.float32) if name == "visible" else rows  # Drivers want 4-byte strides.


def _frame_rows(layer: SpriteLayer, places: Array) -> Array:
    quads, at = layer._templates.quads, places[layer._templates.picture_indexes]
    corner, (left, top, width, height) = quads["corner"], quads["source"].T
    left, top = left + at["rect"][:, 0], top + at["rect"][:, 1]
    fields = corner.real, corner.imag, width, height, left, top, at["page"], at["filtered"]
    return np.stack(fields, axis=1).reshape(-1, 4)
