"""Opens a context with no display through EGL: desktop OpenGL if a device has it, or else ES."""

from collections.abc import Callable
from ctypes import byref, c_int, c_void_p
from functools import cache
from typing import Any, NamedTuple

from glsprites.errors import DeviceError
from glsprites.gl.context import native
from glsprites.gl.context.api import SLOW_CALL

_MOST_DEVICES = 64
_NONE, _PLATFORM_DEVICE, _SURFACE_TYPE, _PBUFFER, _RENDERABLE = 0x3038, 0x313F, 0x3033, 1, 0x3040
_MAJOR, _MINOR, _PROFILE, _CORE = 0x3098, 0x30FB, 0x30FD, 1


class Kind(NamedTuple):
    """A kind of context: EGL's name for its API, its bit in a configuration, and its version."""

    api: int
    bit: int
    attributes: tuple[int, ...]


KINDS = (
    Kind(0x30A2, 0x08, (_MAJOR, 3, _MINOR, 3, _PROFILE, _CORE)),
    Kind(0x30A0, 0x40, (_MAJOR, 3)),  # OpenGL ES 3
    # These are too old to draw with. They are opened so that the error can name their version.
    Kind(0x30A2, 0x08, ()),
    Kind(0x30A0, 0x04, (_MAJOR, 2)),
)


def devices() -> list[int | None]:
    """Return the handle of each EGL device. None stands for a driver that lists none, as ANGLE."""
    handles, count = (c_void_p * _MOST_DEVICES)(), c_int()
    if query := _function("eglQueryDevicesEXT", c_int, c_int, c_void_p, c_void_p):
        query(_MOST_DEVICES, handles, byref(count))
    return handles[: count.value] or [None]


def open_current(device: int | None) -> Callable[[], object]:
    """Make a new context current, on a thread that has none. Return what destroys it."""
    if device is None:
        display = _function("eglGetDisplay", c_void_p, c_void_p)(None)
    else:
        get = _function("eglGetPlatformDisplayEXT", c_void_p, c_int, c_void_p, c_void_p)
        display = get(_PLATFORM_DEVICE, device, None)
    if not _function("eglInitialize", c_int, *[c_void_p] * 3)(display, None, None):
        raise _failure("start the driver")
    bind_api = _function("eglBindAPI", c_int, c_int)
    hosts_api = _function("eglQueryAPI", c_int)()
    try:
        contexts = (bind_api(kind.api) and _create(display, kind) for kind in KINDS)
        if not (context := next(filter(None, contexts), None)):
            raise _failure("make a context")
    finally:
        bind_api(hosts_api)

    def destroy() -> None:
        _function("eglDestroyContext", c_int, c_void_p, c_void_p)(display, context)

    try:
        native.switch(native.Binding(native.egl(), (display, None, None, context)))
    except DeviceError:
        destroy()
        raise
    return destroy


def _create(display: int, kind: Kind) -> int | None:
    config, count = c_void_p(), c_int()
    choose = _function("eglChooseConfig", c_int, c_void_p, c_void_p, c_void_p, c_int, c_void_p)
    wanted = _attributes(_SURFACE_TYPE, _PBUFFER, _RENDERABLE, kind.bit)
    choose(display, wanted, byref(config), 1, byref(count))  # Most drivers can do without one.
    create = _function("eglCreateContext", c_void_p, *[c_void_p] * 4)
    context: int | None = create(display, config, None, _attributes(*kind.attributes))
    return context


def _attributes(*numbers: int) -> object:
    return (c_int * (len(numbers) + 1))(*numbers, _NONE)


def _failure(doing: str) -> DeviceError:
    return DeviceError(f"EGL could not {doing}: error {_function('eglGetError', c_int)():#06x}")


@cache
def _function(name: str, *types: Any) -> Any:
    """Return an EGL function, given its result's type and its arguments', or None."""
    address = native.egl().address_of(name)
    return SLOW_CALL(*types)(address) if address else None
