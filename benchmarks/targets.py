"""The project's speed and memory targets, and how a run measures up to them."""

import operator
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks import plan, release
from benchmarks.measures import Measure, Table, Target, count, growth, memory, ratio
from benchmarks.plan import ON_HARDWARE, Job
from benchmarks.results import Findings

_RELATIONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_SAME = 1.2  # The ratio within which two times count as the same.
_MILLION = 1_000_000
_BULK_SPEEDUPS = {plan.PLAIN_FRAME: 3, plan.SHADOWED_FRAME: 3, plan.SMALL_SPRITES_FRAME: 1.5}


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
        judged.append(Verdict(where, what, f"{relation} {bound:.3g}", value, met))
    return judged


def _moving(sprites: int) -> Job:
    return Job("cpu", "moving", sprites)


def _bulk() -> Iterator[Target]:
    many, most = _moving(100_000), _moving(_MILLION)
    still = Job("cpu", "still", _MILLION)
    yield ratio(many, "arcade", "SpriteLayer", ">=", 200)
    yield ratio(most, "SpriteLayer", "bare-upload", "<=", 3)
    yield memory(most, "SpriteLayer", "GPU copy aside", ("peak_bytes",), 100)
    yield count(still, "SpriteLayer", "bytes_uploaded", 0)
    yield growth("SpriteLayer", still, still._replace(count=1000), _SAME)
    yield ratio(many, "arcade", "draw_many", ">=", 15)
    yield ratio(many, "arcade", "draw_many", ">=", 30)
    yield memory(many, "draw_many", "with GPU copy", ("peak_bytes", "first_bytes_uploaded"), 400)
    yield growth("draw_many", most, many, 15)
    yield ratio(Job("cpu", "changing", 100_000), "arcade", "draw_many", ">=", 10)
    for workload in "shadowed", "textures":
        yield count(Job("cpu", workload, 10_000), "draw_many", "draw_calls", 1)


def _one_at_a_time() -> Iterator[Target]:
    for name in "Sprite", "blit":
        for peer in "arcade", "pyglet":
            yield ratio(_moving(10_000), peer, name, ">", 1)
    for name in "SpriteLayer", "draw_many", "Sprite", "blit":
        yield ratio(_moving(100), name, "arcade", "<=", 2)


def _text() -> Iterator[Target]:
    yield ratio(plan.TEXT, "pyglet", "draw_text", ">=", 10)
    yield ratio(plan.TEXT, "draw_text", release.name_of("draw_text"), "<=", 1)
    yield ratio(plan.NUMBERS, release.name_of("draw_text"), "draw_labels", ">=", 5)
    for job in plan.TEXT, plan.SENTENCES:
        yield ratio(job, "layout", "blits-and-glyphs", "<=", 1)


def _sprite_objects() -> Iterator[Target]:
    yield ratio(plan.MOVING, "arcade", "Sprite", ">=", 1.7)
    yield ratio(plan.MOVING, "arcade", "draw_all", ">=", 3.5)
    yield ratio(plan.CHANGING, "arcade", "Sprite", ">=", 1.5)


def _no_cliffs() -> Iterator[Target]:
    """Work that is only a little different must not cost much more."""
    yield ratio(plan.SIZES, "Sprite", "Sprite-equal", "<=", 1.25)
    for name in "blit-rotated", "blit-tinted", "draw_rect", "draw_line":
        yield ratio(plan.CALLS, name, "blit", "<=", 2)
    yield ratio(plan.WIDGETS, "blit", "blit-tenth", "<=", 13)
    yield ratio(plan.IMAGES, "SpriteLayer", "SpriteLayer-tenth", "<=", _SAME)
    yield ratio(plan.LABEL, "Texture-crowded", "Texture", "<=", _SAME)
    yield ratio(plan.MULTIPLIED, "large-sheet", "small-sheet", "<=", _SAME)


