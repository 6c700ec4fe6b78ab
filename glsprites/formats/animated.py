"""Animated GIF, PNG and WebP: a frame for each picture that a viewer would show."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import Blend, Disposal, PngImageFile

from glsprites.assets.animation import Animation
from glsprites.assets.frame import DEFAULT_DURATION, Frame
from glsprites.assets.images import open_image, to_rgba
from glsprites.formats.budget import Budget
from glsprites.formats.contents import SheetContents
from glsprites.formats.files import read_bytes
from glsprites.formats.gather import gather
from glsprites.values import Pixels

_GIF_BLOCK = re.compile(rb"[!,;]")


def is_animated(path: Path) -> bool:
    """Tell whether an image file holds an animation of more than one frame."""
    with open_image(path) as image:
        if image.format == "GIF":
            sizes = _gif_frames(read_bytes(path))
            return next(sizes, None) is not None and next(sizes, None) is not None
        return image.format in ("PNG", "WEBP") and getattr(image, "n_frames", 1) > 1


def read_animated(path: Path) -> SheetContents:
    """Read every frame, and one animation of them all named `"default"`."""
    images, durations = [], []
    with open_image(path) as image:
        count = _checked_count(path, image)
        is_apng = isinstance(image, PngImageFile) and "loop" in image.info
        for pixels in (_apng_pictures if is_apng else _pictures)(image, count):
            images.append(pixels)
            # Viewers show a frame that has no delay for a tenth of a second.
            durations.append(image.info.get("duration", 0) / 1000 or DEFAULT_DURATION)
        animation = Animation(range(len(images)), durations)
    frames = [
        Frame(*place, duration=duration)
        for place, duration in zip(gather(images), durations, strict=True)
    ]
    return SheetContents(frames, {"default": animation})


def _checked_count(path: Path, image: Image.Image) -> int:
    """Return the number of frames, once it is known that they are within the limits."""
    budget = Budget(path)
    if image.format == "GIF":
        for pixels in _gif_frames(read_bytes(path)):
            budget.spend_frames(1)
            budget.spend_pixels(pixels)
        return int(getattr(image, "n_frames", 1))
    count: int = getattr(image, "n_frames", 1)
    budget.spend_frames(count)
    budget.spend_pixels(count * image.width * image.height)
    return count


def _gif_frames(data: bytes) -> Iterator[int]:
    """Yield each GIF frame's pixel count, without decoding.

    A GIF does not state its length, and Pillow widens the canvas for a frame that leaves it.
    """

    def past_palette(at: int, flags: int) -> int:
        return at + (6 << (flags & 7) if flags & 0x80 else 0)

    width, height, flags = struct.unpack_from("<HHB", data, 6)
    at = past_palette(13, flags)
    while (block := _GIF_BLOCK.search(data, at)) and block[0] != b";":
        at = block.end()
        if block[0] == b",":
            x, y, across, down, flags = struct.unpack_from("<4HB", data, at)
            width, height = max(width, x + across), max(height, y + down)
            yield width * height
            at = past_palette(at + 9, flags)
        at += 1
        while at < len(data) and data[at]:
            at += data[at] + 1


def _pictures(image: Image.Image, count: int) -> Iterator[Pixels]:
    for index in range(count):
        image.seek(index)
        yield to_rgba(image)


def _apng_pictures(image: Image.Image, count: int) -> Iterator[Pixels]:
    """Compose an APNG's patches here, since Pillow's own blending darkens translucent pixels."""
    canvas = Image.new("RGBA", image.size)
    for index in range(bool(image.info.get("default_image")), count):
        image.seek(index)
        vars(image)["blend_op"] = Blend.OP_SOURCE
        box = image.info.get("bbox", (0, 0, *image.size))
        patch = Image.fromarray(to_rgba(image)).crop(box)
        before = canvas.crop(box)
        is_over = image.info.get("blend") == Blend.OP_OVER
        canvas.paste(Image.alpha_composite(before, patch) if is_over else patch, box)
        yield np.array(canvas)
        if image.info.get("disposal") == Disposal.OP_BACKGROUND:
            canvas.paste((0, 0, 0, 0), box)
        elif image.info.get("disposal") == Disposal.OP_PREVIOUS:
            canvas.paste(before, box)
