"""`glsprites view`, headless and in a window, and what the other commands make of a map."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from aseprite_files import cel, layer, sprite
from PIL import Image, ImageColor, ImageFont
from x11 import screenshot, until, xdotool

import glsprites as gs
from glsprites.cli import main, view
from glsprites.cli.viewer import paint
from glsprites.cli.viewer.screen import BAR_HEIGHT, Screen
from glsprites.cli.viewer.sheet import SheetBoard
from glsprites.cli.viewer.watch import Watched

RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"
TMX = """<?xml version="1.0"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
 <properties><property name="music" value="café"/></properties>
 <tileset firstgid="1" name="blocks" tilewidth="8" tileheight="8" tilecount="2" columns="2">
  <image source="../art/blocks.png" width="16" height="8"/>
  <tile id="0"><animation>
   <frame tileid="0" duration="500"/><frame tileid="1" duration="500"/>
  </animation></tile>
 </tileset>
 <layer name="floor" width="3" height="2"><data encoding="csv">1,0,0,0,0,2</data></layer>
 <objectgroup name="doors" visible="0"><object id="7" name="exit" x="8" y="4"/></objectgroup>
</map>"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def block(color, size=(8, 8), **options):
    return gs.Frame(gs.Texture(Image.new("RGBA", size, color)), **options)


def save_blocks(*colors):
    Path("art").mkdir(exist_ok=True)
    Image.fromarray(np.hstack([block(color).pixels for color in colors])).save("art/blocks.png")


def save_map(name="maps/level.tmx", text=TMX):
    save_blocks(RED, GREEN)
    Path("maps").mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def mask(picture, color):
    return (picture[..., :3] == ImageColor.getrgb(color)).all(axis=2)


def box(picture, color):
    """Return the rectangle round all the pixels of a colour, or None."""
    found = Image.fromarray(mask(picture, color)).getbbox()
    return found and (*found[:2], found[2] - found[0], found[3] - found[1])


def viewed(source, *options):
    if isinstance(source, gs.Sheet):
        source.save_template("sheet.png")
        source = "sheet.png"
    assert main(["view", str(source), "--out", "out.png", "--force", *options]) == 0
    return gs.Texture("out.png").pixels


@pytest.mark.parametrize("anchor", [(0, 0), (3, 2), (4, 7), (-3, -2)])
def test_one_frame_is_magnified_inside_its_extent_with_a_cross_on_its_anchor(anchor):
    picture = viewed(gs.Sheet([block(RED, (8, 6), anchor=anchor)]))
    x, y, width, height = box(picture, RED)
    assert (width, height) == (8 * 16, 6 * 16)
    assert box(picture, paint.EXTENT) == (x - 1, y - 1, width + 2, height + 2)
    assert box(picture, paint.ANCHOR) == (x + 16 * anchor[0] - 4, y + 16 * anchor[1] - 4, 9, 9)


def test_an_animation_shows_the_frame_of_its_time():
    sheet = gs.Sheet([block(RED), block(GREEN)], animations={"go": gs.Animation([0, 1], 0.5)})
    for time, twice, once in [("0.4", RED, GREEN), ("0.6", GREEN, RED)]:
        picture = viewed(sheet, "--time", time)
        assert mask(picture, twice).sum() == 2 * mask(picture, once).sum() > 0


def test_names_show_even_if_long_or_not_ascii():
    names = ["é", "è", "walk_" * 40 + "1", "walk_" * 40 + "2"]
    pictures = {viewed(gs.Sheet([block(RED, name=name)])).tobytes() for name in names}
    assert len(pictures) == len(names)


def test_a_huge_frame_is_reduced_and_the_tiny_ones_are_not():
    picture = viewed(gs.Sheet([block(RED), block(BLUE, (1080, 1920)), block(GREEN)]))
    assert box(picture, RED)[2:] == box(picture, GREEN)[2:] == (128, 128)
    assert box(picture, BLUE)[2:] == (72, 128)


def test_reduced_art_shows_the_mean_of_its_stripes(monkeypatch):
    stripes = np.tile(np.array([200, 0, 0, 0], np.uint8), (2048, 512))
    picture = viewed(gs.Sheet([block(RED), gs.Frame(gs.Texture(stripes)), block(GREEN)]))
    assert mask(picture, "#323232").sum() > 120 * 120
    Image.fromarray(stripes).save("sky.png")
    layer = '<imagelayer><image source="sky.png"/></imagelayer>'
    grid = 'orientation="orthogonal" width="8" height="8" tilewidth="256" tileheight="256"'
    Path("sky.tmx").write_text(f"<map {grid}>{layer}</map>")
    monkeypatch.setattr(view, "LARGEST_SIDE", 256 + BAR_HEIGHT)
    assert mask(viewed("sky.tmx"), "#323232").sum() > 250 * 250


