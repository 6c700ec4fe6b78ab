"""`SpriteManager`: the drawing calls, which check and copy their arguments, and `finish_draw`."""

from collections.abc import Iterable
from math import atan2, hypot, pi
from typing import Literal

from numpy import ndarray

from glsprites.assets.font import Font
from glsprites.assets.sheet import Sheet
from glsprites.batch.camera import Camera, View
from glsprites.batch.commands import shows
from glsprites.batch.drawlist import Recorder, StateBlock, draw_list_of
from glsprites.batch.effect import Effect
from glsprites.batch.looks import Frames, Mask, Params, PerSprite, Scales, Tints
from glsprites.batch.runs import bulk_run
from glsprites.batch.singles import (
    ONE,
    QUICK_CHECK_FAILED,
    ZERO,
    as_frame,
    pack_look,
    pack_params,
    pack_with_patch,
    shadow_look,
)
from glsprites.batch.state import Blend, Change, Edges, Off, pixel_edges
from glsprites.checks import values
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Color, Numbers
from glsprites.device import Device, check_target, context_of, renderer_if_ready, viewport_of
from glsprites.drawables import shapes
from glsprites.drawables.shapes import BAR, BOX, SQUARE, TURNED_BOX
from glsprites.drawables.text import record_text
from glsprites.drawables.things import Thing, record_thing, record_things
from glsprites.errors import DeviceError
from glsprites.gl.renderer import DrawStats
from glsprites.model.frame import Anchor, Frame
from glsprites.model.texture import Picture, RenderTarget

_DEGREES = 180 / pi


