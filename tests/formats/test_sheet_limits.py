"""Files past a limit are refused by a process that may use 1 GB."""

import os
import struct
import subprocess
import sys

import pytest
from PIL import Image
from sheet_files import aseprite, save, xywh

from glsprites.formats.budget import MAX_FRAMES
from glsprites.formats.parsing import MAX_FILE_BYTES, MAX_PARTS

LOAD = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from glsprites import AssetError, Sheet
for path in sys.argv[1:]:
    try:
        print(Sheet.load(path))
    except AssetError as error:
        print(error)
"""


def gif(path, side, count):
    frame = b"," + struct.pack("<4HB", 0, 0, 1, 1, 0) + b"\2\2\x44\1\0"
    path.write_bytes(b"GIF89a" + struct.pack("<HH3x", side, side) + frame * count + b";")
    return path


def too_many(folder):
    many = MAX_FRAMES + 1
    yield save(folder / "big.json", " " * (MAX_FILE_BYTES + 1)), "32 MiB"
    yield save(folder / "parts.json", "[" + "[]," * MAX_PARTS + "0]"), "2,000,000 parts"
    yield save(folder / "parts.xml", "<a>" + "<b/>" * MAX_PARTS + "</a>"), "2,000,000 parts"
    yield save(folder / "frames.json", {"frames": [{}] * many}), "65,536 frames"
    xml = "<TextureAtlas>" + "<SubTexture/>" * many + "</TextureAtlas>"
    yield save(folder / "frames.xml", xml), "65,536 frames"
    yield save(folder / "frames.atlas", "p.png\n" + "a\nbounds:0,0,1,1\n" * many), "65,536 frames"
    yield gif(folder / "frames.gif", 1, many), "65,536 frames"
    yield save(folder / "pages.atlas", "p.png\n\n" * 1025), "1,024 pages"
    tag = {"name": "spin", "from": 0, "to": 3, "repeat": "4000000000"}
    yield aseprite(folder, frameTags=[tag]), "262,144 steps"


def too_large(folder):
    limit = "134,217,728 pixels"
    (folder / "loose").mkdir()
    for name in "abc":
        gif(folder / "loose" / f"{name}.gif", 8192, 1)
    yield folder / "loose", limit
    yield gif(folder / "pixels.gif", 4096, 9), limit
    yield save(folder / "pixels.atlas", "loose/a.gif\na\nbounds:0,0,1,1\n\n" * 3), limit
    Image.new("1", (1000, 1000)).save(folder / "turned.png")
    frames = [{"frame": xywh(x, 0, 800, 800), "rotated": True} for x in range(200)]
    frames += [{"frame": xywh(0, y, 800, 800), "rotated": True} for y in range(200)]
    yield save(folder / "turned.json", {"frames": frames}), limit


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize("cases", [too_many, too_large])
def test_refusals_need_little_memory(tmp_path, cases):
    paths, limits = zip(*cases(tmp_path), strict=True)
    result = subprocess.run(
        [sys.executable, "-c", LOAD, *paths],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stderr
    for path, limit, line in zip(paths, limits, result.stdout.splitlines(), strict=True):
        assert line.startswith(str(path))
        assert f"past the limit of {limit}" in line
