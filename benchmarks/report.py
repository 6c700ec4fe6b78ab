"""A run's findings as tables, in plain text or Markdown."""

from collections.abc import Iterator, Sequence

from benchmarks.plan import MODES
from benchmarks.results import Findings, Result
from benchmarks.targets import TARGETS, verdicts


def report(findings: Findings, *, markdown: bool = False) -> str:
    """Return the machine, a table for each mode, the targets, and what went wrong."""
    blocks = [_machine(findings)]

    def add(title: str, *parts: str) -> None:
        blocks.extend([f"### {title}" if markdown else title.upper(), *parts])

    for mode, title in MODES.items():
        if rows := list(_rows(findings, mode)):
            head = (
                "Job",
                "Contender",
                "Median, ms",
                "Spread",
                "Each, ns",
                "Draws",
                "Uploads each, B",
            )
            add(title, _method(findings, mode), _table(head, rows, range(2, 7), markdown))
    if judged := verdicts(findings):
        rows = [
            (where, what, _figure(value), goal, "met" if met else "MISSED")
            for where, what, goal, value, met in judged
        ]
        met, unmeasured = sum(each.met for each in judged), len(TARGETS) - len(judged)
        summary = f"{met} met, {len(judged) - met} missed, {unmeasured} not measured in this run."
        head_of_targets = "Job", "Measure", "Measured", "Target", "Verdict"
        add("Targets", _table(head_of_targets, rows, [2], markdown), summary)
    for result in findings.results:
        if result.profile:
            text = f"```text\n{result.profile}\n```" if markdown else result.profile
            add(f"Profile: {result.job}, {result.contender}", text)
    for title, lines in ("Left out", findings.notes), ("Failed", findings.failures):
        if lines:
            add(title, "\n".join(f"- {line}" for line in lines))
    return "\n\n".join(blocks)


def _machine(findings: Findings) -> str:
    machine = findings.machine
    versions = ", ".join(f"{name} {version}" for name, version in sorted(findings.versions.items()))
    return (
        f"Renderer: {machine.renderer} ({'software' if machine.is_software else 'hardware'}).\n"
        f"CPU: {machine.cpu}, {machine.cores} cores. {machine.system}, {machine.python}.\n"
        f"Versions: {versions}."
    )


def _method(findings: Findings, mode: str) -> str:
    if mode == "frame":
        return "Each frame is really drawn, and waited for."
    if findings.machine.can_skip_drawing:
        return "Under GALLIUM_NOOP=1, so nothing is rasterised. This is not a frame rate."
    return (
        "GALLIUM_NOOP does nothing on this driver. These are the times to submit a frame, with\n"
        "the wait for the GPU left out. They are not frame rates."
    )


def _rows(findings: Findings, mode: str) -> Iterator[tuple[str, ...]]:
    for job, results in findings.by_job().items():
        if job.mode == mode:
            for index, result in enumerate(sorted(results.values(), key=lambda r: r.median)):
                yield ("" if index else job.subject, result.contender, *_cells(result))


def _cells(result: Result) -> tuple[str, ...]:
    (low, high), stats = result.quartiles, result.stats
    count = result.count or result.job.count
    uploaded = _figure(stats["bytes_uploaded"] / count) if stats else ""
    return (
        _figure(result.median * 1e3),
        f"{(high - low) / result.median:.0%}",
        _figure(result.median / count * 1e9),
        str(stats.get("draw_calls", "")),
        uploaded,
    )


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _table(
    head: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[int], markdown: bool
) -> str:
    columns = range(len(head))
    if markdown:
        rule = ["---:" if column in numeric else "---" for column in columns]
        return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *rows])
    widths = [max(len(row[column]) for row in [head, *rows]) for column in columns]
    return "\n".join(
        "  ".join(f"{row[c]:{'>' if c in numeric else '<'}{widths[c]}}" for c in columns).rstrip()
        for row in [head, ["-" * width for width in widths], *rows]
    )
