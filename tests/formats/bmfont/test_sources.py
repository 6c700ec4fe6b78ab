"""Untidy fonts, and pages that are not simply the files that a font names."""

import json

import numpy as np
import pytest
from font_files import CHAR_FIELDS, CHARS, alpha_page, boxes, paint, write_bmfont
from PIL import Image

from glsprites import AssetError, Font, Frame, Texture

pytestmark = pytest.mark.filterwarnings("error")
PAGE = alpha_page(0)


def one_page(folder, spelling="text"):
    return write_bmfont(folder, spelling, chars=CHARS[:4], kernings=[], pages=[PAGE])


def picture(font, text="A Vj"):
    return paint(font, text, (24, 12)).tolist()


def edited(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))
    return path


@pytest.mark.parametrize(
    ("spelling", "old", "new"),
    [
        ("text", b"unicode=1", b"unicode="),
        ("xml", b'unicode="1"', b'unicode=""'),
        ("text", b"Test", b"T\xe9st"),
        ("xml", b"Test", b"T\xe9st & <co>"),
        ("xml", b'id="65"', b'id="65" letter="""'),
        ("text", b"info ", b"#info "),
        ("text", b"xoffset=1", b"xoffset=  1.0"),
        ("text", b" chnl=15", b""),
        ("text", b"page id=0", b"page id=1"),
    ],
)
def test_a_field_that_drawing_does_not_need_never_refuses_a_font(tmp_path, spelling, old, new):
    clean = picture(Font.load(path := one_page(tmp_path, spelling)))
    assert picture(Font.load(edited(path, old, new))) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"x=8", b"x=14", r"line 7 \('j'\): the rectangle .* leaves its 16x8 image"),
        (b"x=8", b"x=99", r"line 7 \('j'\): the rectangle .* left out"),
        (b"xadvance=2 page=0", b"xadvance=2 page=2", "line 7 .*on page 2"),
        (b"width=3", b"width=wide", "line 7 .*'width' must be a number"),
        (b" xadvance=2", b"", "line 7 .*'xadvance' is missing"),
        (b"id=106", b"id=2000000", "line 7: 'id' must be a Unicode code point"),
        (b"lineHeight=10", b"lineHeight=0", "no usable 'lineHeight'"),
    ],
)
def test_one_bad_record_is_a_warning_and_the_rest_load(tmp_path, old, new, message):
    clean = picture(Font.load(path := one_page(tmp_path)), "A V")
    with pytest.warns(UserWarning, match=rf"text\.fnt: .*{message}"):
        assert picture(Font.load(edited(path, old, new)), "A V") == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json_is_one_more_spelling(tmp_path, encoding):
    clean = picture(Font.load(one_page(tmp_path)))
    chars = [dict(zip(CHAR_FIELDS, char, strict=True)) for char in CHARS[:4]]
    root = {"pages": ["pagé 0.png"], "chars": chars, "common": {"lineHeight": 10, "base": 8}}
    (tmp_path / "font.json").write_text(json.dumps(root), encoding)
    assert picture(Font.load(tmp_path / "font.json")) == clean


@pytest.mark.parametrize("name", ["text", "fonts/Pagé 0"])
@pytest.mark.parametrize("is_turned", [False, True])
def test_a_page_may_be_a_trimmed_region_of_the_atlas_beside_it(tmp_path, name, is_turned):
    page = PAGE.copy()
    page[:, 0] = page[-1] = 0  # The packer trims these.
    path = write_bmfont(tmp_path, chars=CHARS[:4], kernings=[], pages=[page])
    clean = picture(Font.load(path))
    (tmp_path / "pagé 0.png").unlink()
    with pytest.raises(AssetError, match="nor is it a region of a libGDX atlas"):
        Font.load(path)
    skin = Image.new("RGBA", (40, 40), "red")
    skin.paste(Image.fromarray(np.rot90(page[:-1, 1:], is_turned)), (9, 5))
    skin.save(tmp_path / "skin.png")
    region = f"{name}\nbounds:9,5,15,7\noffsets:1,1,16,8\nrotate:{str(is_turned).lower()}"
    (tmp_path / "skin.atlas").write_text(f"skin.png\nsize:40,40\n{region}\n", "utf-8")
    assert picture(Font.load(path)) == clean


def test_image_may_be_a_texture_a_frame_or_an_array(tmp_path):
    clean = picture(Font.load(path := one_page(tmp_path)))
    (tmp_path / "pagé 0.png").unlink()
    region = Frame(np.pad(PAGE, ((3, 3), (5, 5), (0, 0)), constant_values=255), (5, 3, 16, 8))
    for image in Texture(PAGE), region, [region], PAGE:
        assert picture(Font.load(path, image=image)) == clean


def test_a_copy_for_another_resolution_takes_the_page_of_its_stated_size(tmp_path):
    clean = picture(Font.load(path := one_page(tmp_path)))
    edited(path, b"base=8", b"base=8 scaleW=16 scaleH=8")
    Image.fromarray(PAGE[::2, ::2]).save(tmp_path / "pagé 0.png")
    with pytest.warns(UserWarning) as said:
        assert boxes(Font.load(path), "A")
    assert "is 8x4, but the font was made for 16x8" in str(said[0].message)
    Image.fromarray(PAGE).save(tmp_path / "text.png")
    assert picture(Font.load(path)) == clean
