"""A GL context as a device uses it: on one thread, current while in use, with known state."""

import ctypes
import os
import re
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import moderngl

from glsprites.errors import DeviceError
from glsprites.gl.context import api, guard, native
from glsprites.gl.context.api import GL

TOO_OLD = "OpenGL 3.3 or OpenGL ES 3.0 is needed"
"""How the error for a driver that is too old begins."""

_SOFTWARE = re.compile(
    "llvmpipe|softpipe|swrast|swiftshader|software|basic render|^noop$", re.IGNORECASE
)

# Only zink on a software Vulkan has this on, and then draws with uniforms' stale values. It is set
# here so that a host's contexts get it too: shaders cached under one setting crash under the other.
os.environ.setdefault("ZINK_INLINE_UNIFORMS", "false")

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
    """Say whether a renderer's name is that of one which uses no GPU."""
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

    With `destroy`, which ends it, the context is a headless one that nobody else uses. One that
    is `switchable`, as that and a window's are, makes itself current, and afterwards gives the
    thread back to whichever had it. Any other is a host's, whose state is put back if `guarded`.
    """

    def __init__(
        self, destroy: Callable[[], object] | None = None, *, switchable: bool, guarded: bool = True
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
        self._destroy, self.is_shared = destroy, destroy is None
        self._is_abandoned = False
        self._other_guards: dict[object, guard.Guard] = {}
        self._entered: list[tuple[native.Binding | None, guard.Saved]] = []
        self.gl = gl = GL(binding.system.address_of)
        self.renderer, self.version = gl.string(api.RENDERER), gl.string(api.VERSION)
        if gl.version < ((3, 0) if gl.is_es else (3, 3)):
            version = self.version.removeprefix("OpenGL ")  # Only OpenGL ES names itself.
            raise DeviceError(f"{TOO_OLD}, but {self.renderer} has OpenGL {version}")
        # Only a software rasteriser whose frames are read back has always finished the last one.
        self.has_frames_in_flight = self.is_shared or not is_software(self.renderer)
        self.max_size = min(
            gl.integer(api.MAX_TEXTURE_SIZE), *gl.integers(api.MAX_VIEWPORT_DIMS, 2), 65535
        )

        if self.is_shared:
            gl.blend_first_buffer_only()
        destination, drawing = guard.destination_settings(gl), guard.drawing_settings(gl)
        kept = [] if switchable else destination + drawing if guarded else destination
        self._guard = guard.Guard(kept)
        self._unguarded = guard.Guard([] if guarded and not switchable else drawing)
        saved = guard.Guard(destination + drawing).prepare()
        for_attaching = guard.Guard(guard.attaching_settings(gl)).prepare()
        # A window is never asked for its state. It is left each time as it was at the start.
        self._resting = saved if switchable else []
        try:
            self.moderngl = _wrap(gl)
            self._mark = None if switchable else _Mark(gl)
        finally:
            if self.is_shared:
                guard.restore(saved + for_attaching)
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
        """Give the context to this thread to close, if the one that it belonged to has ended."""
        check_process()
        if not self._thread.is_alive():
            self._thread = threading.current_thread()
            if self._destroy is not None:
                try:
                    native.switch(native.switch(self._binding))
                except DeviceError:  # On Windows, a context's hidden window ends with its thread.
                    self.abandon()

    def is_within_reach(self) -> bool:
        """Say whether this is the context's thread, and a host has nothing else current there."""
        is_ours = threading.current_thread() is self._thread
        return is_ours and (self._switchable or self._binding.is_current())

    @contextmanager
    def made_current(self) -> Iterator[None]:
        """Have the context current, with its state as it is. That is enough to delete objects."""
        before = native.switch(self._binding)
        try:
            yield
        finally:
            native.replace(self._binding, before)

    def abandon(self) -> None:
        """Note that the context has been destroyed, so that it is never entered again."""
        self._is_abandoned = True

    def is_usable(self) -> bool:
        """Say whether the context can be entered: a host's must be current, and still the same."""
        if self._mark is None or threading.current_thread() is not self._thread:
            return not self._is_abandoned
        return self._binding.is_current() and self._mark.is_present()

    def borrow_units(self, count: int) -> None:
        """Have some of the effects' texture units put back too, when the context is next left."""
        self._borrow(guard.effect_settings, count)

    def borrow_depth_test(self) -> None:
        """Test against the host's depth buffer, until the context is next left."""
        self._borrow(guard.depth_settings)

    def _borrow(self, settings: Callable[..., list[guard.Setting]], *arguments: int) -> None:
        if self.is_shared:
            if (key := (settings, arguments)) not in self._other_guards:
                self._other_guards[key] = guard.Guard(settings(self.gl, *arguments))
            previous, saved = self._entered[-1]
            self._entered[-1] = previous, saved + self._other_guards[key].prepare()

    def close(self) -> None:
        """Destroy a context of our own, or take our mark out of a host's if that still can be."""
        self.moderngl.release()  # This calls no OpenGL.
        destroy, self._destroy = self._destroy, None
        if destroy is not None:
            self.abandon()
            if self._binding.is_current():  # An interrupt can leave it so.
                native.switch(None)
            with native.nothing_current():  # On Windows and macOS, this unbinds any context.
                destroy()
        elif self._mark is not None and self.is_usable():
            self._mark.release()

    def __enter__(self) -> None:
        previous = native.switch(self._binding) if self._switchable else None
        saved = []
        if self.is_shared:
            saved = self._resting or self._guard.prepare()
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
        # moderngl keeps its loader for good, so that must not be `gl` with all its entry points.
        loader = SimpleNamespace(load_opengl_function=gl.load_opengl_function, release=lambda: None)
        moderngl.init_context(loader)
        return moderngl.get_context()
