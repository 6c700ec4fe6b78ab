"""What a run found, and its JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from benchmarks.machine import Machine
from benchmarks.plan import Job


@dataclass
class Result:
    """One contender in one job. `seconds` is a frame's time in each round.

    `count` is how many things it drew, where that is not the job's count.
    """

    job: Job
    contender: str
    seconds: list[float] = field(default_factory=list)
    stats: dict[str, int] = field(default_factory=dict)
    profile: str = ""
    count: int | None = None

    @property
    def median(self) -> float:
        """The middle round's time."""
        return float(np.median(self.seconds))

    @property
    def quartiles(self) -> tuple[float, float]:
        """The times that the middle half of the rounds lie between."""
        low, high = np.percentile(self.seconds, (25, 75))
        return float(low), float(high)


@dataclass
class Findings:
    """A run. `notes` say what was left out, and `failures` what crashed or drew wrongly."""

    machine: Machine
    versions: dict[str, str] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        """Add a note, unless it is there already."""
        if text not in self.notes:
            self.notes.append(text)

    def by_job(self) -> dict[Job, dict[str, Result]]:
        """Return each job's results by contender."""
        jobs: dict[Job, dict[str, Result]] = {}
        for result in self.results:
            jobs.setdefault(result.job, {})[result.contender] = result
        return jobs

    def save(self, path: Path, targets: list[dict[str, object]]) -> None:
        """Write everything as JSON, with the medians and the targets for other programs."""
        data = asdict(self) | {"targets": targets}
        for row, result in zip(data["results"], self.results, strict=True):
            row.update(job=result.job._asdict(), median=result.median, quartiles=result.quartiles)
        path.write_text(json.dumps(data, indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        data = json.loads(path.read_bytes())
        results = [
            Result(
                Job(**row["job"]),
                row["contender"],
                row["seconds"],
                row["stats"],
                row["profile"],
                row.get("count"),
            )
            for row in data["results"]
        ]
        machine = Machine(**data["machine"])
        return cls(machine, data["versions"], results, data["notes"], data["failures"])
