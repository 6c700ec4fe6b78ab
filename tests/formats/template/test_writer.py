import os

import numpy as np
import pytest
from PIL import Image
from templates import COLORS, facts, random_sheet

import glsprites as gs

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def block(color="r", size=(3, 3), anchor=(0, 0), **notes):
    return gs.Frame(gs.Texture(Image.new("RGBA", size, COLORS[color])), None, anchor, **notes)


@pytest.mark.parametrize("seed", range(40))
def test_png_holds_everything(tmp_path, seed):
    sheet = random_sheet(seed, rich=True)
    sheet.save_template(tmp_path / "a.png", columns=[None, 1, 3, 20][seed % 4])
    assert facts(gs.Sheet.load(tmp_path / "a.png")) == facts(sheet)


@pytest.mark.parametrize("name", ["a.png", "a.BMP", "a.gif"])
@pytest.mark.parametrize("seed", range(15))
def test_plain_sheets_need_no_chunk(tmp_path, seed, name):
    sheet = random_sheet(seed, rich=False)
    sheet.save_template(tmp_path / name)
    assert b"glsprites" not in (tmp_path / name).read_bytes()
    assert facts(gs.Sheet.load(tmp_path / name)) == facts(sheet)


def test_cells_span_their_frames_and_anchors_and_no_more(tmp_path):
    frames = [block(), block(anchor=(-2, 3)), block(size=(4, 1)), block(anchor=(2, 2))]
    gs.Sheet(frames).save_template(tmp_path / "a.png", columns=2)
    assert gs.Texture(tmp_path / "a.png").size == (1 + 4 + 1 + 5 + 1, 1 + 4 + 1 + 3 + 1)


def test_one_pixel_still_has_room_for_the_control_colours(tmp_path):
    sheet = gs.Sheet([block(size=(1, 1))])
    sheet.save_template(tmp_path / "a.bmp")
    assert gs.Texture(tmp_path / "a.bmp").size == (3, 5)
    assert facts(gs.Sheet.load(tmp_path / "a.bmp")) == facts(sheet)


def test_control_colours_are_not_in_the_art(tmp_path):
    teal = gs.Frame(gs.Texture(Image.new("RGB", (1, 1), "teal")))
    gs.Sheet([*map(block, ".#o+A"), teal]).save_template(tmp_path / "a.png")
    controls = {tuple(color) for color in gs.Texture(tmp_path / "a.png").pixels[:5, -1].tolist()}
    assert len(controls - {*COLORS.values(), (0, 128, 128, 255)}) == 5


def test_a_file_whose_editor_dropped_the_chunk_still_loads(tmp_path):
    gs.Sheet([block(name="a", anchor=(1, 3))] * 3).save_template(tmp_path / "a.png", columns=2)
    Image.fromarray(gs.Texture(tmp_path / "a.png").pixels).save(tmp_path / "a.png")
    sheet = gs.Sheet.load(tmp_path / "a.png")
    assert [(f.name, f.anchor) for f in sheet] == [(None, (1, 3))] * 3 + [(None, (0, 0))]


def test_fractional_anchors_are_rounded_with_a_warning_at_the_call(tmp_path):
    with pytest.warns(UserWarning, match=r"fractional.*frame 1's \(1.5, -0.5\) is now") as caught:
        gs.Sheet([block(), block(anchor=(1.5, -0.5))]).save_template(tmp_path / "a.png")
    assert caught[0].filename == __file__
    assert gs.Sheet.load(tmp_path / "a.png")[1].anchor == (2, 0)


@pytest.mark.parametrize(
    ("frame", "lost"),
    [
        (block(name="a"), "names"),
        (block(duration=2), "durations"),
        (block(border=(1, 1, 1, 1)), "nine-slice borders"),
        (block(untrimmed=(0, 0, 9, 9)), "untrimmed sizes"),
        (gs.Frame(block().texture, (0, 0, 0, 2)), "sizes of zero"),
    ],
)
def test_notes_that_bmp_cannot_hold_are_named(tmp_path, frame, lost):
    with pytest.warns(UserWarning, match=f"BMP cannot hold {lost}; save as PNG"):
        gs.Sheet([frame]).save_template(tmp_path / "a.bmp")


