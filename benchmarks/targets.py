"""The project's speed and memory targets, and how a run measures up to them."""

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from benchmarks.plan import ON_HARDWARE, Job
from benchmarks.results import Findings, Result

Table: TypeAlias = dict[Job, dict[str, Result]]
Measure: TypeAlias = Callable[[Table], float]

_RELATIONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_SAME = 1.2  # The ratio within which two times count as the same.
_MILLION = 1_000_000


class Target(NamedTuple):
    """`measure` must stand in `relation` to `bound`. It raises `KeyError` for want of a result."""

    where: str
    what: str
    measure: Measure
    relation: str
    bound: float


class Verdict(NamedTuple):
    """A target's measured value, and whether that meets it."""

    where: str
    what: str
    goal: str
    value: float
    met: bool


def verdicts(findings: Findings) -> list[Verdict]:
    """Judge the targets whose contenders all ran."""
    table, judged = findings.by_job(), []
    for where, what, measure, relation, bound in TARGETS:
        try:
            value = measure(table)
        except KeyError:
            continue
        met = _RELATIONS[relation](value, bound)
        judged.append(Verdict(where, what, f"{relation} {bound:g}", value, met))
    return judged


def _ratio(job: Job, top: str, bottom: str, relation: str, bound: float) -> Target:
    def measure(table: Table) -> float:
        return table[job][top].median / table[job][bottom].median

    return Target(str(job), f"{top} / {bottom}", measure, relation, bound)


def _growth(name: str, large: Job, small: Job, bound: float) -> Target:
    def measure(table: Table) -> float:
        return table[large][name].median / table[small][name].median

    return Target(str(large), f"{name} / the same with {small.count:,}", measure, "<=", bound)


def _count(job: Job, name: str, stat: str, bound: int) -> Target:
    what = f"{name}: {stat.replace('_', ' ')}"
    return Target(str(job), what, lambda table: table[job][name].stats[stat], "<=", bound)


def _memory(job: Job, name: str, what: str, stats: tuple[str, ...], bound: int) -> Target:
    def measure(table: Table) -> float:
        return sum(table[job][name].stats[stat] for stat in stats) / job.count

    return Target(str(job), f"{name}: peak bytes a sprite, {what}", measure, "<", bound)


def _moving(count: int) -> Job:
    return Job("cpu", "moving", count)


def _bulk() -> Iterator[Target]:
    many, most = _moving(100_000), _moving(_MILLION)
    still = Job("cpu", "still", _MILLION)
    yield _ratio(many, "arcade", "SpriteLayer", ">=", 200)
    yield _ratio(most, "SpriteLayer", "bare-upload", "<=", 3)
    yield _memory(most, "SpriteLayer", "GPU copy aside", ("peak_bytes",), 100)
    yield _count(still, "SpriteLayer", "bytes_uploaded", 0)
    yield _growth("SpriteLayer", still, still._replace(count=1000), _SAME)
    yield _ratio(many, "arcade", "draw_many", ">=", 15)
    yield _ratio(many, "arcade", "draw_many", ">=", 30)
    yield _memory(many, "draw_many", "with GPU copy", ("peak_bytes", "first_bytes_uploaded"), 400)
    yield _growth("draw_many", most, many, 15)
    yield _ratio(Job("cpu", "changing", 100_000), "arcade", "draw_many", ">=", 10)
    for workload in "shadowed", "textures":
        yield _count(Job("cpu", workload, 10_000), "draw_many", "draw_calls", 1)


def _one_at_a_time() -> Iterator[Target]:
    for name in "Sprite", "blit":
        for peer in "arcade", "pyglet":
            yield _ratio(_moving(10_000), peer, name, ">", 1)
    for name in "SpriteLayer", "draw_many", "Sprite", "blit":
        yield _ratio(_moving(100), name, "arcade", "<=", 2)
    yield _ratio(Job("cpu", "text", 1000), "pyglet", "draw_text", ">=", 10)


def _guard() -> Iterator[Target]:
    job = Job("cpu", "guard", 1)

    def extra(other: str) -> Measure:
        return lambda table: (
            (table[job]["guarded"].median - table[job][other].median)
            / table[job]["ctypes-pass"].median
        )

    yield _ratio(job, "guard-alone", "ctypes-pass", "<=", 1)
    yield Target(str(job), "(guarded - unguarded) / ctypes-pass", extra("unguarded"), "<=", 1)
    yield Target(str(job), "(guarded - headless blit) / ctypes-pass", extra("blit"), "<=", 1)


def _whole_frames() -> Iterator[Target]:
    def rate(table: Table) -> float:
        return 1 / table[ON_HARDWARE]["SpriteLayer"].median

    large, small = Job("frame", "moving", 10_000), Job("frame", "moving", 100_000, 8)
    yield _ratio(large, "draw_many", "bare-draw", "<=", 1.25)
    for job in large, small:
        for name in "SpriteLayer", "draw_many":
            for peer in "arcade", "pyglet", "raylib":
                yield _ratio(job, peer, name, ">", 1)
            yield _ratio(job, name, "bare-draw", "<=", 1.2)
    yield _ratio(Job("frame", "scenes", 256, 8), "one-by-one", "SceneBatch", ">=", 3)
    yield Target(str(ON_HARDWARE), "SpriteLayer: frames a second, for a GPU", rate, ">=", 60)


TARGETS = (*_bulk(), *_one_at_a_time(), *_guard(), *_whole_frames())
