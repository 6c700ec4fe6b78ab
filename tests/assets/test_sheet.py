"""Sheets, frames and animations that are made in code."""

import copy
import pickle

import numpy as np
import pytest
from painter import noise, solid

import glsprites as gs
from glsprites.assets.sheet import frame_table


def test_a_grid_has_whole_cells_in_reading_order():
    pixels = noise(np.random.default_rng(0), 16, 12)
    sheet = gs.Sheet.grid(pixels, (4, 3), margin=1, spacing=2, anchor="bottom")
    assert [frame.rect[:2] for frame in sheet] == [(1, 1), (7, 1), (1, 6), (7, 6)]
    assert sheet[-1].anchor == (2, 3) and (sheet[-1].pixels == pixels[6:9, 7:11]).all()
    assert [frame.rect for frame in sheet[1:3]] == [sheet[1].rect, sheet[2].rect]
    with pytest.raises(IndexError, match="4 frames"):
        sheet[4]
    with pytest.raises(ValueError, match="fits"):
        gs.Sheet.grid(pixels, (17, 1))


def test_loose_images_keep_their_names_and_textures():
    texture = solid((1, 2, 3), 5, 3)
    sheet = gs.Sheet.from_images({"a": texture.pixels, "b": texture}, anchor="center")
    assert sheet["b"].texture is texture and sheet["b"].anchor == (2.5, 1.5)
    assert sheet.index("b") == 1 and "a" in sheet and "c" not in sheet
    with pytest.raises(KeyError, match="'c'"):
        sheet["c"]


def test_an_anchor_moves_on_the_untrimmed_image_without_touching_pixels():
    frame = gs.Frame(solid((0, 0, 0), 9, 9), (1, 1, 4, 4), untrimmed=(-2, -3, 10, 10))
    assert frame.with_anchor("bottom").anchor == (3, 7)
    assert frame.with_anchor((0, 0)).anchor == (-2, -3)
    assert frame.anchor == (0, 0) and frame.with_anchor("top").texture is frame.texture
    with pytest.raises(ValueError, match="'center'"):
        frame.with_anchor("middle")
    with pytest.raises(ValueError, match="leaves"):
        gs.Frame(frame.texture, (6, 0, 4, 4))


@pytest.mark.parametrize(
    ("direction", "indexes"),
    [
        ("forward", (4, 5, 6)),
        ("reverse", (6, 5, 4)),
        ("pingpong", (4, 5, 6, 5)),
        ("pingpong_reverse", (6, 5, 4, 5)),
    ],
)
def test_directions_carry_each_frames_duration(direction, indexes):
    animation = gs.Animation([4, 5, 6], [0.4, 0.5, 0.6], direction=direction)
    assert animation.indexes == indexes
    assert animation.durations == tuple(index / 10 for index in indexes)
    assert animation.duration == pytest.approx(sum(indexes) / 10)


@pytest.mark.parametrize("step", [0.1, 1 / 60, 0.083])
def test_a_time_on_a_boundary_starts_the_next_frame(step):
    steps = np.arange(-20, 5000)
    assert (gs.Animation(range(7), step).index_at(steps * step) == steps % 7).all()


def test_without_looping_the_ends_hold():
    animation = gs.Animation([9, 3, 1, 8], [0, 1, 2, 0])
    assert animation.index_at([[-5, 0.5], [1, 99]], loop=False).tolist() == [[3, 3], [1, 1]]
    assert animation.index_at(3.5) == 3 and type(animation.index_at(0)) is int
    with pytest.raises(ValueError, match="finite"):
        animation.index_at(np.nan)


@pytest.mark.parametrize(
    "arguments", [([],), ([-1],), ([0, 1], [0.1]), ([0], 0), ([0, 1], [1, -1]), ([0], np.inf)]
)
def test_bad_animations(arguments):
    with pytest.raises(ValueError, match=r"frame|duration"):
        gs.Animation(*arguments)


def test_a_sheet_plays_its_animations_by_name():
    frames = gs.Sheet.grid(solid((0, 0, 0), 3, 1), (1, 1))
    sheet = gs.Sheet(frames, animations={"walk": gs.Animation([2, 1], 0.5)})
    assert sheet.frame_at("walk", 1.2) is frames[2]
    assert sheet.frame_at("walk", 1.2, loop=False) is frames[1]
    with pytest.raises(KeyError, match=r"'run'.*it has walk"):
        sheet.frame_at("run", 0)


def test_loading_sets_the_filter(tmp_path):
    gs.Sheet.grid(solid((9, 0, 0), 3, 1), (1, 1)).save_template(tmp_path / "a.png")
    assert gs.Sheet.load(tmp_path / "a.png")[0].texture.filter == "nearest"
    assert gs.Sheet.load(tmp_path / "a.png", filter="linear")[0].texture.filter == "linear"


@pytest.mark.parametrize("field", ["rect", "untrimmed"])
def test_a_frames_rectangles_are_checked_however_they_are_spelled(field):
    texture = solid((0, 0, 0), 9, 9)
    for rect in [1, 2, 3, 4], (1, 2.0, 3, 4), np.array([1, 2, 3, 4]):
        assert repr(getattr(gs.Frame(texture, **{field: rect}), field)) == "(1, 2, 3, 4)"
    for rect in (0, 0, -1, 1), [0, 0, 1, -1], (0, 0.5, 1, 1), (0, 0, 1), (-(10**20), 0, 1, 1):
        with pytest.raises(ValueError, match=f"{field} must"):
            gs.Frame(texture, **{field: rect})


def test_a_path_given_for_loose_images_points_to_load(tmp_path):
    with pytest.raises(TypeError, match=r"Sheet\.load"):
        gs.Sheet.from_images(tmp_path)


@pytest.mark.parametrize("number", [np.int8, np.uint8, np.int16, np.uint64, np.float16])
def test_narrow_numpy_scalars_do_not_overflow(number):
    texture = solid((0, 0, 0), 500, 300)

    def made(n):
        pair = n(120), n(127)
        sheet = gs.Sheet.grid(texture, pair, margin=n(100), spacing=n(100), anchor=pair)
        frame = gs.Frame(texture, pair * 2, "bottomright", untrimmed=pair * 2, duration=n(100))
        animation = gs.Animation([n(126), n(127)], n(100))
        return list(sheet), frame, frame.with_anchor(pair), animation, animation.index_at(n(127))

    assert made(number) == made(int)


def test_a_sheet_pickles_and_deep_copies():
    sheet = gs.Sheet.from_images({"a": noise(np.random.default_rng(0), 3, 2)}, anchor="bottom")
    table = frame_table(sheet)
    for copied in (pickle.loads(pickle.dumps(sheet)), copy.deepcopy(sheet)):
        assert (copied["a"].pixels == sheet["a"].pixels).all()
        assert (frame_table(copied).anchors == table.anchors).all()
        assert frame_table(copied).pictures == (copied["a"].texture,) != table.pictures


def test_a_wrong_kind_of_index_names_the_sheet():
    with pytest.raises(TypeError, match="a Sheet's index is an integer, a name or a slice"):
        gs.Sheet([])[1.5]
