"""Runs jobs: checks each contender's picture, then times them all in interleaved rounds."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from importlib import metadata
from pathlib import Path

from PIL import Image

from benchmarks import pictures, worker
from benchmarks.contenders.entry import Entry
from benchmarks.machine import Machine
from benchmarks.plan import Job
from benchmarks.pool import Pool
from benchmarks.recipes import scene_of
from benchmarks.results import Findings, Result
from benchmarks.scene import Array

# A crowd hides its lower sprites, so the check against the painter uses few.
_CHECKED_COUNTS, _CHECKED_SPRITES = {"scenes": 4, "text": 100}, 300
_WEIGHED_FROM = 100_000


class WrongPictureError(Exception):
    """A contender did not draw what the others draw."""


@dataclass(frozen=True)
class Settings:
    """`seconds` is the least length of a round. Wrong pictures are saved in `folder`."""

    rounds: int
    seconds: float
    folder: Path
    profile: bool = False


class Runner(ExitStack):
    """Owns the workers, which live until it is closed, and gathers the `findings`."""

    def __init__(self, machine: Machine, entries: Sequence[Entry], settings: Settings) -> None:
        super().__init__()
        self.findings = Findings(machine, {"numpy": metadata.version("numpy")})
        self._entries, self._settings = entries, settings
        self._pool = self.enter_context(Pool(self.findings))
        self._checked: set[tuple[str, Job]] = set()

    def run(self, job: Job) -> None:
        """Compare all who can do a job. One that fails is reported, and gets no figure."""
        results: dict[Entry, Result] = {}
        for entry in self._entries:
            with self._reporting(entry, job, results):
                if self._takes_part(entry, job) and self._passes_check(entry, job):
                    self._pool.load(entry, job)
                    results[entry] = Result(job, entry.name, count=entry.work(job).count)
        if job.mode == "frame":
            self._compare_in_full(job, results)
        loaded = list(results)
        for number in range(self._settings.rounds):
            for place in range(len(loaded)):  # Each round starts with the next contender.
                if (entry := loaded[(number + place) % len(loaded)]) in results:
                    with self._reporting(entry, job, results):
                        timing = "time", self._settings.seconds, self._waiting(job)
                        seconds = self._pool.worker(entry, job).call(worker.ask, *timing)
                        results[entry].seconds.append(seconds)
        for entry, result in list(results.items()):
            with self._reporting(entry, job, results):
                self._wind_up(entry, result)
        self.findings.results += results.values()

    def keep_workers_for(self, jobs: Sequence[Job]) -> None:
        """Free the memory of the contenders that take part in none of these jobs."""
        for entry in self._entries:
            if not any(map(entry.runs, jobs)):
                self._pool.dismiss(entry)

    def _takes_part(self, entry: Entry, job: Job) -> bool:
        if not (entry.runs(job) and self._pool.admits(entry)):
            return False
        if entry.most is not None and job.count > entry.most:
            self.findings.note(f"{entry.name} is not run above {entry.most:,} sprites.")
            return False
        return True

    def _waiting(self, job: Job) -> str:
        if job.mode == "frame":
            return "each"
        return "end" if self.findings.machine.can_skip_drawing else "untimed"

    def _passes_check(self, entry: Entry, job: Job) -> bool:
        """Really draw a few sprites. Return False on another GPU; raise for a wrong picture."""
        most = _CHECKED_COUNTS.get(job.workload, _CHECKED_SPRITES)
        small = job._replace(mode="frame", count=min(job.count, most))
        if not entry.draws or (entry.name, small) in self._checked:
            return True
        renderer = self._pool.load(entry, small)
        if renderer not in (None, self.findings.machine.renderer):
            self._pool.skip(entry, f"it would draw on {renderer}")
            return False
        drawn, work = (
            self._pool.worker(entry, small).call(worker.ask, "pictures"),
            entry.work(small),
        )
        self._compare(entry, work, drawn, _expected(work), "the reference")
        self._checked.add((entry.name, small))
        return True

    def _compare_in_full(self, job: Job, results: dict[Entry, Result]) -> None:
        """Hold the very pictures that are timed against the first that show the same work."""
        firsts: dict[Job, tuple[list[Array], Entry]] = {}
        for entry in [entry for entry in results if entry.draws]:
            with self._reporting(entry, job, results):
                drawn = self._pool.worker(entry, job).call(worker.ask, "pictures")
                work = entry.work(job)
                wanted, first = firsts.setdefault(work, (drawn, entry))
                is_exact = job.workload == "scenes" and entry.package == first.package
                tolerance = 0 if is_exact else pictures.TOLERANCE
                self._compare(entry, work, drawn, wanted, first.name, tolerance)

    def _compare(
        self,
        entry: Entry,
        job: Job,
        drawn: list[Array],
        wanted: list[Array],
        whose: str,
        tolerance: int = pictures.TOLERANCE,
    ) -> None:
        for pair in zip(drawn, wanted, strict=True):
            if difference := pictures.mismatch(*pair, job.workload, tolerance):
                stem = self._settings.folder / f"{job.workload}-{job.count}-{entry.name}"
                for picture, kind in zip(pair, ("actual", "expected"), strict=True):
                    Image.fromarray(picture).save(f"{stem}.{kind}.png")
                raise WrongPictureError(f"against {whose}, {difference}; see {stem}.*.png")

    def _wind_up(self, entry: Entry, result: Result) -> None:
        job = result.job
        process = self._pool.worker(entry, job)
        result.stats = process.call(worker.ask, "stats")
        if self._settings.profile:
            result.profile = process.call(worker.ask, "profile", 1, self._waiting(job))
        if entry.weighed and job.mode == "cpu" and job.count >= _WEIGHED_FROM:
            result.stats["peak_bytes"] = process.call(worker.peak_bytes, entry, job)
        process.call(worker.unload)

    @contextmanager
    def _reporting(self, entry: Entry, job: Job, results: dict[Entry, Result]) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A peer may raise anything, and the rest can still be timed.
            self.findings.failures.append(f"{entry.name} in {job}: {type(error).__name__}: {error}")
            results.pop(entry, None)
            self._pool.dismiss(entry)


@lru_cache(maxsize=1)
def _expected(job: Job) -> list[Array]:
    scene = scene_of(job)
    return [pictures.expected(scene, index) for index in range(len(scene.poses))]
