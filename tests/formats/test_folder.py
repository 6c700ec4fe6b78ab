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
    with pytest.raises(AssetError, match=r"walk_1\.png"):
        Sheet.load(tmp_path)


@pytest.mark.parametrize("stored", ["\xe9", "e\u0301"])
@pytest.mark.parametrize("typed", ["\xe9", "e\u0301"])
def test_an_accent_is_found_and_sorted_however_it_is_stored(tmp_path, stored, typed):
    for name in ("z", stored):
        Image.new("RGB", (1, 1)).save(tmp_path / f"{name}.png")
    sheet = Sheet.load(tmp_path)
    assert typed in sheet and sheet[typed] is sheet[1]
