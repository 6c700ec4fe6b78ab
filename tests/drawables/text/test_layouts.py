"""Spans, `reveal`, outlines and kept layouts, as they are drawn."""

import copy
import pickle

import numpy as np
import pytest
from font_files import write_bmfont
from painter import render, solid, worst

import glsprites as gs
from glsprites import Span

TEXT = "AV jam, AVA\nVAjA"
LOOKS = [
    {},
    {"tint": "gold", "opacity": 0.6, "shadow_depth": 2},
    {"scale": (1.1, 0.7), "anchor": "center", "mask_id": 3},
    {"rotation": 33, "scale": 1.5, "anchor": "bottom"},
    {"rotation": 450},
]


@pytest.fixture(params=["built in", "bitmap"])
def font(request, tmp_path):
    return (
        gs.Font.default(13) if request.param == "built in" else gs.Font.load(write_bmfont(tmp_path))
    )


def drawn(manager, font, text, position=(6, 4), **options):
    manager.draw_text(font, text, position, **options)
    return render(manager)


@pytest.mark.parametrize("look", LOOKS, ids=str)
def test_a_layout_and_spans_of_one_font_draw_as_their_string(manager, font, look):
    setting, at = {"width": 40, "align": "center"}, (30.5, 14)
    expected = drawn(manager, font, TEXT, at, **setting, **look)
    assert expected.any()
    layout = font.layout(TEXT, **setting)
    for same in layout, pickle.loads(pickle.dumps(layout)), copy.deepcopy(layout):
        np.testing.assert_array_equal(drawn(manager, font, same, at, **look), expected)
    for cut in range(len(TEXT)):
        spans = [TEXT[:cut], Span(TEXT[cut], font=font), Span(TEXT[cut + 1 :])]
        np.testing.assert_array_equal(drawn(manager, font, spans, at, **setting, **look), expected)


def test_layouts_keep_their_place_among_singles_states_and_runs(manager, font):
    frames = []
    for make in str, font.layout:
        for x in range(0, 40, 8):
            manager.draw_text(font, make("AVA"), (x, x), tint="red", order=-x)
            manager.blit(solid((0, 0, 255), 5, 9), (x + 3, x))
            with manager.state(clip=(x, 0, 9, 48), screen_sized=x > 20):
                manager.draw_text(font, make(""), (0, 0))
                manager.draw_text(font, make("jam"), (x + 5, x), anchor="top")
            manager.draw_circles([(x, x + 4)], 2, "lime")
        twin = pickle.loads(pickle.dumps(vars(manager)["_list"]))
        assert twin.take().entries
        frames.append(render(manager, sort=True, camera=gs.Camera((30, 22), zoom=1.25)))
    np.testing.assert_array_equal(*frames)


def test_a_spans_tint_replaces_the_calls_colour_and_fades_with_it(manager):
    font = gs.Font.default(20, antialias=False)
    pixels = drawn(manager, font, ["I", Span("I", tint="#00ff0080"), "I"], tint="red", opacity=0.5)
    across = pixels[16][pixels[16, :, 3] > 0].tolist()
    assert list(dict.fromkeys(map(tuple, across))) == [(255, 0, 0, 128), (0, 255, 0, 64)]
    assert across[-1] == across[0]


def test_a_larger_font_shares_the_baseline_and_makes_only_its_own_line_taller(manager):
    small, large = gs.Font.default(10), gs.Font.default(24)
    spans = ["a", Span("B", font=large), "\nc"]
    assert small.measure(spans)[1] == large.line_height + small.line_height
    manager.draw_text(small, "a", (0, large.baseline - small.baseline))
    manager.draw_text(large, "B", (small.measure("a")[0], 0))
    manager.draw_text(small, "c", (0, large.line_height))
    expected = render(manager)
    np.testing.assert_array_equal(drawn(manager, small, spans, (0, 0)), expected)


def test_revealing_adds_one_glyph_at_a_time_and_moves_none(manager, font):
    setting = {"width": 40, "align": "right"}
    boxes, before = font.layout(TEXT, **setting).boxes, render(manager)
    for count, character in enumerate(TEXT):
        after = drawn(manager, font, TEXT, (4, 0), reveal=count + 1.9, **setting)
        rows, columns = np.nonzero((after != before).any(axis=2))
        x, y, width, height = boxes[count] + (4, 0, 0, 0)
        assert len(rows) == 0 if character.isspace() or y >= 45 else len(rows)
        assert ((x - 2 <= columns) & (columns < x + width + 3)).all()
        assert ((y <= rows) & (rows < y + height + 1)).all()
        before = after
    np.testing.assert_array_equal(before, drawn(manager, font, TEXT, (4, 0), **setting))
    assert not drawn(manager, font, TEXT, reveal=0, outline=(2, "red")).any()


