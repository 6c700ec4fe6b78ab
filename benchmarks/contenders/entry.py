"""A line of the list of contenders."""

from typing import NamedTuple

from benchmarks.plan import Job

RELEASE = "release"
"""The `package` of a contender that runs on the released glsprites, and not on this checkout's."""


class Entry(NamedTuple):
    """A contender. `maker` is its `module:class`, and `package` is what it needs installed.

    A variant draws other work than the rest of its job: the scene that `instead` names, or the
    job's count over `divisor`. That puts both sides of a ratio in the same interleaved rounds.
    """

    name: str
    maker: str
    package: str
    workloads: tuple[str, ...]
    modes: tuple[str, ...] = ("cpu", "frame")
    most: int | None = None
    draws: bool = True
    needs_display: bool = False
    weighed: bool = False
    instead: str | None = None
    divisor: int = 1
    only: tuple[Job, ...] = ()
    """If there are any, it keeps to these jobs, at whatever size of sprite."""

    def runs(self, job: Job) -> bool:
        """Say whether it takes part in a job, leaving `most` aside."""
        if self.only and not any(job == each._replace(size=job.size) for each in self.only):
            return False
        return job.workload in self.workloads and job.mode in self.modes

    def work(self, job: Job) -> Job:
        """Return what it draws in a job: the job itself, unless it is a variant."""
        count = max(job.count // self.divisor, 1)
        return job._replace(workload=self.instead or job.workload, count=count)
