"""Where a frame goes: a surface of our own or a host's framebuffer, and reading either back."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glsprites.batch.state import Edges, intersection
from glsprites.checks.values import RGBA, Array, Pixels, Rect, Size
from glsprites.errors import DeviceError
from glsprites.gl.channels import swap_red_and_blue
from glsprites.gl.context import api
from glsprites.gl.context.api import GL
from glsprites.gl.context.context import Context
from glsprites.gl.llvmpipe.rectangles import has_quick_rasteriser
from glsprites.gl.storage import BGRA_BYTES, BYTES, DEPTH, FLOATS, Store

# To draw into one, with blending switched on, and to filter it.
_FLOAT_SURFACES_IN_ES = {
    b"GL_EXT_color_buffer_float",
    b"GL_EXT_float_blend",
    b"GL_OES_texture_float_linear",
}


class Viewport(NamedTuple):
    """An area of a framebuffer. Ours hold the top row first; a host's hold the bottom first."""

    framebuffer: int
    box: Rect
    bottom_up: bool = False
    surface: "Surface | None" = None  # It is None for a host's.
    is_float: bool = False
    shown: Edges | None = None  # The part that may be drawn to, if that is not the whole.

    @classmethod
    def bound(cls, gl: GL) -> "Viewport":
        """Return the framebuffer and the viewport that a host has bound."""
        x, y, width, height = gl.integers(api.VIEWPORT, 4)
        return cls(gl.integer(api.DRAW_FRAMEBUFFER_BINDING), (x, y, width, height), True)

    def checked(self, gl: GL) -> "Viewport":
        """Return a host's viewport with `is_float` set. Raise if it cannot be drawn into."""
        status = gl.CheckFramebufferStatus(api.DRAW_FRAMEBUFFER)
        if status != api.FRAMEBUFFER_COMPLETE and 0 not in self.size:
            raise DeviceError(
                f"the host's framebuffer {self.framebuffer} is incomplete (status {status:#06x}); "
                "bind one that can be drawn into, or draw into a RenderTarget"
            )
        point = self.framebuffer and gl.integer(api.DRAW_BUFFER0)
        kind = point and gl.attachment(point, api.COMPONENT_TYPE)
        if kind in (api.INT, api.UNSIGNED_INT):
            raise DeviceError(
                f"the host's framebuffer {self.framebuffer} holds integers, which cannot be "
                "blended; bind a normalised or a float one, or draw into a RenderTarget"
            )
        return self._replace(is_float=True) if kind == api.FLOAT else self

    def has_depth(self, gl: GL) -> bool:
        """Say whether this is a host's framebuffer with a depth buffer."""
        if self.surface is not None:
            return False
        point = api.DEPTH_ATTACHMENT if self.framebuffer else api.DEPTH
        return gl.attachment(point, api.OBJECT_TYPE) != 0

    @property
    def size(self) -> Size:
        """The width and the height."""
        return self.box[2:]

    def exact(self) -> "Viewport":
        """Return this area, grown to powers of two, through which whole pixels pass unrounded."""
        x, y, width, height = self.box
        box = x, y, 1 << (width - 1).bit_length(), 1 << (height - 1).bit_length()
        return Viewport(self.framebuffer, box, self.bottom_up)

    def part(self, edges: Edges) -> "Viewport":
        """Return a rectangle of this area. What reaches out of it is not drawn to."""
        (x, y, width, height), (left, top, right, bottom) = self.box, edges
        if right <= 0 or bottom <= 0 or left >= width or top >= height:
            return self._replace(box=(x, y, 0, 0))
        first_row = height - bottom if self.bottom_up else top
        size = right - left, bottom - top
        shown = intersection((-left, -top, width - left, height - top), (0, 0, *size))
        return self._replace(box=(x + left, y + first_row, *size), shown=shown)

    def top(self, rows: int) -> "Viewport":
        """Return the first rows of this area."""
        return self.part((0, 0, self.size[0], rows))

    def use(self, gl: GL) -> None:
        """Direct drawing to the whole viewport."""
        gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, self.framebuffer)
        gl.Viewport(*self.box)
        if self.shown is None:
            gl.Scissor(*self.box)
        else:
            self.clip(gl, None)

    def clip(self, gl: GL, edges: Edges | None) -> None:
        """Confine drawing to the viewport, and within it to `edges`."""
        x, y, width, height = self.box
        left, top, right, bottom = intersection(edges, self.shown or (0, 0, width, height))
        first_row = height - bottom if self.bottom_up else top
        gl.Scissor(x + left, y + first_row, right - left, bottom - top)

    def clear(self, gl: GL, color: RGBA) -> None:
        """Fill the viewport with a straight colour."""
        self.use(gl)
        gl.ClearBufferfv(api.COLOR, 0, _premultiplied(color))


