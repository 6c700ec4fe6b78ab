"""The Dask example writes the same labelled scenes on its own cluster and on a given one."""

import json
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import glsprites as gs
from glsprites.testing import assert_matches

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "examples/dask_dataset.py"


def run(*arguments):
    command = [sys.executable, SCRIPT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture(scope="module", autouse=True)
def _has_dask(need):
    need(find_spec("distributed") and find_spec("tqdm"), "dask[distributed] and tqdm")


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    result = run(folder, "--scenes", 600)
    assert result.returncode == 0, result.stderr
    return folder


def test_preview_is_the_gallerys_picture(local):
    pixels = gs.Texture(local / "preview.png").pixels
    assert_matches(pixels, ROOT / "examples/pictures/dask_dataset.png", tolerance=3)


def test_masks_and_boxes_hold_what_is_visible_of_each_object(local):
    props = gs.Sheet.load(ROOT / "glsprites/cli/art/props.png")
    coco = json.loads((local / "instances.json").read_text())
    arts = {each["id"]: props[each["name"]].pixels for each in coco["categories"]}
    images = [gs.Texture(local / "images" / each["file_name"]).pixels for each in coco["images"]]
    claims, whole = np.zeros((600, 64, 64), int), 0
    for each in coco["annotations"]:
        counts, (x, y, width, height) = each["segmentation"]["counts"], each["bbox"]
        mask = (np.arange(len(counts)) % 2 == 1).repeat(counts).reshape(64, 64).T
        claims[each["image_id"]] += mask
        box, art = np.s_[y : y + height, x : x + width], arts[each["category_id"]]
        assert mask[box].sum() == mask.sum() == each["area"]
        assert mask[box].any(axis=0)[[0, -1]].all() and mask[box].any(axis=1)[[0, -1]].all()
        if np.array_equal(mask[box], art[..., 3] >= 128):
            # It is not hidden, though another's shadow may fall on it.
            whole += (images[each["image_id"]][box] == art)[art[..., 3] == 255].all()
    assert claims.max() == 1 and claims.any(axis=(1, 2)).all()
    assert 600 <= whole < len(coco["annotations"]) * 0.8


def test_given_scheduler_with_threaded_workers_gives_the_same_data(local, tmp_path, monkeypatch):
    import psutil
    from distributed import LocalCluster

    with monkeypatch.context() as patch:  # Its workers are to start without the examples.
        patch.syspath_prepend(SCRIPT.parent)
        example = runpy.run_path(str(SCRIPT))
    connect = example["connect"]
    threaded = lambda **options: LocalCluster(**options | {"threads_per_worker": 3})  # noqa: E731
    monkeypatch.setitem(connect.__wrapped__.__globals__, "LocalCluster", threaded)

    with connect(None, 1) as client:
        workers = client.run(lambda: psutil.Process().pid).values()
        sockets = [s for pid in (None, *workers) for s in psutil.Process(pid).net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}

        result = run(tmp_path, "--scenes", 600, "--scheduler", client.scheduler.address)
        assert result.returncode == 0, result.stderr
        assert client.submit(abs, -1).result() == 1  # A cluster that was lent is left running.
    assert contents(tmp_path) == contents(local)


def test_folder_in_use_is_refused(tmp_path, monkeypatch, capsys):
    (tmp_path / "preview.png").write_text("mine")
    monkeypatch.syspath_prepend(SCRIPT.parent)
    monkeypatch.setattr(sys, "argv", [SCRIPT.name, str(tmp_path)])
    with pytest.raises(SystemExit, match="2"):
        runpy.run_path(str(SCRIPT), run_name="__main__")
    assert "name a new or empty folder" in capsys.readouterr().err
    assert (tmp_path / "preview.png").read_text() == "mine"
