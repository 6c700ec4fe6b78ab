import pytest
from PIL import Image
from sheet_files import save, texturepacker_hash, xywh

from glsprites import AssetError, Sheet


def load(folder, **fields):
    """Load one 48x12 frame from a file with no `meta`, as hand-written ones often are."""
    Image.new("RGB", (60, 20)).save(folder / "ui.png")
    frames = [{"name": "panel", "frame": xywh(2, 3, 48, 12)} | fields]
    return Sheet.load(save(folder / "ui.json", {"frames": frames}))["panel"]


@pytest.mark.parametrize(
    ("fields", "anchor"),
    [
        ({}, (0, 0)),
        ({"pivot": xywh(0.333333, 1)}, (16, 12)),
        ({"anchor": xywh(0.5, -0.1), "pivot": xywh(0, 0)}, (24, pytest.approx(-1.2))),
        ({"spriteSourceSize": xywh(4, 5, 70, 70), "sourceSize": {"w": 70, "h": 70}}, (-4, -5)),
        ({"trimmed": False, "spriteSourceSize": xywh(2, 3, 48, 12)}, (0, 0)),
    ],
)
def test_anchors(tmp_path, fields, anchor):
    frame = load(tmp_path, **fields)
    assert (frame.rect, frame.anchor) == ((2, 3, 48, 12), anchor)


@pytest.mark.parametrize(
    "fields",
    [
        {"borders": {"left": 1, "top": 2, "right": 3, "bottom": 4}},
        {"scale9Borders": xywh(1, 2, 44, 6)},
    ],
)
def test_nine_slice_borders(tmp_path, fields):
    assert load(tmp_path, **fields).border == (1, 2, 3, 4)


def test_an_empty_frame_keeps_its_untrimmed_size(tmp_path):
    frame = load(tmp_path, frame=xywh(99, -1, 0, 0), rotated=True, sourceSize={"w": 8, "h": 9})
    assert (frame.pixels.size, frame.untrimmed) == (0, (0, 0, 8, 9))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"frame": xywh(0, 0, 4)}, "frame: 'h' is missing"),
        ({"frame": xywh(0, 0, -4, 4)}, "frame: its size must not be negative"),
        ({"rotated": "maybe"}, "'rotated' must be true or false"),
    ],
)
def test_a_bad_field_is_named(tmp_path, fields, message):
    with pytest.raises(AssetError, match=f"ui.json: frame 'panel': {message}"):
        load(tmp_path, **fields)


def test_animations_list_frames_by_name(tmp_path):
    assert Sheet.load(texturepacker_hash(tmp_path)).animations["walk"].indexes == (0, 1, 2, 3)


def pack(folder, number, links, animations):
    Image.new("RGB", (2, 2), (number, 0, 0)).save(folder / f"p-{number}.png")
    frames = {f"run_{number}": {"frame": xywh(0, 0, 2, 2)}}
    meta = {"image": "sheet.png", "related_multi_packs": [f"p-{link}.json" for link in links]}
    data = {"frames": frames, "meta": meta, "animations": animations}
    return save(folder / f"p-{number}.json", data)


def test_linked_packs_load_once_each_and_share_animations(tmp_path):
    path = pack(tmp_path, 0, [10, 0], {"all": ["run_2", "run_0"], "run": ["run_0"], "none": []})
    pack(tmp_path, 10, [0, 2], {"all": ["run_2", "run_0"], "run": ["run_10"]})
    pack(tmp_path, 2, [10, 0], {"run": ["run_2"]})
    sheet = Sheet.load(path)
    assert [frame.pixels[0, 0, 0] for frame in sheet] == [0, 10, 2]
    assert {n: a.indexes for n, a in sheet.animations.items()} == {"all": (2, 0), "run": (0, 2, 1)}


def test_a_missing_pack_is_named(tmp_path):
    with pytest.raises(AssetError, match=r"p-0.json: cannot find the file 'p-1.json'"):
        Sheet.load(pack(tmp_path, 0, [1], {}))


def test_an_animation_of_an_unknown_frame_is_named(tmp_path):
    with pytest.warns(UserWarning, match="animation 'run': there is no frame named 'run_7'"):
        sheet = Sheet.load(pack(tmp_path, 0, [], {"run": ["run_0", "run_7"]}))
    assert sheet.animations["run"].indexes == (0,)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"pivot": xywh(float("nan"), 0)}, "pivot: 'x' must be a number"),
        ({"borders": {"left": 49}}, "the border .* does not fit"),
        ({"verticesUV": [[0, 0]], "triangles": [[0, 1, 2]]}, ".* do not describe a polygon"),
    ],
)
def test_a_bad_field_that_drawing_can_do_without_is_a_warning(tmp_path, fields, message):
    with pytest.warns(UserWarning, match=f"ui.json: frame 'panel': {message}"):
        load(tmp_path, **fields)


def test_a_sprite_that_was_packed_as_a_polygon_shows_none_of_its_neighbour(tmp_path):
    Image.new("RGB", (6, 6), "red").save(tmp_path / "nested.png")
    mesh = {"verticesUV": [[1, 1], [5, 1], [1, 5]], "triangles": [[0, 1, 2]]}
    root = {"frames": {"wedge": {"frame": xywh(1, 1, 4, 4), **mesh}}}
    alphas = Sheet.load(save(tmp_path / "nested.json", root))[0].pixels[..., 3]
    assert (alphas // 255).tolist() == [[1, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]]
