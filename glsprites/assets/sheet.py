"""`Sheet`, the public class for frames and their animations. `formats` reads and writes them."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast, overload

import numpy as np

from glsprites.checks import values
from glsprites.checks.values import Array, Numbers, StrPath
from glsprites.files.arrays import is_array_source
from glsprites.files.bundles import AssetPath, as_path, is_path
from glsprites.files.images import ImageSource
from glsprites.files.previews import MOST_FRAMES, contact_sheet_png
from glsprites.formats.atlas.regions import PageImages
from glsprites.formats.sheets import read_sheet
from glsprites.formats.template.writer import write_template
from glsprites.model.animation import Animation
from glsprites.model.frame import Anchor, Frame, composed, frame_texels, margins_of
from glsprites.model.sheet import SheetContents
from glsprites.model.texture import Filter, Picture, Texture, as_picture, set_filters
from glsprites.model.timeline import index_at


class FrameTable(NamedTuple):
    """A sheet's frames as arrays, a row for each, for the bulk paths to index."""

    rects: Array
    anchors: Array
    picture_indexes: Array
    pictures: tuple[Picture, ...]
    margins: Array | None = None  # What was trimmed off each side, if any frame was trimmed.


class _TableFrames(Sequence[Frame]):
    """The frames of a table, each made when it is first asked for."""

    def __init__(self, table: FrameTable) -> None:
        self._table = table
        self._made: dict[int, Frame] = {}

    def __getitem__(self, key: Any) -> Any:
        index = range(len(self))[key]
        if isinstance(index, range):
            return [self[each] for each in index]
        if index not in self._made:
            rects, anchors, picture_indexes, pictures, _ = self._table
            rect, anchor = rects[index].astype(int).tolist(), anchors[index].tolist()
            self._made.setdefault(index, Frame(pictures[picture_indexes[index]], rect, anchor))
        return self._made[index]

    def __len__(self) -> int:
        return len(self._table.rects)


