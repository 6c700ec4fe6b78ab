"""What atlas formats have in common: regions on pages, cut into upright frames.

A format's module parses its file into `Page`s. This one finds and decodes the images.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from glsprites.checks.values import Array, Pixels, Point, Rect, Size
from glsprites.errors import AssetError, LimitError
from glsprites.files.arrays import is_array_source
from glsprites.files.bundles import as_path, is_path
from glsprites.files.images import ImageSource, check_source
from glsprites.formats.atlas.polygons import MAX_ROWS, covered, rows_crossed
from glsprites.formats.budget import Budget
from glsprites.formats.faults import blaming, skipping, warn_of_first
from glsprites.formats.gather import gather
from glsprites.formats.locate import Search, find_image
from glsprites.formats.rects import clipped, first_pixel, is_scaled_copy
from glsprites.model.frame import DEFAULT_DURATION, Border, Frame, checked_border
from glsprites.model.texture import Texture, texels

PageImage: TypeAlias = Texture | ImageSource
PageImages: TypeAlias = PageImage | Sequence[PageImage]

MAX_PAGES = 1024

_EMPTY = (0, 0, 0, 0)


@dataclass
class Region:
    """One packed image.

    `stored` is its rectangle as it lies on the page, and `turns` the quarter turns anticlockwise
    that set it upright. `offset` is its upright top left within the untrimmed image, whose size
    is `whole`. `pivot` and `border` are on the untrimmed image too. Of a sprite that was packed as
    a polygon, only `triangles` of the page are its own. `flips` mirror the untrimmed image, in x
    and in y.

    `faults` become warnings. `failure` says why there are no pixels; such a region still becomes a
    frame, so that the others keep their numbers.
    """

    where: str
    name: str | None
    stored: Rect = _EMPTY
    turns: int = 0
    offset: tuple[int, int] = (0, 0)
    whole: Size | None = None
    pivot: Point = (0, 0)
    border: Border | None = None
    duration: float = DEFAULT_DURATION
    triangles: Array | None = None
    flips: tuple[bool, bool] = (False, False)
    faults: list[str] = field(default_factory=list)
    failure: str | None = None

    @property
    def untrimmed_size(self) -> Size:
        """`whole`, or the upright size of a region that was not trimmed."""
        return self.whole or turned(self.stored, self.turns)[2:]

    def named(self, name: str) -> "Region":
        """Return the same image under another name."""
        return replace(self, name=name, faults=[])

    def set_pivot(self, across: float, down: float) -> None:
        """Put the pivot at fractions of the untrimmed image's sides."""
        width, height = self.untrimmed_size
        self.pivot = _pixels(across, width), _pixels(down, height)

    def fail(self, message: str) -> None:
        """Leave the region without pixels."""
        self.stored, self.failure = _EMPTY, message
        self.faults.append(f"{message}; the frame is empty")

    @contextmanager
    def essential(self) -> Iterator[None]:
        """Read fields that the pixels depend on. A bad one leaves the region without any."""
        try:
            yield
        except AssetError as error:
            self.fail(str(error))

    def optional(self, outcome: str) -> AbstractContextManager[None]:
        """Read fields that the region can do without. A bad one is a fault with `outcome`."""
        return skipping(outcome, self.faults.append)


@dataclass
class Page:
    """An image as the file `description` names it, and the regions on it.

    `size` is the image's when it was packed. With `stretches`, the format's own engine fits the
    regions to an image that has been resized since.
    """

    description: Path
    image: str
    regions: list[Region] = field(default_factory=list)
    premultiplied: bool = False
    size: Size = (0, 0)
    stretches: bool = False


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
        raise LimitError(f"{path}: past the limit of {MAX_PAGES:,} pages")


def cut_frames(
    path: Path, pages: list[Page], images: PageImages | None, budget: Budget
) -> list[Frame]:
    """Return a frame for each region, in order. `images` stand in for those the pages name."""
    if not any(page.regions for page in pages):
        raise AssetError(f"{path}: the file lists no frames")
    check_page_count(path, len(pages))
    sources = _found(pages) if images is None else _given(path, pages, images)
    used = [(page, source) for page, source in zip(pages, sources, strict=True) if page.regions]
    for _, source in used:
        if is_path(source):
            budget.spend_image(as_path(source))
    faults: list[str] = []
    placed: list[tuple[Region, Texture]] = []
    for page, source in used:
        texture = source if isinstance(source, Texture) else Texture(source)
        if page.premultiplied:
            texture = Texture(_straight(texels(texture)), filter=texture.filter)
        faults += _allow_for_resizing(page, texture)
        for region in page.regions:
            _clip(region, texture.size)
            placed.append((region, texture))
    regions = [region for region, _ in placed]
    if all(region.failure for region in regions):
        raise AssetError(regions[0].failure)
    places = _upright_places(placed, budget)
    frames = [_frame(region, *place) for region, place in zip(regions, places, strict=True)]
    warn_of_first(path, faults + [fault for region in regions for fault in region.faults])
    return frames


def _pixels(fraction: float, side: int) -> float:
    """Return a fraction of a side in pixels. Fractions have six digits: 0.333333 of 48 is 16."""
    exact = fraction * side
    tidy = round(exact * 2) / 2
    return tidy if abs(tidy - exact) <= side * 1e-6 else exact


def _found(pages: list[Page]) -> list[PageImage]:
    """Return each page's file. That of a page without regions is neither sought nor read."""
    uses, search = Counter(page.description for page in pages), Search()
    return [
        find_image(
            page.description, page.image, own_stem=uses[page.description] == 1, search=search
        )
        if page.regions
        else page.image
        for page in pages
    ]


