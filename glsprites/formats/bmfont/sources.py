"""Finds a BMFont's pages: image files, or regions of a libGDX atlas, as in a skin."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import TypeAlias

import numpy as np

from glsprites.checks.values import Size
from glsprites.errors import AssetError
from glsprites.files.bundles import as_path, is_path
from glsprites.files.images import ImageSource, open_image
from glsprites.formats.atlas.libgdx import parse_libgdx
from glsprites.formats.atlas.regions import Page, cut_frames
from glsprites.formats.budget import Budget
from glsprites.formats.locate import find_image
from glsprites.formats.rects import clipped
from glsprites.model.frame import Frame, composed, frame_texels
from glsprites.model.texture import Filter, Picture, Texture, texels

FontImage: TypeAlias = Texture | Frame | ImageSource
FontImages: TypeAlias = FontImage | Sequence[FontImage]

_ATLAS_ENDINGS = (".atlas", ".atlas.txt", ".pack")


@dataclass(frozen=True)
class InAtlas:
    """A page of an atlas, with only the region that is a font's page."""

    page: Page

    @property
    def size(self) -> Size:
        return self.page.regions[0].untrimmed_size

    @property
    def file(self) -> Path:
        return find_image(self.page.description, self.page.image)


class PageFinder:
    """Finds the pages of the font at `path`, which has `count` pages of the `stated` size."""

    def __init__(self, path: Path, count: int, stated: Size) -> None:
        self._path = path
        self._alone = count == 1
        self._stated = stated

    def find(self, named: str, index: int) -> Path | InAtlas:
        """Return the first candidate of the stated size, or else the likeliest.

        Fonts are often copied for another resolution, or packed, and still name their old page.
        """
        files = []
        for file in self._files(named):
            with open_image(file) as image:
                if image.size == self._stated:
                    return file
            files.append(file)
        regions = list(self._regions(named, index))
        if exact := [region for region in regions if region.size == self._stated]:
            return exact[0]
        # The atlas's whole image may have the font's name, but glyphs are placed in the region.
        if regions and (not files or files[0] == regions[0].file):
            return regions[0]
        if files:
            return files[0]
        try:
            return find_image(self._path, named, own_stem=self._alone)
        except AssetError as error:
            raise AssetError(f"{error}; nor is it a region of a libGDX atlas there") from None

    def _files(self, named: str) -> Iterator[Path]:
        for name in (named, "") if self._alone else (named,):
            with suppress(AssetError):
                yield find_image(self._path, name, own_stem=self._alone)

    def _regions(self, named: str, index: int) -> Iterator[InAtlas]:
        """A skin names the region after the font's file, and a packer after the page's."""
        own = [self._path.stem] * self._alone + [f"{self._path.stem}_{index}"]
        for name in [*own, PureWindowsPath(named).stem]:
            yield from self._atlas_regions.get(_key(name), [])

    @cached_property
    def _atlas_regions(self) -> dict[str, list[InAtlas]]:
        found: dict[str, list[InAtlas]] = {}
        budget = Budget(self._path)
        for file in sorted(self._path.parent.iterdir(), key=lambda file: file.name):
            if file.name.lower().endswith(_ATLAS_ENDINGS) and file.is_file():
                with suppress(AssetError):  # It may have nothing to do with the font.
                    for page in parse_libgdx(file, budget)[0]:
                        for region in page.regions:
                            alone = InAtlas(replace(page, regions=[region]))
                            found.setdefault(_key(region.name or ""), []).append(alone)
        return found


def _key(name: str) -> str:
    """Return a region's name without case, and without the folder that it was packed from."""
    return composed(name).casefold().rpartition("/")[2]


def count_page(source: FontImage | InAtlas, budget: Budget) -> None:
    """Count the pixels that a page will take, without decoding it."""
    if isinstance(source, InAtlas):
        budget.spend_pixels(source.size[0] * source.size[1])
    elif is_path(source):
        budget.spend_image(as_path(source))


def load_page(source: FontImage | InAtlas, filter: Filter, budget: Budget) -> Texture:
    """Return a texture of the font's own, with any margins that a packer trimmed put back."""
    if isinstance(source, InAtlas):
        [source] = cut_frames(source.page.description, [source.page], None, budget)
    if isinstance(source, Picture):
        return Texture(texels(source), filter=filter)
    if not isinstance(source, Frame):
        return Texture(source, filter=filter)
    left, top, width, height = source.untrimmed
    pixels = np.zeros((max(height, 1), max(width, 1), 4), np.uint8)
    if kept := clipped((-left, -top, *source.rect[2:]), (width, height)):
        x, y, across, down = kept
        inside = frame_texels(source)[y + top :, x + left :]
        pixels[y : y + down, x : x + across] = inside[:down, :across]
    return Texture(pixels, filter=filter)
