import io
import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin
from templates import COLORS, SIX_CELLS, SIX_FRAMES, geometry, picture, repainted, saved

import glsprites as gs
from glsprites.formats.template.reader import read_template

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

FIXTURES = Path(__file__).parents[2] / "fixtures"
RED, CLEAR = list(COLORS["r"]), [0, 0, 0, 0]


def with_chunk(path, text, art=SIX_CELLS, method="add_text", **options):
    chunks = PngImagePlugin.PngInfo()
    getattr(chunks, method)(
        "glsprites", text if isinstance(text, str) else json.dumps(text), **options
    )
    picture(art).save(path, pnginfo=chunks)
    return path


def loads(path):
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return bool(read_template(path).frames)
    except gs.AssetError:
        return False


def notes(**changes):
    return {"version": 1, "cells": [3, 2], "frames": [{"name": n} for n in "abcdef"]} | changes


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [("png", "RGB"), ("png", "RGBA"), ("png", "P"), ("bmp", "RGB"), ("bmp", "P"), ("gif", "P")],
)
def test_every_kind_of_file_gives_the_same_frames(tmp_path, suffix, mode):
    image = picture(SIX_CELLS).convert("RGB")
    (image.quantize(16) if mode == "P" else image.convert(mode)).save(tmp_path / f"a.{suffix}")
    sheet = gs.Sheet.load(tmp_path / f"a.{suffix}")
    assert geometry(sheet) == SIX_FRAMES
    assert sheet[0].pixels.tolist() == [[RED, RED, RED], [RED, CLEAR, RED]]
    assert len({frame.texture for frame in sheet}) == 1


def test_any_five_colours_will_do(tmp_path):
    shades = {letter: (1, 1, blue, 255) for blue, letter in enumerate(".#o+A")}
    picture(SIX_CELLS, shades).save(tmp_path / "a.png")
    assert geometry(gs.Sheet.load(tmp_path / "a.png")) == SIX_FRAMES


def test_colours_match_by_value_and_not_by_palette_index(tmp_path):
    image = picture(SIX_CELLS).convert("RGB").quantize(16)
    indexes = np.array(image)
    indexes[:, :7] += 16
    twice = Image.fromarray(indexes)
    twice.putpalette((image.getpalette() + [0] * 48)[:48] * 2)
    twice.save(tmp_path / "a.bmp")
    assert geometry(gs.Sheet.load(tmp_path / "a.bmp")) == SIX_FRAMES


def test_a_key_turned_into_transparency_may_hide_any_colour(tmp_path):
    art = repainted(SIX_CELLS, (6, 0, "_"), (0, 4, "_"))
    picture(art, {".": (0, 0, 0, 0)}).save(tmp_path / "a.png")
    sheet = gs.Sheet.load(tmp_path / "a.png")
    assert geometry(sheet) == SIX_FRAMES
    assert sheet[4].pixels[0, 0].tolist() == [0, 0, 0, 255]


def test_a_soft_shadow_survives_a_black_key(tmp_path):
    picture(repainted(SIX_CELLS, (2, 1, "s")), {".": COLORS["k"]}).save(tmp_path / "a.png")
    assert gs.Sheet.load(tmp_path / "a.png")[0].pixels[:, :2].tolist() == [
        [[0, 0, 0, 90], RED],
        [RED, CLEAR],
    ]


def test_an_extent_runs_across_gaps_in_its_marks(tmp_path):
    sheet = gs.Sheet.load(saved(tmp_path / "a.png", repainted(SIX_CELLS, (3, 0, "#"))))
    assert geometry(sheet)[0] == ((2, 1, 3, 2), (-1, 1))


def test_a_canvas_enlarged_in_the_key_adds_no_rows(tmp_path):
    art = "\n".join([*SIX_CELLS.split()[:-1], *["." * 14] * 3])
    assert geometry(gs.Sheet.load(saved(tmp_path / "a.png", art))) == SIX_FRAMES


