"""The drawing calls of `SpriteManager`. They check and copy their arguments, and need no GL."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, Protocol

import numpy as np

from glsprites.assets.font import Font, layout_text
from glsprites.assets.sheet import Sheet
from glsprites.batch import columns
from glsprites.batch.camera import unit
from glsprites.batch.columns import Frames, Mask, PerSprite, Positions, Scales, Tints
from glsprites.batch.drawlist import DrawList, Scenery
from glsprites.batch.effect import Effect
from glsprites.batch.runs import bulk_run
from glsprites.batch.stamps import Box, Stamps, as_frame, pack_style
from glsprites.batch.state import Blend, State
from glsprites.checks import values
from glsprites.checks.values import Color, Numbers
from glsprites.drawables import shapes
from glsprites.drawables.layer import SpriteLayer
from glsprites.model.frame import Anchor, Frame, anchor_point, checked_border
from glsprites.model.texture import Picture

_ZERO, _ONE = 0, 1  # `blit` knows its defaults by identity, which is quick and never raises.


class _Sprite(Protocol):
    def _record(self, out: Stamps) -> None: ...


class Recorder:
    """Records one frame. `SpriteManager` adds the device that draws it."""

    def __init__(self) -> None:
        self._list = DrawList(State())

    def draw(self, thing: _Sprite | SpriteLayer | Scenery) -> None:
        """Draw a `Sprite`, `TextSprite`, `SpriteLayer`, `TileLayer`, `TileMap` or map layer.

        A sprite's fields are copied now; the others are read at `finish_draw`. This does not
        call a subclass's own `draw`.
        """
        if hasattr(thing, "_record") and not isinstance(thing, type):
            thing._record(self._list.stamps)
        elif isinstance(thing, SpriteLayer | Scenery):
            self._list.add(thing)
        else:
            raise TypeError(f"cannot draw {thing!r}; frames and textures are drawn with blit")

    def blit(
        self,
        frame: Frame | Picture,
        position: Numbers,
        *,
        shadow_depth: float = 0,
        tint: Color | None = None,
        scale: float | Numbers = 1,
        rotation: float = 0,
        order: float = 0,
    ) -> None:
        """Draw a frame with its anchor on `position`, or a texture with its top left there.

        `scale` (a number, or x and y; negative mirrors) and `rotation` (degrees clockwise) act
        about the anchor. `tint` multiplies colour and alpha. A `shadow_depth` above zero adds a
        shadow that far right and down. `order` counts when the frame is finished with `sort`.
        """
        out, template, style = self._list.stamps, None, None
        if not (tint is None and scale is _ONE and rotation is _ZERO and order is _ZERO):
            style = pack_style(tint, scale, rotation, order)
        try:
            x, y = position
            x, y = +x, +y  # This is tuned as `Sprite._record` is.
            if x < 1e15 and x > -1e15 and y < 1e15 and y > -1e15:
                template = out.templates.get((id(frame), shadow_depth))
        except (TypeError, ValueError):
            pass
        if template is None:  # Only now do the careful checks run, and say what is wrong.
            x, y = values.point("position", position)
            template = out.add_frame(frame, shadow_depth)
        if style is None:
            rows = out.rows
            rows.append(x)
            rows.append(y)
            rows.append(template)
        else:
            out.add(x, y, template, style)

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
        """Do what a loop of `blit` would for `(n, 2)` positions, with no Python work per sprite.

        A number, string or tuple is one value for all. An array or list has one for each
        sprite: `(n,)`, or `(n, 2)` for scale, or `(n, 3 or 4)` for tint. `visible` is a mask.
        Raises `IndexError` for a frame outside the sheet.
        """
        run = bulk_run(
            sheet,
            columns.pairs("positions", positions),
            frames,
            shadow_depth=shadow_depth,
            tint=tint,
            scale=scale,
            rotation=rotation,
            order=order,
            visible=visible,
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
        scale: float | Numbers = 1,
        rotation: float = 0,
        order: float = 0,
    ) -> None:
        """Draw text with the block's top left on `position`; the look is that of `blit`.

        Lines wrap to `width`, which is measured before scaling. They align within it, or
        without one within the widest line. `anchor` is a point of the block, or a word such as
        `"center"` or `"bottom"`, to put on `position` instead of the top left.
        """
        if not isinstance(font, Font):
            raise TypeError(f"font must be a Font, not {font!r}")
        x, y = values.point("position", position)
        depth = values.number("shadow_depth", shadow_depth)
        style = pack_style(tint, scale, rotation, order)
        (scale_x, scale_y), turn = columns.scale(scale), unit(rotation) if rotation else 1
        right, down, start = scale_x * turn, scale_y * turn * 1j, complex(x, y)
        if anchor is not None:
            widest, height = font.measure(text, width=width)
            left, top = anchor_point(anchor, (widest if width is None else width, height))
            start -= math.ceil(left) * right + math.ceil(top) * down  # Whole, so glyphs stay sharp.
        out = self._list.stamps
        glyphs = layout_text(font, text, width, align)
        for frame, pen_x, pen_y in glyphs:
            if (template := out.templates.get((id(frame), depth))) is None:
                template = out.add_frame(frame, depth)
            pen = start + pen_x * right + pen_y * down
            out.rows += pen.real, pen.imag, template
        out.style_last(len(glyphs), style)

    def draw_rect(
        self,
        rect: Numbers,
        color: Color,
        *,
        outline: float | None = None,
        shadow_depth: float = 0,
        order: float = 0,
    ) -> None:
        """Fill a rectangle, or draw a border `outline` pixels thick just inside it."""
        style = pack_style(values.color("color", color), order=order)
        for piece in shapes.rect_pieces(values.box("rect", rect), outline):
            self._stamp(shapes.WHITE_TEXEL, piece, (0, 0, 1, 1), shadow_depth, style)

    def draw_line(
        self,
        start: Numbers,
        end: Numbers,
        color: Color,
        *,
        width: float = 1,
        shadow_depth: float = 0,
        order: float = 0,
    ) -> None:
        """Draw a line with square-cut ends, centred on the segment between two points.

        Pixel centres lie at halves, so a thin line along row 5 has y = 5.5.
        """
        (x, y), (end_x, end_y) = values.point("start", start), values.point("end", end)
        if values.number("width", width) < 0:
            raise ValueError(f"width must not be negative, not {width}")
        angle = math.degrees(math.atan2(end_y - y, end_x - x))
        style = pack_style(values.color("color", color), rotation=angle, order=order)
        box = x, y, math.hypot(end_x - x, end_y - y), width
        self._stamp(
            shapes.WHITE_TEXEL, box, (0, 0, 1, 1), shadow_depth, style, anchor=(0, width / 2)
        )

    def draw_nine_slice(
        self,
        frame: Frame | Picture,
        rect: Numbers,
        *,
        border: int | Numbers | None = None,
        shadow_depth: float = 0,
        tint: Color | None = None,
        order: float = 0,
    ) -> None:
        """Stretch a frame over `rect`, keeping its corners at their size where there is room.

        `border` is one thickness or `(left, top, right, bottom)`. It defaults to the frame's
        own, and failing that to a third of each side.
        """
        frame = as_frame(frame)
        if border is None:
            _, _, width, height = frame.untrimmed
            border = frame.border or (width // 3, height // 3) * 2
        sides = checked_border(np.resize(border, np.shape(border) or 4), frame.untrimmed)
        style = pack_style(tint, order=order)
        for piece, source in shapes.nine_slices(frame, values.box("rect", rect), sides):
            self._stamp(frame.texture, piece, source, shadow_depth, style)

    @contextmanager
    def state(
        self,
        *,
        blend: Blend | None = None,
        clip: Numbers | None = None,
        effect: Effect | None = None,
    ) -> Iterator[None]:
        """Apply a blend mode, a clip rectangle or an effect to what is recorded inside.

        States nest: clips intersect, and what is left out is inherited. `clip` is in screen
        pixels, whatever the camera. Shadows always blend `"alpha"`.
        """
        outer = self._list.state
        self._list.set_state(outer.nested(blend, clip, effect))
        watchers = effect._uniforms._watchers if effect else []
        watchers.append(self._refresh_state)
        try:
            yield
        finally:
            watchers.remove(self._refresh_state)
            self._list.set_state(outer.refreshed())

    def abort_draw(self) -> None:
        """Forget what has been recorded since the last frame was finished."""
        self._take()

    def _take(self) -> DrawList:
        taken, self._list = self._list, DrawList(self._list.state)
        return taken

    def _refresh_state(self) -> None:
        self._list.set_state(self._list.state.refreshed())

    def _stamp(
        self,
        picture: Picture,
        box: Box,
        source: Box,
        shadow_depth: float,
        style: bytes,
        anchor: tuple[float, float] = (0, 0),
    ) -> None:
        out = self._list.stamps
        template = out.add_template(picture, box[2:], source, anchor, shadow_depth)
        out.add(*box[:2], template, style)
