"""Animated GIF, PNG and WebP: a frame for each picture that a viewer would show."""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import Blend, Disposal

from glsprites.checks.values import Pixels
from glsprites.errors import AssetError, LimitError
from glsprites.files.images import open_image, read_pixels, to_rgba
from glsprites.formats.budget import Budget
from glsprites.formats.faults import blaming, warn
from glsprites.formats.gather import gather
from glsprites.formats.gif import gif_images
from glsprites.model.animation import Animation
from glsprites.model.frame import DEFAULT_DURATION, Frame
from glsprites.model.sheet import SheetContents

_GIF_DISPOSALS = {2: Disposal.OP_BACKGROUND, 3: Disposal.OP_PREVIOUS}


class _Patch(NamedTuple):
    """What one step paints on the canvas, for how long, and what becomes of it afterwards."""

    pixels: Pixels
    corner: tuple[int, int]
    delay: float
    blends: bool
    disposal: int | None


def is_animated(path: Path) -> bool:
    """Tell whether an image file holds an animation of more than one frame."""
    with open_image(path) as image:
        return has_more_frames(path, image)


def has_more_frames(path: Path, image: Image.Image) -> bool:
    """Tell the same as `is_animated`, of a file that is open as `image`."""
    if image.format == "GIF":
        return len(list(islice(gif_images(path), 2))) > 1
    return image.format in ("PNG", "WEBP") and getattr(image, "n_frames", 1) > 1


def read_animated(path: Path) -> SheetContents:
    """Read every frame, and one animation of them all named `"default"`.

    Like a viewer, it stops at a damaged frame, since the later ones build on it.
    """
    pictures: list[Pixels] = []
    durations: list[float] = []
    try:
        with open_image(path) as image:
            canvas = Image.new("RGBA", image.size)
            for patch in (_gif_patches if image.format == "GIF" else _patches)(path, image):
                pictures.append(_show(canvas, patch))
                # Viewers show a frame that has no delay for a tenth of a second.
                durations.append(patch.delay or DEFAULT_DURATION)
    except AssetError as error:
        if not pictures or isinstance(error, LimitError):
            raise
        warn(f"{error}; the frames from {len(pictures)} on are left out")
    with blaming(str(path)):
        animation = Animation(range(len(pictures)), durations)
    frames = [
        Frame(*place, duration=duration)
        for place, duration in zip(gather(pictures), durations, strict=True)
    ]
    return SheetContents(frames, {"default": animation})


def _show(canvas: Image.Image, patch: _Patch) -> Pixels:
    """Return the canvas with `patch` on it, and leave the canvas ready for the next."""
    x, y = patch.corner
    painted = Image.fromarray(patch.pixels)
    box = (x, y, x + painted.width, y + painted.height)
    before = canvas.crop(box)
    canvas.paste(Image.alpha_composite(before, painted) if patch.blends else painted, box)
    picture = np.array(canvas)
    if patch.disposal == Disposal.OP_BACKGROUND:
        canvas.paste((0, 0, 0, 0), box)
    elif patch.disposal == Disposal.OP_PREVIOUS:
        canvas.paste(before, box)
    return picture


def _gif_patches(path: Path, image: Image.Image) -> Iterator[_Patch]:
    budget = Budget(path)
    for (_, _, width, height), *_ in gif_images(path):
        budget.spend_frames(1)
        budget.spend_pixels(max(width * height, image.width * image.height))
    for index, ((x, y, width, height), delay, disposal, data) in enumerate(gif_images(path)):
        if data is None:
            raise AssetError(f"{path}: frame {index}: the GIF is cut off")
        file = io.BytesIO(data)
        file.name = f"{path}: frame {index}"
        pixels = read_pixels(file) if width and height else np.zeros((1, 1, 4), np.uint8)
        yield _Patch(pixels, (x, y), delay, True, _GIF_DISPOSALS.get(disposal))


def _patches(path: Path, image: Image.Image) -> Iterator[_Patch]:
    """Yield an APNG's patches, or the whole pictures of any other format."""
    count = getattr(image, "n_frames", 1)
    budget = Budget(path)
    budget.spend_frames(count)
    budget.spend_pixels(count * image.width * image.height)
    for index in range(bool(image.info.get("default_image")), count):
        image.seek(index)
        # Pillow's own blending of an APNG gives translucent pixels the wrong alpha.
        vars(image)["blend_op"] = Blend.OP_SOURCE
        pixels = to_rgba(image)
        info = image.info
        left, top, right, bottom = info.get("bbox", (0, 0, *image.size))
        yield _Patch(
            pixels[top:bottom, left:right],
            (left, top),
            info.get("duration", 0) / 1000,
            info.get("blend") == Blend.OP_OVER,
            info.get("disposal"),
        )
