"""Writes one small animation in each atlas format, packed as that format's own tools would.

Every pose has a marker on `PIVOT`, and differs from the others in size, trim and rotation.
"""

import json
import plistlib
from typing import NamedTuple

import numpy as np
from PIL import Image

PIVOT = (6, 8)
MARKER = (255, 0, 255, 255)
CLOCKWISE, ANTICLOCKWISE = Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_90


class Pose(NamedTuple):
    whole: tuple[int, int]
    kept: tuple[int, int, int, int]
    rotated: bool


POSES = [
    Pose((12, 16), (0, 0, 12, 16), False),
    Pose((12, 16), (2, 5, 7, 4), True),
    Pose((24, 10), (5, 1, 3, 8), False),
    Pose((8, 20), (1, 3, 6, 15), True),
]
NAMES = [f"walk_{index}" for index in range(len(POSES))]


def original(index):
    """Return a pose as the artist drew it."""
    (width, height), (x, y, w, h), _ = POSES[index]
    pixels = np.zeros((height, width, 4), np.uint8)
    pixels[y : y + h, x : x + w] = np.random.default_rng(index).integers(1, 250, (h, w, 4))
    pixels[y : y + h, x : x + w, 3] = 255
    pixels[PIVOT[::-1]] = MARKER
    return pixels


def restored(frame):
    """Return a frame's pixels with the trimmed margins put back."""
    left, top, width, height = frame.untrimmed
    image = Image.new("RGBA", (width, height))
    image.paste(Image.fromarray(frame.pixels), (-left, -top))
    return np.array(image)


def save_page(path, turn):
    """Save the trimmed poses with pose `i` at `(1 + 20 * i, 2)`."""
    page = Image.new("RGBA", (84, 22))
    for index, (_, (x, y, w, h), rotated) in enumerate(POSES):
        kept = Image.fromarray(original(index)).crop((x, y, x + w, y + h))
        page.paste(kept.transpose(turn) if rotated and turn else kept, (1 + 20 * index, 2))
    page.save(path)


def xywh(*values):
    return dict(zip("xywh", values, strict=False))


def json_frames():
    return {
        NAMES[index]: {
            "frame": xywh(1 + 20 * index, 2, *kept[2:]),
            "rotated": rotated,
            "trimmed": kept[2:] != whole,
            "spriteSourceSize": xywh(*kept),
            "sourceSize": {"w": whole[0], "h": whole[1]},
            "pivot": xywh(round(PIVOT[0] / whole[0], 6), round(PIVOT[1] / whole[1], 6)),
        }
        for index, (whole, kept, rotated) in enumerate(POSES)
    }


def as_array(frames):
    return [{"filename": name, **fields} for name, fields in frames.items()]


def save(path, content):
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    path.write_text(text, encoding="utf-8")
    return path


def texturepacker_hash(folder):
    save_page(folder / "page.png", CLOCKWISE)
    meta = {"image": "page.png", "related_multi_packs": ["hero.json"]}
    data = {"frames": json_frames(), "animations": {"walk": NAMES}, "meta": meta}
    return save(folder / "hero.json", data)


def texturepacker_array(folder):
    save_page(folder / "page.png", CLOCKWISE)
    data = {"frames": as_array(json_frames()), "meta": {"image": "page.png"}}
    return save(folder / "hero.json", data)


def phaser(folder):
    save_page(folder / "page.png", CLOCKWISE)
    frames = as_array(json_frames())
    pages = [{"image": "page.png", "frames": part} for part in (frames[:2], frames[2:])]
    return save(folder / "hero.json", {"textures": pages})


def aseprite(folder, **meta):
    """Written with an inner padding of one pixel, and 100, 200, 300 and 400 ms."""
    save_page(folder / "page.png", None)
    frames = json_frames()
    for index, fields in enumerate(frames.values()):
        x, y, w, h = fields["frame"].values()
        del fields["pivot"]
        fields |= {"frame": xywh(x - 1, y - 1, w + 2, h + 2), "rotated": False}
        fields["duration"] = 100 * (index + 1)
    key = {"frame": 0, "bounds": xywh(2, 3, 5, 6), "pivot": xywh(4, 5), "center": xywh(1, 1, 2, 2)}
    meta = {
        "app": "https://www.aseprite.org/",
        "image": "page.png",
        "frameTags": [{"name": "walk", "from": 0, "to": 3, "direction": "forward", "repeat": "1"}],
        "slices": [{"name": "body", "keys": [key]}],
    } | meta
    return save(folder / "hero.json", {"frames": frames, "meta": meta})