def test_padding_outside_png_is_reported(tmp_path):
    with pytest.warns(UserWarning, match="GIF cannot hold the frame count"):
        gs.Sheet([block()] * 3).save_template(tmp_path / "a.gif", columns=2)


def colorful(count):
    pixels = np.full((1, count, 3), 7, np.uint8)
    pixels[..., 0] = np.arange(count)
    return gs.Frame(gs.Texture(pixels))


def test_gif_holds_251_colours_exactly(tmp_path):
    gs.Sheet([colorful(251)]).save_template(tmp_path / "a.gif")
    assert np.array_equal(gs.Sheet.load(tmp_path / "a.gif")[0].pixels, colorful(251).pixels)


@pytest.mark.parametrize(
    ("frames", "name", "message"),
    [
        ([block(), block("s")], "a.bmp", "frame 1 has soft alpha, which BMP cannot hold"),
        ([block("s", anchor=(0.5, 0))], "a.gif", "frame 0 has soft alpha, which GIF cannot hold"),
        ([colorful(252)], "a.gif", "GIF holds 256 colours"),
        ([block(size=(70_000, 1))], "a.gif", "65535 pixels a side"),
        ([block()], "a.jpg", r"must end in \.png, \.bmp, \.gif"),
        ([block(anchor=(-1e14, 1e14))], "a.png", "past the limit.*distant anchor"),
        ([block(anchor=(2e7, 0), size=(1, 1))], "a.png", "past the limit"),
        ([], "a.png", "at least one frame"),
    ],
)
def test_a_refusal_leaves_the_old_file_alone(tmp_path, frames, name, message):
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(ValueError, match=message):
        gs.Sheet(frames).save_template(tmp_path / name)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("columns", [0, 1.5, 10**12])
def test_bad_columns_are_refused(tmp_path, columns):
    with pytest.raises(ValueError, match=r"columns must|holds up to"):
        gs.Sheet([block()]).save_template(tmp_path / "a.png", columns=columns)


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def half_write(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.png").write_bytes(b"old")
    monkeypatch.setattr(type(tmp_path), "write_bytes", half_write)
    with pytest.raises(OSError, match=r"No space.*a\.png"):
        gs.Sheet([block()]).save_template(tmp_path / "a.png")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere.*a\.png"):
        gs.Sheet([block()]).save_template(tmp_path / "nowhere" / "a.png")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
def test_links_and_permissions_are_kept(tmp_path):
    (tmp_path / "real.png").touch(0o640)
    (tmp_path / "link.png").symlink_to("real.png")
    gs.Sheet([block()]).save_template(tmp_path / "link.png")
    assert (tmp_path / "link.png").is_symlink()
    assert (tmp_path / "real.png").stat().st_mode & 0o777 == 0o640
    assert len(gs.Sheet.load(tmp_path / "real.png")) == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_renderer_draws_a_saved_sheet_the_same_despite_rounding(tmp_path, seed):
    rng = np.random.default_rng(seed)
    sheet = gs.Sheet(
        frame.with_anchor(rng.integers(-20, 50, 2) / 4 if index else (2.5, -1.5))
        for index, frame in enumerate(random_sheet(seed, rich=True))
    )
    with pytest.warns(UserWarning, match="fractional anchors"):
        sheet.save_template(tmp_path / "a.png")
    positions, frames = rng.integers(0, 64, (60, 2)), np.arange(60) % len(sheet)
    pictures = []
    with gs.Device.headless((64, 64)) as device:
        manager = gs.SpriteManager(device)
        for version in (sheet, gs.Sheet.load(tmp_path / "a.png")):
            manager.draw_many(version, positions, frames, shadow_depth=2)
            manager.finish_draw(clear=(0, 0, 0, 0))
            pictures.append(device.read())
    assert pictures[0].any()
    assert np.array_equal(*pictures)


@pytest.mark.parametrize(
    ("animation", "error"), [(gs.Animation([1]), IndexError), ([0], TypeError)]
)
def test_an_animation_that_could_not_be_loaded_is_not_saved(tmp_path, animation, error):
    sheet = gs.Sheet([block(name="kept")])
    sheet.animations["late"] = animation
    with pytest.raises(error, match="animation 'late'"):
        sheet.save_template(tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()