def listed(images: Any) -> list[Any]:
    """Return an `image` argument, which is one image or one for each page, as a list."""
    is_one = isinstance(images, str | bytes) or is_array_source(images) or hasattr(images, "read")
    return list(images) if isinstance(images, Iterable) and not is_one else [images]


def _given(path: Path, pages: list[Page], images: PageImages) -> list[PageImage]:
    given = listed(images)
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


def _allow_for_resizing(page: Page, texture: Texture) -> list[str]:
    """Return a fault if the image seems resized, and scale the regions if the format does so."""
    width, height = page.size
    if page.size == texture.size or min(page.size) <= 0:
        return []
    right = max(region.stored[0] + region.stored[2] for region in page.regions)
    bottom = max(region.stored[1] + region.stored[3] for region in page.regions)
    if right > width or bottom > height:  # The file was edited, and its size was not.
        return []
    alpha = texels(texture)[..., 3]
    grown = texture.width >= width and texture.height >= height
    if grown and not alpha[height:].any() and not alpha[:, width:].any():  # It was only padded.
        return []
    outcome = "the frames are cut where the file says, and may be wrong"
    if page.stretches and is_scaled_copy(texture.size, page.size):
        outcome = "the frames are scaled to match"
        for region in page.regions:
            _scale(region, texture.width / width)
    return [
        f"{page.description}: the image {page.image!r} is {texture.width}x{texture.height}, but "
        f"was packed at {width}x{height}; {outcome}"
    ]


def _scale(region: Region, factor: float) -> None:
    def scaled(*lengths: float) -> list[int]:
        return [first_pixel(length * factor) for length in lengths]

    x, y, width, height = region.stored
    left, top, right, bottom = scaled(x, y, x + width, y + height)
    across, down, whole_width, whole_height = scaled(*region.offset, *region.untrimmed_size)
    region.stored = left, top, right - left, bottom - top
    region.offset, region.whole = (across, down), (whole_width, whole_height)
    if region.border:
        left, top, right, bottom = scaled(*region.border)
        region.border = left, top, right, bottom


def _clip(region: Region, size: Size) -> None:
    """Cut a region down to its page, and keep what is left in its place in the untrimmed image."""
    x, y, width, height = region.stored
    if not width or not height or (kept := clipped(region.stored, size)) == region.stored:
        return
    fault = f"{region.where}: the rectangle {region.stored} leaves its {size[0]}x{size[1]} image"
    if kept is None:
        region.fail(fault)
        return
    left, top = kept[0] - x, kept[1] - y
    lost = [left, top, width - left - kept[2], height - top - kept[3]]
    # Each anticlockwise turn brings the next side round to the left.
    left, top = lost[region.turns], lost[(region.turns + 1) % 4]
    region.whole = region.untrimmed_size
    region.stored, region.offset = kept, (region.offset[0] + left, region.offset[1] + top)
    region.faults.append(f"{fault}; the part outside is cut off")


def _upright_places(
    placed: list[tuple[Region, Texture]], budget: Budget
) -> list[tuple[Texture, Rect]]:
    """Leave regions on their pages, but copy each distinct turned, flipped or nested one."""
    places: list[tuple[Texture, Rect]] = []
    users: dict[tuple[Any, ...], list[int]] = {}
    for index, (region, texture) in enumerate(placed):
        _, _, width, height = region.stored
        if not width or not height:  # Packers give an empty image any position.
            places.append((texture, _EMPTY))
            continue
        places.append((texture, region.stored))
        if region.turns or any(region.flips) or region.triangles is not None:
            key = texture, region.stored, region.turns, region.flips, id(region.triangles)
            users.setdefault(key, []).append(index)
    distinct = [placed[indexes[0]] for indexes in users.values()]
    for region, _ in distinct:
        budget.spend_pixels(region.stored[2] * region.stored[3])
        if region.triangles is not None:
            _, rows = rows_crossed(region.triangles, region.stored)
            budget.spend(int(rows.sum()), MAX_ROWS, "rows of pixels in all its triangles")
    upright = [_own_pixels(region, texture) for region, texture in distinct]
    for ((page, *_), indexes), (copy, rect) in zip(users.items(), gather(upright), strict=True):
        copy.filter = page.filter
        for index in indexes:
            places[index] = (copy, rect)
    return places


def _own_pixels(region: Region, texture: Texture) -> Pixels:
    x, y, width, height = region.stored
    pixels = texels(texture)[y : y + height, x : x + width]
    if region.triangles is not None:
        pixels = pixels * covered(region.triangles, region.stored)[..., None]
    across, down = (-1 if is_flipped else 1 for is_flipped in region.flips)
    return np.rot90(pixels, region.turns)[::down, ::across]


def _frame(region: Region, texture: Texture, rect: Rect) -> Frame:
    (left, top), (width, height) = region.offset, region.untrimmed_size
    left = width - left - rect[2] if region.flips[0] else left
    top = height - top - rect[3] if region.flips[1] else top
    untrimmed = (-left, -top, width, height)
    if region.name and "\N{REPLACEMENT CHARACTER}" in region.name:
        region.faults.append(f"{region.where}: the name is not UTF-8, so some letters are lost")
    border = None
    if region.border and not region.failure:
        try:
            border = checked_border(region.border, untrimmed)
        except ValueError as error:
            region.faults.append(f"{region.where}: {error}; the frame has none")
    with blaming(region.where):
        return Frame(
            texture,
            rect,
            (region.pivot[0] - left, region.pivot[1] - top),
            name=region.name,
            duration=region.duration,
            untrimmed=untrimmed,
            border=border,
        )
