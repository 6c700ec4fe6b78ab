"""What holds for every atlas format."""

import numpy as np
import pytest
from PIL import Image
from sheet_files import (
    MARKER,
    NAMES,
    PIVOT,
    WITH_PIVOTS,
    WRITERS,
    aseprite,
    libgdx_new,
    original,
    phaser,
    restored,
    save,
    starling,
    summary,
)

from glsprites import AssetError, Device, Sheet, SpriteManager, Texture


@pytest.fixture(params=WRITERS)
def path(request, tmp_path):
    return request.param(tmp_path)


def test_frames_come_back_upright_and_in_place(path):
    sheet = Sheet.load(path)
    assert [frame.name for frame in sheet] == NAMES
    for index, frame in enumerate(sheet):
        assert np.array_equal(restored(frame), original(index))


@pytest.mark.parametrize("write", WRITERS)
def test_the_anchor_stays_on_its_marker_whatever_the_size_trim_and_rotation(write, tmp_path):
    for frame in Sheet.load(write(tmp_path), anchor=None if write in WITH_PIVOTS else PIVOT):
        ((y, x),) = np.argwhere((frame.pixels == MARKER).all(axis=2))
        assert frame.anchor == (x, y)


def test_drawn_frames_do_not_jump_about(tmp_path):
    with Device.headless((40, 40)) as device:
        manager = SpriteManager(device)
        for write in WRITERS:
            for frame in Sheet.load(
                write(tmp_path), anchor=None if write in WITH_PIVOTS else PIVOT
            ):
                manager.blit(frame, (17, 21))
                manager.finish_draw(clear="black")
                assert np.argwhere((device.read() == MARKER).all(axis=2)).tolist() == [[21, 17]]


def test_rotated_frames_share_one_texture(tmp_path):
    sheet = Sheet.load(starling(tmp_path))
    assert sheet[0].texture is sheet[2].texture
    assert sheet[1].texture is sheet[3].texture


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b" \t\n"),
        lambda data: data.replace(b"\n", b"\n\n").replace(b"\n\nsize", b"\nsize"),
        lambda data: data.rstrip(),
    ],
    ids=["bom", "crlf", "cr", "trailing-space", "blank-lines", "no-final-newline"],
)
def test_an_editors_habits_change_nothing(path, resave):
    clean = summary(Sheet.load(path))
    path.write_bytes(resave(path.read_bytes().replace(b"\r", b"")))
    assert summary(Sheet.load(path)) == clean


@pytest.mark.parametrize("rename", [str.upper, "{}.txt".format])
def test_the_format_shows_under_any_suffix(path, rename):
    save(path, path.read_text().replace('"hero.json"', ""))
    clean = summary(Sheet.load(path))
    assert summary(Sheet.load(path.rename(path.with_name(rename(path.name))))) == clean


@pytest.mark.parametrize("write", [phaser, starling, libgdx_new])
def test_the_format_shows_in_utf_16(write, tmp_path):
    clean = summary(Sheet.load(path := write(tmp_path)))
    (tmp_path / "notepad.txt").write_text(path.read_text("utf-8"), "utf-16")
    assert summary(Sheet.load(tmp_path / "notepad.txt")) == clean


def test_an_image_named_on_another_computer_is_found(path):
    clean = summary(Sheet.load(path))
    (path.parent / "page.png").rename(path.parent / "Héros marche.PNG")
    named = r"C:\Mes dessins\héros marche.png"
    named = named.replace("\\", "\\\\") if path.suffix == ".json" else named
    save(path, path.read_text().replace("page.png", named))
    assert summary(Sheet.load(path)) == clean


@pytest.mark.parametrize("given", [str, Texture, lambda file: Texture(file).pixels, lambda f: [f]])
def test_image_overrides_the_named_one(tmp_path, given):
    path = libgdx_new(tmp_path)
    clean = summary(Sheet.load(path))
    other = (tmp_path / "page.png").rename(tmp_path / "other.png")
    Image.new("RGBA", (84, 22)).save(tmp_path / "page.png")
    assert summary(Sheet.load(path, image=given(other))) == clean


def test_a_given_texture_is_used_itself_and_lends_its_filter(tmp_path):
    path = starling(tmp_path)
    texture = Texture(tmp_path / "page.png", filter="linear")
    sheet = Sheet.load(path, image=texture)
    assert sheet[0].texture is texture
    assert sheet[1].texture.filter == "linear"


def test_several_pages_need_as_many_images(tmp_path):
    path = phaser(tmp_path)
    red, blue = (Image.new("RGB", (84, 22), color) for color in ("red", "blue"))
    sheet = Sheet.load(path, image=[red, blue])
    assert [frame.pixels[0, 0, 0] for frame in sheet] == [255, 255, 0, 0]
    with pytest.raises(AssetError, match=r"one image for each page.*2, not 1"):
        Sheet.load(path, image=red)


@pytest.mark.filterwarnings("ignore:.*was packed at")
def test_a_rectangle_outside_its_image_names_the_file_and_the_frame(path):
    Image.new("RGBA", (64, 22)).save(path.parent / "page.png")
    with pytest.warns(UserWarning, match=r"hero\.\w+: .*walk.*leaves its 64x22 image"):
        assert len(Sheet.load(path)) == 4


def test_a_missing_image_lists_what_was_tried(path):
    (path.parent / "page.png").unlink()
    with pytest.raises(AssetError, match=r"hero\.\w+: cannot find .* tried page\.png"):
        Sheet.load(path)


def test_format_overrides_detection(tmp_path):
    path = aseprite(tmp_path)
    assert Sheet.load(path, format="aseprite").animations
    assert not Sheet.load(path, format="texturepacker").animations
    with pytest.raises(AssetError, match="cannot read the XML"):
        Sheet.load(path, format="starling")
    with pytest.raises(ValueError, match="format must be one of"):
        Sheet.load(path, format="json")


def test_image_is_refused_where_there_is_no_description(tmp_path):
    with pytest.raises(ValueError, match="only for a description file"):
        Sheet.load(tmp_path, image="page.png")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "", "malformed or cut off"),
        ("a.json", '{"frames": {"a": ', "malformed or cut off"),
        ("a.json", "[1]", "expected an object"),
        ("a.json", '{"layers": []}', "'frames' is missing"),
        ("a.json", '{"frames": []}', "lists no frames"),
        ("a.plist", "<plist/>", "expected an object"),
        ("a.plist", "<plist><integer/></plist>", "cannot read the property list"),
        ("a.xml", "<sprites/>", "export the sheet for Starling"),
        ("a.atlas", "", "lists no frames"),
        ("a.aseprite", "\0\0", "not a sprite that Aseprite saved"),
        ("a.doc", "Dear reader", "not an image"),
    ],
)
def test_other_files_are_refused(tmp_path, name, text, message):
    with pytest.raises(AssetError, match=f"{name}: .*{message}"):
        Sheet.load(save(tmp_path / name, text))


@pytest.mark.parametrize("name", ["a.json", "a.png", "a"])
def test_a_missing_file_is_not_found(tmp_path, name):
    with pytest.raises(FileNotFoundError):
        Sheet.load(tmp_path / name)
