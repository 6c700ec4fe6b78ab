"""`SceneBatch`: many small scenes, stacked down one surface so that one readback holds them all."""

from dataclasses import replace

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch import columns
from glsprites.batch.camera import View
from glsprites.batch.columns import Frames, Mask, PerSprite, Positions, Scales, Tints
from glsprites.batch.drawlist import Item, Scenery, in_order
from glsprites.batch.runs import Run, bulk_run
from glsprites.batch.stamps import as_frame
from glsprites.batch.state import State
from glsprites.checks import values
from glsprites.checks.values import RGBA, Array, Color, Numbers, Pixels, Size
from glsprites.device import Device, deliver, output_array
from glsprites.drawables.shapes import WHITE_TEXEL
from glsprites.gl import surface
from glsprites.model.frame import Frame
from glsprites.model.texture import Picture, RenderTarget

_WHITE = Sheet([Frame(WHITE_TEXEL)])
_MOST_PIXELS_A_PASS = 4096 * 4096


class SceneBatch:
    """Renders `count` scenes of one `size` together, each clipped to itself.

    Record as with a manager, then call `render`. The device's own pixels are not touched.
    """

    def __init__(self, device: Device, count: int, size: Numbers) -> None:
        if not isinstance(device, Device):
            raise TypeError(f"device must be a Device, not {device!r}")
        self._device = device
        self._count = values.integer("count", count, 1)
        self._size = width, height = values.size("size", size)
        most_rows = min(device._context.max_size, _MOST_PIXELS_A_PASS // width)
        self._per_pass = max(1, min(self._count, most_rows // height))
        self._target = RenderTarget((width, height * self._per_pass))
        self._recorded: list[Run | Scenery] = []

    @property
    def count(self) -> int:
        """The number of scenes."""
        return self._count

    @property
    def size(self) -> Size:
        """Each scene's `(width, height)`."""
        return self._size

    def draw_many(
        self,
        sheet: Sheet,
        positions: Positions,
        frames: Frames = 0,
        *,
        shadow_depth: PerSprite = 0,
        tint: Tints = None,
        scale: Scales = 1,
        rotation: PerSprite = 0,
        order: PerSprite = 0,
        visible: Mask = True,
    ) -> None:
        """Draw `n` sprites in each scene, at `(count, n, 2)` positions or at `(n, 2)` for all.

        The rest is as in `SpriteManager.draw_many`, where an array is `(count, n)`, or `(n,)`
        for all scenes, or `(count, 1)` for all of a scene's sprites. An x and y scale is
        `(count, n, 2)`, and a tint has a last axis of 3 or 4.
        """
        array = columns.finite("positions", positions)
        array = array.reshape(0, 2) if array.shape == (0,) else array
        if array.ndim < 2 or array.shape[:-2] not in ((), (self._count,)) or array.shape[-1] != 2:
            raise ValueError(
                f"positions must have the shape ({self._count}, n, 2) or (n, 2), not {array.shape}"
            )
        run = bulk_run(
            sheet,
            np.broadcast_to(array, (self._count, *array.shape[-2:])),
            frames,
            shadow_depth=shadow_depth,
            tint=tint,
            scale=scale,
            rotation=rotation,
            order=order,
            visible=visible,
        )
        self._recorded.append(run)

    def blit(self, frame: Frame | Picture, position: Numbers, *, order: float = 0) -> None:
        """Draw one frame or texture in every scene, as a shared background is."""
        sheet = Sheet([as_frame(frame)])
        self.draw_many(sheet, [values.point("position", position)], order=order)

    def draw(self, tiles: Scenery) -> None:
        """Draw a `TileLayer` or a `TileMap` in every scene.

        A layer whose tiles are `(count, rows, columns)` gives each scene a grid of its own.
        """
        if not isinstance(tiles, Scenery):
            raise TypeError(f"a scene batch draws tile layers and maps, not {tiles!r}")
        self._recorded.append(tiles)

    def abort_draw(self) -> None:
        """Forget what has been recorded since the last `render`."""
        self._recorded = []

    def render(
        self,
        *,
        clear: Color,
        cameras: Positions | None = None,
        channels: int = 3,
        out: Pixels | None = None,
        sort: bool = False,
    ) -> Pixels:
        """Draw what was recorded, empty the list, and return `(count, height, width, channels)`.

        `clear` is a colour, or a `(count, 3 or 4)` array with one for each scene. `cameras` is
        `(count, 2)`: the world point at each scene's middle, as `Camera.position` is. The pixels
        are those of `device.read`, without alpha if `channels` is 3.
        """
        width, height = self._size
        shape = self._count, height, width, values.choice("channels", channels, (3, 4))
        pixels = output_array(out, shape)
        view = self._view(cameras)
        each = np.asarray(clear) if np.ndim(clear) == 2 else values.color("clear", clear)
        colors = columns.tints(each, (self._count,), "clear")
        is_opaque = bool(colors.min() >= 0xFF000000)
        color, background = self._background(colors, view)
        with self._device._entered(self._target) as (renderer, viewport):
            runs = self._take_runs(view)
            for first in range(0, self._count, self._per_pass):
                scenes = slice(first, first + self._per_pass)
                part = replace(view, positions=view.positions[scenes])
                items = _within(runs, scenes)
                items = _within(background, scenes) + (in_order(items) if sort else items)
                renderer.draw(items, part, viewport, color, [])
                filled = viewport._replace(box=(0, 0, width, height * len(part.positions)))
                self._read(filled, pixels[scenes], is_opaque)
        return deliver(pixels, out)

    def _view(self, cameras: Positions | None) -> View:
        middle = self._size[0] // 2, self._size[1] // 2
        pairs = columns.finite("cameras", middle if cameras is None else cameras)
        if pairs.shape not in ((2,), (self._count, 2)):
            raise ValueError(f"cameras must have the shape ({self._count}, 2), not {pairs.shape}")
        positions = np.full(self._count, pairs[..., 0] + 1j * pairs[..., 1], np.complex128)
        return View(self._size, positions, in_scenes=True)

    def _background(self, colors: Array, view: View) -> tuple[RGBA, list[Run]]:
        """Return the colour to clear with, and a quad for each scene if their colours differ."""
        rgba = np.array(colors, "<u4").view(np.uint8).reshape(-1, 1, 4)
        if (rgba == rgba[0]).all():
            return values.color("clear", rgba[0, 0]), []
        corners = view.bounds[0][:, None] - 1
        run = bulk_run(_WHITE, corners, tint=rgba, scale=(self._size[0] + 2, self._size[1] + 2))
        return (0, 0, 0, 0), [run]

    def _take_runs(self, view: View) -> list[Run]:
        recorded, self._recorded = self._recorded, []
        return [
            run
            for each in recorded
            for run in ([each] if isinstance(each, Run) else each._visible_runs(view))
        ]

    def _read(self, viewport: surface.Viewport, out: Pixels, is_opaque: bool) -> None:
        rgba = out if is_opaque or out.shape[-1] == 4 else np.empty((*out.shape[:3], 4), np.uint8)
        surface.read(self._device._context, viewport, rgba)
        if not is_opaque:
            surface.unpremultiply(rgba)
            out[...] = rgba[..., : out.shape[-1]]


def _within(runs: list[Run], scenes: slice) -> list[Item]:
    """Return the quads of some scenes, with those scenes numbered from 0."""
    items = []
    for run in runs:
        assert run.scenes is not None
        first, last = np.searchsorted(run.scenes, (scenes.start, scenes.stop))
        if first < last:
            part = replace(run[first:last], scenes=run.scenes[first:last] - scenes.start)
            items.append(Item(State(), part))
    return items
