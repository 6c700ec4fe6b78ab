"""The processes of a run: workers, each with its own GL driver, and an X server for raylib."""

import faulthandler
import multiprocessing
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, Self, TypeVar

T = TypeVar("T")

_QUIET = {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1", "GALLIUM_NOOP": "0"}
NO_DRAWING = {"GALLIUM_NOOP": "1"}
"""Makes Mesa accept every call and draw nothing."""


class Worker:
    """A fresh process that stays alive between calls. A driver reads `environment` as it loads."""

    def __init__(self, environment: dict[str, str]) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(1, spawn, _start, (_QUIET | environment,))

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Run a function there. Raises what it raises, or `BrokenProcessPool` for a crash."""
        return self._pool.submit(function, *arguments).result()

    def close(self) -> None:
        """End the process."""
        self._pool.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _start(environment: dict[str, str]) -> None:
    os.environ.update(environment)
    os.dup2(2, 1)  # What a peer prints must not land in the report.
    faulthandler.enable()  # A driver's crash then says where it happened.


@contextmanager
def display() -> Iterator[dict[str, str] | None]:
    """Give the environment in which a window can open, or None. Start Xvfb if that is needed."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield {}
    elif not shutil.which("Xvfb"):
        yield None
    else:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x960x24", "-nolisten", "tcp"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                number = server.stdout.readline().strip() if server.stdout else ""
                yield {"DISPLAY": f":{number}", "XDG_SESSION_TYPE": "x11"} if number else None
            finally:
                server.terminate()
