"""Opens contexts that need no display: through EGL on Linux, and the system's own way elsewhere."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import moderngl

from glsprites.errors import DeviceError
from glsprites.gl.context import egl, native
from glsprites.gl.context.context import (
    TOO_OLD,
    Context,
    check_process,
    default_context_kept,
    is_software,
)

_USES_EGL = sys.platform == "linux"
_INDEX_VARIABLE = "GLCONTEXT_DEVICE_INDEX"  # moderngl's users choose a device with it.

_INSTALL_HINT = (
    "install a driver: `apt install libegl1 libgl1-mesa-dri` on Debian or Ubuntu, "
    "`dnf install mesa-libEGL mesa-dri-drivers` on Fedora"
    if _USES_EGL
    else "install your graphics card's driver, which must offer OpenGL 3.3"
)


def open_headless(gpu: int | None) -> Context:
    """Open the given EGL device, or else the first hardware that starts, or else software."""
    failures: list[str] = []
    software: Context | None = None
    for index, result in each_gpu(gpu):
        if isinstance(result, str):
            failures.append(f"device {index}: {result}")
        elif not is_software(result.renderer):
            if software is not None:
                software.close()
            return result
        elif software is None:
            software = result
        else:
            result.close()
    if software is None:
        tried = f"{'EGL' if _USES_EGL else 'the system driver'} ({'; '.join(failures)})"
        hint = advice(failures, gpu)
        raise DeviceError(f"no OpenGL 3.3 or ES 3.0 context could be opened: tried {tried}; {hint}")
    return software


def advice(failures: Iterable[str], gpu: int | None = None) -> str:
    """Say what to do when no context would open, for these reasons."""
    if any(TOO_OLD in failure for failure in failures):
        return "update the graphics driver, or use Mesa's software one, llvmpipe"
    if _index_from_environment():
        return f"unset {_INDEX_VARIABLE}, and `glsprites doctor` lists the devices"
    return "`glsprites doctor` lists the devices" if gpu else _INSTALL_HINT


def each_gpu(only: int | None = None) -> Iterator[tuple[int, Context | str]]:
    """Yield each device's index, with a context for the caller to close or the reason for none."""
    check_process()
    if (chosen := _index_from_environment()) is not None:
        only = chosen
    try:
        openers = _openers()
    except OSError as error:  # libEGL is not installed.
        yield only or 0, str(error)
        return
    for index in range(len(openers)) if only is None else [only]:
        if index >= len(openers):
            yield index, f"the last device is {len(openers) - 1}"
            return
        try:
            context = _open(openers[index])
        except Exception as error:  # glcontext raises nothing more specific.
            yield index, str(error)
        else:
            yield index, context


def _index_from_environment() -> int | None:
    text = os.environ.get(_INDEX_VARIABLE, "").strip() if _USES_EGL else ""
    if text and not text.isdecimal():
        raise DeviceError(f"{_INDEX_VARIABLE} must be a device's index, 0 or more, not {text!r}")
    return int(text) if text else None


def _openers() -> list[Callable[[], Callable[[], object]]]:
    """Return a function for each device that makes a context current, and gives what ends it."""
    if _USES_EGL:
        return [partial(egl.open_current, device) for device in egl.devices()]
    return [_open_standalone]


def _open_standalone() -> Callable[[], object]:
    with default_context_kept():
        return moderngl.create_context(require=330, standalone=True).release


def _open(opener: Callable[[], Callable[[], object]]) -> Context:
    with native.nothing_current():
        destroy = opener()
        try:
            return Context(destroy, switchable=True)
        except DeviceError:
            native.switch(None)
            destroy()
            raise
