"""A run's findings as a picture: a panel of bars for each job."""

import math
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from benchmarks.contenders import ENTRIES
from benchmarks.contenders.entry import RELEASE
from benchmarks.plan import Job
from benchmarks.results import Findings, Result

_COLORS = {
    "glsprites": "#e0662b",
    "its release": "#f0b899",
    "peers": "#4a78b0",
    "bare OpenGL": "#a3a9b0",
}
_KINDS = {"glsprites": "glsprites", RELEASE: "its release", "moderngl": "bare OpenGL"}
_PACKAGES = {entry.name: entry.package for entry in ENTRIES}


def save_chart(findings: Findings, path: Path) -> None:
    """Draw the medians, with whiskers to the quartiles."""
    jobs, machine = findings.by_job(), findings.machine
    across = min(len(jobs), 4)
    down = math.ceil(len(jobs) / across)
    figure = Figure((max(4 * across, 8), 2.3 * down + 1), layout="constrained")
    for place, (job, results) in enumerate(jobs.items(), 1):
        _panel(figure.add_subplot(down, across, place), job, list(results.values()))
    figure.suptitle(f"Milliseconds a frame; shorter is better\n{machine.renderer}, {machine.cpu}")
    keys = [Patch(color=color, label=kind) for kind, color in _COLORS.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    figure.savefig(path, dpi=100)


def _panel(axes: Any, job: Job, results: list[Result]) -> None:
    results.sort(key=lambda result: -result.median)
    longest = max(result.quartiles[1] for result in results) * 1e3
    for result in results:
        name, median = result.contender, result.median * 1e3
        low, high = (seconds * 1e3 for seconds in result.quartiles)
        axes.barh(name, median, color=_COLORS[_KINDS.get(_PACKAGES.get(name, ""), "peers")])
        axes.plot([low, high], [name, name], color="black", linewidth=1)
        label = f"{median:,.0f}" if median >= 100 else f"{median:.3g}"
        axes.text(high + longest * 0.02, name, label, va="center", fontsize=9)
    axes.set_title(str(job), fontsize=10, loc="left")
    axes.set(xlim=(0, longest * 1.2), xticks=[])
    axes.tick_params(length=0, labelsize=9)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
