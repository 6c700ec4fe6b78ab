"""A run's worker processes: who can have one here, and what each is started with."""

import tempfile
from contextlib import ExitStack
from functools import cached_property
from importlib import metadata
from pathlib import Path

from benchmarks import release, worker
from benchmarks.contenders.base import GPU_VARIABLE
from benchmarks.contenders.entry import RELEASE, Entry
from benchmarks.plan import Job
from benchmarks.processes import NO_DRAWING, Worker, display
from benchmarks.results import Findings


class Pool(ExitStack):
    """A contender has a worker that draws, and for CPU cost another that does not.

    Versions, and the reasons why contenders are skipped, go into `findings`.
    """

    def __init__(self, findings: Findings) -> None:
        super().__init__()
        self._findings = findings
        self._workers: dict[tuple[Entry, bool], Worker] = {}
        self._environments: dict[Entry, dict[str, str] | None] = {}  # None for one that is skipped.

    def admits(self, entry: Entry) -> bool:
        """Say whether a contender can run here."""
        if entry not in self._environments:
            self._prepare(entry)
        return self._environments[entry] is not None

    def skip(self, entry: Entry, reason: str) -> None:
        """Leave a contender out of the rest of the run."""
        self._findings.note(f"{entry.name} is skipped: {reason}.")
        self._environments[entry] = None

    def worker(self, entry: Entry, job: Job) -> Worker:
        """Return a contender's worker for a job's mode, starting it if need be."""
        skips_drawing = job.mode == "cpu" and self._findings.machine.can_skip_drawing
        if (key := (entry, skips_drawing)) not in self._workers:
            environment = (self._environments[entry] or {}) | (NO_DRAWING if skips_drawing else {})
            self._workers[key] = self.enter_context(Worker(environment))
            if entry.package == RELEASE:
                self._workers[key].call(release.prefer, self._release_folder)
        return self._workers[key]

    def load(self, entry: Entry, job: Job) -> str | None:
        """Set a contender up for a job, and return its GL renderer's name."""
        process = self.worker(entry, job)
        renderer = process.call(worker.load, entry, job)
        if entry.package == RELEASE:  # Only now that it has drawn is everything imported.
            process.call(release.check_imports, self._release_folder)
        return renderer

    def dismiss(self, entry: Entry) -> None:
        """End a contender's workers. It gets new ones if it is needed again."""
        for key in [key for key in self._workers if key[0] == entry]:
            self._workers.pop(key).close()

    def _prepare(self, entry: Entry) -> None:
        if entry.package == RELEASE:
            version = self._release_folder and f"{release.VERSION} ({release.COMMIT[:7]})"
            missing = f"it needs git, and commit {release.COMMIT[:7]} in the checkout's history"
        else:
            version, missing = _installed_version(entry.package), "it is not installed"
        if not version:
            self.skip(entry, missing)
            return
        self._findings.versions[entry.package] = version
        screen = self.enter_context(display()) if entry.needs_display else {}
        if screen is None:
            self.skip(entry, "it needs a display, or Xvfb")
        else:
            self._environments[entry] = screen | {GPU_VARIABLE: str(self._findings.machine.gpu)}

    @cached_property
    def _release_folder(self) -> Path | None:
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="glsprites-release-")))
        return folder if release.unpack(folder) else None


def _installed_version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
