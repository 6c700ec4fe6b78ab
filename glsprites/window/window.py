"""A window with a device, a frame loop and input. The only user of glfw, imported on first use."""

import math
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from glsprites.checks import values
from glsprites.checks.values import Numbers, Point, Rect, Size
from glsprites.device import Device, context_of, present, resize
from glsprites.errors import DeviceError
from glsprites.gl.context import native
from glsprites.gl.context.context import Context, check_process
from glsprites.model.frame import Frame
from glsprites.window.cursors import Cursors
from glsprites.window.input import Input

_LARGEST_SIDE = 16384


class Window:
    """A glfw window, shown once a frame by `for dt in window.frames():`.

    `size` is in the desktop's units, and `device` draws in framebuffer pixels, of which a HiDPI
    screen has more. With `logical_size` the device keeps that size, and is shown magnified by a
    whole number between black bars. `handle` is the glfw window. `with window:` closes it.
    Raises `DeviceError` if there is no display.
    """

    def __init__(
        self,
        size: Numbers,
        title: str = "glsprites",
        *,
        vsync: bool = True,
        resizable: bool = True,
        logical_size: Numbers | None = None,
    ) -> None:
        size = values.size("size", size)
        self._logical = None if logical_size is None else values.size("logical_size", logical_size)
        if max(size) > _LARGEST_SIDE:
            raise DeviceError(f"a {size[0]}x{size[1]} window is past {_LARGEST_SIDE} a side")
        if not isinstance(title, str):
            raise TypeError(f"title must be a string, not {title!r}")
        self._glfw = glfw = _started_glfw()
        self._binding: native.Binding | None = None
        self._windowed: Rect | None = None

        before = native.current()
        self.handle: Any = _create(glfw, size, title, resizable)
        try:
            with self._made_current():
                glfw.swap_interval(int(vsync))
                self._binding = native.current()
            self._framebuffer: Size = glfw.get_framebuffer_size(self.handle)
            self.device = Device(
                self._open_context, self._logical or _at_least_1(self._framebuffer)
            )
        except BaseException:
            self._destroy()
            raise
        if before is None:  # As glfw's users expect; another context is never displaced.
            glfw.make_context_current(self.handle)
        self._input, self._cursors = Input(glfw, self.handle), Cursors(glfw, self.handle)
        glfw.set_framebuffer_size_callback(self.handle, self._on_resize)

    def frames(self) -> Iterator[float]:
        """Yield the seconds since the last frame (0 at first), until the window is closed.

        Each turn reads input, runs the loop's body, and shows what the device then holds.
        """
        last = None
        while self.handle is not None:
            context_of(self.device).check_thread()
            self._glfw.poll_events()
            if self._glfw.window_should_close(self.handle):
                return
            self._input.next_frame()
            if self._cursors.frame is not None:  # A resize may have changed its magnification.
                self.set_cursor(self._cursors.frame)
            now = time.perf_counter()
            yield now - (last or now)
            last = now
            if self.handle is not None:
                self._present()

    @property
    def mouse(self) -> Point:
        """The pointer's position in the device's pixels. It may lie outside them."""
        x, y = self._glfw.get_cursor_pos(self._open_handle())
        width, height = _at_least_1(self._glfw.get_window_size(self.handle))
        left, top, shown_width, shown_height = self._shown_box()
        x, y = x * self._framebuffer[0] / width - left, y * self._framebuffer[1] / height - top
        return x * self.device.size[0] / shown_width, y * self.device.size[1] / shown_height

    @property
    def scroll(self) -> Point:
        """How far the wheel turned since the last frame; y is positive away from the user."""
        return self._input.scroll

    def held(self, key: str | int) -> bool:
        """Say whether a key or a mouse button is down.

        A key is a glfw code or its name, such as `"a"`, `"space"`, `"left"` or `"left_shift"`.
        The buttons are `"mouse_left"`, `"mouse_right"` and `"mouse_middle"`.
        """
        code = self._input.code(key)
        return self.handle is not None and self._input.is_held(self._open_handle(), code)

    def pressed(self, key: str | int) -> bool:
        """Say whether a key or a button went down since the last frame, however briefly."""
        return self._input.code(key) in self._input.pressed

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills the primary monitor. It may be set."""
        return self._windowed is not None

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        glfw, handle = self._glfw, self._open_handle()
        if on and self._windowed is None:
            if not (monitor := glfw.get_primary_monitor()):
                raise DeviceError("there is no monitor to fill")
            self._windowed = (*glfw.get_window_pos(handle), *glfw.get_window_size(handle))
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        elif not on and self._windowed is not None:
            glfw.set_window_monitor(handle, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None

    def set_cursor(self, frame: Frame | None) -> None:
        """Make a frame the pointer, with its anchor as the hotspot; None restores the arrow.

        Cursors are cached, so this may be called every frame. Under `logical_size` the pointer
        is magnified as the picture is. Raises `ValueError` if the frame and its anchor do not
        fit in 256 pixels a side.
        """
        desktop_width = self._glfw.get_window_size(self._open_handle())[0]
        shown_width = self._shown_box()[2] * desktop_width // max(self._framebuffer[0], 1)
        self._cursors.show(frame, max(shown_width // self.device.size[0], 1))

    def close(self) -> None:
        """Close the device and the window, which ends `frames`. Closing again does nothing."""
        if self.handle is None:
            return
        context_of(self.device).check_thread()
        if not _is_running(self._glfw):  # `glfw.terminate` has destroyed the window already.
            self.handle = None
            context_of(self.device).abandon()
            self.device.close()
            return
        try:
            self.device.close()
        finally:
            self._cursors.release()
            self._destroy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open_handle(self) -> Any:
        if self.handle is None:
            raise DeviceError("the window is closed")
        context_of(self.device).check_thread()
        return self.handle

    def _destroy(self) -> None:
        handle, self.handle = self.handle, None
        other = None if native.current() == self._binding else native.current()
        if other is not None:  # glfw may think that ours is current, and unbind it.
            native.switch(None)
        self._glfw.destroy_window(handle)
        native.switch(other)

    def _open_context(self) -> Context:
        with self._made_current():
            return Context(switchable=True)

    @contextmanager
    def _made_current(self) -> Iterator[None]:
        """Make the window current for glfw too, which keeps its own record of that."""
        glfw, before = self._glfw, native.current()
        glfws_before = glfw.get_current_context()
        if before and before == self._binding and glfws_before:
            yield
            return
        native.switch(None)
        glfw.make_context_current(self.handle)
        try:
            yield
        finally:
            glfw.make_context_current(glfws_before or None)
            native.switch(before)

    def _present(self) -> None:
        is_hidden = self._glfw.get_window_attrib(self.handle, self._glfw.ICONIFIED)
        if is_hidden or 0 in self._framebuffer or not self.device.is_created:
            self._glfw.wait_events_timeout(1 / 60)  # With no swap, vsync cannot pace the loop.
            return
        with self._made_current():
            present(self.device, self._framebuffer, self._shown_box())
            self._glfw.swap_buffers(self.handle)

    def _shown_box(self) -> Rect:
        """Return where the device's pixels appear in the framebuffer."""
        (width, height), (room_x, room_y) = self.device.size, _at_least_1(self._framebuffer)
        fit = min(room_x / width, room_y / height)
        zoom = math.floor(fit) or fit
        width, height = _at_least_1((round(width * zoom), round(height * zoom)))
        return (room_x - width) // 2, (room_y - height) // 2, width, height

    def _on_resize(self, _: Any, width: int, height: int) -> None:
        self._framebuffer = width, height
        if self._logical is None and width and height:
            resize(self.device, (width, height))


