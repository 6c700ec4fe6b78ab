"""GPU memory that is checked when allocated: pixel stores, tables and vertex buffers."""

import moderngl
import numpy as np

from glsprites.checks.values import Array, Size
from glsprites.errors import DeviceError
from glsprites.gl.context import api
from glsprites.gl.context.context import Context

_TABLE_WIDTH = 1024  # As `table_row` in quad.glsl has it.


def allocate_pages(
    context: Context, size: Size, count: int = 1, dtype: str = "f1"
) -> moderngl.TextureArray:
    """Return an uninitialised RGBA array texture: the one kind that the shaders sample."""
    width, height = size
    if max(size) > context.max_size:
        raise DeviceError(
            f"{width}x{height} pixels is past the limit of {context.max_size} a side "
            f"on {context.renderer}; use smaller pieces"
        )
    context.gl.take_error()
    pages = context.moderngl.texture_array((width, height, count), 4, dtype=dtype)
    try:
        context.gl.check(f"allocate {count} x {width}x{height} pixels")
    except DeviceError:
        pages.release()
        raise
    pages.filter = api.NEAREST, api.NEAREST
    return pages


class Table:
    """Rows of four floats that the vertex shader looks up: images, frames, scenes or meshes."""

    def __init__(self, context: Context, unit: int) -> None:
        self._context, self._unit = context, unit
        self._texture: moderngl.TextureArray | None = None

    def write(self, rows: Array, changed: slice = slice(None)) -> int:
        """Take new rows, of which only some may have changed. Return the bytes uploaded."""
        lines = -(-len(rows) // _TABLE_WIDTH)
        if self._texture is None or self._texture.height < lines:
            larger = allocate_pages(self._context, (_TABLE_WIDTH, lines), dtype="f4")
            self.release()
            self._texture, changed = larger, slice(None)
        start, stop, _ = changed.indices(len(rows))
        top = start // _TABLE_WIDTH
        rows = rows[top * _TABLE_WIDTH : -(-stop // _TABLE_WIDTH) * _TABLE_WIDTH]
        width, height = min(len(rows), _TABLE_WIDTH), -(-len(rows) // _TABLE_WIDTH)
        padded = np.zeros((width * height, 4), np.float32)
        padded[: len(rows)] = rows
        self._texture.write(padded, (0, top, 0, width, height, 1))
        return padded.nbytes

    def use(self) -> None:
        """Make this the table that the shaders read on its unit."""
        if self._texture is not None:
            self._texture.use(self._unit)

    def release(self) -> None:
        """Free the GPU memory."""
        if self._texture is not None:
            self._texture.release()
            self._texture = None


class VertexBuffer:
    """A dynamic VBO whose size follows what is asked of it."""

    _LARGEST = 2**31 - 1  # moderngl's offsets are C ints.

    def __init__(self, context: Context) -> None:
        self._gl = context.gl
        self._buffer = context.moderngl.buffer(reserve=64, dynamic=True)
        self.name = self._buffer.glo
        self.size = 0

    def resize(self, size: int) -> None:
        """Make the buffer `size` bytes long, losing its contents."""
        if size > self._LARGEST:
            raise DeviceError(f"{size:,} bytes of sprites is past the limit of 2 GiB at once")
        self.size = 0
        self._gl.take_error()
        self._buffer.orphan(size)
        self._gl.check(f"allocate {size:,} bytes for sprites")
        self.size = size

    def write(self, array: Array, offset: int) -> int:
        """Upload a contiguous array, and return its number of bytes."""
        self._buffer.write(array, offset)
        return array.nbytes

    def release(self) -> None:
        """Free the GPU memory."""
        self._buffer.release()
