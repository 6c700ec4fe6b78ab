"""A glfw window's context: made current, swapped at the display's pace, and destroyed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from glsprites.checks.values import Rect, Size
from glsprites.device import Device, present
from glsprites.gl.context import native
from glsprites.window.opening import is_wayland
from glsprites.window.wayland import FrameRequests

_HIDDEN_PERIOD = 1 / 60  # The seconds a turn takes where no display sets the pace.
_LONGEST_OPENING = 0.5


class Presenter:
    """Shows a device's pixels in a glfw window."""

    def __init__(self, glfw: Any, handle: Any) -> None:
        self._glfw, self._handle = glfw, handle
        self._binding: native.Binding | None = None
        self._requests = FrameRequests(glfw, handle) if is_wayland(glfw) else None
        self.vsync = False

    @contextmanager
    def made_current(self) -> Iterator[None]:
        """Make the window current for glfw too, which keeps its own record of that."""
        glfw, before = self._glfw, native.current()
        glfws_before = glfw.get_current_context()
        if before and before == self._binding and glfws_before:
            yield
            return
        native.switch(None)
        glfw.make_context_current(self._handle)
        try:
            self._binding = native.current()
            yield
        finally:
            glfw.make_context_current(glfws_before or None)
            native.switch(before)

    def set_swap_interval(self, interval: int) -> None:
        """Wait for the display between frames, unless `interval` is 0."""
        with self.made_current():
            self._glfw.swap_interval(0 if self._requests else interval)
        self.vsync = bool(interval)

    def appear(self, device: Device, framebuffer: Size, box: Rect) -> None:
        """Put a new window on the screen. On Wayland that takes a frame, and settles its scale."""
        if self._requests:
            self.show(device, framebuffer, box)
            self._requests.wait(_LONGEST_OPENING)
            self._glfw.poll_events()

    def show(self, device: Device, framebuffer: Size, box: Rect) -> None:
        """Show the device in a box of the framebuffer, when the display is ready for it."""
        is_minimised = self._glfw.get_window_attrib(self._handle, self._glfw.ICONIFIED)
        if is_minimised or 0 in framebuffer or not device.is_created:
            self._glfw.wait_events_timeout(_HIDDEN_PERIOD)
            return
        with self.made_current():
            present(device, framebuffer, box)
            if self._requests:
                self._requests.pace(self.vsync, _HIDDEN_PERIOD)
                self._requests.subscribe()
            self._glfw.swap_buffers(self._handle)

    def destroy(self) -> None:
        """Destroy the window, leaving any other context current."""
        if self._requests:
            self._requests.release()
        other = None if native.current() == self._binding else native.current()
        if other is not None:  # glfw may think that ours is current, and unbind it.
            native.switch(None)
        self._glfw.destroy_window(self._handle)
        native.switch(other)