def grown(mask, width):
    steps = [(y, x) for y in range(-4, 5) for x in range(-4, 5) if np.hypot(x, y) <= width + 0.5]
    return np.any([np.roll(mask, step, axis=(0, 1)) for step in steps], axis=0)


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize(("opacity", "alpha"), [(1, 255), (0.5, 255), (0.99, 255), (1, 100)])
def test_an_outline_lies_under_all_the_letters_and_fades_evenly(manager, width, opacity, alpha):
    font, text = gs.Font.default(16, antialias=False), "Will\nAVA"
    letters = drawn(manager, font, text)[..., 3] > 0
    pixels = drawn(manager, font, text, outline=(width, (255, 0, 0, alpha)), opacity=opacity)
    around = grown(letters, width) & ~letters
    assert worst(pixels[letters], (255, 255, 255, 255 * opacity)) <= 1
    assert worst(pixels[around], (255, 0, 0, alpha * opacity)) <= 1
    assert not pixels[~letters & ~around].any()


@pytest.mark.parametrize("alpha", [0, 100])
@pytest.mark.parametrize("depth", [0, 3])
def test_an_outline_fades_with_its_span(manager, alpha, depth):
    font, look = gs.Font.default(22), {"outline": (2, "red"), "shadow_depth": depth}
    tint = 255, 255, 255, alpha
    expected = drawn(manager, font, "Wavy", tint=tint, **look)
    assert worst(drawn(manager, font, [Span("Wavy", tint=tint)], **look), expected) <= 1


def test_a_soft_outlined_text_fades_as_one_picture_would(manager):
    font, outline = gs.Font.default(22), (2, "red")
    manager.blit(gs.Texture(drawn(manager, font, "Wavy", outline=outline)), (0, 0), opacity=0.5)
    expected = render(manager, clear="navy")
    manager.draw_text(font, "Wavy", (6, 4), outline=outline, opacity=0.5)
    assert abs(render(manager, clear="navy").astype(int) - expected).mean() < 0.3


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_outlined_text_has_one_even_shadow(manager, opacity):
    font, look = gs.Font.default(16, antialias=False), {"outline": (2, "red"), "opacity": opacity}
    text = drawn(manager, font, "Will", **look)[..., 3] > 0
    shadow = np.roll(text, (20, 20), axis=(0, 1))
    pixels = drawn(manager, font, "Will", shadow_depth=20, **look)
    assert worst(pixels[~text, 3], 128 * opacity * shadow[~text]) <= 1


def test_all_kinds_of_text_share_a_draw_call_with_sprites(manager, font):
    manager.blit(solid((9, 9, 9)), (0, 0))
    manager.draw_text(font, ["A", Span("V", tint="red")], (0, 0), outline=(1, "black"))
    manager.draw_text(font, "AV", (0, 9), outline=(1, "black"), opacity=0.5, shadow_depth=1)
    manager.draw_labels(font, ["A", "V"], [(20, 0), (30, 0)])
    assert manager.finish_draw().draw_calls == 1


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"reveal": -1}, ValueError, "reveal"),
        ({"reveal": "2"}, TypeError, "reveal"),
        ({"outline": 2}, TypeError, r"\(width, color\)"),
        ({"outline": (65, "red")}, ValueError, "at most 64"),
        ({"outline": ("red", 2)}, TypeError, "width"),
        ({"width": 50}, ValueError, "font.layout"),
        ({"align": "right"}, ValueError, "font.layout"),
        ({"text": ["a", 3]}, TypeError, "text must be a string"),
        ({"font": None}, TypeError, "font must be a Font"),
    ],
)
def test_bad_arguments_are_named_and_record_nothing(manager, options, error, words):
    font = gs.Font.default()
    with pytest.raises(error, match=words):
        manager.draw_text(**{"font": font, "text": font.layout("a"), "position": (0, 0)} | options)
    assert manager.finish_draw().quads == 0


@pytest.mark.parametrize("options", [{"text": 3}, {"tint": "no colour"}, {"font": "a.ttf"}])
def test_a_bad_span_is_refused_when_it_is_made(options):
    with pytest.raises((TypeError, ValueError)):
        Span(**{"text": "a"} | options)
