import pickle
import tracemalloc

import numpy as np
import pytest
from font_files import block_font, boxes, layout_text, paint, write_bmfont
from PIL import Image

from glsprites import AssetError, Frame, Texture
from glsprites.assets.font import Font
from glsprites.formats.template.writer import write_template
from glsprites.model.sheet import SheetContents

KINDS = ("default", "truetype", "bmfont", "template")


def block(width, height, anchor, alpha=255):
    return Frame(Texture(np.full((height, width, 4), (200, 90, 0, alpha), np.uint8)), None, anchor)


def write_template_font(path, characters=None):
    """A space, a letter on the baseline, one that hangs below it, and a cell left empty."""
    frames = [
        block(3, 1, (0, 1), 0),
        block(2, 6, (0, 6)),
        block(4, 5, (0, 3)),
        block(9, 20, (0, 0), 0),
    ]
    write_template(path, SheetContents(frames, characters=characters), columns=2)
    return path


def load(kind, folder, **options):
    if kind == "default":
        return Font.default(11, antialias=False, **options)
    if kind == "truetype":
        (folder / "blocks.ttf").write_bytes(block_font())
        return Font.load(folder / "blocks.ttf", size=10, **options)
    if kind == "bmfont":
        return Font.load(write_bmfont(folder), **options)
    return Font.load(write_template_font(folder / "font.png", " AjV"), **options)


@pytest.mark.parametrize("name", ["font.png", "FONT.BMP", "font.gif"])
def test_a_template_starts_at_the_space_and_stands_on_its_baseline(tmp_path, name):
    font = Font.load(write_template_font(tmp_path / name))
    assert (font.line_height, font.baseline, font.measure('! "')) == (8, 6, (9, 8))
    assert boxes(font, '! "\n!') == [(0, 0, 2, 6), (5, 3, 4, 5), (0, 8, 2, 6)]


def test_a_template_may_name_its_characters(tmp_path):
    font = Font.load(write_template_font(tmp_path / "font.png", " Жg#"))
    assert boxes(font, "Ж g") == [(0, 0, 2, 6), (5, 3, 4, 5)]


def test_an_empty_cell_is_a_missing_character(tmp_path):
    font = Font.load(write_template_font(tmp_path / "font.png"))
    assert boxes(font, "#") == boxes(font, "中") != []


def test_pictures_that_are_not_fonts(tmp_path):
    write_template(tmp_path / "empty.png", SheetContents([block(5, 5, (0, 0), 0)]))
    with pytest.raises(AssetError, match=r"empty\.png: no cell of the template holds a glyph"):
        Font.load(tmp_path / "empty.png")
    Image.new("RGB", (20, 20)).save(tmp_path / "plain.png")
    with pytest.raises(AssetError, match=r"plain\.png: .*template"):
        Font.load(tmp_path / "plain.png")


@pytest.mark.parametrize("kind", KINDS)
def test_fonts_pickle_without_their_files(tmp_path, kind):
    font = load(kind, tmp_path, filter="linear")
    font.measure("A")
    for file in tmp_path.iterdir():
        file.unlink()
    copy = pickle.loads(pickle.dumps(font))
    assert np.array_equal(paint(copy, "Aj V中", (50, 20)), paint(font, "Aj V中", (50, 20)))
    assert {frame.texture.filter for frame, _, _ in layout_text(copy, "A中", None, "left")} == {
        "linear"
    }


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_shows_missing_characters_and_reuses_its_frames(tmp_path, kind):
    font = load(kind, tmp_path)
    assert paint(font, "中", font.measure("中"))[..., 3].any()
    first, second = (layout_text(font, text, None, "left") for text in ("A中", "中 A"))
    assert first[0][0] is second[1][0] and first[1][0] is second[0][0]


def test_changing_text_keeps_memory_flat():
    font = Font.default(16)
    for count in range(1000):
        layout_text(font, f"Score {count}", None, "left")
    tracemalloc.start()
    try:
        for count in range(1000, 11_000):
            layout_text(font, f"Score {count}", None, "left")
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 10_000  # Under a byte a string.


def test_truetype_size_defaults_to_16(tmp_path):
    (tmp_path / "blocks.ttf").write_bytes(block_font())
    assert Font.load(tmp_path / "blocks.ttf").measure("😀")[0] == 16


@pytest.mark.parametrize("size", [0, -3, 0.5, 2049, float("inf")])
def test_bad_sizes(size):
    with pytest.raises(ValueError, match="size must be"):
        Font.default(size)


def test_other_bad_arguments(tmp_path):
    with pytest.raises(FileNotFoundError):
        Font.load(tmp_path / "absent.ttf", size=10)
    with pytest.raises(ValueError, match="with scale, not size"):
        Font.load(write_bmfont(tmp_path), size=10)
    with pytest.raises(ValueError, match="is not a BMFont"):
        Font.load(write_template_font(tmp_path / "font.png"), image="page.png")
    with pytest.raises(ValueError, match="filter must be one of"):
        Font.default(10, filter="smooth")
    with pytest.raises(TypeError, match="size must be a number"):
        Font.default("12")
    with pytest.raises(TypeError, match=r"Font\.load"):
        Font("font.ttf")


def test_a_font_made_with_no_arguments_points_to_load():
    with pytest.raises(TypeError, match=r"Font\.load"):
        Font()


@pytest.mark.parametrize("number", [np.int8, np.uint8, np.float16])
def test_narrow_numpy_scalars_do_not_overflow(number):
    font, expected = Font.default(number(100)), Font.default(100)
    assert font.measure("a b c d", width=number(127)) == expected.measure("a b c d", width=127)
