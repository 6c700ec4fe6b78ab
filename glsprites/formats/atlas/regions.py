"""What atlas formats have in common: regions on pages, cut into upright frames.

A format's module parses its file into `Page`s. This one finds and decodes the images.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np

from glsprites.checks.values import Pixels, Point, Rect, Size
from glsprites.errors import AssetError
from glsprites.files.images import ImageSource, check_source
from glsprites.formats.budget import Budget
from glsprites.formats.gather import gather
from glsprites.formats.locate import find_image
from glsprites.model.frame import DEFAULT_DURATION, Border, Frame
from glsprites.model.texture import Texture, texels

PageImage: TypeAlias = Texture | ImageSource
PageImages: TypeAlias = PageImage | Sequence[PageImage]

MAX_PAGES = 1024


@dataclass
class Region:
    """One packed image.

    `stored` is its rectangle as it lies on the page, and `turns` the quarter turns anticlockwise
    that set it upright. `offset` is its upright top left within the untrimmed image, whose size
    is `whole`. `pivot` and `border` are on the untrimmed image too.
    """

    where: str
    name: str | None
    stored: Rect
    turns: int = 0
    offset: tuple[int, int] = (0, 0)
    whole: Size | None = None
    pivot: Point = (0, 0)
    border: Border | None = None
    duration: float = DEFAULT_DURATION

    @property
    def untrimmed_size(self) -> Size:
        """`whole`, or the upright size of a region that was not trimmed."""
        return self.whole or turned(self.stored, self.turns)[2:]


@dataclass
class Page:
    """An image as the file `description` names it, and the regions on it."""

    description: Path
    image: str
    regions: list[Region] = field(default_factory=list)
    premultiplied: bool = False


def turned(rect: Rect, turns: int) -> Rect:
    """Return `rect` with its sides swapped after an odd number of quarter turns."""
    x, y, width, height = rect
    return (x, y, height, width) if turns % 2 else rect


def border_around(centre: Rect, size: Size) -> Border:
    """Return the nine-slice border that leaves `centre`, as far as it lies in an image."""
    x, y, width, height = centre
    left, right = (min(max(edge, 0), size[0]) for edge in (x, x + width))
    top, bottom = (min(max(edge, 0), size[1]) for edge in (y, y + height))
    return left, top, size[0] - right, size[1] - bottom


def check_page_count(path: Path, count: int) -> None:
    """Refuse an atlas of more than `MAX_PAGES`."""
    if count > MAX_PAGES:
        raise AssetError(f"{path}: past the limit of {MAX_PAGES:,} pages")


def cut_frames(
    path: Path, pages: list[Page], images: PageImages | None, budget: Budget
) -> list[Frame]:
    """Return a frame for each region, in order. `images` stand in for those the pages name."""
    if not any(page.regions for page in pages):
        raise AssetError(f"{path}: the file lists no frames")
    check_page_count(path, len(pages))
    sources = _found(pages) if images is None else _given(path, pages, images)
    for source in sources:
        if isinstance(source, str | os.PathLike):
            budget.spend_image(Path(source))
    placed: list[tuple[Region, Texture]] = []
    for page, source in zip(pages, sources, strict=True):
        texture = source if isinstance(source, Texture) else Texture(source)
        if page.premultiplied:
            texture = Texture(_straight(texels(texture)), filter=texture.filter)
        placed += ((region, texture) for region in page.regions)
    places = _upright_places(placed, budget)
    return [_frame(region, *place) for (region, _), place in zip(placed, places, strict=True)]


def _found(pages: list[Page]) -> list[PageImage]:
    descriptions = [page.description for page in pages]
    return [
        find_image(page.description, page.image, own_stem=descriptions.count(page.description) == 1)
        for page in pages
    ]


def _given(path: Path, pages: list[Page], images: PageImages) -> list[PageImage]:
    if isinstance(images, Sequence) and not isinstance(images, str | bytes):
        given = list(images)
    else:
        given = [images]
    for image in given:
        if not isinstance(image, Texture):
            check_source(image)
    if len(given) != len(pages):
        names = ", ".join(repr(page.image) for page in pages)
        raise AssetError(
            f"{path}: image must give one image for each page ({names}): "
            f"{len(pages)}, not {len(given)}"
        )
    return given


def _straight(premultiplied: Pixels) -> Pixels:
    levels = np.arange(256)
    table = np.rint(levels * 255 / levels.clip(1)[:, None]).clip(0, 255).astype(np.uint8)
    pixels = premultiplied.copy()
    pixels[..., :3] = table[premultiplied[..., 3:], premultiplied[..., :3]]
    return pixels


def _upright_places(
    placed: list[tuple[Region, Texture]], budget: Budget
) -> list[tuple[Texture, Rect]]:
    """Leave upright regions on their pages, and copy each distinct turned one to a new texture."""
    places: list[tuple[Texture, Rect]] = []
    users: dict[tuple[Texture, Rect, int], list[int]] = {}
    for index, (region, texture) in enumerate(placed):
        x, y, width, height = region.stored
        if not width or not height:  # Packers give an empty image any position.
            places.append((texture, (0, 0, 0, 0)))
            continue
        if not (0 <= x < x + width <= texture.width and 0 <= y < y + height <= texture.height):
            raise AssetError(
                f"{region.where}: the rectangle {region.stored} leaves its "
                f"{texture.width}x{texture.height} image"
            )
        places.append((texture, region.stored))
        if region.turns:
            users.setdefault((texture, region.stored, region.turns), []).append(index)
    budget.spend_pixels(sum(width * height for _, (_, _, width, height), _ in users))
    upright = [
        np.rot90(texels(texture)[y : y + height, x : x + width], turns)
        for texture, (x, y, width, height), turns in users
    ]
    for ((page, _, _), indexes), (copy, rect) in zip(users.items(), gather(upright), strict=True):
        copy.filter = page.filter
        for index in indexes:
            places[index] = (copy, rect)
    return places


def _frame(region: Region, texture: Texture, rect: Rect) -> Frame:
    left, top = region.offset
    try:
        return Frame(
            texture,
            rect,
            (region.pivot[0] - left, region.pivot[1] - top),
            name=region.name,
            duration=region.duration,
            untrimmed=(-left, -top, *region.untrimmed_size),
            border=region.border,
        )
    except ValueError as error:
        raise AssetError(f"{region.where}: {error}") from None
