"""The options of `python -m benchmarks`, and the order of a run."""

import argparse
import sys
import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import glsprites as gs
from benchmarks import plan
from benchmarks.contenders import ENTRIES
from benchmarks.contenders.entry import RELEASE, Entry
from benchmarks.machine import describe
from benchmarks.report import report
from benchmarks.results import Findings
from benchmarks.runner import Runner, Settings
from benchmarks.targets import verdicts


def main(arguments: Sequence[str] | None = None, entries: Sequence[Entry] = ENTRIES) -> int:
    """Run the benchmark. Return 1 if a contender failed or drew wrongly, whatever the speeds."""
    parser = _parser(entries)
    options = parser.parse_args(arguments)
    if options.size and options.size % 2:
        parser.error("--size must be even, so that a sprite's centre lies between pixels")
    wanted = options.contenders
    entries = [e for e in entries if not wanted or e.name in wanted or e.package in wanted]
    if options.counts:  # Whoever names a count wants every chosen contender to run it.
        entries = [entry._replace(only=()) for entry in entries]
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        findings = Findings.load(options.show) if options.show else _measure(options, entries)
    except (gs.DeviceError, OSError, ValueError) as error:
        parser.error(str(error))
    print(report(findings, markdown=options.markdown), flush=True)
    if not options.show:
        findings.save(options.out / "results.json", [v._asdict() for v in verdicts(findings)])
        _say(f"wrote {options.out / 'results.json'}")
    if not find_spec("matplotlib"):
        _say("there is no chart, as matplotlib is not installed")
    elif findings.results:
        from benchmarks.chart import save_chart

        save_chart(findings, options.out / "chart.png")
        _say(f"wrote {options.out / 'chart.png'}")
    return 1 if findings.failures else 0


def _measure(options: argparse.Namespace, entries: Sequence[Entry]) -> Findings:
    machine = describe(options.gpu)
    jobs = plan.FULL_RUN if machine.is_software else (*plan.FULL_RUN, plan.ON_HARDWARE)
    chosen = plan.choose(jobs, options.modes, options.workloads, options.counts, options.size)
    chosen = [job for job in chosen if any(entry.runs(job) for entry in entries)]
    if not chosen:
        raise ValueError("those contenders run none of those workloads in those modes")
    settings = Settings(options.rounds, options.seconds, options.out, options.profile)
    start = time.monotonic()
    with Runner(machine, entries, settings) as runner:
        for number, job in enumerate(chosen, 1):
            _say(f"[{number}/{len(chosen)}, {time.monotonic() - start:.0f} s] {job}")
            runner.run(job)
            runner.keep_workers_for(chosen[number:])
    return runner.findings


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _positive(text: str) -> int:
    if not (digits := text.replace(",", "").replace("_", "")).isdecimal() or not int(digits):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(digits)


def _parser(entries: Sequence[Entry]) -> argparse.ArgumentParser:
    names = list(dict.fromkeys([*(entry.name for entry in entries), "glsprites", RELEASE]))
    workloads = "; ".join(f"{name}: {meaning}" for name, meaning in plan.WORKLOADS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description="Time glsprites beside its peers and bare OpenGL, drawing the same pictures.",
        epilog="example: python -m benchmarks -m cpu -w moving -n 100000 -c draw_many arcade",
    )
    add = parser.add_argument
    add("-m", "--modes", nargs="+", choices=plan.MODES, help="CPU cost, or the whole frame")
    add("-w", "--workloads", nargs="+", choices=plan.WORKLOADS, metavar="NAME", help=workloads)
    add("-c", "--contenders", nargs="+", choices=names, metavar="NAME", help=", ".join(names))
    add("-n", "--counts", nargs="+", type=_positive, metavar="N", help="sprites, labels or scenes")
    add("--size", type=_positive, help="a sprite's side in pixels, an even number")
    add("--rounds", type=_positive, default=9, help="rounds for each contender (default: 9)")
    add("--seconds", type=float, default=0.08, help="a round's least length (default: 0.08)")
    add("--gpu", type=int, help="the EGL device, as `glsprites doctor` lists them")
    add("--profile", action="store_true", help="also profile each contender, after timing it")
    add("--markdown", action="store_true", help="print the tables as Markdown")
    add("--show", type=Path, metavar="JSON", help="report an earlier run, and time nothing")
    add("--out", type=Path, default=Path("build/benchmarks"), help="default: build/benchmarks")
    return parser
