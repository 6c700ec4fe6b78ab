"""Lets go of the current EGL context and takes it again, whichever library made it."""

import ctypes
from collections.abc import Callable
from ctypes import c_void_p

_DRAW, _READ = 0x3059, 0x305A


def rebinder() -> Callable[[], None] | None:
    """Return a function that does so for the context that is current now, or None if none is."""
    try:
        egl = ctypes.CDLL("libEGL.so.1")
    except OSError:
        return None
    for getter in egl.eglGetCurrentContext, egl.eglGetCurrentDisplay, egl.eglGetCurrentSurface:
        getter.restype = c_void_p
    if not (context := egl.eglGetCurrentContext()):
        return None
    display = egl.eglGetCurrentDisplay()
    draw, read = egl.eglGetCurrentSurface(_DRAW), egl.eglGetCurrentSurface(_READ)
    make_current = egl.eglMakeCurrent
    make_current.argtypes = [c_void_p] * 4

    def rebind() -> None:
        make_current(display, None, None, None)
        if not make_current(display, draw, read, context):
            raise RuntimeError("the EGL context could not be made current again")

    return rebind
