"""Paces a Wayland window by the compositor's requests for frames.

Wayland does not tell a window that it is minimised or covered; it just stops asking for frames.
The driver's vsync would wait for ever for the next request, and glfw does not pass them on. So
this module takes them from libwayland, and waits only so long.
"""

import ctypes
import select
import time
from ctypes import c_int, c_uint32, c_void_p
from functools import cache
from typing import Any

_SURFACE_FRAME = 3  # The protocol's number for `wl_surface.frame`.
_PATIENCE = 0.1  # A window that has not been asked for a frame in so many seconds is hidden.


class FrameRequests:
    """The compositor's requests for one window's frames.

    They have a queue of their own, so waiting for one delivers no input and no resize.
    """

    def __init__(self, glfw: Any, handle: Any) -> None:
        self._library = _library()
        self._display, self._surface = glfw.get_wayland_display(), glfw.get_wayland_window(handle)
        self._queue = self._library.wl_display_create_queue(self._display)
        self._callback: int | None = None
        self._since = 0.0
        self._arrived: list[object] = []
        # The listener runs no Python code, in which ctypes would swallow a Ctrl-C.
        self._listener = ctypes.CFUNCTYPE(None, c_void_p)(self._arrived.append)

    def subscribe(self) -> None:
        """Ask to be told when the next swap has been shown, unless an answer is still to come."""
        if self._callback is None:
            library = self._library
            interface = ctypes.byref(c_int.in_dll(library, "wl_callback_interface"))
            self._callback = library.wl_proxy_marshal_array_constructor(
                self._surface, _SURFACE_FRAME, ctypes.byref(c_void_p()), interface
            )
            library.wl_proxy_set_queue(self._callback, self._queue)
            library.wl_proxy_add_listener(self._callback, ctypes.byref(self._listener), None)
            self._since = time.perf_counter()

    def pace(self, vsync: bool, hidden_period: float) -> None:
        """Wait until it is time to swap: for a request with `vsync`, and a while if hidden."""
        patience = self._since + _PATIENCE - time.perf_counter()
        if patience > 0:
            self.wait(patience if vsync else 0)
        else:
            self.wait(hidden_period)

    def wait(self, seconds: float) -> None:
        """Wait for the request that was subscribed to, but no longer than this."""
        library, deadline = self._library, time.perf_counter() + seconds
        connection = select.poll()
        connection.register(library.wl_display_get_fd(self._display), select.POLLIN)
        library.wl_display_dispatch_queue_pending(self._display, self._queue)
        while self._callback and not self._arrived and (left := deadline - time.perf_counter()) > 0:
            if connection.poll(1000 * left):
                library.wl_display_roundtrip_queue(self._display, self._queue)
        if self._arrived:
            self._unsubscribe()

    def release(self) -> None:
        """Free the queue, before the window goes."""
        self._unsubscribe()
        self._library.wl_event_queue_destroy(self._queue)

    def _unsubscribe(self) -> None:
        callback, self._callback = self._callback, None
        self._arrived.clear()
        if callback is not None:
            self._library.wl_proxy_destroy(callback)


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libwayland-client.so.0")  # glfw has loaded it already.
    signatures: dict[str, list[Any]] = {  # The result, then the arguments.
        "wl_display_create_queue": [c_void_p, c_void_p],
        "wl_display_dispatch_queue_pending": [c_int, c_void_p, c_void_p],
        "wl_display_get_fd": [c_int, c_void_p],
        "wl_display_roundtrip_queue": [c_int, c_void_p, c_void_p],
        "wl_event_queue_destroy": [None, c_void_p],
        "wl_proxy_add_listener": [c_int, c_void_p, c_void_p, c_void_p],
        "wl_proxy_destroy": [None, c_void_p],
        "wl_proxy_marshal_array_constructor": [c_void_p, c_void_p, c_uint32, c_void_p, c_void_p],
        "wl_proxy_set_queue": [None, c_void_p, c_void_p],
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
