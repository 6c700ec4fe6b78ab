"""Starts glfw and creates its windows. The only importer of glfw, which is loaded on first use."""

import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from glsprites.checks.values import Size
from glsprites.errors import DeviceError
from glsprites.gl.context import native
from glsprites.gl.context.context import check_process


def started_glfw() -> Any:
    """Return the glfw module, connected to the display."""
    check_process()
    if threading.current_thread() is not threading.main_thread():
        raise DeviceError("a window must be opened on the main thread; others can be headless")
    try:
        import glfw
    except ImportError as error:
        raise DeviceError(f"glfw cannot be loaded ({error}); Device.headless needs none") from None
    with _errors_of(glfw) as errors:
        if glfw.init():
            return glfw
    raise DeviceError(f"could not open a display; Device.headless needs none ({'; '.join(errors)})")


def is_running(glfw: Any) -> bool:
    """Say whether glfw is still started: a program may have called `glfw.terminate`."""
    with warnings.catch_warnings(action="ignore"), suppress(glfw.GLFWError):
        return bool(glfw.get_timer_frequency())
    return False


def is_wayland(glfw: Any) -> bool:
    """Say whether glfw's windows are Wayland's."""
    if hasattr(glfw, "get_platform"):
        return bool(glfw.get_platform() == glfw.PLATFORM_WAYLAND)
    return b"Wayland" in glfw.get_version_string()  # Before 3.4, a build had one platform.


def create(glfw: Any, size: Size, title: str, resizable: bool) -> Any:
    """Return a glfw window with the first kind of context that the driver can make."""
    window_hints = {glfw.RESIZABLE: resizable, glfw.SCALE_TO_MONITOR: True}
    if monitor := glfw.get_primary_monitor():  # Scaled down to no pixels, it would end the process.
        least = math.ceil(1 / (min(glfw.get_monitor_content_scale(monitor)) or 1))
        size = max(size[0], least), max(size[1], least)
    reasons: list[str] = []
    before = native.switch(None)  # glfw makes the new context current for a moment.
    try:
        for context_hints in _kinds_of_context(glfw):
            glfw.default_window_hints()
            for hint, value in (window_hints | context_hints).items():
                glfw.window_hint(hint, value)
            with _errors_of(glfw) as errors:
                if handle := glfw.create_window(*size, title, None, None):
                    return handle
            reasons += errors
    finally:
        glfw.default_window_hints()
        native.switch(before)
    raise DeviceError(
        "could not open a window with OpenGL 3.3 or OpenGL ES 3.0; `glsprites doctor` may say why "
        f"({'; '.join(dict.fromkeys(reasons))})"
    )


def _kinds_of_context(glfw: Any) -> list[dict[int, int]]:
    """Return the hints for each context to try, best first."""
    desktop = {
        glfw.CONTEXT_VERSION_MAJOR: 3,
        glfw.CONTEXT_VERSION_MINOR: 3,
        glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
        glfw.OPENGL_FORWARD_COMPAT: True,
    }
    es = {glfw.CLIENT_API: glfw.OPENGL_ES_API, glfw.CONTEXT_VERSION_MAJOR: 3}
    # Some drivers, such as ANGLE, offer ES only through EGL.
    es_through_egl = es | {glfw.CONTEXT_CREATION_API: glfw.EGL_CONTEXT_API}
    # The last takes any version, so that the device's error can name one that is too old.
    return [desktop, es, es_through_egl, {}]


@contextmanager
def _errors_of(glfw: Any) -> Iterator[list[str]]:
    """Give a list that afterwards holds glfw's errors, whether it warned of them or raised."""
    errors: list[str] = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            yield errors
        except glfw.GLFWError as error:
            errors.append(str(error))
    errors += (str(warning.message) for warning in caught)
