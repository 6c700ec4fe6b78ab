import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import freetype
import numpy as np
import pytest
from font_files import write_bmfont
from PIL import Image, ImageFont
from templates import (
    SIX_CELLS,
    SIX_FRAMES,
    TIDY,
    facts,
    geometry,
    look,
    picture,
    random_sheet,
    repainted,
    saved,
)

import glsprites as gs
from glsprites.assets.font import Font
from glsprites.assets.sheet import characters_of
from glsprites.cli import main
from glsprites.cli.program import COMMANDS

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "template-v1.png"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command beside six.png and v1.png. Returns its output and its lines of complaint."""
    monkeypatch.chdir(tmp_path)
    saved("six.png", "\n".join(SIX_CELLS.split()[:-1]))
    shutil.copy(VERSION_1, "v1.png")

    def run(command, status=0):
        result = main(shlex.split(command))
        out, err = capsys.readouterr()
        assert result == status, err
        return out, err.splitlines()

    return run


def load(path):
    return gs.Sheet.load(path)


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def write_ttf():
    Path("a.ttf").write_bytes(ImageFont.load_default(10).font_bytes)


def test_the_module_runs_and_passes_on_the_exit_status(tmp_path):
    command = [sys.executable, "-m", "glsprites", "info", str(tmp_path / "gone.png")]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "gone.png" in result.stderr


def test_version(run):
    assert run("--version")[0].startswith("glsprites 0.")


@pytest.mark.parametrize("name", [module.__name__.rpartition(".")[2] for module in COMMANDS])
def test_help_has_an_example(run, name):
    assert f"glsprites {name}" in run(f"{name} --help")[0].partition("example")[2]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "required"),
        ("frobnicate", 2, "invalid choice"),
        ("info gone.png", 1, "gone.png"),
        ("info plain.png", 1, "Sheet.grid"),
        ("info 'two\nlines.png'", 1, "lines.png"),
        ("info six.png --size 3", 1, "TrueType"),
        ("pack six.png", 2, "--out"),
        ("pack six.png -o v1.png", 1, "add --force"),
        ("pack six.png -o a.jpg", 1, "must end in"),
        ("pack six.png -o nowhere/a.png", 1, "a.png: No such file"),
        ("pack six.png -o a.png --columns 0", 2, "at least 1"),
        ("pack six.png -o a.png --anchor feet", 2, "bottom"),
        ("pack six.png -o a.png --anchor nan,1", 2, "X,Y"),
        ("pack v1.png -o a.bmp --anchor center", 1, "soft alpha"),
        ("pack six.png -o six.png -f", 1, "its own source"),
        ("pack '*.png' -o v1.png -f", 1, "its own source"),
        ("pack '*.gif' -o a.png", 2, "nothing matches '*.gif'"),
        ("pack six.png gone.png -o a.png", 1, "gone.png"),
        ("pack six.png v1.png --size 3 -o a.png", 1, "several pictures"),
        ("view six.png -o six.png -f", 1, "its own source"),
        ("font v1.png -o v1.png -f", 1, "its own source"),
        ("info '*.png'", 2, "matches 3 files"),
        ("doctor --gpu -1", 2, "from 0 up"),
        ("unpack six.png -o v1.png", 1, "v1.png"),
        ("compact six.png", 1, "add --force"),
        ("compact plain.png -f", 1, "not a template"),
        ("anchor six.png --to top", 1, "add --force"),
        ("anchor six.png -f", 2, "--to"),
        ("anchor six.png -f --to top --frames 6", 1, "number below 6"),
        ("anchor six.png -f --by 1e9,1e9", 1, "past the limit"),
        ("font -o six.png", 1, "add --force"),
        ("font -o a.png --size 0", 1, "size must be"),
        ("font -o a.png --chars ''", 1, "--chars"),
        ("font -o a.png --chars 歩", 1, "none of the characters"),
        ("font -o a.bmp", 1, "soft alpha"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(run, command, status, message):
    Image.new("RGB", (9, 9)).save("plain.png")
    before = snapshot()
    out, (line,) = run(command, status)
    assert line.startswith("glsprites: error: ") and message in line
    assert (out, snapshot()) == ("", before)


def test_a_warning_is_one_line(run):
    _, (line,) = run("pack six.png -o a.png --anchor center")
    assert line.startswith("glsprites: warning: a.png: a template cannot hold fractional anchors")


def test_info_table(run):
    assert run("info v1.png")[0].splitlines() == [
        "3 frames on one 9x8 picture",
        "",
        "index  name   character  rect     anchor  duration  border",
        "0      idle   A          1,1,3,2  1,2     0.25      1,0,1,1",
        "1      größe  é          6,1,2,2  -1,0    0.1",
        "2             '\\u200b'   1,5,0,2  0,0     0.1",
        "",
        "animation  seconds  frames",
        "blink      0.875    0,1,0",
    ]


def test_info_json(run):
    frames = json.loads(run("info six.png --json")[0])["frames"]
    assert [(tuple(f["rect"]), tuple(f["anchor"])) for f in frames] == SIX_FRAMES


def test_info_and_pack_take_fonts(run):
    write_ttf()
    info = json.loads(run("info a.ttf --size 20 --json")[0])
    assert (info["line_height"], len(info["glyphs"])) == (
        Font.load("a.ttf", size=20).line_height,
        95,
    )
    run("pack a.ttf --size 20 -o a.png")
    assert Font.load("a.png").line_height == info["line_height"]


def test_a_bmfont_in_json_is_a_font(run):
    Image.new("RGBA", (2, 3), "red").save("page.png")
    chars = [{"id": ord("A"), "x": 0, "y": 0, "width": 2, "height": 3, "xadvance": 4}]
    font = {"pages": ["page.png"], "chars": chars, "common": {"lineHeight": 5, "base": 3}}
    Path("font.json").write_text(json.dumps(font))
    glyphs = json.loads(run("info font.json --json")[0])["glyphs"]
    assert glyphs == [{"character": "A", "size": [2, 3], "anchor": [0, 3], "advance": 4}]


@pytest.mark.parametrize("seed", range(10))
def test_unpack_then_pack_loses_nothing(run, seed):
    sheet = random_sheet(seed, rich=True)
    sheet.save_template("a.png")
    assert run("unpack a.png -o parts")[1] == run("pack parts -o b.png")[1] == []
    assert facts(load("b.png")) == facts(sheet)


@pytest.mark.parametrize(
    "commands",
    [
        ["compact v1.png -o a.png"],
        ["pack v1.png -o a.png --anchor 0,0"],
        ["anchor v1.png -o a.png --by 0,0"],
        ["anchor v1.png -o a.png --by 9,9"],
        ["unpack v1.png -o parts", "pack parts -o a.png"],
    ],
)
def test_a_font_keeps_its_characters(run, commands):
    for command in commands:
        run(command)
    assert characters_of(load("a.png")) == "Aé\u200b"
    assert load("a.png").animations == load("v1.png").animations


def test_names_neither_escape_the_folder_nor_collide(run):
    names = ["../up", "/abs", "..", "a\\b", "a/b", "A_B", "x.png", "x", "x", None, "009", "nul"]
    names += ["", "\0\n", "\ud800", "é" * 300, "e\u0301" * 300, ".hidden", "glsprites.json"]
    sheet = gs.Sheet(
        gs.Frame(gs.Texture(np.full((1, 1, 3), index, np.uint8)), name=name)
        for index, name in enumerate(names)
    )
    sheet.save_template("a.png")
    before = snapshot()
    run("unpack a.png -o deep/parts")
    written = [path for path, data in snapshot().items() if data and path not in before]
    assert {path.parent for path in written} == {Path("deep/parts")}
    assert len({path.name.casefold() for path in written}) == len(names) + 1
    assert Path("deep/parts/_nul.png") in written
    assert facts(load("deep/parts")) == facts(sheet)
    assert len(run("info a.png")[0].splitlines()) == 3 + len(names)


def test_pack_takes_several_pictures_and_expands_patterns(run):
    Path("[art]").mkdir()
    for size, name in enumerate(["walk_10", "walk_2", "idle"], 1):
        Image.new("RGB", (size, 1), "red").save(f"[art]/{name}.png")
    run("pack '[art]/walk_*.png' '[art]/idle.png' -o a.png")
    frames = [(frame.name, frame.rect[2]) for frame in load("a.png")]
    assert frames == [("walk_2", 2), ("walk_10", 1), ("idle", 3)]


@pytest.mark.parametrize(
    "command", ["info {}", "compact {} -f", "anchor {} --by 0,0 -f", "unpack {} -o parts -f"]
)
def test_a_pattern_may_stand_for_one_file(run, command):
    assert run(command.format("'v?.p*'")) == run(command.format("v1.png"))


@pytest.mark.skipif(sys.platform == "win32", reason="no name there has a star")
def test_a_files_own_name_is_no_pattern(run):
    shutil.copy("v1.png", "*.png")
    assert run("info '*.png'") == run("info v1.png")


def test_unpack_checks_every_file_before_writing_one(run):
    Path("parts").mkdir()
    Path("parts/005.png").write_bytes(b"mine")
    before = snapshot()
    run("unpack six.png -o parts", 1)
    assert snapshot() == before
    run("unpack six.png -o parts --force")
    assert facts(load("parts")) == facts(load("six.png"))


def test_an_unpacked_folder_may_be_edited(run):
    run("unpack six.png -o parts")
    Image.new("RGB", (5, 6), "red").save("parts/001.png")
    Image.new("RGB", (2, 2), "red").save("parts/new.png")
    assert "1 unlisted pictures, from new.png" in run("pack parts -o a.png")[1][0]
    assert (load("a.png")[1].rect[2:], load("a.png").index("new")) == ((5, 6), 6)
    Path("parts/002.png").unlink()
    assert "lists '002.png', which is not in the folder" in run("info parts", 1)[1][0]


def test_images_added_to_an_unpacked_folder_come_in_natural_order(run):
    run("unpack six.png -o parts")
    for name in ("new_10.png", "new_2.PNG", "new_3.bmp"):
        Image.new("RGB", (2, 2), "red").save(f"parts/{name}")
    run("pack parts -o a.png")
    assert [frame.name for frame in load("a.png")[6:]] == ["new_2", "new_3", "new_10"]


def test_an_index_cannot_name_a_file_outside_its_folder(run):
    Path("parts").mkdir()
    Path("parts/glsprites.json").write_text('{"version": 1, "frames": [{"file": "../six.png"}]}')
    assert "not in the folder" in run("info parts", 1)[1][0]


def roomy_template(rng):
    """Return a template of random cells with random marks, some missing, and art everywhere."""
    xs, ys = (np.cumsum([0, *rng.integers(5, 10, rng.integers(1, 5))]) for _ in "xy")
    art = rng.choice(list("rk.s+"), (ys[-1] + 1, xs[-1] + 1))
    for view, along, levels in [(art, xs, ys), (art.T, ys, xs)]:
        view[levels] = "#"
        for level in levels[:-1]:
            for start, end in zip(along[:-1] + 1, along[1:], strict=True):
                first, last = np.sort(rng.integers(start, end, 2))
                if rng.random() < 0.8:
                    view[level, first : last + 1] = "+"
                if rng.random() < 0.8:
                    anchor = rng.integers(start, end)
                    view[level, anchor] = "A" if view[level, anchor] == "+" else "o"
    art[np.ix_(ys, xs)] = "."
    art[:5, -1] = list(".#o+A")
    return picture("\n".join(map("".join, art)), {".": (1, 2, 3, rng.choice([0, 255]))})


@pytest.mark.parametrize("seed", range(30))
def test_compacting_keeps_the_look_never_grows_and_settles(run, seed):
    original = roomy_template(np.random.default_rng(seed))
    original.save("a.png")
    run("compact a.png -o b.png")
    assert run("compact b.png -o c.png")[1] == []
    assert facts(load("b.png")) == facts(load("a.png"))
    assert np.less_equal(gs.Texture("b.png").size, original.size).all()
    assert Path("c.png").read_bytes() == Path("b.png").read_bytes()


@pytest.mark.parametrize("seed", range(30))
def test_moving_some_anchors_keeps_the_look_of_every_frame(run, seed):
    rng = np.random.default_rng(seed)
    roomy_template(rng).save("a.png")
    frames, (dx, dy) = list(load("a.png")), rng.integers(-9, 10, 2)
    chosen = set(rng.integers(len(frames), size=3))
    for index in chosen:
        x, y = frames[index].anchor
        frames[index] = frames[index].with_anchor((x + dx, y + dy))
    assert run(f"anchor a.png -f --by={dx},{dy} --frames {' '.join(map(str, chosen))}")[1] == []
    assert facts(load("a.png")) == facts(gs.Sheet(frames))


def test_unpack_spares_a_source_that_has_a_frames_name(run):
    shutil.copy("v1.png", "idle.png")
    assert "its own source" in run("unpack idle.png -o . -f", 1)[1][0]


def test_compact_shrinks_keeps_colours_and_reports_paint_left_out(run):
    picture(SIX_CELLS, {".": (1, 2, 3, 255)}).save("a.png")
    _, (warning,) = run("compact a.png -o b.png")
    assert "14 painted pixels, from (7, 1)" in warning
    assert gs.Texture("b.png").size == (1 + 4 + 1 + 3 + 1 + 2 + 1, 1 + 3 + 1 + 4 + 1)
    assert gs.Texture("b.png").pixels[0, 0].tolist() == [1, 2, 3, 255]


@pytest.mark.parametrize(
    ("art", "command"),
    [
        (TIDY.rpartition("\n")[0], "compact a.png -f"),
        (repainted(TIDY, (0, 9, "#")), "compact a.png -f --columns 1"),
        (repainted(TIDY, (1, 3, "r")), "compact a.png -f -o link.png"),
        (repainted(TIDY, (6, 3, "r")), "compact a.png -f"),
        (repainted(TIDY, (6, 3, "r")), "anchor a.png -f --by 1,0 --frames 1"),
    ],
    ids=["canvas too short", "no corner", "outside its extent", "on a wall", "on a marked wall"],
)
def test_an_edit_in_place_never_erases_paint(run, art, command):
    saved("a.png", art)
    Path("link.png").hardlink_to("a.png")
    before = snapshot()
    assert "would be erased" in run(command, 1)[1][-1]
    assert snapshot() == before


def test_paint_on_a_wall_that_stays_does_not_stop_anchor(run):
    saved("a.png", repainted(TIDY, (6, 3, "r")))
    run("anchor a.png -f --by 1,0 --frames 0")
    assert gs.Texture("a.png").pixels[3, 6].tolist() == [200, 30, 30, 255]


@pytest.mark.parametrize(
    "command",
    [
        "pack hero.atlas -o page.png",
        "pack hero.atlas --image six.png -o six.png",
        "pack . -o six.png",
        "unpack hero.atlas -o .",
        "unpack . -o .",
        "view hero.atlas -o page.png",
        "font text.fnt -o 'pagé 1.png'",
    ],
)
def test_no_command_replaces_a_picture_that_its_source_names(run, command):
    Image.new("RGB", (9, 9), "red").save("page.png")
    Path("hero.atlas").write_text("page.png\npage\nbounds:0,0,1,1\n")
    write_bmfont(Path())
    before = snapshot()
    assert "its own source" in run(f"{command} -f", 1)[1][0]
    assert snapshot() == before


def test_a_transparent_key_becomes_a_colour_in_bmp(run):
    picture(SIX_CELLS, {".": (0, 0, 0, 0)}).save("a.png")
    run("anchor a.png --by 0,0 -o a.bmp")
    assert facts(load("a.bmp")) == facts(load("a.png"))


def test_anchor_changes_only_the_marks(run):
    saved("a.png")
    run("anchor a.png --to 0,0 --frames 0 -o b.png")
    assert geometry(load("b.png")) == [((2, 1, 3, 2), (0, 0)), *SIX_FRAMES[1:]]
    changed = (gs.Texture("a.png").pixels != gs.Texture("b.png").pixels).any(axis=2)
    changed[[0, 4]] = changed[:, [0, 6, 10]] = False
    assert not changed.any()


def test_anchor_makes_room_outside_a_cell(run):
    run("anchor v1.png --by=-7,8 --frames blink idle -o a.png")
    before, after = load("v1.png"), load("a.png")
    assert [frame.anchor for frame in after] == [(-6, 10), (-8, 8), (0, 0)]
    assert np.array_equal(look(after[0]), np.roll(look(before[0]), (-8, 7), (0, 1)))


def test_font_glyphs_stand_where_freetype_draws_them(run):
    write_ttf()
    assert run("font a.ttf --size 19 -o a.png")[1] == []
    sheet = load("a.png")
    face = freetype.Face("a.ttf")
    face.set_pixel_sizes(0, 19)
    assert len(sheet) == 96
    for code in range(33, 127):
        face.load_char(chr(code))
        glyph, bitmap = face.glyph, face.glyph.bitmap
        ink = Image.frombytes("L", (bitmap.width, bitmap.rows), bytes(bitmap.buffer))
        expected = Image.new("L", (64, 64))
        expected.paste(ink, (32 + glyph.bitmap_left, 32 - glyph.bitmap_top))
        assert np.array_equal(look(sheet[code - 32])[..., 3], expected), chr(code)
    assert (sheet[0].rect[2], sheet[0].anchor) == (sheet[1].rect[2], sheet[1].anchor)
    assert not sheet[0].pixels.any()


def test_a_font_needs_no_chunk_for_ascii_or_its_line_height(run):
    assert run("font --size 14 --no-antialias -o a.bmp")[1] == []
    font, source = Font.load("a.bmp"), Font.default(14)
    assert (font.line_height, font.baseline) == (source.line_height, source.baseline)
    assert font.measure("iii")[0] < font.measure("WWW")[0]


def test_font_takes_any_characters_and_names_those_it_lacks(run):
    _, (warning,) = run("font --chars 'xy x歩' -o a.png")
    assert "lacks 1 of the characters, from '歩'" in warning
    assert characters_of(load("a.png")) == "xy 歩"
    assert Font.load("a.png").line_height == Font.default().line_height
    assert "cannot hold characters" in run("font --chars xy --no-antialias -o a.gif")[1][0]


def test_an_index_finds_a_file_whose_accents_were_split(run):
    run("unpack v1.png -o parts")
    Path("parts/größe.png").rename("parts/gro\u0308ße.png")
    assert facts(load("parts")) == facts(load("v1.png"))


def test_xml_is_an_atlas_or_a_font_by_its_root(run):
    Image.new("RGBA", (8, 8), "white").save("page.png")
    Path("atlas.xml").write_text(
        '<?xml version="1.0"?><TextureAtlas imagePath="gone.png">'
        '<SubTexture name="font" x="0" y="0" width="2" height="3"/></TextureAtlas>'
    )
    Path("font.xml").write_text(
        '<?xml version="1.0"?><font><common lineHeight="9" base="7"/>'
        '<pages><page id="0" file="page.png"/></pages><chars>'
        '<char id="97" x="0" y="0" width="2" height="3" xoffset="-1" yoffset="4" xadvance="5"/>'
        '</chars><kernings><kerning first="97" second="97" amount="-1"/></kernings></font>'
    )
    run("pack atlas.xml --image page.png -o a.png")
    assert load("a.png")["font"].rect[2:] == (2, 3)
    assert "cannot hold kerning" in run("pack font.xml -o b.png")[1][0]
    assert np.argwhere(look(load("b.png")[0])[..., 3])[0].tolist() == [32 - 3, 32 - 1]
    assert Font.load("b.png").measure("aa") == (10, 9)
