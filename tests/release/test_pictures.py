"""Every scene gives the pixels and the quad counts that the first release gave."""

import json
from functools import cache

import pytest
from release import scenes, write_pictures
from release.write_pictures import PICTURES, QUADS, SEED

from glsprites.testing import assert_matches

NAMES = sorted(scenes.SCENES)

# Pixels that the release drew wrongly: its colour, and the right one.
CORRECTED = {
    # Under a turned camera, one centre lies just outside a tile's shadow, where neighbours were
    # blended twice. The other lies just inside a flipped tile's, where they left a gap.
    "maps_of_tiles": {
        (43, 32): ((115, 30, 20, 255), (230, 60, 40, 255)),
        (20, 34): ((40, 160, 90, 255), (20, 80, 45, 255)),
    },
}


@pytest.fixture(scope="module")
def scene_device():
    with scenes.open_device() as device:
        yield device


@pytest.fixture(scope="module")
def drawn(scene_device):
    """Give a function that returns a scene's drawing, and draws each scene only once."""
    return cache(lambda name: scenes.draw(name, SEED, scene_device))


@pytest.fixture(scope="module")
def reference_driver(scene_device):
    if not write_pictures.is_reference_driver(scene_device):
        pytest.skip("the pictures are exact only on llvmpipe of Mesa 22, which drew them")


@pytest.mark.usefixtures("reference_driver")
@pytest.mark.parametrize("name", NAMES)
def test_pixels_are_the_releases(drawn, name):
    pixels = drawn(name).pixels.copy()
    for (x, y), (wrong, right) in CORRECTED.get(name, {}).items():
        assert tuple(pixels[y, x]) == right
        pixels[y, x] = wrong
    assert_matches(pixels, PICTURES / f"{name}.png", tolerance=0, accept=False)


@pytest.mark.parametrize("name", NAMES)
def test_quad_counts_are_the_releases(drawn, name):
    assert drawn(name).quads == json.loads(QUADS.read_text("utf-8"))[name]


def test_no_picture_has_lost_its_scene():
    assert {path.name.split(".")[0] for path in PICTURES.glob("*.png")} == set(NAMES)


def test_only_the_release_writes_pictures(monkeypatch, tmp_path):
    monkeypatch.setattr(write_pictures, "PICTURES", tmp_path)
    monkeypatch.setattr(write_pictures, "QUADS", tmp_path / "quads.json")
    with pytest.raises(SystemExit, match="is not the first release"):
        write_pictures.main()
    assert list(tmp_path.iterdir()) == []
