"""What a target is, and the kinds of measure that targets are made from."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from benchmarks.plan import Job
from benchmarks.results import Result

Table: TypeAlias = dict[Job, dict[str, Result]]
Measure: TypeAlias = Callable[[Table], float]


class Target(NamedTuple):
    """`measure` must stand in `relation` to `bound`. It raises `KeyError` for want of a result."""

    where: str
    what: str
    measure: Measure
    relation: str
    bound: float


def ratio(job: Job, top: str, bottom: str, relation: str, bound: float) -> Target:
    """Bound one contender's time over another's, in the same job."""

    def measure(table: Table) -> float:
        return table[job][top].median / table[job][bottom].median

    return Target(str(job), f"{top} / {bottom}", measure, relation, bound)


def growth(name: str, large: Job, small: Job, bound: float) -> Target:
    """Bound a contender's time in one job over its time in a smaller one."""

    def measure(table: Table) -> float:
        return table[large][name].median / table[small][name].median

    return Target(str(large), f"{name} / the same with {small.count:,}", measure, "<=", bound)


def count(job: Job, name: str, stat: str, bound: int) -> Target:
    """Bound one of glsprites' own counts for a frame."""
    what = f"{name}: {stat.replace('_', ' ')}"
    return Target(str(job), what, lambda table: table[job][name].stats[stat], "<=", bound)


def memory(job: Job, name: str, what: str, stats: tuple[str, ...], bound: int) -> Target:
    """Bound the sum of some counts of bytes, for each sprite."""

    def measure(table: Table) -> float:
        return sum(table[job][name].stats[stat] for stat in stats) / job.count

    return Target(str(job), f"{name}: peak bytes a sprite, {what}", measure, "<", bound)
