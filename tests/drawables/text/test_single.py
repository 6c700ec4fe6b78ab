"""Fonts as the renderer draws them."""

import numpy as np
import pytest
from font_files import block_font, paint, write_bmfont

import glsprites as gs

SIZE = (200, 120)
BACKGROUND = (20, 60, 110, 255)
TEXT = "AVA j😀 Aj\tV 中\r\nVVVVVVVVVVVVVVVVVVVVVVVVVVVVVVVVVV A"


@pytest.fixture(scope="module")
def manager():
    with gs.Device.headless(SIZE) as device:
        yield gs.SpriteManager(device)


@pytest.fixture
def blocks(tmp_path):
    (tmp_path / "blocks.ttf").write_bytes(block_font())
    return lambda size=10, **options: gs.Font.load(tmp_path / "blocks.ttf", size=size, **options)


def drawn(manager, *arguments, **options):
    manager.draw_text(*arguments, **options)
    manager.finish_draw(clear=BACKGROUND)
    return manager.device.read()


def difference(first, second):
    return np.abs(first.astype(int) - second).max()


@pytest.mark.parametrize("align", ["left", "center", "right"])
def test_opaque_glyphs_equal_a_pillow_composite(manager, blocks, align):
    font = blocks()
    expected = paint(font, TEXT, SIZE, (7, 5), 90, align, BACKGROUND)
    assert np.array_equal(drawn(manager, font, TEXT, (7, 5), width=90, align=align), expected)


@pytest.mark.parametrize("kind", ["default", "text", "xml", "binary"])
def test_soft_glyphs_match_a_pillow_composite(manager, tmp_path, kind):
    font = gs.Font.default(14) if kind == "default" else gs.Font.load(write_bmfont(tmp_path, kind))
    expected = paint(font, TEXT, SIZE, (7, 5), 150, background=BACKGROUND)
    assert difference(drawn(manager, font, TEXT, (7, 5), width=150), expected) <= 3


def test_tint_and_shadow(manager, blocks):
    pixels = drawn(manager, blocks(), "A", (9, 9), tint=(250, 100, 0), shadow_depth=2)
    expected = np.full((120, 200, 4), BACKGROUND)
    expected[12:19, 12:16] = 10, 30, 55, 255
    expected[10:17, 10:14] = 250, 100, 0, 255
    assert difference(pixels, expected) <= 1


def test_scale_and_rotation_apply_to_the_block(manager, blocks):
    font, options = blocks(), {"width": 30, "align": "right"}
    plain = drawn(manager, font, "Aj VA 😀", (0, 0), **options)[:20, :40]
    doubled = drawn(manager, font, "Aj VA 😀", (0, 0), scale=2, **options)[:40, :80]
    turned = drawn(manager, font, "Aj VA 😀", (20, 0), rotation=90, **options)[:40, :20]
    assert (plain == 255).all(axis=2).any()
    assert np.array_equal(doubled, plain.repeat(2, 0).repeat(2, 1))
    assert np.array_equal(turned, np.rot90(plain, -1))


def test_linear_filtering_softens_a_glyphs_outer_edge(manager, blocks):
    font = blocks(filter="linear")
    sharp = drawn(manager, blocks(), TEXT, (7, 5))
    assert np.array_equal(drawn(manager, font, TEXT, (7, 5)), sharp)
    reds = drawn(manager, font, "A", (0.5, 0))[4, :7, 0]
    assert difference(reds, [20, 138, 255, 255, 255, 138, 20]) <= 1


def test_glyphs_added_to_an_uploaded_page_are_drawn(manager, blocks):
    font = blocks()
    for text in ("A", "V", "jA😀"):
        expected = paint(font, text, SIZE, (5, 5), background=BACKGROUND)
        assert np.array_equal(drawn(manager, font, text, (5, 5)), expected)


def test_a_huge_glyph(manager, blocks):
    expected = np.full((120, 200, 4), BACKGROUND)
    expected[:50, :100] = 255
    assert np.array_equal(drawn(manager, blocks(2000), "😀", (-1700, -1550)), expected)


def test_text_is_the_same_after_a_reset(manager):
    font = gs.Font.default(14)
    before = drawn(manager, font, TEXT, (3, 3))
    manager.device.reset()
    assert np.array_equal(drawn(manager, font, TEXT, (3, 3)), before)


def test_changing_text_uploads_no_more_than_still_text(manager):
    font = gs.Font.default(14)

    def stats(counts):
        for count in counts:
            manager.draw_text(font, f"{count:05}", (0, 0))
        return manager.finish_draw()

    first = stats(range(100))
    still = stats([0] * 100)
    assert first.bytes_uploaded > still.bytes_uploaded
    assert (still.quads, still.draw_calls) == (500, 1)
    for start in range(0, 10_000, 100):
        assert stats(range(start, start + 100)).bytes_uploaded == still.bytes_uploaded


def test_blank_text_draws_nothing(manager):
    manager.draw_text(gs.Font.default(14), "", (0, 0))
    manager.draw_text(gs.Font.default(14), " \t\n ", (0, 0), shadow_depth=1)
    assert manager.finish_draw().quads == 0


def test_an_anchor_puts_a_point_of_the_block_on_the_position(manager):
    font, text = gs.Font.default(10), "ab\nc"
    width, height = font.measure(text)
    pictures = []
    for options in [
        {"position": (60 - 2 * width, 46 - 2 * height)},
        {"position": (60, 46), "anchor": "bottomright"},
        {"position": (60, 46), "anchor": (width, height)},
        {"position": (80, 46), "anchor": "bottomright", "width": width + 10},
    ]:
        manager.draw_text(font, text, scale=2, **options)
        manager.finish_draw(clear=(0, 0, 0, 0))
        pictures.append(manager.device.read())
    assert pictures[0].any() and all((each == pictures[0]).all() for each in pictures)
