import json

import pytest
from sheet_files import as_array, aseprite, save, xywh

from glsprites import Sheet


def tag(**fields):
    return {"name": "go", "from": 1, "to": 3} | fields


@pytest.mark.parametrize(
    ("fields", "indexes"),
    [
        ({}, (1, 2, 3)),
        ({"direction": "reverse"}, (3, 2, 1)),
        ({"direction": "pingpong"}, (1, 2, 3, 2)),
        ({"direction": "pingpong_reverse"}, (3, 2, 1, 2)),
        ({"repeat": "2"}, (1, 2, 3, 1, 2, 3)),
        ({"direction": "reverse", "repeat": 2}, (3, 2, 1, 3, 2, 1)),
        ({"direction": "pingpong", "repeat": "1"}, (1, 2, 3)),
        ({"direction": "pingpong", "repeat": "2"}, (1, 2, 3, 2, 1)),
        ({"direction": "pingpong_reverse", "repeat": "3"}, (3, 2, 1, 2, 3, 2, 1)),
        ({"direction": "pingpong", "to": 1}, (1,)),
        ({"direction": "pingpong", "to": 1, "repeat": "2"}, (1, 1)),
    ],
)
def test_tags_play_in_their_direction_and_repeat(tmp_path, fields, indexes):
    animation = Sheet.load(aseprite(tmp_path, frameTags=[tag(**fields)])).animations["go"]
    assert animation.indexes == indexes
    assert animation.durations == tuple((index + 1) / 10 for index in indexes)


def test_tags_that_share_a_name_are_all_kept(tmp_path):
    tags = [tag(to=1), tag(name="go#2", to=2), tag(to=3)]
    animations = Sheet.load(aseprite(tmp_path, frameTags=tags)).animations
    assert {name: a.indexes[-1] for name, a in animations.items()} == {
        "go": 1,
        "go#2": 2,
        "go#3": 3,
    }


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"from": 4, "to": 5}, "frame 4 to 5, and the sheet has no such frame"),
        ({"to": None}, "'to' is missing"),
        ({"to": 0}, "frame 1 to 0"),
        ({"direction": "sideways"}, "'direction' must be one of"),
        ({"repeat": "often"}, "'repeat' must be a whole number"),
    ],
)
def test_a_bad_tag_is_named_and_the_rest_loads(tmp_path, fields, message):
    with pytest.warns(UserWarning, match=f"hero.json: tag 'go': .*{message}"):
        sheet = Sheet.load(aseprite(tmp_path, frameTags=[tag(**fields), tag(name="on")]))
    assert list(sheet.animations) == ["on"]


@pytest.mark.filterwarnings("error")
def test_empty_and_missing_fields_take_their_defaults(tmp_path):
    tags = [tag(direction="", repeat=""), tag(name=None), tag(name=7)]
    animations = Sheet.load(aseprite(tmp_path, frameTags=tags, slices="")).animations
    assert list(animations) == ["go", "", "7"]
    assert {animation.indexes for animation in animations.values()} == {(1, 2, 3)}


def test_user_data_may_hold_raw_newlines_and_another_encoding(tmp_path):
    path = aseprite(tmp_path, frameTags=[tag(data="NOTE")])
    path.write_bytes(path.read_bytes().replace(b"NOTE", b"hit\r\n\tcaf\xe9"))
    with pytest.warns(UserWarning, match="not UTF-8"):
        assert Sheet.load(path).animations["go"].indexes == (1, 2, 3)


def exported(folder, pattern, numbers, **meta):
    """Write an array of four frames with those numbers in their names."""
    path = aseprite(folder, **meta)
    root = json.loads(path.read_text())
    names = map(pattern.format, numbers)
    root["frames"] = as_array(dict(zip(names, root["frames"].values(), strict=True)))
    return save(path, root)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("pattern", "numbers", "span", "indexes"),
    [
        ("slime {}.aseprite", [0, 2, 3, 4], (2, 3), (1, 2)),  # An empty frame was left out.
        ("slime {}.aseprite", [1, 2, 3, 4], (2, 4), (1, 2, 3)),
        ("slime {}.ase", [2, 3, 4, 5], (2, 3), (0, 1)),  # Only some frames were exported.
        ("{}", [0, 1, 5, 6], (5, 6), (2, 3)),
        ("{}", [0, 2, 3, 4], (2, 2), (1,)),
        ("run_{:03}", [10, 11, 12, 13], (11, 12), (1, 2)),
        ("slime {}.aseprite", [1, 2, 3, 4], (2, 3), (2, 3)),  # Names count from 1.
        ("run_{:03}", [1, 2, 3, 4], (0, 1), (0, 1)),
        ("run_{:03}", [1, 3, 4, 5], (3, 4), (2, 3)),
        ("run_{}", [100, 101, 102, 103], (0, 1), (0, 1)),  # Numbers that are not the sprite's.
        ("angle_{}", [0, 90, 180, 270], (1, 3), (1, 2, 3)),
        ("{}", [3, 2, 1, 0], (0, 1), (0, 1)),
    ],
)
def test_tags_count_the_sprites_frames(tmp_path, pattern, numbers, span, indexes):
    tags = [{"name": "go", "from": span[0], "to": span[1]}]
    animation = Sheet.load(exported(tmp_path, pattern, numbers, frameTags=tags)).animations["go"]
    assert animation.indexes == indexes
    assert animation.durations == tuple((index + 1) / 10 for index in indexes)


