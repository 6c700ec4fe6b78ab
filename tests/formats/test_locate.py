import pytest

from glsprites import AssetError
from glsprites.formats.locate import find_file, find_image


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name, encoding="utf-8")


@pytest.mark.parametrize(
    ("named", "present"),
    [
        ("art\\a.png", ["art/a.png", "a.png", "hero.png"]),
        ("ART/A.png", ["art/a.PNG", "a.png"]),
        ("/no/such/folder/a.png", ["a.png", "hero.png"]),
        ("D:\\art\\a.png", ["a.png", "hero.png"]),
        ("caf\u00e9.png", ["cafe\u0301.png"]),
        ("sheet.jpg", ["hero.jpg", "hero.png"]),
        ("sheet.png", ["hero.webp", "images/sheet.png"]),
        ("sheet.png", ["Images/hero.png"]),
        ("", ["hero.png"]),
        ("a\0.png", ["hero.png"]),
        ("a" * 300, ["hero.png"]),
    ],
)
def test_the_likeliest_file_wins(tmp_path, named, present):
    touch(tmp_path, *present)
    assert find_image(tmp_path / "hero.json", named).read_text(encoding="utf-8") == present[0]


def test_a_description_may_be_named_after_its_image(tmp_path):
    touch(tmp_path, "hero.png")
    assert find_image(tmp_path / "hero.png.json", "sheet.png").name == "hero.png"


def test_unrelated_files_are_never_taken(tmp_path):
    touch(tmp_path, "enemy/sheet.png", "hero.png", "sheet.png/inside")
    with pytest.raises(
        AssetError, match=r"tried art/sheet.png, sheet.png in its folder and in images/"
    ):
        find_image(tmp_path / "hero.json", "art/sheet.png", own_stem=False)
    with pytest.raises(AssetError, match=r"hero.json: cannot find the file 'sheet.png'"):
        find_file(tmp_path / "hero.json", "sheet.png")
