"""Which context is current, asked of the window system: EGL, GLX, WGL or CGL.

A thread has one current context across all of these, and switching straight from one system's
to another's fails silently or ends the process. So every switch goes through `switch`.
"""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_void_p
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from glsprites.errors import DeviceError
from glsprites.gl.context.api import QUICK_CALL, SLOW_CALL

_EGL_LIBRARIES = {"win32": "libEGL.dll", "darwin": "libEGL.dylib"}  # These are ANGLE's.

Handles: TypeAlias = tuple[int | None, ...]


class System(NamedTuple):
    """A window system's calls. Handles are the arguments of `bind`, with the context last."""

    name: str
    context: Callable[[], int | None]
    handles: Callable[[], Handles]
    bind: Callable[..., int | None]
    unbind: Callable[[Handles], object]
    address_of: Callable[[str], int]


class Binding(NamedTuple):
    """A context with the surfaces that it was current on."""

    system: System
    handles: Handles

    def is_current(self) -> bool:
        """Say whether this thread's current context has this handle."""
        return self.system.context() == self.handles[-1]


def current() -> Binding | None:
    """Return this thread's current context, if it has one."""
    for system in _systems():
        if system.context():
            return Binding(system, system.handles())
    return None


def switch(to: Binding | None) -> Binding | None:
    """Make `to` current, or nothing. Return what was current before."""
    before = current()
    replace(before, to)
    return before


def replace(before: Binding | None, to: Binding | None) -> None:
    """Do what `switch` does, for a caller that knows what is current."""
    if before == to:
        return
    if before is not None:
        before.system.unbind(before.handles)
    if to is not None:
        to.system.bind(*to.handles)
        if not to.is_current():
            if before is not None:
                before.system.bind(*before.handles)
            raise DeviceError("the OpenGL context could not be made current")


@contextmanager
def nothing_current() -> Iterator[None]:
    """Start with no context current, and end with the one that was."""
    before = switch(None)
    try:
        yield
    finally:
        switch(before)


@cache
def _systems() -> list[System]:
    makers: dict[str, list[Callable[[], System]]] = {"win32": [_wgl, egl], "darwin": [_cgl, egl]}
    systems = []
    for make in makers.get(sys.platform, [egl, _glx]):
        try:
            systems.append(make())
        except OSError:  # Its library is not installed, so it has no contexts.
            continue
    return systems


def _function(library: ctypes.CDLL, name: str, *argument_types: Any) -> Any:
    call = SLOW_CALL if "Make" in name else QUICK_CALL  # Switching waits for pending drawing.
    try:
        return call(c_void_p, *argument_types)((name, library))
    except AttributeError as error:  # A stub of a library is as good as none.
        raise OSError(str(error)) from None


def _export(library: ctypes.CDLL, name: str) -> int:
    return ctypes.cast(getattr(library, name, 0), c_void_p).value or 0


@cache
def egl() -> System:
    """Return EGL's calls. Raises `OSError` if its library is not installed."""
    library = ctypes.CDLL(_EGL_LIBRARIES.get(sys.platform, "libEGL.so.1"))
    context, display = (_function(library, f"eglGetCurrent{x}") for x in ("Context", "Display"))
    surface = _function(library, "eglGetCurrentSurface", ctypes.c_int)
    bind = _function(library, "eglMakeCurrent", *[c_void_p] * 4)
    address = _function(library, "eglGetProcAddress", c_char_p)
    draw, read = 0x3059, 0x305A
    return System(
        "EGL",
        context,
        lambda: (display(), surface(draw), surface(read), context()),
        bind,
        lambda handles: bind(handles[0], None, None, None),
        lambda name: address(name.encode()) or 0,
    )


def _glx() -> System:
    library = ctypes.CDLL("libGL.so.1")
    parts = "Display", "Drawable", "ReadDrawable", "Context"
    getters = [_function(library, f"glXGetCurrent{part}") for part in parts]
    bind = _function(library, "glXMakeContextCurrent", *[c_void_p] * 4)
    address = _function(library, "glXGetProcAddress", c_char_p)
    return System(
        "GLX",
        getters[-1],
        lambda: tuple(get() for get in getters),
        bind,
        lambda handles: bind(handles[0], None, None, None),
        lambda name: address(name.encode()) or 0,
    )


def _wgl() -> System:
    library = getattr(ctypes, "WinDLL", ctypes.CDLL)("opengl32.dll")
    context, surface = (_function(library, f"wglGetCurrent{x}") for x in ("Context", "DC"))
    bind = _function(library, "wglMakeCurrent", c_void_p, c_void_p)
    address = _function(library, "wglGetProcAddress", c_char_p)
    return System(
        "WGL",
        context,
        lambda: (surface(), context()),
        bind,
        lambda handles: bind(None, None),
        lambda name: _export(library, name) or address(name.encode()) or 0,
    )


def _cgl() -> System:
    library = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
    context = _function(library, "CGLGetCurrentContext")
    bind = _function(library, "CGLSetCurrentContext", c_void_p)
    return System(
        "CGL",
        context,
        lambda: (context(),),
        bind,
        lambda handles: bind(None),
        lambda name: _export(library, name),
    )
