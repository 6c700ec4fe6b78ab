"""Opens contexts that need no display: through EGL on Linux, and the system's own way elsewhere."""

import os
import sys
from collections.abc import Iterator
from typing import Any

import moderngl

from glsprites.errors import DeviceError
from glsprites.gl.context import native
from glsprites.gl.context.context import Context, check_process, default_context_kept, is_software

_USES_EGL = sys.platform == "linux"
_MOST_GPUS = 64

INSTALL_HINT = (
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
        hint = "`glsprites doctor` lists the devices" if gpu else INSTALL_HINT
        raise DeviceError(f"no OpenGL 3.3 context could be opened: tried {tried}; {hint}")
    return software


def each_gpu(only: int | None = None) -> Iterator[tuple[int, Context | str]]:
    """Yield each device's index, with a context for the caller to close or the reason for none."""
    check_process()
    is_fixed = only is not None or not _USES_EGL or "GLCONTEXT_DEVICE_INDEX" in os.environ
    for index in [only or 0] if is_fixed else range(_MOST_GPUS):
        try:
            context = _open(index)
        except Exception as error:  # glcontext raises nothing more specific.
            is_last = "requested device index" in str(error) or "not loaded" in str(error)
            if is_fixed or index == 0 or not is_last:
                yield index, str(error)
            if is_last:
                return
        else:
            yield index, context


def _open(index: int) -> Context:
    settings: dict[str, Any] = {}
    if _USES_EGL:  # Naming libEGL twice spares users from installing libGL.
        library = "libEGL.so.1"
        settings = {"backend": "egl", "device_index": index, "libgl": library, "libegl": library}
    elif index:
        raise DeviceError("only Linux can choose among GPUs")
    before = native.current()
    native.switch(None)
    try:
        with default_context_kept():
            own = moderngl.create_context(require=330, standalone=True, **settings)
        try:
            return Context(own, switchable=True)
        except DeviceError:
            own.release()
            raise
    finally:
        native.switch(before)
