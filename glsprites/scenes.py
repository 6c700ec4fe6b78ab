"""`SceneBatch`: many small scenes, stacked down one surface so that one readback holds them all."""

from dataclasses import replace

import numpy as np

from glsprites.assets.sheet import Sheet
from glsprites.batch import looks
from glsprites.batch.camera import View
from glsprites.batch.commands import Command, in_scenes
from glsprites.batch.drawlist import DrawList, StateBlock
from glsprites.batch.effect import Effect
from glsprites.batch.looks import LOOKS, Frames, Mask, Params, PerSprite, Scales, Tints
from glsprites.batch.runs import bulk_run
from glsprites.batch.singles import pack_look, patch_of
from glsprites.batch.state import LOWERS_ALPHA, Blend, Change, Off, State
from glsprites.checks import arrays, values
from glsprites.checks.arrays import Positions
from glsprites.checks.values import RGBA, Array, Color, Numbers, Pixels, Size
from glsprites.device import Device, context_of, deliver, output_array, renderer_of, viewport_of
from glsprites.drawables.shapes import WHITE_TEXEL
from glsprites.drawables.things import record_thing
from glsprites.drawables.tiles.layer import MapLayer
from glsprites.gl import surface
from glsprites.gl.alpha import unpremultiply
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
        most_rows = min(context_of(device).max_size, _MOST_PIXELS_A_PASS // width)
        self._per_pass = max(1, min(self._count, most_rows // height))
        self._target = RenderTarget((width, height * self._per_pass))
        self._list = DrawList()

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
        opacity: PerSprite = 1,
        scale: Scales = 1,
        rotation: PerSprite = 0,
        order: PerSprite = 0,
        visible: Mask = True,
        effect_params: Params = None,
    ) -> None:
        """Draw `n` sprites in each scene, at `(count, n, 2)` positions or at `(n, 2)` for all.

        The rest is as in `SpriteManager.draw_many`, where an array is `(count, n)`, or `(n,)`
        for all scenes, or `(count, 1)` for all of a scene's sprites. An x and y scale is
        `(count, n, 2)` or `(n, 2)`, and a tint has a last axis of 3 or 4.
        """
        run, _ = bulk_run(
            sheet,
            positions,
            frames,
            self._count,
            shadow_depth=shadow_depth,
            tint=tint,
            opacity=opacity,
            scale=scale,
            rotation=rotation,
            order=order,
            visible=visible,
            effect_params=effect_params,
        )
        self._list.add(run)

    def blit(
        self,
        frame: Frame | Picture,
        position: Numbers,
        *,
        shadow_depth: float = 0,
        tint: Color | None = None,
        opacity: float = 1,
        scale: float | Numbers = 1,
        rotation: float = 0,
        order: float = 0,
        effect_params: Params = None,
    ) -> None:
        """Draw one frame or texture in every scene, as a shared background is."""
        look = pack_look(tint, opacity, scale, rotation, order, shadow_depth, effect_params)
        patch, (x, y) = patch_of(frame), values.point("position", position)
        self._list.add_single(look + patch, x, y, frame)

    def draw(self, tiles: MapLayer) -> None:
        """Draw a `TileLayer` or a `TileMap` in every scene.

        A layer whose tiles are `(count, rows, columns)` gives each scene a grid of its own.
        """
        if not isinstance(tiles, MapLayer):
            raise TypeError(f"a scene batch draws tile layers and maps, not {tiles!r}")
        record_thing(tiles, self._list)

    def state(
        self,
        *,
        blend: Blend | None = None,
        clip: Numbers | None = None,
        effect: Effect | Off | None = None,
        shadow_color: Color | Off | None = None,
    ) -> StateBlock:
        """Do what `SpriteManager.state` does. `clip` is in each scene's own pixels."""
        return StateBlock(self._list, Change(blend, clip, effect, shadow_color))

    def abort_draw(self) -> None:
        """Forget what has been recorded since the last `render`."""
        self._list.clear()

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
        colors = looks.per_sprite("clear", LOOKS["tint"], each, (self._count,)).rows
        is_opaque = bool(colors.min() >= 0xFF000000)
        color, background = self._background(colors, view)
        renderer = renderer_of(self._device)
        with renderer.context:
            viewport = viewport_of(self._device, self._target)
            commands = self._list.take().commands(view)
            is_opaque = is_opaque and not any(each.state.blend in LOWERS_ALPHA for each in commands)
            for first in range(0, self._count, self._per_pass):
                scenes = slice(first, first + self._per_pass)
                part = replace(view, positions=view.positions[scenes])
                if background:
                    renderer.submit(in_scenes(background, scenes), part, viewport, color, False)
                    renderer.context.gl.Flush()  # Until then softpipe keeps unrounded colours.
                chosen = in_scenes(commands, scenes)
                renderer.submit(chosen, part, viewport, None if background else color, sort)
                filled = viewport._replace(box=(0, 0, width, height * len(part.positions)))
                self._read(filled, pixels[scenes], is_opaque)
        return deliver(pixels, out)

    def _view(self, cameras: Positions | None) -> View:
        middle = self._size[0] // 2, self._size[1] // 2
        pairs = arrays.finite("cameras", middle if cameras is None else cameras)
        if pairs.shape not in ((2,), (self._count, 2)):
            raise ValueError(f"cameras must have the shape ({self._count}, 2), not {pairs.shape}")
        positions = np.full(self._count, pairs[..., 0] + 1j * pairs[..., 1], np.complex128)
        return View(self._size, positions, in_scenes=True)

    def _background(self, colors: Array, view: View) -> tuple[RGBA, list[Command]]:
        """Return the colour to clear with, and a quad for each scene if their colours differ."""
        rgba = np.array(colors, "<u4").view(np.uint8).reshape(-1, 1, 4)
        if (rgba == rgba[0]).all():
            return values.color("clear", rgba[0, 0]), []
        corners = view.bounds[0][:, None] - 1
        size = self._size[0] + 2, self._size[1] + 2
        run, _ = bulk_run(_WHITE, corners, 0, self._count, tint=rgba, scale=size)
        return (0, 0, 0, 0), [Command(State(), run, 0, len(run))]

    def _read(self, viewport: surface.Viewport, out: Pixels, is_opaque: bool) -> None:
        rgba = out if is_opaque or out.shape[-1] == 4 else np.empty((*out.shape[:3], 4), np.uint8)
        surface.read(context_of(self._device), viewport, rgba)
        if not is_opaque:
            unpremultiply(rgba)
            out[...] = rgba[..., : out.shape[-1]]
