import pytest
from PIL import Image

from glsprites import AssetError, Sheet


def test_images_come_in_natural_order_and_other_files_are_skipped(tmp_path):
    names = ["9.png", "walk.png", "walk_1.bmp", "Walk_2.PNG", "walk_03.png", "walk_10.png", "é.png"]
    for index, name in enumerate(names):
        Image.new("RGB", (1 + index, 9 - index), (index, 0, 0)).save(tmp_path / name)
    for name in ("Thumbs.db", "._walk.png", "notes.txt"):
        (tmp_path / name).write_text("no image")
    (tmp_path / "old.png").mkdir()
    sheet = Sheet.load(tmp_path)
    assert [frame.name for frame in sheet] == [name[:-4] for name in names]
    for index, frame in enumerate(sheet):
        assert frame.pixels.tolist() == [[[index, 0, 0, 255]] * (1 + index)] * (9 - index)


def test_a_folder_without_images_is_refused(tmp_path):
    with pytest.raises(AssetError, match="holds no images"):
        Sheet.load(tmp_path)


def test_a_broken_image_is_named(tmp_path):
    (tmp_path / "walk_1.png").write_text("no image")
    with pytest.raises(AssetError, match=r"walk_1\.png"), pytest.warns(UserWarning):
        Sheet.load(tmp_path)


@pytest.mark.parametrize("kept_bytes", [0, 50])
def test_one_broken_image_is_a_warning(tmp_path, kept_bytes):
    for index in range(3):
        Image.new("RGB", (90, 90), (index, 0, 0)).save(tmp_path / f"walk_{index}.png")
    broken = tmp_path / "walk_1.png"
    broken.write_bytes(broken.read_bytes()[:kept_bytes])
    with pytest.warns(UserWarning, match=r"walk_1\.png: .*left out") as caught:
        sheet = Sheet.load(tmp_path)
    assert len(caught) == 1
    assert {frame.name: frame.pixels[0, 0, 0] for frame in sheet} == {"walk_0": 0, "walk_2": 2}


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_the_rest_of_an_animated_image_is_not_dropped_in_silence(tmp_path, name):
    red, blue = (Image.new("RGB", (1, 1), color) for color in ("red", "blue"))
    red.save(tmp_path / name, save_all=True, append_images=[blue], lossless=True)
    with pytest.warns(UserWarning, match=f"{name}: only its first frame"):
        assert [frame.pixels.tolist() for frame in Sheet.load(tmp_path)] == [[[[255, 0, 0, 255]]]]


@pytest.mark.parametrize("stored", ["\xe9", "e\u0301"])
@pytest.mark.parametrize("typed", ["\xe9", "e\u0301"])
def test_an_accent_is_found_and_sorted_however_it_is_stored(tmp_path, stored, typed):
    for name in ("z", stored):
        Image.new("RGB", (1, 1)).save(tmp_path / f"{name}.png")
    sheet = Sheet.load(tmp_path)
    assert typed in sheet and sheet[typed] is sheet[1]
