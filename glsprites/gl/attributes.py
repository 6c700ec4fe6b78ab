"""Vertex arrays in which every attribute advances once for each quad."""

from typing import NamedTuple

from glsprites.gl.context import api
from glsprites.gl.context.api import GL
from glsprites.gl.storage import VertexBuffer


class Attribute(NamedTuple):
    """Where one shader input lies in a buffer. Its location is its index in the list."""

    buffer: VertexBuffer
    components: int
    kind: int
    stride: int
    offset: int = 0
    normalized: bool = False


class VertexArray:
    """A VAO for any program. OpenGL 3.3 has no first instance, so `bind` moves the pointers."""

    def __init__(self, gl: GL, attributes: list[Attribute]) -> None:
        self._gl, self._attributes = gl, attributes
        self._name = gl.generate("VertexArrays")
        self._first: int | None = None
        gl.BindVertexArray(self._name)
        for location in range(len(attributes)):
            gl.EnableVertexAttribArray(location)
            gl.VertexAttribDivisor(location, 1)

    def bind(self, first: int) -> None:
        """Make the next draw start at quad number `first`."""
        gl = self._gl
        gl.BindVertexArray(self._name)
        if first != self._first:
            self._first = first
            for location, attribute in enumerate(self._attributes):
                buffer, components, kind, stride, offset, normalized = attribute
                gl.BindBuffer(api.ARRAY_BUFFER, buffer.name)
                start = offset + first * stride
                gl.VertexAttribPointer(location, components, kind, normalized, stride, start)

    def release(self) -> None:
        """Delete the VAO, but not its buffers."""
        self._gl.delete("VertexArrays", self._name)
