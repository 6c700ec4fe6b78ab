"""An `unpack` that is stopped at any step, and the memory that it takes."""

import itertools
import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from templates import facts

import glsprites as gs
from glsprites.assets.sheet import contents_of
from glsprites.formats.template.unpacked import write_unpacked

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")


def sheet(color, count):
    return gs.Sheet.from_images([Image.new("RGB", (2, 2), color)] * count, anchor=(1, 2))


OLD, NEW = sheet("red", 2), sheet("blue", 3)


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("step", range(5))
def test_a_failure_at_any_step_leaves_the_folder_as_it_was(
    tmp_path, monkeypatch, error, method, step
):
    write_unpacked(tmp_path, contents_of(OLD))
    before, real, calls = files(tmp_path), getattr(Path, method), itertools.count()

    def failing(*arguments):
        result = real(*arguments)
        if next(calls) == step:
            raise error
        return result

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(type(error)):
        write_unpacked(tmp_path, contents_of(NEW))
    assert files(tmp_path) == before


KILLED = """
import itertools, os, sys
from glsprites.cli import main
moves = itertools.count()
sys.addaudithook(lambda event, _: event == "os.rename" and next(moves) == {step} and os._exit(9))
main(["unpack", "new.png", "--out", "parts", "--force"])
"""


@pytest.mark.parametrize("has_old", [False, True])
@pytest.mark.parametrize("step", [0, 2, 4])
def test_a_kill_leaves_no_partial_sheet_and_loses_no_file(tmp_path, has_old, step):
    folder = tmp_path / "parts"
    NEW.save_template(tmp_path / "new.png")
    if has_old:
        write_unpacked(folder, contents_of(OLD))
    before = set(files(folder).values())
    command = [sys.executable, "-B", "-c", KILLED.format(step=step)]
    assert subprocess.run(command, cwd=tmp_path).returncode == 9
    assert before <= set(files(folder).values())
    if has_old and step == 0:
        assert facts(gs.Sheet.load(folder)) == facts(OLD)
    else:
        with pytest.raises(gs.AssetError, match="stopped before" if step else "no images"):
            gs.Sheet.load(folder)
    with pytest.raises(gs.AssetError, match="no images"):
        gs.Sheet.load(next(folder.glob(".glsprites-*.tmp")))
    write_unpacked(folder, contents_of(NEW))
    assert facts(gs.Sheet.load(folder)) == facts(NEW)


def test_a_folder_in_a_files_place_changes_nothing(tmp_path):
    write_unpacked(tmp_path, contents_of(OLD))
    (tmp_path / "002.png").mkdir()
    before = files(tmp_path)
    with pytest.raises(OSError, match=r"not a regular file.*002\.png"):
        write_unpacked(tmp_path, contents_of(NEW))
    assert files(tmp_path) == before


@posix_only
def test_links_permissions_and_owners_are_kept(tmp_path):
    folder, real = tmp_path / "parts", tmp_path / "real.png"
    folder.mkdir()
    real.touch(0o640)
    if os.geteuid() == 0:
        shutil.chown(real, 123, 456)
    os.utime(real, (0, 0))
    before = real.stat()
    (folder / "001.png").symlink_to(real)
    write_unpacked(folder, contents_of(NEW))
    after = real.stat()
    assert (folder / "001.png").is_symlink() and facts(gs.Sheet.load(folder)) == facts(NEW)
    assert all(getattr(after, f) == getattr(before, f) for f in ("st_mode", "st_uid", "st_gid"))
    assert after.st_mtime > 0 and not list(tmp_path.rglob(".*"))


def test_memory_does_not_grow_with_the_files(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (128, 128, 4), np.uint8)
    contents = contents_of(gs.Sheet([gs.Frame(noise)] * 100))
    write_unpacked(tmp_path, contents_of(OLD))  # Pillow imports its plugins at the first save.
    tracemalloc.start()
    write_unpacked(tmp_path, contents)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25 * noise.nbytes
