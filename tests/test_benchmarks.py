"""The benchmark command runs and judges rightly. Nothing here depends on how long things take."""

import json
import pkgutil
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).parents[1]))  # The benchmarks are not installed.

from benchmarks import pictures, plan, release
from benchmarks.command import main
from benchmarks.contenders import ENTRIES
from benchmarks.contenders.entry import RELEASE, Entry
from benchmarks.machine import Machine, describe
from benchmarks.memory import command as memory
from benchmarks.memory.cases import CASES, Case
from benchmarks.memory.resident import MB, usage
from benchmarks.plan import Job
from benchmarks.processes import Worker
from benchmarks.recipes import scene_of
from benchmarks.report import report
from benchmarks.results import Findings, Result
from benchmarks.targets import TARGETS, verdicts

BRIEFLY = ["--rounds", "2", "--seconds", "0", "-n", "20"]
GPU = Machine("Some GPU", 0, False, False, "Some CPU", 8, "Linux", "CPython")

FAULTY = """
import os
from benchmarks.contenders.glsprites.bulk import DrawMany

class Frozen(DrawMany):
    def draw(self, pose):
        return super().draw(0)

def crash(scene):
    os._exit(1)
"""


describe_once = cache(describe)


@pytest.fixture(autouse=True)
def _one_look_at_the_machine(monkeypatch):
    monkeypatch.setattr("benchmarks.command.describe", describe_once)


def run(folder, arguments, entries=ENTRIES):
    status = main([*arguments.split(), *BRIEFLY, "--out", str(folder)], entries)
    return status, json.loads((folder / "results.json").read_bytes())


def test_a_short_run_times_all_that_is_installed_and_can_be_shown_again(tmp_path, capsys):
    absent = Entry("absent", "absent:Absent", "glsprites-absent-peer", ("shadowed",))
    names = "SpriteLayer pyglet pygame-ce bare-draw absent"
    status, found = run(tmp_path, f"-m frame -w shadowed -c {names}", (*ENTRIES, absent))
    assert (status, found["failures"]) == (0, [])
    timed = {row["contender"]: row for row in found["results"]}
    skipped = {note.split()[0] for note in found["notes"]}
    assert {"SpriteLayer", "bare-draw"} <= set(timed) == set(names.split()) - skipped
    assert "absent is skipped: it is not installed." in found["notes"]
    assert all(len(row["seconds"]) == 2 for row in timed.values())
    assert timed["SpriteLayer"]["stats"]["bytes_uploaded"] == 20 * 8
    printed = capsys.readouterr().out
    assert found["machine"]["renderer"] in printed
    main(["--show", str(tmp_path / "results.json"), "--out", str(tmp_path)])
    assert capsys.readouterr().out == printed


def test_cpu_cost_survives_many_frames_in_a_context_that_stays_current(tmp_path):
    arguments = ["-w", "guard", "-c", "guarded", "ctypes-pass", "--seconds", "0", "--rounds", "40"]
    assert main([*arguments, "-n", "200", "--out", str(tmp_path)]) == 0
    found = Findings.load(tmp_path / "results.json")
    assert [len(result.seconds) for result in found.results] == [40, 40]


