import struct

import numpy as np
import pytest
from PIL import Image

from glsprites import AssetError, Sheet

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def save_frames(path, rows, **options):
    first, *rest = (Image.fromarray(np.array([row], np.uint8)) for row in rows)
    first.save(path, save_all=True, append_images=rest, **options)
    return path


def shown(path):
    return [frame.pixels[0].tolist() for frame in Sheet.load(path)]


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.apng", "a.WEBP"])
def test_frames_and_delays(tmp_path, name):
    rows = [[RED, RED], [GREEN, RED], [GREEN, BLUE]]
    path = save_frames(tmp_path / name, rows, duration=[10, 250, 70], lossless=True)
    sheet = Sheet.load(path)
    assert shown(path) == rows
    assert [frame.duration for frame in sheet] == [0.01, 0.25, 0.07]
    assert sheet.animations["default"].indexes == (0, 1, 2)
    assert sheet.animations["default"].duration == pytest.approx(0.33)
    assert len({frame.texture for frame in sheet}) == 1


def gif(path, *dots):
    """Write a 2x1 GIF of one-pixel frames, each `(x, palette index, disposal)`, with no delays."""
    data = b"GIF89a\2\0\1\0\x81\0\0" + bytes(RED[:3] + GREEN[:3] + BLUE[:3] + CLEAR[:3])
    for x, index, disposal in dots:
        data += b"!\xf9\4" + bytes([disposal << 2, 0, 0, 0, 0])
        data += b"," + struct.pack("<4HB2BHB", x, 0, 1, 1, 0, 2, 2, 4 | index << 3 | 5 << 6, 0)
    path.write_bytes(data + b";")
    return path


@pytest.mark.parametrize(("disposal", "left"), [(0, GREEN), (1, GREEN), (2, CLEAR), (3, RED)])
def test_gif_disposal(tmp_path, disposal, left):
    path = gif(tmp_path / "a.gif", (0, 0, 1), (0, 1, disposal), (1, 2, 1))
    assert shown(path) == [[RED, CLEAR], [GREEN, CLEAR], [left, BLUE]]


def test_a_gif_frame_off_the_canvas_is_clipped_and_no_delay_is_a_tenth(tmp_path):
    path = gif(tmp_path / "a.gif", (0, 0, 1), (60000, 1, 2))
    assert shown(path) == [[RED, CLEAR]] * 2
    assert Sheet.load(path).animations["default"].durations == (0.1, 0.1)


def test_a_single_frame_loads_when_the_format_is_named(tmp_path):
    assert len(Sheet.load(gif(tmp_path / "a.gif", (0, 0, 1)), format="animated")) == 1


def test_an_apng_blends_translucent_pixels_source_over(tmp_path):
    veil = [0, 0, 255, 128]
    path = save_frames(tmp_path / "a.png", [[RED, CLEAR], [veil, veil]], blend=1)
    assert shown(path)[1] == [[127, 0, 128, 255], veil]


def test_an_apngs_poster_is_no_frame(tmp_path):
    path = save_frames(tmp_path / "a.png", [[RED], [GREEN], [BLUE]], default_image=True)
    assert shown(path) == [[GREEN], [BLUE]]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_a_cut_off_file_gives_the_frames_before_the_cut(tmp_path, name, count):
    path = save_frames(tmp_path / name, np.random.default_rng(0).integers(0, 256, (count, 200, 3)))
    whole = shown(path)
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.warns(UserWarning, match=f"{name}: .*the frames from {count - 1} on are left out"):
        assert shown(path) == whole[:-1]


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_a_file_with_no_whole_frame_is_refused(tmp_path, name):
    path = save_frames(tmp_path / name, np.random.default_rng(0).integers(0, 256, (3, 999, 3)))
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(AssetError, match=name):
        Sheet.load(path)
