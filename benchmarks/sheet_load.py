"""Times `Sheet.load` on 1,000 and on 10,000 frames of 8x8 pixels, in each format.

A ratio near 10 means that load time grows in line with the frame count.

Run: python benchmarks/sheet_load.py
"""

import json
import plistlib
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import glsprites as gs

COUNTS, SIDE, ACROSS, ROUNDS = (1_000, 10_000), 8, 100, 3


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def cells(folder, count):
    """Save a page, and return each frame's name, corner and whether it is rotated."""
    Image.fromarray(noise(count // ACROSS * SIDE, ACROSS * SIDE, 4)).save(folder / "sheet.png")
    return [(f"f{i}", i % ACROSS * SIDE, i // ACROSS * SIDE, i % 2 == 1) for i in range(count)]


def write(path, text):
    path.write_text(text)
    return path


def json_frame(x, y, **more):
    return {
        "frame": {"x": x, "y": y, "w": SIDE, "h": SIDE},
        "spriteSourceSize": {"x": 1, "y": 2, "w": SIDE, "h": SIDE},
        "sourceSize": {"w": 12, "h": 12},
        **more,
    }


def aseprite(folder, count):
    frames = {name: json_frame(x, y, duration=80) for name, x, y, _ in cells(folder, count)}
    tags = [{"name": f"t{i}", "from": i, "to": i + 9} for i in range(0, count, 10)]
    return write(folder / "sheet.json", json.dumps({"frames": frames, "meta": {"frameTags": tags}}))


def texturepacker(folder, count):
    frames = {name: json_frame(x, y, rotated=turn) for name, x, y, turn in cells(folder, count)}
    animations = {f"a{i}": [f"f{j}" for j in range(i, i + 10)] for i in range(0, count, 10)}
    return write(folder / "sheet.json", json.dumps({"frames": frames, "animations": animations}))


def starling(folder, count):
    body = "".join(
        f'<SubTexture name="{name}" x="{x}" y="{y}" width="{SIDE}" height="{SIDE}" '
        f'rotated="{str(turn).lower()}"/>\n'
        for name, x, y, turn in cells(folder, count)
    )
    return write(folder / "sheet.xml", f"<TextureAtlas>{body}</TextureAtlas>")


def libgdx(folder, count):
    body = "".join(
        f"a{i // 10}\nindex:{i % 10}\nbounds:{x},{y},{SIDE},{SIDE}\nrotate:{str(turn).lower()}\n"
        for i, (_, x, y, turn) in enumerate(cells(folder, count))
    )
    return write(folder / "sheet.atlas", f"sheet.png\n{body}")


def plist(folder, count):
    frames = {
        name: {"frame": f"{{{{{x},{y}}},{{{SIDE},{SIDE}}}}}", "rotated": turn}
        for name, x, y, turn in cells(folder, count)
    }
    return write(folder / "sheet.plist", plistlib.dumps({"frames": frames}).decode())


def gif(folder, count):
    first, *rest = map(Image.fromarray, noise(count, SIDE, SIDE))
    first.save(folder / "sheet.gif", save_all=True, append_images=rest, duration=80)
    return folder / "sheet.gif"


def images(folder, count):
    for index, pixels in enumerate(noise(count, SIDE, SIDE, 4)):
        Image.fromarray(pixels).save(folder / f"f{index}.png")
    return folder


def best_seconds(make, count):
    with tempfile.TemporaryDirectory() as folder:
        path = make(Path(folder), count)
        times = []
        for _ in range(ROUNDS):
            start = time.process_time()
            frames = len(gs.Sheet.load(path))
            times.append(time.process_time() - start)
    if frames != count:
        raise SystemExit(f"{make.__name__}: loaded {frames} frames of {count}")
    return min(times)


def main():
    print(f"{'CPU time':14}{COUNTS[0]:>9,}{COUNTS[1]:>10,}  ratio")
    for make in (aseprite, texturepacker, starling, libgdx, plist, gif, images):
        few, many = (best_seconds(make, count) for count in COUNTS)
        print(f"{make.__name__:14}{few * 1e3:6.0f} ms{many * 1e3:7.0f} ms{many / few:7.1f}")


if __name__ == "__main__":
    main()
