"""Turns a string into singles, one for each glyph."""

import math

from glsprites.assets.font import Font, layout_text
from glsprites.batch.camera import unit
from glsprites.batch.drawlist import DrawList
from glsprites.batch.singles import patch_of
from glsprites.checks import values
from glsprites.checks.values import Numbers
from glsprites.model.frame import Anchor, anchor_point
from glsprites.text.layout import Align


def record_text(
    draw_list: DrawList,
    font: Font,
    text: str,
    position: Numbers,
    *,
    width: float | None,
    align: Align,
    anchor: Anchor | None,
    scale: float | Numbers,
    rotation: float,
    look: bytes,
) -> None:
    """Record `SpriteManager.draw_text`, given its packed look."""
    if not isinstance(font, Font):
        raise TypeError(f"font must be a Font, not {font!r}")
    start = pin = complex(*values.point("position", position))
    scale_x, scale_y = values.scale("scale", scale)
    turn = unit(rotation) if rotation else 1
    right, down = scale_x * turn, scale_y * turn * 1j  # One pixel of the text, on the screen.
    if anchor is not None:
        widest, height = font.measure(text, width=width)
        left, top = anchor_point(anchor, (widest if width is None else float(width), height))
        start -= math.ceil(left) * right + math.ceil(top) * down  # Whole, so glyphs stay sharp.
    glyphs = layout_text(font, text, width, align)
    patches, coordinates, singles = patch_of.known, draw_list.coordinates, draw_list.singles
    draw_list.owners.append(font)
    first = len(singles)
    try:
        for frame, x, y in glyphs:
            single = look + (patches.get(id(frame)) or patch_of(frame))
            pen = start + x * right + y * down
            coordinates.append(pen.real)
            coordinates.append(pen.imag)
            singles.append(single)
    except BaseException:
        draw_list.drop_unfinished()
        raise
    draw_list.pin(first, pin)
