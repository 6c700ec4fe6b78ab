"""A place to draw, and its life: opened, lost, reset and closed. Drawing is the renderer's job."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

import numpy as np

from glsprites.checks import values
from glsprites.checks.values import Numbers, Pixels, Size
from glsprites.errors import DeviceError
from glsprites.gl import surface
from glsprites.gl.context.context import Context, check_is_current
from glsprites.gl.context.headless import open_headless
from glsprites.gl.renderer import Renderer
from glsprites.gl.surface import Surface, Viewport
from glsprites.model.texture import RenderTarget

_LOST = (
    "the device's OpenGL context is gone or is not current; make it current, "
    "or call device.reset() in the new one"
)


class Device:
    """An OpenGL context and what it draws on. Make one with `headless`, `attach` or `Window`.

    It belongs to the thread that made it. `on_lost` is a list of callbacks, each called with
    the device at `reset` and `close`, before the GPU objects go. `with device:` closes it.
    """

    def __init__(self, _open: Callable[[], Context], _size: Size | None = None) -> None:
        if not callable(_open):
            raise TypeError("a device comes from Device.headless, Device.attach or a Window")
        self.on_lost: list[Callable[[Device], object]] = []
        self._open = _open
        self._own_size = _size  # None where the host's framebuffer is the destination.
        self._is_closed = self._is_going = False
        self._start()

    @classmethod
    def headless(cls, size: Numbers, *, gpu: int | None = None) -> Self:
        """Open a context and a transparent surface of its own, with no display.

        `gpu` is an EGL device's index, as `glsprites doctor` lists them. By default the first
        hardware device that starts is used, and software only if none does. The context is
        current only during the device's own calls. Raises `DeviceError` if there is no driver.
        """
        index = None if gpu is None else values.integer("gpu", gpu, 0)
        return cls(partial(open_headless, index), values.size("size", size))

    @classmethod
    def attach(cls, ctx: Any = None, *, guard: bool = True) -> Self:
        """Draw in the host's current context, into whatever it has bound at `finish_draw`.

        A moderngl host may pass its context. Every call leaves the host's GL state as it found
        it. With `guard=False` only the framebuffers and the viewport are put back, which suits
        a host that sets all the state that it needs.
        """
        if ctx is not None:
            check_is_current(ctx)
        return cls(partial(Context, switchable=False, guarded=guard), None)

    @property
    def size(self) -> Size:
        """`(width, height)` in pixels. For an attached device, the host's present viewport."""
        if self._own_size is not None:
            return self._own_size
        if self._is_ready():
            self._host_size = Viewport.bound(self._context.gl).size
        return self._host_size

    @property
    def renderer(self) -> str:
        """The driver's name for the GPU."""
        return self._context.renderer

    @property
    def is_created(self) -> bool:
        """Whether the device can draw: it is open, and a host's context is still current."""
        return self._gpu is not None and self._context.is_usable()

    def read(
        self,
        target: RenderTarget | None = None,
        *,
        out: Pixels | None = None,
        premultiplied: bool = False,
    ) -> Pixels:
        """Return the pixels of the device or of a target: `(height, width, 4)`, top row first.

        Alpha is straight unless `premultiplied`. They go into `out` if it is given.
        Raises `DeviceError` if the device is closed or lost.
        """
        with self._entered(target) as (_, viewport):
            pixels = output_array(out, (*viewport.size[::-1], 4))
            surface.read(self._context, viewport, pixels)
        if not premultiplied:
            surface.unpremultiply(pixels)
        return deliver(pixels, out)

    def reset(self) -> None:
        """Drop all GPU objects and start again; an attached device moves to the current context.

        Textures and layers come back by themselves. Render targets come back transparent.
        """
        if self._is_closed:
            raise DeviceError("the device is closed; open a new one")
        self._context.check_thread()
        if not self._is_going:
            try:
                self._stop()
            finally:
                if not self._is_closed:  # A callback may have closed it.
                    self._start()

    def close(self) -> None:
        """Free all that the device holds. Closing again does nothing.

        Any thread may close a headless device whose own thread has ended.
        """
        if not self._is_closed:
            self._context.adopt_if_orphaned()
            self._context.check_thread()
            self._is_closed = True
            if not self._is_going:
                self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a device cannot be copied or pickled; open one in each worker")

    def _start(self) -> None:
        context = self._open()
        self._gpu: Renderer | None = None
        self._surface: Surface | None = None
        self._context, self._has_warned = context, False
        try:
            with context:
                self._host_size = Viewport.bound(context.gl).size
                self._own_viewport()
                self._gpu = Renderer(context)
        except BaseException:
            self._release()
            raise

    def _stop(self) -> None:
        if self._gpu is None:
            return
        self._is_going = True
        try:
            for callback in list(self.on_lost):
                callback(self)
        finally:
            self._is_going = False
            self._release()

    def _release(self) -> None:
        parts, self._gpu, self._surface = (self._gpu, self._surface), None, None
        if self._context.is_usable():  # Else the names would delete another context's objects.
            with self._context:
                for part in parts:
                    if part is not None:
                        part.release()
        self._context.close()

    def _is_ready(self) -> bool:
        """Say whether the device can draw. Raise if it is asked from the wrong thread."""
        if self._gpu is None:
            return False
        self._context.check_thread()
        if self._context.is_usable():
            return True
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("glsprites").warning("nothing is drawn: %s", _LOST)
        return False

    @contextmanager
    def _entered(self, target: RenderTarget | None = None) -> Iterator[tuple[Renderer, Viewport]]:
        """Enter the context, and give the renderer with the device's or a target's viewport."""
        check_target(target)
        if not self._is_ready() or self._gpu is None:
            raise DeviceError("the device is closed" if self._is_closed else _LOST)
        with self._context:
            if target is not None:
                yield self._gpu, self._gpu.textures.surface(target).viewport
            else:
                yield self._gpu, self._own_viewport() or self._host_viewport()

    def _host_viewport(self) -> Viewport:
        viewport = Viewport.bound(self._context.gl)
        viewport.check_complete(self._context.gl)
        return viewport

    def _own_viewport(self) -> Viewport | None:
        """Return our own surface's viewport, remaking the surface if its size has changed."""
        if self._own_size is None:
            return None
        if self._surface is None or self._surface.viewport.size != self._own_size:
            old, self._surface = self._surface, Surface(self._context, self._own_size)
            if old is not None:
                old.release()
        return self._surface.viewport


def check_target(target: RenderTarget | None) -> None:
    """Raise unless `target` can be drawn into."""
    if target is not None and not isinstance(target, RenderTarget):
        raise TypeError(f"target must be a RenderTarget, not {target!r}")


def output_array(out: Pixels | None, shape: tuple[int, ...]) -> Pixels:
    """Return contiguous memory for GL to fill: the caller's `out` itself, if it is that."""
    if out is None:
        return np.empty(shape, np.uint8)
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a numpy array, not {type(out).__name__}")
    if out.shape != shape or out.dtype != np.uint8 or not out.flags.writeable:
        raise ValueError(f"out must be a writable uint8 {shape}, not {out.dtype} {out.shape}")
    return out if out.flags.c_contiguous else np.empty(shape, np.uint8)


def deliver(pixels: Pixels, out: Pixels | None) -> Pixels:
    """Return what `output_array` gave, copied into `out` if it is not that already."""
    if out is None or out is pixels:
        return pixels
    out[...] = pixels
    return out