def _effects() -> Iterator[Target]:
    for name in "Sprite", "draw_many":
        yield count(plan.FLASH, f"{name}-flash", "draw_calls", 1)
        yield ratio(plan.FLASH, f"{name}-flash", f"{name}-tinted", "<=", 1.5)


def _shapes() -> Iterator[Target]:
    calls = {plan.BOXES: "draw_rects", plan.STROKES: "draw_lines", plan.CIRCLES: "draw_circles"}
    for job, name in calls.items():
        yield ratio(job, name, "draw_many-sprites", "<=", 5)
        yield ratio(job, "pyglet", name, ">", 1)


def _depth_and_ids() -> Iterator[Target]:
    yield count(plan.MARKERS, "depth_test", "draw_calls", 1)
    for name in "ids", "ids-tinted":
        yield ratio(plan.IDS, name, f"no-{name}", "<=", 2)


def _against_the_release() -> Iterator[Target]:
    def at_most(share: float, job: Job, name: str) -> Target:
        return ratio(job, name, release.name_of(name), "<=", share)

    yield at_most(1, plan.CALLS, "blit")
    for name in "Sprite", "blit":
        yield at_most(1 / 2, plan.SINGLE, name)
    for job in plan.CLIPS, plan.UNIFORMS:
        yield at_most(1 / 3, job, "blit")
    for job in plan.BULK:
        if job not in _BULK_SPEEDUPS:
            for name in "SpriteLayer", "draw_many":
                yield at_most(1, job, name)


def _guard() -> Iterator[Target]:
    job = Job("cpu", "guard", 1)

    def extra(other: str) -> Measure:
        return lambda table: (
            (table[job]["guarded"].median - table[job][other].median)
            / table[job]["ctypes-pass"].median
        )

    yield ratio(job, "guard-alone", "ctypes-pass", "<=", 1)
    yield Target(str(job), "(guarded - unguarded) / ctypes-pass", extra("unguarded"), "<=", 1)
    yield Target(str(job), "(guarded - headless blit) / ctypes-pass", extra("blit"), "<=", 1)


def _whole_frames() -> Iterator[Target]:
    def rate(table: Table) -> float:
        return 1 / table[ON_HARDWARE]["SpriteLayer"].median

    large, small = plan.PLAIN_FRAME, plan.SMALL_SPRITES_FRAME
    yield ratio(large, "draw_many", "bare-draw", "<=", 1.25)
    for job in large, small:
        for name in "SpriteLayer", "draw_many":
            for peer in "arcade", "pyglet", "raylib":
                yield ratio(job, peer, name, ">", 1)
            yield ratio(job, name, "bare-draw", "<=", 1.2)
    yield ratio(plan.SCENES, "one-by-one", "SceneBatch", ">=", 3)
    yield Target(str(ON_HARDWARE), "SpriteLayer: frames a second, for a GPU", rate, ">=", 60)


def _without_a_gpu() -> Iterator[Target]:
    def faster(times: float, job: Job, name: str) -> Target:
        return ratio(job, release.name_of(name), name, ">=", times)

    for name in "SpriteLayer", "draw_many":
        for job, times in _BULK_SPEEDUPS.items():
            yield faster(times, job, name)
        for job in plan.PLAIN_FRAME, plan.SHADOWED_FRAME:
            yield ratio(job, name, "pygame-ce", "<=", 3)
    yield faster(2, plan.TILES, "TileLayer")
    yield faster(1.5, plan.SCENES, "SceneBatch")
    yield faster(3, plan.WRITE, "Texture.write")
    yield faster(3, plan.READ, "device.read")


TARGETS = (
    *_bulk(),
    *_one_at_a_time(),
    *_text(),
    *_sprite_objects(),
    *_no_cliffs(),
    *_effects(),
    *_shapes(),
    *_depth_and_ids(),
    *_against_the_release(),
    *_guard(),
    *_whole_frames(),
    *_without_a_gpu(),
)
