"""A glfw window's context: made current, swapped at the display's pace, and destroyed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from glsprites.assets.sheet import Sheet
from glsprites.batch.state import Blend
from glsprites.batch.view import View
from glsprites.checks.values import Rect, Size
from glsprites.device import Device, renderer_of, screen_of
from glsprites.drawables.layer import SpriteLayer
from glsprites.drawing import draw_list_of
from glsprites.gl.context import native
from glsprites.gl.surface import Viewport
from glsprites.kernel.quad import WHITE_TEXEL
from glsprites.manager import SpriteManager
from glsprites.model.texture import RenderTarget
from glsprites.window.opening import is_wayland
from glsprites.window.wayland import FrameRequests

_HIDDEN_PERIOD = 1 / 60  # The seconds a turn takes where no display sets the pace.
_LONGEST_OPENING = 0.5
# Each with a shadow's depth. With a shadow, other modes have the last one's factors.
_USUAL_BLENDS: list[tuple[Blend, int]] = [
    ("alpha", 0), ("add", 0), ("multiply", 0), ("screen", 0), ("add", 1),
]  # fmt: skip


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
            _present(device, framebuffer, box)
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


def warm_up(device: Device) -> None:
    """Compile a new device's general programs, so that no frame of a game waits for one.

    Many drivers finish compiling only at a program's first draw call, and llvmpipe does it again
    for each blend mode and kind of texture. So the usual ones are drawn, into a spare target.
    """
    renderer, manager = renderer_of(device), SpriteManager(device)
    with renderer.context:
        renderer.prepare()
    target, layer = RenderTarget((1, 1)), SpriteLayer(Sheet.from_images([WHITE_TEXEL]), [(9, 9)])
    for blend, depth in _USUAL_BLENDS:
        with manager.state(blend=blend):
            manager.blit(WHITE_TEXEL, (9, 9), shadow_depth=depth)
        manager.finish_draw(target=target, clear="black")
    for antialias in False, True:
        with manager.state(antialias=antialias):
            manager.draw(layer)
            manager.blit(WHITE_TEXEL, (9, 9))
    with manager.state(blend="add"):  # Particles, and trails.
        manager.draw(layer)
        manager.draw_polygon([(5, 5), (9, 5), (5, 9)], "white")
    manager.blit(RenderTarget((1, 1)), (9, 9))
    manager.finish_draw(target=target)


def _present(device: Device, framebuffer: Size, box: Rect) -> None:
    """Copy a device's pixels to a box of its window's framebuffer, with black round it."""
    renderer, screen = renderer_of(device), screen_of(device)
    x, y, width, height = box
    with renderer.context:
        whole = Viewport(0, (0, 0, *framebuffer), bottom_up=True)
        whole.clear(renderer.context.gl, (0, 0, 0, 255))
        is_whole_zoom = width % screen.width == 0 and height % screen.height == 0
        if is_whole_zoom or width <= screen.width:
            renderer.surface_of(screen).copy_to(whole, box)
        else:  # OpenGL's own copy would make the pixels uneven or blurred, so it is a sprite.
            manager, view = SpriteManager(), View.of(None, framebuffer)
            manager.blit(screen, (x, y), scale=(width / screen.width, height / screen.height))
            commands = draw_list_of(manager).take().commands(view)
            renderer.submit(commands, view, whole, None, sort=False)