@lru_cache(maxsize=64)
def _premultiplied(color: RGBA) -> object:
    *rgb, alpha = color
    levels = (*(round(channel * alpha / 255) for channel in rgb), alpha)
    return (ctypes.c_float * 4)(*(level / 255 for level in levels))


def _wants_bgra(context: Context) -> bool:
    """Say whether the driver has a quick rasteriser that takes no other order of channels."""
    mesa = re.search(r"Mesa (\d+)\.(\d+)", context.version)
    is_old = mesa is not None and (int(mesa[1]), int(mesa[2])) < (23, 2)
    return is_old and has_quick_rasteriser(context.renderer) and not context.gl.is_es


class Surface(Store):
    """Pixels of our own that can be drawn into and sampled. With `clear` they start transparent."""

    is_premultiplied = True
    twin: "Surface | None" = None  # A copy with straight colour, which a host has asked for.

    def __init__(
        self, context: Context, size: Size, may_be_bgra: bool = True, clear: bool = True
    ) -> None:
        self._gl = gl = context.gl
        self.is_bgra = may_be_bgra and _wants_bgra(context)
        super().__init__(context, size, BGRA_BYTES if self.is_bgra else BYTES)
        self.viewport = Viewport(gl.generate("Framebuffers"), (0, 0, *size), surface=self)
        self._context = context
        self._depth: tuple[Store, int] | None = None
        gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, self.viewport.framebuffer)
        gl.FramebufferTexture2D(
            api.DRAW_FRAMEBUFFER, api.COLOR_ATTACHMENT0, api.TEXTURE_2D, self.name, 0
        )
        try:
            if clear:
                self.viewport.clear(gl, (0, 0, 0, 0))
            gl.check(f"make a {size[0]}x{size[1]} surface")
        except DeviceError:
            self.release()
            raise
        self.note_change(self.viewport.box)

    def deepen(self) -> None:
        """Hold floats from now on, where the driver can, as a copy of a host's texture must.

        That texture may have any precision and range. The first call loses the pixels.
        """
        gl = self._gl
        if not self.viewport.is_float and (not gl.is_es or gl.extensions >= _FLOAT_SURFACES_IN_ES):
            self.allocate(FLOATS)
            self.viewport, self.is_bgra = self.viewport._replace(is_float=True), False
            self.viewport.clear(gl, (0, 0, 0, 0))

    def for_free_quads(self) -> int:
        """Return the framebuffer to draw free vertices through.

        Where llvmpipe may use its quick rasteriser, it stops clipping triangles to the viewport.
        That moves a few pixels of a mesh that crosses the edge. A depth buffer, never used, rules
        the quick rasteriser out.
        """
        if not self.is_bgra:
            return self.viewport.framebuffer
        if self._depth is None:
            gl, depth = self._gl, Store(self._context, self.size, DEPTH)
            gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, framebuffer := gl.generate("Framebuffers"))
            for point, store in ((api.COLOR_ATTACHMENT0, self), (api.DEPTH_ATTACHMENT, depth)):
                gl.FramebufferTexture2D(api.DRAW_FRAMEBUFFER, point, api.TEXTURE_2D, store.name, 0)
            self._depth = depth, framebuffer
        return self._depth[1]

    def clear_in_bands(self, colors: Pixels, height: int) -> None:
        """Fill so many rows with each straight RGBA colour in turn, from the top down."""
        levels = colors.copy()
        levels[:, :3] = np.rint(colors[:, :3] * (colors[:, 3:] / 255))
        words = levels.view(np.uint32).repeat(height * self.size[0])
        self.write(words.view(np.uint8).reshape(-1, self.size[0], 4), 0, 0)

    def copy_from(self, other: "Surface") -> None:
        """Copy as much of another surface as fits, from the top left corner."""
        gl, corners = self._gl, (0, 0, *map(min, self.size, other.size))
        self.viewport.use(gl)
        gl.BindFramebuffer(api.READ_FRAMEBUFFER, other.viewport.framebuffer)
        gl.BlitFramebuffer(*corners, *corners, api.COLOR_BUFFER_BIT, api.NEAREST)

    def copy_to(self, window: Viewport, box: Rect) -> None:
        """Copy the surface to an area of the context's window, smoothly if that is smaller."""
        gl = self._gl
        window.use(gl)
        gl.BindFramebuffer(api.READ_FRAMEBUFFER, self.viewport.framebuffer)
        x, y, width, height = box
        top = window.size[1] - y
        mode = api.NEAREST if width >= self.viewport.size[0] else api.LINEAR
        gl.BlitFramebuffer(
            *self.viewport.box, x, top, x + width, top - height, api.COLOR_BUFFER_BIT, mode
        )

    def release(self) -> None:
        """Free the GPU memory."""
        if self.name:
            super().release()
            self._gl.delete("Framebuffers", self.viewport.framebuffer)
            if self.twin is not None:
                self.twin.release()
            if self._depth is not None:
                self._depth[0].release()
                self._gl.delete("Framebuffers", self._depth[1])


