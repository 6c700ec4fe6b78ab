"""Sheets that real tools exported."""

import json

import numpy as np
import pytest
from PIL import Image, ImageSequence
from sheet_files import restored

from glsprites import AssetError, Sheet

FRAME_COUNTS = {
    "aseprite/beetle/beetle.json": 3,
    "aseprite/chopper/chopper.json": 4,
    "aseprite/complex_array/complex.aseprite.json": 9,
    "aseprite/paladin/paladin.json": 270,
    "texturepacker/trim_rotation/test-trim-rotation.json": 4,
    "texturepacker/trim_rotation_hash/sprite-sheet-trim.json": 3,
    "texturepacker/ui_multipack/UI_Assets-0.json": 106,
    "texturepacker/ui_multipack/UI_Assets-1.json": 22,
    "texturepacker/ui_multipack/UI_Assets-2.json": 18,
    "libgdx/legacy_multipage/MultipleTrimmedPageAtlasMap.atlas": 12,
    "libgdx/new_trimmed/SingleTrimmedPageAtlasMap.atlas": 12,
    "libgdx/old_ninepatch/uiskin.atlas": 53,
    "xml_atlas/kenney_stone/spritesheet_stone.xml": 55,
    "xml_atlas/sparrow/atlas.xml": 12,
    "xml_atlas/starling_1x/atlas.xml": 23,
}


@pytest.mark.parametrize(("name", "count"), FRAME_COUNTS.items())
def test_every_frame_lies_within_its_untrimmed_image(corpus, name, count):
    sheet = Sheet.load(corpus / name)
    assert len(sheet) == count
    for frame in sheet:
        left, top, width, height = frame.untrimmed
        assert frame.rect[2] - width <= left <= 0
        assert frame.rect[3] - height <= top <= 0


def test_two_packings_of_one_robot_agree(corpus):
    old = Sheet.load(corpus / "libgdx/legacy_multipage/MultipleTrimmedPageAtlasMap.atlas")
    new = Sheet.load(corpus / "libgdx/new_trimmed/SingleTrimmedPageAtlasMap.atlas")
    for frame in old:
        one, other = restored(frame), restored(new[frame.name])
        visible = (one[..., 3] > 0) | (other[..., 3] > 0)
        assert np.array_equal(one[visible], other[visible])
    walk = [old[index].name for index in old.animations["robot_walk"].indexes]
    assert walk == [f"robot_walk_{index}" for index in range(8)]


def test_inner_padding_is_cut_off_exactly(corpus):
    for frame in Sheet.load(corpus / "aseprite/paladin/paladin.json"):
        assert Image.fromarray(frame.pixels).getbbox() == (0, 0, *frame.rect[2:])


def test_a_description_without_its_image(corpus):
    path = corpus / "texturepacker/textures_list/fauna.json"
    with pytest.raises(AssetError, match=r"fauna\.json: cannot find the image 'fauna\.png'"):
        Sheet.load(path)
    sheet = Sheet.load(path, image=Image.new("RGBA", (130, 147)))
    assert len(sheet) == len(json.loads(path.read_bytes())["textures"][0]["frames"])
    assert (sheet["faint-4.png"].rect, sheet["faint-4.png"].anchor) == ((2, 130, 20, 15), (-9, -14))


@pytest.mark.parametrize("name", ["anim.gif", "dinosaur.gif", "example.gif"])
def test_gifs_show_what_pillow_plays(corpus, name):
    sheet = Sheet.load(corpus / "gif" / name)
    with Image.open(corpus / "gif" / name) as image:
        for frame, played in zip(sheet, ImageSequence.Iterator(image), strict=True):
            visible = played.convert("RGBA").convert("RGBa")
            assert Image.fromarray(frame.pixels).convert("RGBa").tobytes() == visible.tobytes()
            assert frame.duration == played.info["duration"] / 1000
