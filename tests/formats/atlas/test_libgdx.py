import numpy as np
import pytest
from PIL import Image
from sheet_files import original, save

from glsprites import AssetError, Sheet


def load(folder, text, image=None):
    (image or Image.new("RGB", (20, 20))).save(folder / "p.png")
    return Sheet.load(save(folder / "a.atlas", text))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_rotation_in_degrees_is_anticlockwise(tmp_path, degrees):
    stored = Image.fromarray(original(0)).rotate(degrees, expand=True)
    sheet = load(tmp_path, f"p.png\narm\n\tbounds: 0, 0, 12, 16\n\trotate: {degrees}\n", stored)
    assert np.array_equal(sheet["arm"].pixels, original(0))


def test_indexes_order_an_animation_across_pages(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "q.png")
    box = "bounds:0,0,1,1\n"
    text = f"p.png\nrun\n{box}index:10\nidle\n{box}index:-1\n\nq.png\nrun\n{box}index:2\n"
    sheet = load(tmp_path, text)
    assert [(f.name, f.texture.width) for f in sheet] == [
        ("run_10", 20),
        ("idle", 20),
        ("run_2", 4),
    ]
    assert {name: a.indexes for name, a in sheet.animations.items()} == {"run": (2, 0)}


def test_a_split_is_left_right_top_bottom(tmp_path):
    sheet = load(tmp_path, "p.png\nbox\nbounds:0,0,20,20\nsplit:1,2,3,4\npad:5,5,-1,-1\n")
    assert sheet["box"].border == (1, 3, 2, 4)


def test_headers_custom_fields_and_colons_in_names_pass(tmp_path):
    text = "version: 2\np.png\n\tscale: 0.5\nui:ok é\nbounds:1,1,2,2\norigin:1,1\n\tnote: hello\n"
    assert [(f.name, f.rect) for f in load(tmp_path, text)] == [("ui:ok é", (1, 1, 2, 2))]


def test_premultiplied_pages_become_straight(tmp_path):
    stored = np.array([[(128, 64, 0, 128), (0, 0, 0, 0), (9, 8, 7, 255)]], np.uint8)
    sheet = load(tmp_path, "p.png\npma:true\nglow\nbounds:0,0,3,1\n", Image.fromarray(stored))
    assert sheet[0].pixels.tolist() == [[[255, 128, 0, 128], [0, 0, 0, 0], [9, 8, 7, 255]]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p.png\narm\n", "'arm' at line 2: 'bounds' is missing"),
        ("p.png\narm\nxy: 1, 2\n", "'arm' at line 2: 'size' is missing"),
        ("p.png\narm\nbounds:1,2,3", "'arm' at line 2: 'bounds' must be 4 numbers"),
        ("p.png\narm\nbounds:1,2,-3,4", "'arm' at line 2: its size must not be negative"),
        ("p.png\narm\nbounds:1,2,3,4\nrotate:45", "'arm' at line 2: 'rotate' must be"),
        ("p.png\narm\nbounds:1,2,3,4\nbounds:0,0,1,1", "'arm' at line 2: it has a second 'bounds'"),
        ("arm\nbounds:1,2,3,4", "'arm' at line 1: a region comes before any page"),
    ],
)
def test_a_bad_region_is_named(tmp_path, text, message):
    with pytest.raises(AssetError, match=f"a.atlas: {message}"):
        load(tmp_path, text)


def test_one_bad_region_keeps_its_place_and_the_rest_load(tmp_path):
    with pytest.warns(UserWarning, match="'arm' at line 2: .*; the frame is empty"):
        sheet = load(tmp_path, "p.png\narm\nbounds:1,2,3\nleg\nbounds:1,2,3,4")
    assert [frame.rect for frame in sheet] == [(0, 0, 0, 0), (1, 2, 3, 4)]


@pytest.mark.parametrize("indent", ["", "  "])
def test_custom_fields_are_passed_over_and_a_name_may_have_a_colon(tmp_path, indent):
    lines = [
        "arm",
        "origin:1,2",
        "bounds:1,2,3,4",
        "tag:enemy",
        "index:0",
        "ui:leg",
        "bounds:5,6,7,8",
    ]
    text = "\n".join(line if line in ("arm", "ui:leg") else indent + line for line in lines)
    sheet = load(tmp_path, f"p.png\nsize:20,20\n{indent}author:me\n{text}")
    assert {frame.name: frame.rect for frame in sheet} == {
        "arm_0": (1, 2, 3, 4),
        "ui:leg": (5, 6, 7, 8),
    }


def test_regions_follow_a_page_that_was_enlarged_but_not_one_that_was_padded(tmp_path):
    text = "p.png\nsize:10,10\narm\nbounds:1,2,3,4"
    with pytest.warns(
        UserWarning, match="is 20x20, but was packed at 10x10; the frames are scaled"
    ):
        assert load(tmp_path, text)[0].rect == (2, 4, 6, 8)
    padded = Image.new("RGBA", (20, 20))
    padded.paste("red", (0, 0, 10, 10))
    assert load(tmp_path, text, padded)[0].rect == (1, 2, 3, 4)
