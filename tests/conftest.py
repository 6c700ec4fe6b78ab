import gc
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import glsprites as gs

# PyOpenGL's image calls set a pixel mode that ES lacks. By callback, it raises that error later.
os.environ["PYOPENGL_ERROR_DEBUG_OUTPUT"] = "0"
# numpy's threads spin as each child process starts, and nothing here multiplies large matrices.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    """Mark the tests that use `display`, and those with the word "es" in their name or file's."""
    for item in items:
        if "es" in re.split(r"[\W_]+", item.nodeid.lower()):
            item.add_marker("opengl_es")
        if "display" in item.fixturenames:
            item.add_marker("display")


def pytest_collection_finish():
    """Spare the tests that collect garbage a walk over every test and module, each time."""
    gc.freeze()


@pytest.fixture(scope="session")
def corpus():
    """The folder of real files from other projects, which is not part of the repository."""
    folder = os.environ.get("GLSPRITES_CORPUS")
    if not folder:
        pytest.skip("GLSPRITES_CORPUS does not name a folder of real files")
    return Path(folder)


@pytest.fixture(scope="session")
def need():
    """Give a function that skips a test for want of something, except in CI, where it fails."""

    def need(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return need


@pytest.fixture(scope="session")
def display(need):
    """Start a private 1280x960 X server for this process and its children; give its name.

    Windows and macOS have a desktop of their own, which is used as it is.
    """
    if sys.platform != "linux":
        yield None
        return
    need(shutil.which("Xvfb"), "Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x960x24", "-noreset"]
    # The server loads the system's Mesa, which can crash another Mesa that shares its cache.
    env = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"}
    server = subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    name = f":{server.stdout.readline().strip()}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", name)
        patch.setenv("XDG_SESSION_TYPE", "x11")
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        yield name
        import glfw

        glfw.terminate()  # Xlib ends a process whose server goes first.
    server.terminate()
    server.communicate()


@pytest.fixture(scope="session")
def _shared_device():
    with gs.Device.headless((64, 48)) as device:
        yield device


@pytest.fixture
def device(_shared_device):
    """A transparent 64x48 headless device. Tests share it, so they must not close it."""
    gs.SpriteManager(_shared_device).finish_draw(clear=(0, 0, 0, 0))
    return _shared_device


@pytest.fixture
def manager(device):
    """A fresh manager on `device`."""
    return gs.SpriteManager(device)