class Sheet(Sequence[Frame]):
    """A fixed sequence of frames, indexed by number or by name, with named `animations`.

    The frames may lie on any number of textures. A repeated name finds its first frame.
    """

    def __init__(
        self, frames: Iterable[Frame], *, animations: Mapping[str, Animation] | None = None
    ) -> None:
        self._frames: Sequence[Frame] = tuple(frames)
        self._characters: str | None = None  # Kept for a font, so that it can be saved as one.
        self._frame_table: FrameTable | None = None
        self._names: dict[str, int] = {}
        for index, frame in enumerate(self._frames):
            if not isinstance(frame, Frame):
                raise TypeError(f"a sheet holds Frames, not {frame!r}; see Sheet.from_images")
            if frame.name is not None:
                self._names.setdefault(composed(frame.name), index)
        self.animations: dict[str, Animation] = dict(animations or {})
        self._check_animations()

    @classmethod
    def load(
        cls,
        path: AssetPath,
        *,
        format: str | None = None,
        anchor: Anchor | None = None,
        image: PageImages | None = None,
        filter: Filter | None = None,
    ) -> "Sheet":
        """Read an extended template, an atlas, an Aseprite file, an animated image or a folder.

        `format` names the format where the file does not show it. `anchor` replaces every
        frame's anchor; see `Frame.with_anchor`. `image` stands in for the picture that an atlas
        description names; give a sequence for several pages. `filter` is set on all the textures.
        Raises `AssetError` for a file that cannot be understood.
        """
        contents = read_sheet(as_path(path), format, image)
        if anchor is not None:
            contents.frames = [frame.with_anchor(anchor) for frame in contents.frames]
        set_filters((frame.texture for frame in contents.frames), filter)
        return sheet_of(contents, cls)

    @classmethod
    def grid(
        cls,
        texture: Picture | ImageSource,
        cell_size: Numbers,
        *,
        margin: int = 0,
        spacing: int = 0,
        anchor: Anchor = (0, 0),
        filter: Filter | None = None,
    ) -> "Sheet":
        """Cut a texture or an image into whole cells, in reading order.

        The first cell starts `margin` pixels from the top and the left, and `spacing` pixels
        lie between cells. `filter` is set on the texture.
        """
        picture = as_picture(texture)
        width, height = values.size("cell_size", cell_size)
        margin = values.integer("margin", margin, 0)
        spacing = values.integer("spacing", spacing, 0)
        lefts = range(margin, picture.width - width + 1, width + spacing)
        tops = range(margin, picture.height - height + 1, height + spacing)
        if not lefts or not tops:
            raise ValueError(f"no {width}x{height} cell fits in {picture!r} at margin {margin}")
        point = Frame(picture, (0, 0, width, height), anchor, filter=filter).anchor
        return cls(Frame(picture, (x, y, width, height), point) for y in tops for x in lefts)

    @classmethod
    def from_images(
        cls,
        images: Iterable[Picture | ImageSource] | Mapping[str, Picture | ImageSource],
        *,
        anchor: Anchor = (0, 0),
        filter: Filter | None = None,
    ) -> "Sheet":
        """Make a frame of each image or texture. A mapping's keys become the frames' names.

        `filter` is set on all the textures.
        """
        if is_path(images):
            raise TypeError("images must be a sequence or a mapping; Sheet.load reads a path")
        if is_array_source(images):
            images = _stack_of_images(images)
        named = images.items() if isinstance(images, Mapping) else ((None, i) for i in images)
        sheet = cls(Frame(image, anchor=anchor, name=name) for name, image in named)
        set_filters((frame.texture for frame in sheet), filter)
        return sheet

    def frame_at(self, animation: str | Animation, time: float, *, loop: bool = True) -> Frame:
        """Return the frame that an animation, or a named one, shows at `time`; see `Animation`."""
        played = self.animations.get(animation) if isinstance(animation, str) else animation
        if not isinstance(played, Animation):
            self._check_animations()
            known = textwrap.shorten(", ".join(self.animations), 200) or "none"
            raise KeyError(f"the sheet has no animation named {animation!r}; it has {known}")
        index = index_at(played, time, loop)
        try:
            return self._frames[index]
        except IndexError:
            raise IndexError(f"frame {index} is outside a sheet of {len(self)} frames") from None

    def with_anchor(self, anchor: Anchor) -> "Sheet":
        """Return a sheet on the same textures with every anchor moved; see `Frame.with_anchor`."""
        frames = [frame.with_anchor(anchor) for frame in self]
        return sheet_of(SheetContents(frames, self.animations, self._characters))

    def save_template(self, path: StrPath, *, columns: int | None = None) -> None:
        """Write the sheet as a compact extended template: PNG, BMP or GIF, by the path's suffix.

        `columns` is the number of cells in a row; by default the picture is about square. A file
        at `path` is replaced only once the new one is whole.

        PNG holds everything except fractional anchors, which are rounded with a warning. BMP and
        GIF also drop names, durations and animations, with a warning. Art that they cannot hold
        (soft alpha, or too many colours for GIF) is a `ValueError`.
        """
        columns = None if columns is None else values.integer("columns", columns, 1)
        self._check_animations()  # The user may have changed `animations` since `__init__`.
        write_template(Path(path), contents_of(self), columns=columns)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Return the index of a frame, or of the frame with a name (`KeyError` if none has)."""
        if not isinstance(value, str):
            try:
                return self._frames.index(value, start, len(self) if stop is None else stop)
            except ValueError:
                raise ValueError(f"{value!r} is not one of the sheet's frames") from None
        if (found := self._names.get(composed(value))) is None:
            raise KeyError(f"the sheet has no frame named {value!r}")
        return found

    @overload
    def __getitem__(self, key: int | np.integer[Any] | str) -> Frame: ...
    @overload
    def __getitem__(self, key: slice) -> "Sheet": ...
    def __getitem__(self, key: int | np.integer[Any] | str | slice) -> "Frame | Sheet":
        if isinstance(key, slice):
            characters = self._characters and self._characters[key]
            return sheet_of(SheetContents(list(self._frames[key]), {}, characters))
        try:
            return self._frames[self.index(key) if isinstance(key, str) else cast(int, key)]
        except IndexError:
            raise IndexError(f"frame {key} is outside a sheet of {len(self)} frames") from None
        except TypeError:
            raise TypeError(
                f"a Sheet's index is an integer, a name or a slice, not {key!r}"
            ) from None

    def __len__(self) -> int:
        return len(self._frames)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self._frames)

    def __contains__(self, value: object) -> bool:
        return composed(value) in self._names if isinstance(value, str) else value in self._frames

    def __repr__(self) -> str:
        return f"<Sheet of {len(self)} frames>"

    def _repr_png_(self) -> bytes | None:
        """Return the contact sheet that a notebook shows, or None to have it show text."""
        shown = [
            frame_texels(frame) if isinstance(frame.texture, Texture) else None
            for frame in self._frames[:MOST_FRAMES]
        ]
        has_pixels = any(pixels is not None and pixels.size for pixels in shown)
        return contact_sheet_png(shown, len(self)) if has_pixels else None

    def _check_animations(self) -> None:
        for name, animation in self.animations.items():
            if not isinstance(animation, Animation):
                raise TypeError(f"animation {name!r} must be an Animation, not {animation!r}")
            if max(animation.indexes) >= len(self):
                raise IndexError(
                    f"animation {name!r} uses frame {max(animation.indexes)}, "
                    f"but the sheet has {len(self)} frames"
                )


def _stack_of_images(source: object) -> Array:
    """Return an array or a tensor as an array of images, unless it is a single one."""
    array = np.asarray(source)
    if not array.ndim:
        raise TypeError(f"images must be a sequence or a mapping, not {type(source).__name__}")
    if array.shape[2:] in ((3,), (4,)):
        # Each of its rows would pass for a grey image, 3 or 4 pixels wide.
        raise ValueError(
            f"an array of shape {array.shape} is one colour image; give a list of images"
        )
    return array


def sheet_of(contents: SheetContents, cls: type[Sheet] = Sheet) -> Sheet:
    """Return a sheet of what a reader returned, including a font's characters."""
    sheet = cls(contents.frames, animations=contents.animations)
    sheet._characters = contents.characters
    return sheet


