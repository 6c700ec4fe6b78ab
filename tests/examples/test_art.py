"""The templates in the repository are what the scripts in examples/art draw."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import glsprites as gs

ROOT = Path(__file__).parents[2]
SHIPPED = ["tiles", "props", "characters", "items", "cursor", "font"]
TEMPLATES = [f"glsprites/cli/art/{name}.png" for name in SHIPPED] + ["examples/art/iso.png"]


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    root = tmp_path_factory.mktemp("art")
    scripts = root / "examples/art"
    shutil.copytree(ROOT / "examples/art", scripts, ignore=shutil.ignore_patterns("*.png"))
    (root / "glsprites/cli/art").mkdir(parents=True)
    subprocess.run([sys.executable, scripts / "build.py"], check=True)
    return root


def described(sheet):
    frames = [(f.name, f.anchor, f.border, f.rect[2:], f.pixels.tobytes()) for f in sheet]
    return frames, sheet.animations


@pytest.mark.parametrize("path", TEMPLATES)
def test_template_is_up_to_date(rebuilt, path):
    assert described(gs.Sheet.load(ROOT / path)) == described(gs.Sheet.load(rebuilt / path))


def test_ground_tiles_leave_no_gaps():
    for tile in gs.Sheet.load(ROOT / "glsprites/cli/art/tiles.png"):
        assert (tile.rect[2:], tile.anchor) == ((16, 16), (0, 0))
        assert tile.name.startswith("bridge") or (tile.pixels[..., 3] == 255).all()


@pytest.mark.parametrize("corners", range(16))
def test_a_tiles_number_says_which_corners_are_not_grass(corners):
    tiles = gs.Sheet.load(ROOT / "glsprites/cli/art/tiles.png")
    for name in (f"path_{corners}", f"water_{corners}_0"):
        colors = tiles[name].pixels[::15, ::15, :3].reshape(4, 3)
        not_green = colors.argmax(axis=1) != 1
        assert not_green @ [1, 2, 4, 8] == corners, name


def test_every_glyph_is_distinct_and_ends_in_a_gap():
    glyphs = [frame.pixels for frame in gs.Sheet.load(ROOT / "glsprites/cli/art/font.png")]
    assert len({glyph.tobytes() for glyph in glyphs}) == len(glyphs) == 95
    assert not np.any([glyph[:, -1, 3] for glyph in glyphs])