def _started_glfw() -> Any:
    check_process()
    if threading.current_thread() is not threading.main_thread():
        raise DeviceError("a window must be opened on the main thread; others can be headless")
    try:
        import glfw
    except ImportError as error:
        raise DeviceError(f"glfw cannot be loaded ({error}); Device.headless needs none") from None
    with _reporting("open a display; Device.headless needs none") as fail:
        if not glfw.init():
            raise fail()
    return glfw


def _is_running(glfw: Any) -> bool:
    with warnings.catch_warnings(action="ignore"), suppress(glfw.GLFWError):
        return bool(glfw.get_timer_frequency())
    return False


def _create(glfw: Any, size: Size, title: str, resizable: bool) -> Any:
    glfw.default_window_hints()
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
    glfw.window_hint(glfw.RESIZABLE, resizable)
    before = native.current()
    native.switch(None)  # glfw makes the new context current for a moment.
    try:
        with _reporting("open a window with OpenGL 3.3; `glsprites doctor` may say why") as fail:
            if not (handle := glfw.create_window(*size, title, None, None)):
                raise fail()
    finally:
        glfw.default_window_hints()
        native.switch(before)
    return handle


@contextmanager
def _reporting(doing: str) -> Iterator[Any]:
    """Give a maker of the error for a failure, which glfw reports through warnings."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield lambda: DeviceError(
            f"could not {doing} ({'; '.join(str(w.message) for w in caught)})"
        )


def _at_least_1(size: Size) -> Size:
    return max(size[0], 1), max(size[1], 1)
