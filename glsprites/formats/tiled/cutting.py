"""Finds the picture of each tile of a tileset, which has one image or a collection of them."""

from pathlib import Path

import numpy as np

from glsprites.errors import AssetError, LimitError
from glsprites.formats.faults import blaming, warn
from glsprites.formats.gather import gather
from glsprites.formats.tiled.files import MapFiles
from glsprites.formats.tiled.record import Record
from glsprites.model.frame import Frame
from glsprites.model.map import TileArt
from glsprites.model.texture import Texture, texels


def read_art(tileset: Record, described: dict[int, Record], path: Path, files: MapFiles) -> TileArt:
    """Return the pictures of a tileset in the file at `path`. `described` has its tiles by id."""
    if texture := files.image(tileset, path, tileset.color("transparentcolor")):
        return _cut(tileset, texture, files)
    return _gathered(_collected(described, path, files))


def _cut(tileset: Record, texture: Texture, files: MapFiles) -> TileArt:
    """Return the cells of a tileset's one image. Like Tiled, trust the image over the file."""
    width, height = (tileset.integer(key, minimum=1) for key in ("tilewidth", "tileheight"))
    margin, spacing = (tileset.integer(key, 0, minimum=0) for key in ("margin", "spacing"))
    lefts = np.arange(margin, texture.width - width + 1, width + spacing)
    tops = np.arange(margin, texture.height - height + 1, height + spacing)
    files.budget.spend_frames(count := len(lefts) * len(tops))
    rects = np.stack(np.broadcast_arrays(lefts, tops[:, None], width, height), axis=-1)
    return TileArt(np.arange(count), rects.reshape(count, 4), np.zeros(count, np.intp), (texture,))


def _collected(described: dict[int, Record], path: Path, files: MapFiles) -> dict[int, Frame]:
    """Return the tiles that have an image of their own, or a part of one.

    A tile whose image cannot be read is blank, and so keeps its index and its properties. If none
    can be read, the whole tileset is at fault.
    """
    files.budget.spend_frames(len(described))
    frames: dict[int, Frame] = {}
    faults: dict[int, AssetError] = {}
    for id, tile in described.items():
        try:
            if texture := files.image(tile, path):
                with blaming(tile.where):
                    frames[id] = Frame(texture, _part(tile, *texture.size))
        except LimitError:
            raise
        except AssetError as error:
            faults[id] = error
    if faults and not frames:
        raise next(iter(faults.values()))
    for id, fault in faults.items():
        warn(f"{described[id].where} is left blank: {fault}")
        frames[id] = _blank(described[id], files)
    return dict(sorted(frames.items()))


def _part(tile: Record, width: int, height: int) -> tuple[int, int, int, int]:
    """Return the rectangle that a tile takes from an image of that size."""
    x, y, wide, tall = (tile.integer(key, 0, minimum=0) for key in ("x", "y", "width", "height"))
    return x, y, wide or width, tall or height


def _blank(tile: Record, files: MapFiles) -> Frame:
    """Return a clear frame of the size that the file states, which collision shapes rely on."""
    stated = (tile.integer(key, 0, minimum=0) or 1 for key in ("imagewidth", "imageheight"))
    _, _, width, height = _part(tile, *stated)
    files.budget.spend_pixels(width * height)
    return Frame(np.zeros((height, width, 4), np.uint8))


def _gathered(frames: dict[int, Frame]) -> TileArt:
    """Move frames to a few shared textures, since each texture adds to the cost of drawing."""
    pictures = list(dict.fromkeys(frame.texture for frame in frames.values()))
    places = dict(zip(pictures, gather([texels(picture) for picture in pictures]), strict=True))
    pages: dict[Texture, int] = {}
    rects, page_indexes = [], []
    for frame in frames.values():
        (page, (left, top, _, _)), (x, y, width, height) = places[frame.texture], frame.rect
        rects.append((left + x, top + y, width, height))
        page_indexes.append(pages.setdefault(page, len(pages)))
    return TileArt(
        np.array([*frames], np.int64),
        np.array(rects, np.int64).reshape(-1, 4),
        np.array(page_indexes, np.intp),
        tuple(pages),
    )