def read(context: Context, viewport: Viewport, out: Pixels) -> None:
    """Fill a contiguous RGB or RGBA array with a viewport's premultiplied pixels."""
    gl = context.gl
    if not out.size:
        return
    gl.take_error()
    if viewport.bottom_up:
        flipped = np.zeros_like(out)  # What lies outside the framebuffer is not written.
        _read_host(context, viewport, flipped)
        out[:] = flipped[::-1]
    else:
        _read(gl, viewport, out)
    gl.check("read the pixels")


def read_ids(context: Context, viewport: Viewport, out: Array) -> None:
    """Fill a contiguous `uint32` array with the ids that stages.frag has drawn as bytes.

    An array with fewer rows than the viewport gets the top ones.
    """
    rgba = out.view(np.uint8).reshape(-1, out.shape[-1], 4)
    read(context, viewport.top(len(rgba)), rgba)


def _read(gl: GL, viewport: Viewport, out: Pixels) -> None:
    gl.BindFramebuffer(api.READ_FRAMEBUFFER, viewport.framebuffer)
    channels = out.shape[-1]
    if gl.is_es and (channels == 3 or viewport.is_float):  # ES converts nothing as it reads.
        rgba = np.zeros((*out.shape[:-1], 4), np.float32 if viewport.is_float else np.uint8)
        kind = api.FLOAT if viewport.is_float else api.UNSIGNED_BYTE
        gl.ReadPixels(*viewport.box, api.RGBA, kind, rgba.ctypes.data)
        out[:] = (np.rint(rgba.clip(0, 1) * 255) if viewport.is_float else rgba)[..., :channels]
    elif channels == 4 and viewport.surface is not None and viewport.surface.is_bgra:
        gl.ReadPixels(*viewport.box, api.BGRA, api.UNSIGNED_BYTE, out.ctypes.data)
        swap_red_and_blue(out)  # Mesa takes longer over it.
    else:
        layout = api.RGB if channels == 3 else api.RGBA
        gl.ReadPixels(*viewport.box, layout, api.UNSIGNED_BYTE, out.ctypes.data)


def _read_host(context: Context, viewport: Viewport, out: Pixels) -> None:
    """Read the attachment that the host draws to, resolving it first if it is multisampled."""
    gl = context.gl
    viewport.use(gl)
    with reading_what_is_drawn(gl, viewport):
        if gl.integer(api.SAMPLE_BUFFERS):
            x, y, width, height = viewport.box
            resolved = Surface(context, (max(x + width, 1), max(y + height, 1)), False)
            corners = x, y, x + width, y + height  # A resolve may not move its pixels.
            gl.BlitFramebuffer(*corners, *corners, api.COLOR_BUFFER_BIT, api.NEAREST)
            _read(gl, resolved.viewport._replace(box=viewport.box), out)
            resolved.release()
        else:
            _read(gl, viewport, out)


@contextmanager
def reading_what_is_drawn(gl: GL, viewport: Viewport) -> Iterator[None]:
    """Have GL read the attachment that a bound viewport draws to, whichever a host reads."""
    gl.BindFramebuffer(api.READ_FRAMEBUFFER, viewport.framebuffer)
    if viewport.surface is not None:
        yield
        return
    hosts_choice = gl.integer(api.READ_BUFFER)
    gl.ReadBuffer(gl.integer(api.DRAW_BUFFER0))
    try:
        yield
    finally:
        gl.BindFramebuffer(api.READ_FRAMEBUFFER, viewport.framebuffer)
        gl.ReadBuffer(hosts_choice)