def test_a_tag_plays_those_of_its_frames_that_were_exported(tmp_path):
    tags = [tag(name="rest", to=1), tag(to=5, direction="pingpong")]
    with pytest.warns(UserWarning) as caught:
        sheet = Sheet.load(exported(tmp_path, "a {}.aseprite", [2, 4, 5, 6], frameTags=tags))
    assert {name: a.indexes for name, a in sheet.animations.items()} == {"go": (0, 1, 2, 1)}
    rest, go = (str(warning.message) for warning in caught)
    assert "tag 'rest'" in rest and "tag 'go'" in go and "only the 3" in go


def tagged(folder, names, version="1.3.7", **spans):
    tags = [{"name": name, "from": first, "to": last} for name, (first, last) in spans.items()]
    sheet = Sheet.load(exported(folder, "{}.aseprite", names, frameTags=tags, version=version))
    return {name: animation.indexes for name, animation in sheet.animations.items()}


@pytest.mark.filterwarnings("error")
def test_names_say_which_frames_are_a_tags_when_the_sheet_is_split_by_tags(tmp_path):
    names = ["h #hit 0", "h #hit 1", "h #peak", "h #idle 0"]
    found = tagged(tmp_path, names, hit=(1, 2), peak=(2, 2), idle=(7, 7))
    assert found == {"hit": (0, 1), "peak": (2,), "idle": (3,)}


@pytest.mark.filterwarnings("error")
def test_names_may_hold_a_tag_beside_the_sprites_frame(tmp_path):
    found = tagged(tmp_path, ["idle 0", "walk 2", "walk 3", "jump 4"], walk=(2, 3), jump=(4, 4))
    assert found == {"walk": (1, 2), "jump": (3,)}


@pytest.mark.filterwarnings("error")
def test_tags_that_an_old_version_has_shifted_are_not_shifted_again(tmp_path):
    assert tagged(tmp_path, ["h 0", "h 2", "h 3", "h 4"], "1.2.25-x64", go=(1, 2)) == {"go": (1, 2)}


@pytest.mark.parametrize(
    "names",
    [["king 0", "king 1", "page 0", "page 1"], ["h (a) 1", "h (b) 0", "h (b) 1", "h (b) 2"]],
)
def test_tags_among_several_sprites_or_gappy_layers_are_a_warning(tmp_path, names):
    with pytest.warns(UserWarning, match="several sprites or layers"):
        tagged(tmp_path, names, go=(0, 1))


def test_slice_keys_count_the_sprites_frames(tmp_path):
    slices = [{"keys": [key(0, 1), key(3, 3), key(6, 5)]}]
    sheet = Sheet.load(exported(tmp_path, "a {}.ase", [2, 4, 5, 6], frameTags=[], slices=slices))
    assert [frame.anchor[0] - frame.untrimmed[0] for frame in sheet] == [2, 4, 4, 6]


def test_a_bad_slice_is_named_and_the_rest_loads(tmp_path):
    with pytest.warns(UserWarning, match="hero.json: slice 's': .*'bounds' is missing"):
        assert pivots(tmp_path, [{"pivot": xywh(0, 0)}, key(2, 1)], [key(0, 3)]) == [(4, 3)] * 4


def pivots(folder, *slices):
    sheet = Sheet.load(aseprite(folder, slices=[{"name": "s", "keys": keys} for keys in slices]))
    return [(f.anchor[0] - f.untrimmed[0], f.anchor[1] - f.untrimmed[1]) for f in sheet]


def key(frame, x, side=2):
    return {"frame": frame, "bounds": xywh(x, 1, side, side), "pivot": xywh(1, 2)}


def test_a_key_holds_from_its_frame_until_the_next(tmp_path):
    assert pivots(tmp_path, [key(1, 3), key(3, 5), key(9, 7)]) == [(0, 0), (4, 3), (4, 3), (6, 3)]


def test_the_first_slice_that_shows_and_has_a_pivot_gives_it(tmp_path):
    hitbox = [{"frame": 0, "bounds": xywh(7, 7, 2, 2)}]
    hidden_later = [key(0, 3), key(2, 0, side=0)]
    assert pivots(tmp_path, hitbox, hidden_later, [key(0, 5)]) == [(4, 3), (4, 3), (6, 3), (6, 3)]


def test_a_slices_centre_gives_the_border_of_the_untrimmed_image(tmp_path):
    assert Sheet.load(aseprite(tmp_path))[1].border == (3, 4, 7, 10)


def test_a_centre_that_leaves_the_canvas_is_clipped(tmp_path):
    keys = [{"frame": 0, "bounds": xywh(-3, 2, 30, 30), "center": xywh(1, 1, 5, 28)}]
    assert Sheet.load(aseprite(tmp_path, slices=[{"keys": keys}]))[0].border == (0, 3, 9, 0)


def test_a_hash_that_repeats_a_name_keeps_every_frame(tmp_path):
    path = aseprite(tmp_path)
    save(path, path.read_text().replace("walk_1", "walk_0").replace("walk_2", "walk_0"))
    sheet = Sheet.load(path)
    assert [frame.duration for frame in sheet] == [0.1, 0.2, 0.3, 0.4]
    assert sheet["walk_0"] is sheet[0]


@pytest.mark.parametrize(
    "names",
    [["p1 8.ase", "p1 9.ase", "p1 10.ase", "p1 11.ase"], ["hit2 0", "hit2 1", "hit1 0", "hit1 1"]],
)
def test_sorted_keys_are_put_back_only_where_names_give_the_order(tmp_path, names):
    path = aseprite(tmp_path)
    root = json.loads(path.read_text())
    root["frames"] = dict(zip(names, root["frames"].values(), strict=True))
    del root["meta"]["frameTags"]
    sheet = Sheet.load(save(path, json.dumps(root, sort_keys=names[0].startswith("p1"))))
    assert [frame.name for frame in sheet] == names
    assert [frame.duration for frame in sheet] == [0.1, 0.2, 0.3, 0.4]
