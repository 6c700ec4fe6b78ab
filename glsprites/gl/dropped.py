"""Frees what a device held: at once if it is closed, and at a safe point if it is only dropped.

A finalizer may run on any thread, in the middle of another device's frame, so it calls no OpenGL.
It puts the device's renderer in a queue, which every device's calls look at before they start.
"""

import weakref
from collections import deque
from contextlib import suppress

from glsprites.errors import DeviceError
from glsprites.gl.renderer import Renderer

_waiting: deque[Renderer] = deque()


def free(renderer: Renderer) -> None:
    """Delete a renderer's objects, and close its context."""
    context = renderer.context
    if context.is_usable():  # Outside their context, the names would delete another's objects.
        # On Windows a context can go at any moment once its thread has ended, and its objects too.
        with suppress(DeviceError), context.made_current():
            renderer.release()
    context.close()


def free_after(owner: object, renderer: Renderer) -> "weakref.finalize[..., object]":
    """Have a renderer freed once its owner is gone, unless the result is detached first."""
    finalizer: weakref.finalize[..., object] = weakref.finalize(owner, _waiting.append, renderer)
    finalizer.atexit = False  # A program's own exit handlers may still draw.
    return finalizer


def free_waiting() -> None:
    """Free the renderers of dropped devices, as far as this thread can just now."""
    for _ in range(len(_waiting)):
        try:
            renderer = _waiting.popleft()
        except IndexError:  # Another thread has taken the rest.
            return
        renderer.context.adopt_if_orphaned()
        if renderer.context.is_within_reach():
            free(renderer)
        else:
            _waiting.append(renderer)