class SpriteManager(Recorder):
    """Collects a frame's drawing, and sends it to `device` at `finish_draw`.

    Call order is paint order. Recording needs no GL, so the device may be set or changed at any
    time. A call that raises records nothing, and the manager goes on working.
    """

    def __init__(self, device: Device | None = None) -> None:
        super().__init__()
        self._list = draw_list_of(self)
        self.device = device

    @property
    def device(self) -> Device | None:
        """Where frames go. Textures and layers follow to a new device by themselves."""
        return self._device

    @device.setter
    def device(self, device: Device | None) -> None:
        if device is not None and not isinstance(device, Device):
            raise TypeError(f"device must be a Device, such as window.device, not {device!r}")
        self._device = device

    def draw(self, thing: Thing) -> None:
        """Draw a `Sprite`, `TextSprite`, `SpriteLayer`, `TileLayer`, `TileMap` or map layer.

        A sprite's fields are copied now; the others are read at `finish_draw`. This does not
        call a subclass's own `draw`.
        """
        record_thing(thing, self._list)

    def draw_all(self, sprites: Iterable[Thing]) -> None:
        """Do what `draw` of each would, faster. A list or a set is quicker than a generator."""
        record_things(sprites, self._list)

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
        """Draw a frame with its anchor on `position`, or a texture with its top left there.

        `scale` (a number, or x and y; negative mirrors) and `rotation` (degrees clockwise) act
        about the anchor. `tint` multiplies colour and alpha, and `opacity`, from 0 to 1, the
        tint's alpha. A `shadow_depth` above zero adds a shadow that far right and down. `order`
        counts when the frame is finished with `sort`. `effect_params` is up to four numbers, which
        an effect reads as `gs_params`.
        """
        try:  # The quick check that singles.py describes.
            x, y = position
            if type(x) is not float or type(y) is not float:
                if type(x) is ndarray:  # Before numpy 2.4, `float` takes an array of one number.
                    raise TypeError
                x, y = float(+x), float(+y)
            if not (x < 1e15 and x > -1e15 and y < 1e15 and y > -1e15):
                raise ValueError
        except QUICK_CHECK_FAILED:
            x, y = values.point("position", position)
        draw_list = self._list
        patch, single = draw_list.packed.get(id(frame)) or draw_list.note_frame(frame)
        if tint is not None or not (opacity is ONE is scale and rotation is ZERO is order):
            single = pack_look(tint, opacity, scale, rotation, order, shadow_depth) + patch
        elif shadow_depth is not ZERO:
            is_number = type(shadow_depth) is int or type(shadow_depth) is float
            depth = shadow_depth if is_number else values.number("shadow_depth", shadow_depth)
            single = shadow_look(depth) + patch
        if effect_params is not None:
            single = pack_params(effect_params) + single
        try:  # This is `add_single`, written out.
            draw_list.coordinates.append(x)
            draw_list.coordinates.append(y)
            draw_list.singles.append(single)
        except BaseException:
            draw_list.drop_unfinished()
            raise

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
        """Do what a loop of `blit` would for `(n, 2)` positions, with no Python work per sprite.

        A number, string or tuple is one value for all. An array or list has one for each
        sprite: `(n,)`, or `(n, 2)` for scale, or `(n, 3 or 4)` for tint, or `(n, up to 4)` for
        `effect_params`. `visible` has booleans. A masked array, as any argument, hides the sprites
        of its masked rows. Raises `IndexError` for a frame outside the sheet.
        """
        run, _ = bulk_run(
            sheet,
            positions,
            frames,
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

    def draw_text(
        self,
        font: Font,
        text: str,
        position: Numbers,
        *,
        width: float | None = None,
        align: Literal["left", "center", "right"] = "left",
        anchor: Anchor | None = None,
        shadow_depth: float = 0,
        tint: Color | None = None,
        opacity: float = 1,
        scale: float | Numbers = 1,
        rotation: float = 0,
        order: float = 0,
        effect_params: Params = None,
    ) -> None:
        """Draw text with the block's top left on `position`; the look is that of `blit`.

        Lines wrap to `width`, which is measured before scaling. They align within it, or
        without one within the widest line. `anchor` is a point of the block, or a word such as
        `"center"` or `"bottom"`, to put on `position` instead of the top left.
        """
        record_text(
            self._list,
            font,
            text,
            position,
            width=width,
            align=align,
            anchor=anchor,
            scale=scale,
            rotation=rotation,
            look=pack_look(tint, opacity, scale, rotation, order, shadow_depth, effect_params),
        )

    def draw_rect(
        self,
        rect: Numbers,
        color: Color,
        *,
        outline: float | None = None,
        shadow_depth: float = 0,
        opacity: float = 1,
        order: float = 0,
        effect_params: Params = None,
    ) -> None:
        """Fill a rectangle, or draw a border `outline` pixels thick just inside it."""
        if outline is None is effect_params and opacity is ONE and order is ZERO is shadow_depth:
            try:  # The quick check that singles.py describes.
                x, y, width, height = rect
                rgb = color if type(color) is tuple else values.color("color", color)
                r, g, b, a = rgb if len(rgb) == 4 else (*rgb, 255)
                if hypot(x, y, width, height) < 1e15:
                    single = pack_with_patch(0.0, 0.0, width, height, r, g, b, a, 0.0, BOX, SQUARE)
                    self._list.add_single(single, float(x), float(y), None)
                    return
            except QUICK_CHECK_FAILED:
                pass
        shapes.record_rect(
            self._list, rect, color, outline, opacity, order, shadow_depth, effect_params
        )

    def draw_line(
        self,
        start: Numbers,
        end: Numbers,
        color: Color,
        *,
        width: float = 1,
        shadow_depth: float = 0,
        opacity: float = 1,
        order: float = 0,
        effect_params: Params = None,
    ) -> None:
        """Draw a line with square-cut ends, centred on the segment between two points.

        Pixel centres lie at halves, so a thin line along row 5 has y = 5.5.
        """
        if effect_params is None and opacity is ONE and order is ZERO is shadow_depth:
            try:  # The quick check that singles.py describes.
                (x, y), (end_x, end_y) = start, end
                rgb = color if type(color) is tuple else values.color("color", color)
                r, g, b, a = rgb if len(rgb) == 4 else (*rgb, 255)
                if hypot(x, y, end_x, end_y, width) < 1e15 and width >= 0:
                    x, y = float(x), float(y)
                    right, down = float(end_x) - x, float(end_y) - y
                    size, angle = hypot(right, down), atan2(down, right) * _DEGREES
                    traits = TURNED_BOX if angle else BOX
                    single = pack_with_patch(0.0, angle, size, width, r, g, b, a, 0.0, traits, BAR)
                    self._list.add_single(single, x, y, None)
                    return
            except QUICK_CHECK_FAILED:
                pass
        shapes.record_line(
            self._list, start, end, color, width, opacity, order, shadow_depth, effect_params
        )

    def draw_nine_slice(
        self,
        frame: Frame | Picture,
        rect: Numbers,
        *,
        border: int | Numbers | None = None,
        shadow_depth: float = 0,
        tint: Color | None = None,
        opacity: float = 1,
        order: float = 0,
        effect_params: Params = None,
    ) -> None:
        """Stretch a frame over `rect`, keeping its corners at their size where there is room.

        `border` is one thickness or `(left, top, right, bottom)`. It defaults to the frame's
        own, and failing that to a third of each side.
        """
        look = pack_look(tint, opacity, 1, 0, order, shadow_depth, effect_params)
        shapes.record_nine_slice(self._list, as_frame(frame), rect, border, look)

    def state(
        self,
        *,
        blend: Blend | None = None,
        clip: Numbers | None = None,
        effect: Effect | Off | None = None,
        shadow_color: Color | Off | None = None,
    ) -> StateBlock:
        """Apply a blend mode, a clip rectangle, an effect or a shadow colour to what is inside.

        States nest: clips intersect, what is left out is inherited, and `False` switches an outer
        effect or shadow colour off. `clip` is in screen pixels, whatever the camera. A shadow
        is `shadow_color` times the texel's alpha, and always blends `"alpha"`.
        """
        return StateBlock(self._list, Change(blend, clip, effect, shadow_color))

    def abort_draw(self) -> None:
        """Forget what has been recorded since the last frame was finished."""
        self._list.clear()

    def finish_draw(
        self,
        *,
        clear: Color | None = None,
        target: RenderTarget | None = None,
        camera: Camera | None = None,
        sort: bool = False,
        viewport: Numbers | None = None,
    ) -> DrawStats:
        """Draw all that was recorded, into `target` or else the device, and empty the list.

        `clear` fills the viewport first. With `sort`, a higher `order` is painted later, and
        equal ones keep their call order. `viewport` is a rectangle of the surface to draw into
        as if it were the whole. A closed or lost device draws nothing. A bad argument, or having
        no device (`DeviceError`), leaves the list as it is; a frame that cannot be drawn is
        dropped whole.
        """
        color = None if clear is None else values.color("clear", clear)
        check_target(target)
        edges = None if viewport is None else _checked_viewport(viewport, self._device)
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, not {camera!r}")
        if self._device is None:
            raise DeviceError("the manager has no device; set manager.device before finish_draw")
        renderer = renderer_if_ready(self._device)
        recording = self._list.take()
        if renderer is None:
            return DrawStats()
        with renderer.context:
            area = viewport_of(self._device, target)
            area = area if edges is None else area.part(edges)
            if 0 in (size := area.size):
                return DrawStats()
            view = View.of(camera, size)
            commands = recording.commands(view)
            if target is not None and shows(commands, target):
                raise ValueError("a render target cannot be drawn into itself; use a second one")
            return renderer.submit(commands, view, area, color, sort, recording.meshes)


def _checked_viewport(rect: Numbers, device: Device | None) -> Edges:
    left, top, right, bottom = edges = pixel_edges("viewport", rect)
    if device is not None and max(right - left, bottom - top) > (
        most := context_of(device).max_size
    ):
        raise ValueError(f"viewport must be at most {most} pixels a side, not {rect!r}")
    return edges