def test_anchor_replaces_the_marks(tmp_path):
    sheet = gs.Sheet.load(saved(tmp_path / "a.png"), anchor="bottomright")
    assert [frame.anchor for frame in sheet] == [rect[2:] for rect, _ in SIX_FRAMES]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([(5, 4, "o")], r"cell 3 has two x anchors, at \(1, 4\) and \(5, 4\); keep one"),
        ([(10, 5, "A")], r"cell 5 has two y anchors, at \(10, 5\) and \(10, 7\); keep one"),
        ([(13, 3, "#")], r"\(13, 1\) and \(13, 3\), wall and inside, are equal; make all five"),
        ([(0, 4, "#"), (0, 9, "#")], r"cell 0 has no closing wall below it; paint .*\(0, 10\)"),
        ([(13, 0, "r")], r"\(13, 0\) differ, so there is no closing wall on the right"),
        ([(7, 0, ".")], r"walls of cell 1 touch.*paint \(7, 0\)"),
        ([(0, 5, ".")], r"walls of cell 3 touch.*paint \(0, 5\)"),
    ],
)
def test_a_broken_template_says_where_and_how_to_mend_it(tmp_path, changes, message):
    with pytest.raises(gs.AssetError, match=f"hero.png: .*{message}"):
        gs.Sheet.load(saved(tmp_path / "hero.png", repainted(SIX_CELLS, *changes)))


def test_a_colour_that_is_nearly_a_mark_is_none_and_is_reported(tmp_path):
    with pytest.warns(UserWarning, match=r"cell 0 has a colour at \(2, 0\)"):
        sheet = gs.Sheet.load(saved(tmp_path / "a.png", repainted(SIX_CELLS, (2, 0, "?"))))
    assert sheet[0].rect == (3, 1, 2, 2)


def test_a_marked_row_with_no_closing_wall_is_reported(tmp_path):
    with pytest.warns(UserWarning, match="marks below y=4 are ignored"):
        sheet = gs.Sheet.load(saved(tmp_path / "a.png", repainted(SIX_CELLS, (0, 9, "#"))))
    assert geometry(sheet) == SIX_FRAMES[:3]


def plain_pictures():
    noise = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8)
    cornered = noise.copy()
    cornered[::39, ::39] = 0
    return {
        "flat.png": Image.new("RGB", (32, 32), "red"),
        "clear.png": Image.new("RGBA", (32, 32)),
        "tiny.png": Image.new("RGB", (1, 1)),
        "noise.bmp": Image.fromarray(noise),
        "cornered.png": Image.fromarray(cornered),
        "template.jpg": picture(SIX_CELLS).convert("RGB"),
    }


@pytest.mark.parametrize("name", plain_pictures())
def test_a_plain_picture_is_pointed_to_grid(tmp_path, name):
    plain_pictures()[name].save(tmp_path / name)
    with pytest.raises(gs.AssetError, match=rf"{name}: not a template.*Sheet\.grid"):
        gs.Sheet.load(tmp_path / name)


def test_too_many_cells_are_refused(tmp_path):
    art = repainted(
        "\n".join([".#" * 257 + ".", "#." * 257 + "#"] * 257 + [".#" * 257 + "."]),
        *[(514, y, letter) for y, letter in enumerate(".#o+A")],
    )
    with pytest.raises(gs.AssetError, match="257x257 cells are past the limit"):
        gs.Sheet.load(saved(tmp_path / "a.png", art))


@pytest.mark.parametrize("suffix", ["png", "bmp", "gif"])
def test_damaged_files_load_or_raise_asset_error(tmp_path, suffix):
    rng = np.random.default_rng(1)
    path = tmp_path / f"a.{suffix}"
    if suffix == "png":
        with_chunk(path, notes())
    else:
        picture(SIX_CELLS).convert("RGB").save(path)
    whole, refused = np.fromfile(path, np.uint8), 0
    for _ in range(250):
        data = whole[: rng.integers(1, len(whole))].copy() if rng.random() < 0.2 else whole.copy()
        data[rng.integers(len(data), size=2)] = rng.integers(256, size=2)
        path.write_bytes(data.tobytes())
        refused += not loads(path)
    assert refused > 25


def test_scribbled_templates_load_or_raise_asset_error(tmp_path):
    rng = np.random.default_rng(2)
    outcomes = set()
    for _ in range(300):
        changes = [(rng.integers(14), rng.integers(11), rng.choice(list(COLORS))) for _ in range(5)]
        outcomes.add(loads(with_chunk(tmp_path / "a.png", notes(), repainted(SIX_CELLS, *changes))))
    assert outcomes == {True, False}


def test_a_version_1_file_opens_for_ever():
    contents = read_template(FIXTURES / "template-v1.png")
    assert [
        (f.rect, f.anchor, f.name, f.duration, f.untrimmed, f.border) for f in contents.frames
    ] == [
        ((1, 1, 3, 2), (1, 2), "idle", 0.25, (0, 0, 3, 2), (1, 0, 1, 1)),
        ((6, 1, 2, 2), (-1, 0), "größe", 0.1, (-1, -1, 4, 4), None),
        ((1, 5, 0, 2), (0, 0), None, 0.1, (0, 0, 0, 2), None),
    ]
    assert contents.frames[0].pixels.tolist() == [[RED, [0, 0, 0, 90], RED], [RED, CLEAR, RED]]
    assert contents.animations == {"blink": gs.Animation([0, 1, 0], [0.5, 0.125, 0.25])}
    assert contents.characters == "Aé\u200b"


