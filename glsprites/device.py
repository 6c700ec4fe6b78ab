"""A place to draw, and its life: opened, lost, reset and closed. Drawing is the renderer's job."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from glsprites.checks import values
from glsprites.checks.values import Numbers, Pixels, Rect, Size
from glsprites.errors import DeviceError
from glsprites.gl import surface
from glsprites.gl.alpha import unpremultiply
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

    def __init__(
        self, _open: Callable[[], Context] | None = None, _size: Size | None = None
    ) -> None:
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
        if renderer_if_ready(self):
            self._host_size = Viewport.bound(self._context.gl).size
        return self._host_size

    @property
    def renderer(self) -> str:
        """The driver's name for the GPU."""
        return self._context.renderer

    @property
    def is_created(self) -> bool:
        """Whether the device can draw: it is open, and a host's context is still current."""
        return self._renderer is not None and self._context.is_usable()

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
        check_target(target)
        with renderer_of(self).context:
            viewport = viewport_of(self, target, will_draw=False)
            pixels = output_array(out, (*viewport.size[::-1], 4))
            surface.read(self._context, viewport, pixels)
        if not premultiplied:
            unpremultiply(pixels)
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
        self._renderer: Renderer | None = None
        self._surface: Surface | None = None
        self._context, self._has_warned = context, False
        try:
            with context:
                self._host_size = Viewport.bound(context.gl).size
                self._renderer = Renderer(context)
                self._own_surface()
        except BaseException:
            self._release()
            raise

    def _stop(self) -> None:
        if self._renderer is None:
            return
        self._is_going = True
        try:
            for callback in list(self.on_lost):
                callback(self)
        finally:
            self._is_going = False
            self._release()

    def _release(self) -> None:
        parts, self._renderer, self._surface = (self._renderer, self._surface), None, None
        if self._context.is_usable():  # Else the names would delete another context's objects.
            with self._context:
                for part in parts:
                    if part is not None:
                        part.release()
        self._context.close()

    def _own_surface(self) -> Surface | None:
        """Return our own surface, if we have one, remade if its size has changed."""
        if self._own_size is None:
            return None
        if self._surface is None or self._surface.viewport.size != self._own_size:
            assert self._renderer is not None
            old, self._surface = self._surface, self._renderer.surface(self._own_size)
            if old is not None:
                old.release()
        return self._surface


def context_of(device: Device) -> Context:
    """Return a device's present context, which may be closed."""
    return device._context


def renderer_if_ready(device: Device) -> Renderer | None:
    """Return a device's renderer, or None if it is closed or lost. Raise on the wrong thread."""
    if device._renderer is None:
        return None
    device._context.check_thread()
    if device._context.is_usable():
        return device._renderer
    if not device._has_warned:
        device._has_warned = True
        logging.getLogger("glsprites").warning("nothing is drawn: %s", _LOST)
    return None


def renderer_of(device: Device) -> Renderer:
    """Return a device's renderer, or raise `DeviceError` if it cannot draw."""
    if (renderer := renderer_if_ready(device)) is None:
        raise DeviceError("the device is closed" if device._is_closed else _LOST)
    return renderer


def viewport_of(device: Device, target: RenderTarget | None, will_draw: bool = True) -> Viewport:
    """Return where a device draws, or a target is drawn into. Call it inside the context."""
    assert device._renderer is not None
    own = device._own_surface() if target is None else device._renderer.surface_of(target)
    if own is not None:
        if target is not None and will_draw:
            own.note_change(own.viewport.box)
        return own.viewport
    viewport = Viewport.bound(device._context.gl)
    viewport.check_complete(device._context.gl)
    return viewport


def resize(device: Device, size: Size) -> None:
    """Give a window's device another size, from its next frame on."""
    device._own_size = size


def present(device: Device, window_size: Size, box: Rect) -> None:
    """Copy a window's device to an area of that window."""
    with renderer_of(device).context:
        own = device._own_surface()
        assert own is not None
        own.present(window_size, box)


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
