"""Runs each case in a fresh process, for this checkout and the release, and prints its verdict."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import glsprites as gs
from benchmarks import internals, release
from benchmarks.contenders.entry import RELEASE
from benchmarks.memory.cases import CASES, Case, measure
from benchmarks.memory.resident import MB
from benchmarks.processes import Worker

_CONTENDERS = "glsprites", RELEASE
_ROW = "{:12} {:10} {:>9} {:>14} {:>9} {:>11}  {}"
_HEAD = "Workload", "Contender", "Held, MB", "Untrimmed, MB", "Peak, MB", "Target, MB", "Verdict"


def main(arguments: Sequence[str] | None = None) -> None:
    """Print a row for each case and contender, as soon as it is measured."""
    parser = _parser()
    options = parser.parse_args(arguments)
    if sys.platform != "linux":
        parser.error("resident memory is read from /proc, which needs Linux")
    try:
        with gs.Device.headless((1, 1)) as device:
            print(f"Renderer: {device.renderer}.")
            if not internals.is_software(device.renderer):
                print("This is a hardware GPU, so its copies may not be counted.")
    except gs.DeviceError as error:
        parser.error(str(error))
    with tempfile.TemporaryDirectory(prefix="glsprites-release-") as name:
        folders = {each: Path(name) if each == RELEASE else None for each in options.contenders}
        if RELEASE in folders and not release.unpack(Path(name)):
            print(f"The release is skipped: it needs git, and commit {release.COMMIT[:7]}.")
            del folders[RELEASE]
        print(_ROW.format(*_HEAD))
        for workload in options.workloads:
            for contender, folder in folders.items():
                cells = _cells(CASES[workload], folder, options.quick)
                print(_ROW.format(workload, contender, *cells), flush=True)


def _cells(case: Case, release_folder: Path | None, quick: bool) -> tuple[str, ...]:
    """Return a case's three figures, its target and its verdict."""
    target = "" if quick else f"< {case.limit / MB:,.0f}"
    try:
        with Worker({}) as worker:
            if release_folder:
                worker.call(release.prefer, release_folder)
            used = worker.call(measure, case._replace(count=2) if quick else case)
            if release_folder:
                worker.call(release.check_imports, release_folder)
    except Exception as error:  # Running out of memory is a finding, and the rest can still run.
        return "", "", "", target, f"MISSED: {type(error).__name__}: {error}"
    verdict = "not judged" if quick else "met" if used.held < case.limit else "MISSED"
    return *(f"{figure / MB:,.0f}" for figure in used), target, verdict


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.memory",
        description="Measure the resident memory that textures and fonts take, beside the release.",
    )
    add = parser.add_argument
    add("-w", "--workloads", nargs="+", choices=CASES, default=list(CASES), help="default: all")
    add("-c", "--contenders", nargs="+", choices=_CONTENDERS, default=_CONTENDERS)
    add("--quick", action="store_true", help="two textures or fonts a case, to see that it runs")
    return parser