def starling(folder):
    """Written as Adobe Animate does, with a pivot on the first frame alone."""
    save_page(folder / "page.png", CLOCKWISE)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<TextureAtlas imagePath="page.png">']
    for index, ((width, height), (x, y, w, h), rotated) in enumerate(POSES):
        sides = (
            f'width="{h}" height="{w}" rotated="true"' if rotated else f'width="{w}" height="{h}"'
        )
        pivot = "" if index else f' pivotX="{PIVOT[0]}" pivotY="{PIVOT[1]}"'
        lines.append(
            f'<SubTexture name="{NAMES[index]}" x="{1 + 20 * index}" y="2" {sides}{pivot} '
            f'frameX="{-x}" frameY="{-y}" frameWidth="{width}" frameHeight="{height}"/>'
        )
    return save(folder / "hero.xml", "\n".join([*lines, "</TextureAtlas>\n"]))


def libgdx_old(folder):
    save_page(folder / "page.png", ANTICLOCKWISE)
    text = "\npage.png\nsize: 84,22\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n"
    for index, ((width, height), (x, y, w, h), rotated) in enumerate(POSES):
        text += (
            f"walk\n  rotate: {str(rotated).lower()}\n  xy: {1 + 20 * index}, 2\n  size: {w}, {h}\n"
            f"  orig: {width}, {height}\n  offset: {x}, {height - y - h}\n  index: {index}\n"
        )
    return save(folder / "hero.atlas", text)


def libgdx_new(folder):
    save_page(folder / "page.png", ANTICLOCKWISE)
    text = "page.png\nsize:84,22\n"
    for index, ((width, height), (x, y, w, h), rotated) in enumerate(POSES):
        text += f"walk\nindex:{index}\nbounds:{1 + 20 * index},2,{w},{h}\n"
        text += f"offsets:{x},{height - y - h},{width},{height}\n" * ((w, h) != (width, height))
        text += "rotate:true\n" * rotated
    return save(folder / "hero.atlas", text)


def plist(folder, format=2, form=plistlib.FMT_XML):
    """Offsets are between centres, with y up. Format 0 cannot say that a frame is rotated."""
    save_page(folder / "page.png", CLOCKWISE if format else None)
    frames = {}
    for index, ((width, height), (x, y, w, h), rotated) in enumerate(POSES):
        left, across, up = 1 + 20 * index, x + (w - width) / 2, (height - h) / 2 - y
        rect, offset = f"{{{{{left},2}},{{{w},{h}}}}}", f"{{{across},{up}}}"
        whole = f"{{{width}, {height}}}"
        frames[NAMES[index]] = [
            {"x": left, "y": 2, "width": w, "height": h, "offsetX": across, "offsetY": up}
            | {"originalWidth": width, "originalHeight": height},
            {"frame": rect, "offset": offset, "sourceSize": whole, "rotated": rotated},
            {"textureRect": rect, "spriteSize": f"{{{w},{h}}}", "spriteOffset": offset}
            | {"spriteSourceSize": whole, "textureRotated": rotated, "aliases": []},
        ][(0, 1, 1, 2)[format]]
    root = {"frames": frames, "metadata": {"format": format, "textureFileName": "page.png"}}
    (folder / "hero.plist").write_bytes(plistlib.dumps(root, fmt=form))
    return folder / "hero.plist"


WITH_PIVOTS = [texturepacker_hash, texturepacker_array, phaser, aseprite, starling]
WRITERS = [*WITH_PIVOTS, libgdx_old, libgdx_new, plist]


def summary(sheet):
    """Return all that a sheet shows, in a form that compares by value."""
    frames = [
        (f.name, f.anchor, f.untrimmed, f.border, f.duration, f.pixels.tolist()) for f in sheet
    ]
    return frames, sheet.animations