def test_a_wrong_picture_or_a_crash_fails_the_run_and_gets_no_figure(tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text(FAULTY)
    monkeypatch.syspath_prepend(tmp_path)
    entries = [
        Entry(name, f"faulty:{name}", "glsprites", ("moving",)) for name in ("Frozen", "crash")
    ]
    status, found = run(tmp_path, "-m cpu -w moving", entries)
    assert (status, found["results"]) == (1, [])
    assert "pixels differ" in found["failures"][0]
    assert "BrokenProcessPool" in found["failures"][1]
    assert (tmp_path / "moving-20-Frozen.actual.png").exists()


@pytest.fixture
def unpacked(tmp_path):
    if not release.unpack(tmp_path / "release"):
        pytest.skip("the release is not in this checkout's history")
    return tmp_path / "release"


@pytest.mark.usefixtures("unpacked")
def test_the_release_and_a_variant_are_timed_in_the_job_of_their_comparison(tmp_path):
    status, found = run(tmp_path, "-w clips widgets -c blit@0.1 blit-tenth")
    assert (status, found["failures"]) == (0, [])
    timed = [(row["job"]["count"], row["contender"], row["count"]) for row in found["results"]]
    assert timed == [(20, "blit@0.1", 20), (20, "blit-tenth", 2)]
    assert [row["stats"]["quads"] for row in found["results"]] == [20, 2]


@pytest.mark.parametrize("prefers_release", [True, False])
def test_a_worker_knows_whether_it_has_the_release(unpacked, prefers_release):
    with Worker({}) as worker:
        if prefers_release:
            worker.call(release.prefer, unpacked)
        for entry in ENTRIES:
            if entry.package == RELEASE:
                worker.call(pkgutil.resolve_name, entry.maker)
        if prefers_release:
            worker.call(release.check_imports, unpacked)
        else:
            with pytest.raises(ImportError, match="not from the release"):
                worker.call(release.check_imports, unpacked)


def test_without_its_commit_the_release_is_skipped_with_a_note(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "COMMIT", "0" * 40)
    status, found = run(tmp_path, "-w clips -c release")
    assert (status, found["results"]) == (0, [])
    assert found["notes"][0].startswith("blit@0.1 is skipped: it needs git")


PAINTED = "changing", "sizes", "animated", "calls", "clips", "uniforms", "widgets", "images"
PAINTED += "tiles", "write", "read", "label", "multiplied", "flash", *plan.SHAPES


@pytest.mark.parametrize(
    ("entry", "workload"),
    [
        pytest.param(entry, workload, id=f"{workload}-{entry.name}")
        for entry in ENTRIES
        for workload in entry.workloads
        if entry.package == "glsprites" and workload in PAINTED
    ],
)
def test_a_contender_draws_what_the_painter_does(entry, workload):
    scene = scene_of(entry.work(Job("frame", workload, 20)))
    contender = pkgutil.resolve_name(entry.maker)(scene)
    for pose in range(len(scene.poses)):
        contender.draw(pose)
        wanted = pictures.expected(scene, pose)
        assert pictures.mismatch(contender.read(), wanted, scene.workload) is None


@pytest.mark.parametrize(
    "workload",
    ["moving", "changing", "shadowed", "text", "scenes", "sizes", "rotated", "lines", *plan.SHAPES],
)
def test_the_picture_check_sees_a_shift_of_one_pixel(workload):
    picture = pictures.expected(scene_of(Job("frame", workload, 3)), 0)
    assert pictures.mismatch(picture, picture, workload) is None
    assert "pixels differ" in pictures.mismatch(np.roll(picture, 1, axis=1), picture, workload)


def test_the_picture_check_sees_one_sprite_of_a_crowd_left_unturned():
    turned, plain = (scene_of(Job("frame", name, 300)) for name in ("one-turned", "moving"))
    assert np.flatnonzero(turned.poses[0].rotation).tolist() == [150]
    both = pictures.expected(plain, 0), pictures.expected(turned, 0)
    assert "pixels differ" in pictures.mismatch(*both, "one-turned")


def test_the_ground_is_opaque_and_fills_the_screen_under_cut_out_and_soft_tiles():
    scene = scene_of(plan.TILES)
    alphas = [scene.images[grid[grid >= 0], ..., 3] for grid in scene.tiles]
    assert len(alphas) == plan.TILES.count
    assert (scene.tiles[0] >= 0).all() and (alphas[0] == 255).all()
    for alpha in alphas[1:]:
        assert set((alpha % 255).any(axis=(1, 2)).tolist()) == {False, True}
    for pose in scene.poses:
        assert (np.add(pose.scroll, (1280, 720)) <= np.array(scene.tiles.shape[:0:-1]) * 16).all()


@pytest.mark.usefixtures("unpacked")
def test_whole_frames_are_compared_only_with_those_of_the_same_work(tmp_path):
    names = "SceneBatch@0.1 SceneBatch draw_many-one-turned pygame-ce"
    status, found = run(tmp_path, f"-m frame -w moving scenes -c {names}")
    assert (status, found["failures"]) == (0, [])
    assert {row["contender"] for row in found["results"]} >= set(names.split()[:3])


def test_every_value_changes_between_poses_so_that_no_setter_can_skip_its_work():
    for workload in "changing", "rotated", "tinted", "rects", "lines", "clips", "uniforms", "flash":
        first, second = scene_of(Job("cpu", workload, 5000)).poses
        for before, after in zip(first.arrays.values(), second.arrays.values(), strict=True):
            assert (before != after).reshape(5000, -1).any(axis=1).all()
    first, second = scene_of(Job("cpu", "animated", 5000)).poses
    assert (first.frames != second.frames).all()
    first, second = scene_of(Job("cpu", "text", 5000)).poses
    assert all(map(str.__ne__, first.texts, second.texts))


@pytest.mark.parametrize("workload", plan.SHAPES)
def test_shapes_only_move_so_that_a_peer_need_not_rebuild_them(workload):
    first, second = (pose.arrays for pose in scene_of(Job("cpu", workload, 5000)).poses)
    assert (first.pop("positions") != second.pop("positions")).all()
    np.testing.assert_equal(first, second)


def test_sizes_all_differ_and_stay_as_they_are():
    first, second = scene_of(plan.SIZES).poses
    assert (first.scale == second.scale).all()
    assert len(np.unique(first.scale)) == 2 * plan.SIZES.count


def test_a_tenth_of_the_images_serve_as_many_sprites():
    scenes = [
        scene_of(e.work(plan.IMAGES._replace(size=2))) for e in ENTRIES if e.runs(plan.IMAGES)
    ]
    counts = [(len(scene.frames), len(np.unique(scene.frames))) for scene in scenes]
    assert counts == [(10_000, 10_000), (10_000, 1000)]


def test_a_target_is_met_or_missed_by_the_medians():
    job = Job("cpu", "moving", 100_000)
    times = {"arcade": [20, 20, 900], "draw_many": [1, 1, 1]}
    findings = Findings(GPU, results=[Result(job, *each) for each in times.items()])
    judged = [(each.goal, each.value, each.met) for each in verdicts(findings)]
    assert judged == [(">= 15", 20, True), (">= 30", 20, False)]
    text = report(findings, markdown=True)
    assert "| arcade / draw_many | 20 | >= 30 | MISSED |" in text
    assert "GALLIUM_NOOP does nothing on this driver" in text


def test_the_full_run_measures_every_target():
    names = "bytes_uploaded", "first_bytes_uploaded", "peak_bytes", "draw_calls"
    results = [
        Result(job, entry.name, [1], dict.fromkeys(names, 1))
        for job in (*plan.FULL_RUN, plan.ON_HARDWARE)
        for entry in ENTRIES
        if entry.runs(job) and job.count <= (entry.most or job.count)
    ]
    assert len(verdicts(Findings(GPU, results=results))) == len(TARGETS)


def test_a_chosen_count_keeps_the_size_that_its_targets_have():
    chosen = plan.choose(plan.FULL_RUN, ["frame"], ["moving"], [100_000, 7], None)
    assert chosen == [Job("frame", "moving", 100_000, 8), Job("frame", "moving", 7, 32)]


def test_a_chosen_count_leaves_alone_the_workloads_that_have_none():
    chosen = plan.choose(plan.FULL_RUN, None, ["tiles", "write", "read"], [7], None)
    assert chosen == [plan.TILES, plan.WRITE, plan.READ]


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")


@linux_only
def test_resident_memory_counts_what_is_alive_and_not_what_was_dropped():
    start = usage()
    pieces = [np.ones(MB // 32, np.uint8) for _ in range(2048)]  # Too small to be mapped alone.
    assert usage().beyond(start).held > 32 * MB
    del pieces[:-1]
    assert usage().beyond(start).held < 16 * MB


@linux_only
@pytest.mark.usefixtures("unpacked")
def test_the_memory_command_measures_this_checkout_and_the_release(capsys):
    memory.main(["--quick", "-w", "level-256"])
    rows = capsys.readouterr().out.splitlines()[-2:]
    assert [row.split()[1] for row in rows] == ["glsprites", "release"]
    assert all(row.endswith("not judged") for row in rows)


@linux_only
def test_the_memory_command_gives_verdicts_and_goes_on_after_an_error(monkeypatch, capsys):
    cases = {
        "raises": Case(divmod, 1, MB),
        "within": CASES["fonts"]._replace(count=1),
        "over": CASES["opaque"]._replace(count=1, limit=MB),
    }
    monkeypatch.setattr(memory, "CASES", cases)
    memory.main(["-c", "glsprites"])
    raises, within, over = capsys.readouterr().out.splitlines()[-3:]
    assert "MISSED: TypeError" in raises
    assert (within.split()[-1], over.split()[-1]) == ("met", "MISSED")
