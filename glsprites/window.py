"""A window with a device, a frame loop and input. The only user of glfw, imported on first use."""

import math
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from PIL import Image

from glsprites import values
from glsprites.assets.frame import Frame
from glsprites.assets.texture import Texture
from glsprites.device import Device
from glsprites.errors import DeviceError
from glsprites.gl import native
from glsprites.gl.context import Context, check_process
from glsprites.values import Numbers, Point, Rect, Size

_MOST_CURSORS = 256
_LARGEST_CURSOR = 1024
_MOUSE_BUTTONS = {"mouse_left": 0, "mouse_right": 1, "mouse_middle": 2}  # Below every key code.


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
        if not isinstance(title, str):
            raise TypeError(f"title must be a string, not {title!r}")
        self._glfw = glfw = _started_glfw()
        self._pressed: set[int] = set()
        self._fresh: set[int] = set()
        self._scroll = self._fresh_scroll = (0.0, 0.0)
        self._cursors: dict[tuple[Frame, int, int], Any] = {}
        self._cursor: Any = None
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
        except DeviceError:
            glfw.destroy_window(self.handle)
            raise
        if before is None:  # As glfw's users expect; another context is never displaced.
            glfw.make_context_current(self.handle)
        glfw.set_framebuffer_size_callback(self.handle, self._on_resize)
        glfw.set_key_callback(self.handle, lambda _, key, __, act, ___: self._on_input(key, act))
        glfw.set_mouse_button_callback(
            self.handle, lambda _, key, act, __: self._on_input(key, act)
        )
        glfw.set_scroll_callback(self.handle, self._on_scroll)

    def frames(self) -> Iterator[float]:
        """Yield the seconds since the last frame (0 at first), until the window is closed.

        Each turn reads input, runs the loop's body, and shows what the device then holds.
        """
        last = None
        while self.handle is not None:
            self.device._context.check_thread()
            self._glfw.poll_events()
            if self._glfw.window_should_close(self.handle):
                return
            self._pressed, self._fresh = self._fresh, set()
            self._scroll, self._fresh_scroll = self._fresh_scroll, (0.0, 0.0)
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
        return self._scroll

    def held(self, key: str | int) -> bool:
        """Say whether a key or a mouse button is down.

        A key is a glfw code or its name, such as `"a"`, `"space"`, `"left"` or `"left_shift"`.
        The buttons are `"mouse_left"`, `"mouse_right"` and `"mouse_middle"`.
        """
        code = self._code(key)
        ask = self._glfw.get_key if code >= self._glfw.KEY_SPACE else self._glfw.get_mouse_button
        return self.handle is not None and bool(ask(self.handle, code))

    def pressed(self, key: str | int) -> bool:
        """Say whether a key or a button went down since the last frame, however briefly."""
        return self._code(key) in self._pressed

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills the primary monitor. It may be set."""
        return self._windowed is not None

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        glfw, handle = self._glfw, self._open_handle()
        if on and self._windowed is None:
            self._windowed = (*glfw.get_window_pos(handle), *glfw.get_window_size(handle))
            monitor = glfw.get_primary_monitor()
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        elif not on and self._windowed is not None:
            glfw.set_window_monitor(handle, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None

    def set_cursor(self, frame: Frame | None) -> None:
        """Make a frame the pointer, with its anchor as the hotspot; None restores the arrow.

        Cursors are cached, so this may be called every frame. Under `logical_size` the pointer
        is magnified as the picture is.
        """
        handle, cursor = self._open_handle(), None
        if frame is not None:
            if not isinstance(frame, Frame) or not isinstance(frame.texture, Texture):
                raise TypeError(f"a cursor must be a Frame of a Texture, not {frame!r}")
            zoom = max(self._shown_box()[2] // self.device.size[0], 1)
            key = frame, frame.texture._changes.version, zoom
            cursor = self._cursors.pop(key, None) or self._glfw.create_cursor(*_cursor(frame, zoom))
            self._cursors[key] = cursor
        if cursor is not self._cursor:
            self._glfw.set_cursor(handle, cursor)
            self._cursor = cursor
        if len(self._cursors) > _MOST_CURSORS:
            self._glfw.destroy_cursor(self._cursors.pop(next(iter(self._cursors))))

    def close(self) -> None:
        """Close the device and the window, which ends `frames`. Closing again does nothing."""
        if self.handle is None:
            return
        self.device._context.check_thread()
        try:
            self.device.close()
        finally:
            handle, self.handle = self.handle, None
            other = None if native.current() == self._binding else native.current()
            if other is not None:
                native.switch(None)
            self._glfw.destroy_window(handle)
            native.switch(other)
            while self._cursors:
                self._glfw.destroy_cursor(self._cursors.popitem()[1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open_handle(self) -> Any:
        if self.handle is None:
            raise DeviceError("the window is closed")
        return self.handle

    def _open_context(self) -> Context:
        with self._made_current():
            return Context(switchable=True)

    @contextmanager
    def _made_current(self) -> Iterator[None]:
        """Make the window current for glfw too, which keeps its own record of that."""
        glfw, before = self._glfw, native.current()
        glfws_before = glfw.get_current_context()
        if before and before == getattr(self, "_binding", None) and glfws_before:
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
            with self.device._entered():
                assert self.device._surface is not None
                self.device._surface.present(self._framebuffer, self._shown_box())
            self._glfw.swap_buffers(self.handle)

    def _shown_box(self) -> Rect:
        """Return where the device's pixels appear in the framebuffer."""
        (width, height), (room_x, room_y) = self.device.size, _at_least_1(self._framebuffer)
        fit = min(room_x / width, room_y / height)
        zoom = math.floor(fit) or fit
        width, height = _at_least_1((round(width * zoom), round(height * zoom)))
        return (room_x - width) // 2, (room_y - height) // 2, width, height

    def _code(self, key: str | int) -> int:
        if isinstance(key, str):
            code = _MOUSE_BUTTONS.get(key.lower(), getattr(self._glfw, f"KEY_{key.upper()}", -1))
        else:
            code = values.integer("key", key)
        glfw = self._glfw
        if not (0 <= code <= glfw.MOUSE_BUTTON_LAST or glfw.KEY_SPACE <= code <= glfw.KEY_LAST):
            raise ValueError(f"no key is named {key!r}; try 'a', 'space', 'left' or 'mouse_left'")
        return int(code)

    def _on_resize(self, _: Any, width: int, height: int) -> None:
        self._framebuffer = width, height
        if self._logical is None and width and height:
            self.device._own_size = width, height

    def _on_input(self, code: int, action: int) -> None:
        if action == self._glfw.PRESS:
            self._fresh.add(code)

    def _on_scroll(self, _: Any, x: float, y: float) -> None:
        self._fresh_scroll = self._fresh_scroll[0] + x, self._fresh_scroll[1] + y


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


def _cursor(frame: Frame, zoom: int) -> tuple[Image.Image, int, int]:
    """Return a frame's picture and hotspot, padded so that the hotspot lies inside."""
    x, y = map(math.floor, frame.anchor)
    _, _, width, height = frame.rect
    padding = (max(-y, 0), max(y + 1 - height, 0)), (max(-x, 0), max(x + 1 - width, 0)), (0, 0)
    if max(width + sum(padding[1]), height + sum(padding[0])) > _LARGEST_CURSOR:
        raise ValueError(f"a cursor and its anchor must fit in {_LARGEST_CURSOR} pixels a side")
    pixels = np.pad(frame.pixels, padding).repeat(zoom, axis=0).repeat(zoom, axis=1)
    return Image.fromarray(pixels), max(x, 0) * zoom, max(y, 0) * zoom


def _at_least_1(size: Size) -> Size:
    return max(size[0], 1), max(size[1], 1)
