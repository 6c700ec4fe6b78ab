"""What the figures were measured on, and whether its driver can be told to draw nothing."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

import glsprites as gs
from benchmarks import internals
from benchmarks.contenders.base import GPU_VARIABLE
from benchmarks.processes import NO_DRAWING, Worker


@dataclass(frozen=True)
class Machine:
    """`gpu` is the EGL device. `can_skip_drawing` says whether `GALLIUM_NOOP` works on it."""

    renderer: str
    gpu: int
    is_software: bool
    can_skip_drawing: bool
    cpu: str
    cores: int
    system: str
    python: str


def describe(gpu: int | None) -> Machine:
    """Try an EGL device, or else the one that glsprites would choose. May raise `DeviceError`."""
    if gpu is None and GPU_VARIABLE in os.environ:
        gpu = int(os.environ[GPU_VARIABLE])
    with Worker({} if gpu is None else {GPU_VARIABLE: str(gpu)}) as worker:
        gpu, renderer = worker.call(_find_gpu, gpu)
    with Worker({GPU_VARIABLE: str(gpu)} | NO_DRAWING) as worker:
        can_skip_drawing = not worker.call(_really_draws)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return Machine(
        renderer=renderer,
        gpu=gpu,
        is_software=internals.is_software(renderer),
        can_skip_drawing=can_skip_drawing,
        cpu=_cpu_name(),
        cores=cores or 1,
        system=f"{platform.system()} {platform.machine()}",
        python=f"{platform.python_implementation()} {platform.python_version()}",
    )


def _find_gpu(gpu: int | None) -> tuple[int, str]:
    with gs.Device.headless((1, 1), gpu=gpu) as device:
        renderer = device.renderer
    return internals.gpu_indexes(gpu)[renderer], renderer


def _really_draws() -> bool:
    color = (12, 34, 56, 255)
    with gs.Device.headless((8, 8)) as device:
        gs.SpriteManager(device).finish_draw(clear=color)
        return bool((device.read(premultiplied=True) == color).all())


def _cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor() or "an unnamed CPU"