def sheet_of_table(table: FrameTable) -> Sheet:
    """Return a sheet of unnamed frames, which takes no time for those that are never asked for."""
    sheet = Sheet(())
    sheet._frames, sheet._frame_table = _TableFrames(table), table
    return sheet


def indexes_of(sheet: Sheet, frames: list[Any]) -> list[int]:
    """Do what `Sheet.index` of each would, without comparing the sheet's own frames."""
    own = dict(zip(map(id, sheet), range(len(sheet)), strict=True))
    if None not in (found := list(map(own.get, map(id, frames)))):
        return cast(list[int], found)
    return [own[id(each)] if id(each) in own else sheet.index(each) for each in frames]


def contents_of(sheet: Sheet) -> SheetContents:
    """Return a sheet in the form that the writers take."""
    return SheetContents(list(sheet), sheet.animations, sheet._characters)


def characters_of(sheet: Sheet) -> str | None:
    """Return the character of each frame, or None if the sheet is not a font."""
    return sheet._characters


def frame_table(sheet: Sheet) -> FrameTable:
    """Return a sheet's frames as arrays. They are made once and shared, so do not change them."""
    if sheet._frame_table is None:
        pictures: dict[Picture, int] = {}
        indexes = [pictures.setdefault(frame.texture, len(pictures)) for frame in sheet]
        margins = np.array([margins_of(frame) for frame in sheet], np.float32)
        sheet._frame_table = FrameTable(
            np.array([frame.rect for frame in sheet], np.float32).reshape(-1, 4),
            np.array([frame.anchor for frame in sheet], np.float32).reshape(-1, 2),
            np.array(indexes, np.intp),
            tuple(pictures),
            margins if margins.any() else None,
        )
    return sheet._frame_table