def test_of_4096_frames_only_those_in_view_are_drawn_and_the_last_can_be_found():
    board = SheetBoard(gs.Sheet([block(RED)] * 4095 + [block(GREEN)]), view.ROOM)
    assert 1 < board.bounds[2] / board.bounds[3] < 2
    with gs.Device.headless((300, 300)) as device:
        manager, last = gs.SpriteManager(device), board.layout.corners[-1] + 5
        Screen(paint.Painter(manager), "", gs.Camera(last), 0).draw_board(board, device.size)
        assert manager.finish_draw().quads < 1000
        assert box(device.read(), GREEN)[2:] == (32, 32)
    assert board.look_at(last)[0].startswith("#4095")


def test_a_picture_past_the_limit_is_reduced_with_a_warning(monkeypatch, capsys):
    monkeypatch.setattr(view, "LARGEST_SIDE", 500)
    picture = viewed(gs.Sheet([block(RED)] * 99 + [block(GREEN)]))
    assert max(picture.shape) <= 500 and box(picture, GREEN)
    assert "reduced" in capsys.readouterr().err


def test_a_truetype_font_shows_its_glyphs_without_a_templates_warnings(capsys):
    Path("a.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    picture = viewed("a.ttf", "--size", "20")
    assert mask(picture, paint.ANCHOR).sum() == 95 * 17
    assert capsys.readouterr().err == ""


def test_real_files_of_every_kind(corpus, capsys):
    patterns = ["tiled/*/*.tm[xj]", "bmfont/des*/*.xml", "libgdx/new*/*.atlas", "gif/anim.gif"]
    for path in [path for pattern in patterns for path in corpus.glob(pattern)]:
        assert main(["info", str(path), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)
        assert len(np.unique(viewed(path)[BAR_HEIGHT:].view("<u4"))) > 2
        capsys.readouterr()


def test_a_map_is_drawn_whole_and_animated():
    picture = viewed(save_map())
    assert (box(picture, RED), box(picture, GREEN)) == ((0, 28, 8, 8), (16, 36, 8, 8))
    assert not box(picture, paint.ANCHOR)
    assert box(viewed("maps/level.tmx", "--time", "0.7"), GREEN) == (0, 28, 24, 16)


@pytest.mark.parametrize(
    ("layout", "outline"), [("orthogonal", (20, 48, 31, 11)), ("isometric", (80, 48, 41, 21))]
)
def test_a_maps_shapes_are_outlined_where_they_lie(layout, outline):
    text = f"""<map orientation="{layout}" width="9" height="9" tilewidth="20" tileheight="10">
    <objectgroup><object x="20" y="20" width="30" height="10"/></objectgroup></map>"""
    picture = viewed(save_map(text=text))
    assert np.allclose(box(picture, paint.EXTENT), outline, atol=3)


def test_info_lists_a_map(capsys):
    assert main(["info", save_map()]) == 0
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines() if line] == [
        "orthogonal map, 3x2 cells of 8x8 pixels, 2 layers",
        *("property value", "music café", "tileset tiles animated", "blocks 2 1"),
        *("layer kind count visible", "floor tiles 2", "doors objects 1 False"),
        *("object name layer shape position", "7 exit doors rectangle 8,4"),
    ]
    assert main(["info", "maps/level.tmx", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["bounds"], facts["objects"][0]["position"]) == ([0, 0, 24, 16], [8, 4])


def test_a_map_is_known_in_utf_16(capsys):
    Path(save_map()).with_suffix(".xml").write_text(TMX, "utf-16")
    assert main(["info", "maps/level.xml"]) == 0
    assert capsys.readouterr().out.startswith("orthogonal map, 3x2 cells")


JSON_MAP = json.dumps(
    {"height": 1, "layers": [], "note": " " * 2000, "tileheight": 8}
    | {"tilesets": [], "tilewidth": 8, "width": 1}
)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.TMX", TMX), ("a.xml", "\ufeff" + TMX), ("a.json", JSON_MAP), ("a.tmj", JSON_MAP)],
    ids=["tmx", "xml", "json", "tmj"],
)
def test_a_map_is_known_by_any_name_and_is_no_sheet(name, text, capsys):
    path = save_map(f"maps/{name}", text)
    assert main(["info", path]) == 0 and "orthogonal map" in capsys.readouterr().out
    for command in ("pack", "unpack"):
        assert main([command, path, "--out", "new.png"]) == 1
        assert "a Tiled map, not a sheet" in capsys.readouterr().err
    assert not Path("new.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gone.png", "gone.png: No such file"),
        ("maps/level.tmx --out art/blocks.png --force", "its own source"),
        ("art --out maps/old.png", "--force"),
        ("maps/level.tmx --out a.jpg", "must end in .png"),
        ("maps/level.tmx --size 3", "do not apply"),
        ("maps/level.tmx --time nan", "--time"),
        ("art/blocks.png", "template"),
    ],
)
def test_bad_input_is_one_line(arguments, message, capsys):
    save_map()
    Path("maps/old.png").touch()
    assert main(["view", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def settled(watched):
    watched.poll()
    watched.poll()
    return watched.value


def test_a_picture_in_another_folder_is_watched_through_breakage_and_absence():
    path = save_map()
    watched = Watched(lambda: gs.TileMap.load(path))
    first, picture = watched.value, Path("art/blocks.png")
    assert settled(watched) is first
    for spoil in (lambda: picture.write_bytes(picture.read_bytes()[:50]), picture.unlink):
        spoil()
        assert settled(watched) is first and "blocks.png" in watched.error
    save_blocks(BLUE, BLUE)
    watched.poll()
    assert watched.value is first  # The save may not be over.
    assert box(settled(watched).sheet[0].pixels, BLUE) and watched.error is None


def test_a_new_picture_in_a_folder_is_noticed():
    save_blocks(RED)
    watched = Watched(lambda: gs.Sheet.load("art"))
    until(
        lambda: Path("tick").touch() or Path("tick").stat().st_mtime > Path("art").stat().st_mtime
    )
    shutil.copy("art/blocks.png", "art/more.png")
    assert len(settled(watched)) == 2


@pytest.fixture
def window(display, need):
    """Open a file in the viewer, and give a function that finds a colour in the window."""
    need(shutil.which("xdotool"), "xdotool")

    @contextmanager
    def window(path):
        with subprocess.Popen([sys.executable, "-m", "glsprites", "view", path]) as process:
            try:
                found = xdotool("search", "--sync", "--onlyvisible", "--name", " - glsprites$")
                xdotool("windowmove", found.strip(), 0, 0, "mousemove", 5, 5)
                yield lambda color: box(screenshot(0, 0, *view.SIZE), color)
                xdotool("key", "Escape")
                assert process.wait(30) == 0
            finally:
                process.kill()

    return window


def test_the_window_plays_reloads_and_survives_a_broken_save(window):
    def save(color):
        frames = [block(color), block(GREEN)]
        gs.Sheet(frames, animations={"go": gs.Animation([0, 1], 0.3)}).save_template("a.png")

    save(RED)
    with window("a.png") as find:
        heights = set()
        until(lambda: heights.add((find(RED) or [0] * 4)[3]) or len(heights - {0}) > 1)
        Path("a.png").write_bytes(Path("a.png").read_bytes()[:-90])
        until(lambda: find(paint.ERROR))
        assert find(RED)
        save(BLUE)
        until(lambda: find(BLUE))
        assert not find(RED) and not find(paint.ERROR)
        xdotool("key", "m")
        until(lambda: not find(paint.ANCHOR))


def test_the_window_follows_an_aseprite_file_as_it_is_saved(window):
    def save(color):
        pixels = np.array(Image.new("RGBA", (8, 8), color))
        Path("a.aseprite").write_bytes(sprite((8, 8), [layer(), cel(0, pixels)]))

    save(RED)
    with window("a.aseprite") as find:
        until(lambda: find(RED))
        save(BLUE)
        until(lambda: find(BLUE) and not find(RED))


def test_the_window_pans_and_zooms_a_map(window):
    with window(save_map(text=TMX.replace("1,0,0,0,0,2", "0,2,0,0,0,0"))) as find:
        x, y, side, _ = home = until(lambda: find(GREEN))
        assert side == 8 * 44
        xdotool("mousemove", x, y + side, "click", 5, "click", 5)
        until(lambda: find(GREEN) == (x, y + side - 8 * 24, 8 * 24, 8 * 24))
        _, y, side, _ = find(GREEN)
        xdotool("mousedown", 1)  # It takes hold at its next frame, which a nudge shows.
        until(lambda: xdotool("mousemove_relative", 0, 1) or find(GREEN)[1] > y)
        xdotool("mousemove_relative", 30, 0)
        until(lambda: find(GREEN)[::2] == (x + 30, side))
        xdotool("mouseup", 1, "key", "Left")
        until(lambda: find(GREEN)[0] > x + 30)
        xdotool("key", "Home")
        until(lambda: find(GREEN) == home)
