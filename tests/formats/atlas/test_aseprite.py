import json

import pytest
from sheet_files import aseprite, save, xywh

from glsprites import AssetError, Sheet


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
        ({"to": 4}, "frame 1 to 4, but the frames are 0 to 3"),
        ({"to": 0}, "frame 1 to 0"),
        ({"direction": "sideways"}, "'direction' must be one of"),
        ({"repeat": "often"}, "'repeat' must be a whole number"),
    ],
)
def test_a_bad_tag_is_named(tmp_path, fields, message):
    with pytest.raises(AssetError, match=f"hero.json: tag 'go': .*{message}"):
        Sheet.load(aseprite(tmp_path, frameTags=[tag(**fields)]))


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
    sheet = Sheet.load(save(path, json.dumps(root, sort_keys=names[0].startswith("p1"))))
    assert [frame.name for frame in sheet] == names
    assert [frame.duration for frame in sheet] == [0.1, 0.2, 0.3, 0.4]
