"""All that the benchmarks use of glsprites' insides. The release's workers use none of it."""

from contextlib import AbstractContextManager

import glsprites as gs
from glsprites.device import context_of, renderer_of
from glsprites.gl.context import context, headless


def entered(device: gs.Device) -> AbstractContextManager[object]:
    """Return what a frame enters to draw: it makes the context current, and guards a host's."""
    return renderer_of(device).context


def gl_address(device: gs.Device, name: str) -> int:
    """Return the address of a GL function, such as `glIsTexture`, in a device's context."""
    return context_of(device).gl.load_opengl_function(name)


def atlas_pages(device: gs.Device) -> int:
    """Return how many pages a device's atlas has."""
    return len(renderer_of(device)._images._atlas._pages)


def is_software(renderer: str) -> bool:
    """Say whether glsprites takes a renderer for one that draws on the CPU."""
    return context.is_software(renderer)


def gpu_indexes(only: int | None) -> dict[str, int]:
    """Map each renderer's name to the first EGL device that has it: of all, or of `only`."""
    indexes: dict[str, int] = {}
    for index, opened in headless.each_gpu(only):
        if not isinstance(opened, str):  # A string says why the device did not open.
            indexes.setdefault(opened.renderer, index)
            opened.close()
    return indexes
