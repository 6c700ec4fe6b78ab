"""AngelCode's BMFont: what its records mean, whichever way they were spelled."""

from collections.abc import Iterable
from pathlib import Path

from glsprites.checks.values import Size
from glsprites.errors import AssetError
from glsprites.formats.atlas.regions import listed
from glsprites.formats.bmfont.characters import Character, codec_of, read_characters, read_pairs
from glsprites.formats.bmfont.distances import DistanceField
from glsprites.formats.bmfont.pages import Page
from glsprites.formats.bmfont.records import read_records
from glsprites.formats.bmfont.sources import (
    FontImage,
    FontImages,
    InAtlas,
    PageFinder,
    count_page,
    load_page,
)
from glsprites.formats.budget import Budget
from glsprites.formats.entry import Entry
from glsprites.formats.faults import blaming, warn_of_first
from glsprites.formats.rects import clipped, is_scaled_copy
from glsprites.model.face import BitmapFace, Glyph
from glsprites.model.frame import Frame
from glsprites.model.texture import Filter


def read_bmfont(path: Path, filter: Filter, images: FontImages | None) -> BitmapFace:
    """Read a description and its pages, or `images` in their place."""
    records = read_records(path)
    nothing = Entry({}, str(path))
    common, codec = next(records["common"], nothing), codec_of(next(records["info"], nothing))
    errors: list[str] = []
    characters = read_characters(records["char"], codec, errors)
    if not characters:
        raise AssetError(errors[0] if errors else f"{path}: not a BMFont: it has no 'char' records")
    pairs = read_pairs(records["kerning"], codec, errors)
    faults = [f"{error}; it is left out" for error in errors]
    distances = next(records["distanceField"], nothing)

    inked = [each for each in characters.values() if each.rect]
    line_height = _line_height(path, common, inked, faults)
    face = BitmapFace(line_height, common.optional_integer("base", line_height), filter, {}, pairs)
    stated = common.optional_integer("scaleW", 0), common.optional_integer("scaleH", 0)
    used = {each.page for each in inked}
    sources = _sources(path, _page_names(records["page"], used), used, stated, images)
    budget = Budget(path)
    for source in [*sources.values()] * 2:  # A page may need a whitened copy.
        count_page(source, budget)
    field = DistanceField(distances) if distances.fields else None
    pages = {
        n: Page(load_page(each, filter, budget), common, budget, field)
        for n, each in sources.items()
    }
    faults += _resized_pages(path, pages, stated, inked)

    face.glyphs = _glyphs(characters, pages, face.baseline, Budget(path), faults)
    warn_of_first(path, faults)
    return face


def _line_height(path: Path, common: Entry, inked: Iterable[Character], faults: list[str]) -> int:
    if (stated := common.optional_integer("lineHeight", 0)) >= 1:
        return stated
    lowest = max([1, *(each.offset[1] + each.rect[3] for each in inked if each.rect)])
    faults.append(f"{path}: it has no usable 'lineHeight'; lines are as tall as its glyphs")
    return lowest


def _page_names(pages: Iterable[Entry], used: set[int]) -> dict[int, str]:
    """Return each page's file. Engines that take one page need no name for it, nor its number."""
    names = {
        page.optional_integer("id", index): page.optional_text("file")
        for index, page in enumerate(pages)
    } or {0: ""}
    return dict(zip(used, names.values(), strict=True)) if len(names) == len(used) == 1 else names


def _sources(
    path: Path, names: dict[int, str], used: set[int], stated: Size, images: FontImages | None
) -> dict[int, FontImage | InAtlas]:
    """Return the source of each page that has a glyph on it."""
    numbers = sorted(names)
    if images is None:
        finder = PageFinder(path, len(names), stated)
        return {n: finder.find(names[n], index) for index, n in enumerate(numbers) if n in used}
    given = listed(images)
    if len(given) != len(names):
        raise ValueError(f"{path} has {len(names)} pages, but image gives {len(given)}")
    return {n: image for n, image in zip(numbers, given, strict=True) if n in used}


def _resized_pages(
    path: Path, pages: dict[int, Page], stated: Size, inked: Iterable[Character]
) -> list[str]:
    """Return a fault for each page that seems resized. Many writers state a loose size."""
    if any(each.rect and clipped(each.rect, stated) != each.rect for each in inked):
        return []
    return [
        f"{path}: page {number} is {page.image.width}x{page.image.height}, but the font was made "
        f"for {stated[0]}x{stated[1]}; the glyphs are cut where the file says, and may be wrong"
        for number, page in pages.items()
        if is_scaled_copy(page.image.size, stated) and abs(page.image.width / stated[0] - 1) >= 0.2
    ]


def _glyphs(
    characters: dict[str, Character],
    pages: dict[int, Page],
    baseline: int,
    budget: Budget,
    faults: list[str],
) -> dict[str, Glyph]:
    """Return the glyphs that are on a page. A space needs none, and a font needs some."""
    glyphs, lost = {}, []
    for key, character in characters.items():
        try:
            frame = _frame(character, pages, baseline, budget, faults)
            glyphs[key] = Glyph(frame, character.advance)
        except LookupError as error:
            if key.isspace():
                glyphs[key] = Glyph(None, character.advance)
            else:
                lost.append(str(error))
    if lost and not any(glyph.frame for glyph in glyphs.values()):
        raise AssetError(lost[0])
    faults += (f"{error}; it is left out" for error in lost)
    return glyphs


def _frame(
    character: Character, pages: dict[int, Page], baseline: int, budget: Budget, faults: list[str]
) -> Frame | None:
    """Return a glyph's frame if it has ink. Raise `LookupError` if it is on no page."""
    if character.rect is None:
        return None
    if character.page not in pages:
        raise LookupError(
            f"{character.where}: it is on page {character.page}, which the font does not list"
        )
    page = pages[character.page]
    rect = clipped(character.rect, page.image.size)
    if rect != character.rect:
        size = f"{page.image.width}x{page.image.height}"
        fault = f"{character.where}: the rectangle {character.rect} leaves its {size} image"
        if rect is None:
            raise LookupError(fault)
        faults.append(f"{fault}; the part outside is cut off")
    budget.spend_pixels(rect[2] * rect[3])
    left = character.offset[0] + rect[0] - character.rect[0]
    top = character.offset[1] + rect[1] - character.rect[1]
    with blaming(character.where):
        frame = Frame(page.image, rect, (-left, baseline - top))
    return page.glyph(frame, character.channel)
