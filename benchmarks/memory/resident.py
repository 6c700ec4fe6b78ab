"""This process's resident memory, which on llvmpipe includes the GPU's copies."""

import ctypes
import gc
import re
from pathlib import Path
from typing import NamedTuple

MB = 2**20


class Usage(NamedTuple):
    """Resident bytes: after malloc has given back what is free, before that, and at the most."""

    held: int
    untrimmed: int
    peak: int

    def beyond(self, start: "Usage") -> "Usage":
        """Return how far each figure is above what was held at an earlier time."""
        return Usage(*(figure - start.held for figure in self))


def usage() -> Usage:
    """Collect garbage, and measure before and after `malloc_trim`, where the C library has it."""
    gc.collect()
    untrimmed = _status("VmRSS")
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(ctypes.c_size_t(0))
    return Usage(_status("VmRSS"), untrimmed, _status("VmHWM"))


def _status(field: str) -> int:
    (kilobytes,) = re.findall(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024
