"""Keeps a command working whatever its output is: closed, cut short, or in a narrow encoding."""

import errno
import io
import os
import sys
from pathlib import Path


def prepare() -> None:
    """Make printing safe: a closed stream discards it, and what cannot be encoded is escaped."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def finish() -> None:
    """Drop output that cannot be written, or Python would complain of it again as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_broken_pipe(error: Exception) -> bool:
    """Say whether an error means that the reader of our output has gone."""
    if os.name == "nt" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)  # Windows reports either.
    return isinstance(error, BrokenPipeError)