@pytest.mark.parametrize("options", [{"zip": True}, {"method": "add_itxt"}])
def test_an_editor_may_store_the_chunk_another_way(tmp_path, options):
    assert gs.Sheet.load(with_chunk(tmp_path / "a.png", notes(), **options)).index("e") == 4


def test_the_chunk_may_follow_the_pixels(tmp_path):
    data, chunk = saved(tmp_path / "a.png").read_bytes(), io.BytesIO()
    PngImagePlugin.putchunk(chunk, b"tEXt", b"glsprites\0" + json.dumps(notes()).encode())
    (tmp_path / "a.png").write_bytes(data[:-12] + chunk.getvalue() + data[-12:])
    assert gs.Sheet.load(tmp_path / "a.png").index("e") == 4


def test_padding_shows_once_it_is_drawn_in(tmp_path):
    short = notes(frames=[{"name": n} for n in "abcde"])
    blank = repainted(SIX_CELLS, (11, 5, "."))
    assert len(gs.Sheet.load(with_chunk(tmp_path / "a.png", short, blank))) == 5
    names = [frame.name for frame in gs.Sheet.load(with_chunk(tmp_path / "a.png", short))]
    assert names == [*"abcde", None]


@pytest.mark.parametrize(
    "chunk",
    [
        notes(cells=[2, 3]),
        notes(frames=[{}] * 7),
        notes(frames=[{"name": 3}]),
        notes(frames=[{"duration": float("nan")}]),
        notes(frames=[{"border": [9, 9, 9, 9]}]),
        notes(frames=["a"]),
        notes(frames=None),
        notes(characters="ab"),
        notes(animations={"a": {"frames": [6], "durations": [1]}}),
        notes(animations={"a": {"frames": [0]}}),
        notes(animations=[]),
        notes(version="1"),
        '{"version": 1, "fra',
        "[]",
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_a_chunk_that_does_not_fit_is_ignored_with_one_warning(tmp_path, chunk):
    with warnings.catch_warnings(record=True, action="always") as caught:
        sheet = gs.Sheet.load(with_chunk(tmp_path / "a.png", chunk))
    assert ["a.png: the text chunk" in str(warning.message) for warning in caught] == [True]
    assert geometry(sheet) == SIX_FRAMES
    assert not any(frame.name for frame in sheet)


def test_a_newer_version_is_refused(tmp_path):
    with pytest.raises(gs.AssetError, match=r"a\.png: .*version 2.*upgrade glsprites"):
        gs.Sheet.load(with_chunk(tmp_path / "a.png", {"version": 2}))


@pytest.mark.parametrize("name", ["treets", "backgroundts"])
def test_real_templates(corpus, name):
    expected = json.loads((corpus / "template" / f"{name}.expected.json").read_bytes())
    assert geometry(gs.Sheet.load(corpus / "template" / f"{name}.bmp")) == [
        (tuple(frame["rect"].values()), (-frame["draw_offset"]["x"], -frame["draw_offset"]["y"]))
        for frame in expected["frames"]
    ]


def test_a_real_bitmap_that_is_no_template(corpus):
    with pytest.raises(gs.AssetError, match="not a template"):
        gs.Sheet.load(corpus / "template" / "MouseMap.bmp")


def test_real_templates_draw_as_a_scene(corpus, manager):
    expected = Image.new("RGBA", manager.device.size, "navy")
    for name, (x, y) in [
        ("backgroundts", (32, 30)),
        ("backgroundts", (0, 46)),
        ("treets", (30, 44)),
    ]:
        path = corpus / "template" / f"{name}.bmp"
        manager.blit(gs.Sheet.load(path)[0], (x, y))
        (frame,) = json.loads(path.with_suffix(".expected.json").read_bytes())["frames"]
        left, top, width, height = frame["rect"].values()
        with Image.open(path) as image:
            art = image.convert("RGB").crop((left, top, left + width, top + height))
        corner = x + frame["draw_offset"]["x"], y + frame["draw_offset"]["y"]
        expected.paste(art, corner, Image.fromarray(np.array(art).any(axis=2)))
    manager.finish_draw(clear="navy")
    assert (manager.device.read() == np.array(expected)).all()
