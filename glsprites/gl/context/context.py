"""A GL context as a device uses it: on one thread, current while in use, with known state."""

import ctypes
import os
import re
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import moderngl

from glsprites.errors import DeviceError
from glsprites.gl.context import api, guard, native
from glsprites.gl.context.api import GL

_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|swiftshader|software|basic render", re.IGNORECASE)

_default_context_lock = threading.Lock()

_first_process: list[int] = []
"""The process that first started a driver, which a forked child inherits."""


def check_process() -> None:
    """Note that this process uses GL, or raise if its parent did: the driver would hang."""
    if not _first_process:
        _first_process.append(os.getpid())
    elif _first_process[0] != os.getpid():
        raise DeviceError(
            "OpenGL cannot be used in a process that was forked after its parent used it; start "
            "workers with multiprocessing.get_context('spawn') and open a device in each"
        )


def _before_fork() -> None:
    if not _first_process and native.current() is not None:  # A host has started the driver.
        _first_process.append(os.getpid())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)


def is_software(renderer: str) -> bool:
    """Say whether a renderer's name is that of one which draws on the CPU."""
    return _SOFTWARE.search(renderer) is not None


@contextmanager
def default_context_kept() -> Iterator[None]:
    """Keep what a moderngl host's `get_context()` returns, which any new context replaces."""
    store: Any = vars(moderngl)["_store"]
    with _default_context_lock:
        before = store.default_context
        try:
            yield
        finally:
            store.default_context = before


class Context:
    """Wraps the current context. Inside `with context:` it is current and its state is ours.

    `own` is a standalone moderngl context that nobody else uses; without one, the context is
    shared with a host, whose state is put back if `guarded`. A context that is `switchable`
    makes itself current, and afterwards gives the thread back to whichever had it.
    """

    def __init__(
        self, own: moderngl.Context | None = None, *, switchable: bool, guarded: bool = True
    ) -> None:
        check_process()
        if (binding := native.current()) is None:
            raise DeviceError(
                "no OpenGL context is current on this thread; make the host's context current "
                "first, or use Device.headless"
            )
        self._binding = binding
        self._thread = threading.current_thread()
        self._switchable = switchable
        self.is_shared = own is None
        self._is_abandoned = False
        self._entered: list[tuple[native.Binding | None, guard.Saved]] = []
        self.gl = gl = GL(binding.system.address_of)
        self.renderer, self.version = gl.string(api.RENDERER), gl.string(api.VERSION)
        found = re.match(r"(\d+)\.(\d+)", self.version)
        if not found or tuple(map(int, found.groups())) < (3, 3):
            raise DeviceError(f"desktop OpenGL 3.3 is needed, but the context is {self.version}")
        self.max_size = min(
            gl.integer(api.MAX_TEXTURE_SIZE), *gl.integers(api.MAX_VIEWPORT_DIMS, 2), 65535
        )

        if self.is_shared:
            gl.blend_first_buffer_only()
        destination, drawing = guard.destination_settings(gl), guard.drawing_settings(gl)
        self._guard = guard.Guard(destination + drawing if guarded else destination)
        self._unguarded = guard.Guard([] if guarded else drawing)
        saved = guard.Guard(destination + drawing + guard.attaching_settings(gl)).prepare()
        try:
            self.moderngl = own or _wrap(gl)
            self._mark = None if switchable else _Mark(gl)
        finally:
            if self.is_shared:
                guard.restore(saved)
            gl.take_error()

    def check_thread(self) -> None:
        """Raise unless this is the thread, in the process, that the context belongs to."""
        check_process()
        if threading.current_thread() is not self._thread:
            raise DeviceError(
                f"this device belongs to the thread {self._thread.name!r}; use it only there, "
                "and open a device of its own in each other thread"
            )

    def adopt_if_orphaned(self) -> None:
        """Give a context of our own to this thread, if the one that it belonged to has ended."""
        check_process()
        if not self.is_shared and not self._thread.is_alive():
            self._thread = threading.current_thread()

    def abandon(self) -> None:
        """Note that the context has been destroyed, so that it is never entered again."""
        self._is_abandoned = True

    def is_usable(self) -> bool:
        """Say whether the context can be entered: a host's must be current, and still the same."""
        if self._mark is None or threading.current_thread() is not self._thread:
            return not self._is_abandoned
        return self._binding.is_current() and self._mark.is_present()

    def close(self) -> None:
        """Destroy a context of our own, or take our mark out of a host's if that still can be."""
        if not self.is_shared:
            if self._binding.is_current():  # An interrupt can leave it so.
                native.switch(None)
            self.moderngl.release()
        elif self._mark is not None and self.is_usable():
            self._mark.release()

    def __enter__(self) -> None:
        previous = native.switch(self._binding) if self._switchable else None
        saved = []
        if self.is_shared:
            saved = self._guard.prepare()
            self._unguarded.impose()
        self._entered.append((previous, saved))

    def __exit__(self, *exception: object) -> None:
        previous, saved = self._entered.pop()
        if self.is_shared:
            guard.restore(saved)
            self.gl.take_error()  # pyglet and PyOpenGL would raise it at the host's next call.
        if self._switchable:
            native.replace(self._binding, previous)


class _Mark:
    """Tells a host's context from a later one, which may reuse its handle and object names.

    A shader holds a unique text. Shaders are shared among contexts and vertex arrays are not,
    so an empty one of those stands beside it.
    """

    def __init__(self, gl: GL) -> None:
        self._gl = gl
        self._text = f"// glsprites {uuid.uuid4()}".encode()
        self._found = ctypes.create_string_buffer(len(self._text) + 1)
        self._shader = gl.CreateShader(api.VERTEX_SHADER)
        gl.ShaderSource(self._shader, 1, ctypes.byref(ctypes.c_char_p(self._text)), None)
        self._array = gl.generate("VertexArrays")
        gl.BindVertexArray(self._array)

    def is_present(self) -> bool:
        if not (self._gl.IsShader(self._shader) and self._gl.IsVertexArray(self._array)):
            return False
        self._found.value = b""
        self._gl.GetShaderSource(self._shader, len(self._found), None, self._found)
        return self._found.value == self._text

    def release(self) -> None:
        self._gl.DeleteShader(self._shader)
        self._gl.delete("VertexArrays", self._array)


def check_is_current(ctx: moderngl.Context) -> None:
    """Raise unless a host's moderngl context is the one that is current."""
    if not isinstance(ctx, moderngl.Context):
        raise TypeError(f"ctx must be a moderngl.Context, not {ctx!r}")
    check_process()
    before = native.current()
    if isinstance(ctx.mglo, vars(moderngl)["InvalidObject"]):
        raise DeviceError("that moderngl context has been released")
    if ctx.screen is None:  # Only a standalone context can say which it is.
        native.switch(None)
        with ctx:
            its_own = native.current()
        native.switch(before)
        if its_own != before:
            raise DeviceError("that moderngl context is not current; attach inside `with ctx:`")


def _wrap(gl: GL) -> moderngl.Context:
    """Make a moderngl context of our own, so that a host's keeps its settings and its caches."""
    with default_context_kept():
        moderngl.init_context(gl)
        return moderngl.get_context()
