"""Sets text of any fonts, tints and scripts as one block, and notes where each character is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from glsprites.checks import values
from glsprites.checks.values import RGBA, Rect, Size
from glsprites.model.frame import Frame
from glsprites.text.breaks import HALF_PIXEL, LINE_BREAK, to_tab_stop, wrap
from glsprites.text.outlines import Outliner
from glsprites.text.paragraph import Paragraph
from glsprites.text.typesetter import Align, Typesetter, indents


class Stretch(NamedTuple):
    """Some characters in one font and tint. With no tint, they take the drawing call's."""

    text: str
    setter: Typesetter
    tint: RGBA | None = None


class Ink(NamedTuple):
    """A visible glyph, its anchor's place in the block, and the first character that it shows."""

    frame: Frame
    x: int
    y: int
    character: int
    tint: RGBA | None


@dataclass(slots=True)
class Block:
    """Set text. `inks` are in the order of their characters, and `boxes` has one a character.

    `width` is what it was wrapped to and aligned in, if anything.
    """

    outliner: Outliner
    width: float | None
    size: Size = 0, 0
    lines: list[str] = field(default_factory=list)
    inks: list[Ink] = field(default_factory=list)
    boxes: list[Rect] = field(default_factory=list)


class _Line(NamedTuple):
    """Part of a paragraph, which starts at index `offset` of the text.

    `pens` has the left and the right of each character, in 64ths of a pixel.
    """

    paragraph: Paragraph
    offset: int
    start: int
    pens: list[tuple[int, int]]
    length: int


def set_block(
    font: Typesetter, stretches: Sequence[Stretch], width: float | None, align: Align
) -> Block:
    """Set stretches as one text. A line is as tall as `font` and any other font in it."""
    text = "".join([stretch.text for stretch in stretches])
    setters: list[Typesetter] = []
    tints: list[RGBA | None] = []
    for part, setter, tint in stretches:
        setter.make_room(text)
        setters += [setter] * len(part)
        tints += [tint] * len(part)
    room = None if width is None else int(values.length("width", width))
    lines = list(_lines(text, setters, room))
    lengths = [line.length for line in lines]
    stops = [line.offset + line.start for line in lines[1:]] + [len(text)]
    block, top = Block(font.outliner, width), 0
    for line, indent, stop in zip(lines, indents(lengths, width, align), stops, strict=True):
        first = line.offset + line.start
        fonts = {font, *setters[first : first + len(line.pens)]}
        above = max([each.baseline for each in fonts])
        height = above + max([each.line_height - each.baseline for each in fonts])
        block.lines.append(text[first : first + len(line.pens)])
        block.inks += _inks(line, indent, top + above, tints)
        block.boxes += [
            (indent + (left >> 6), top, max((right >> 6) - (left >> 6), 0), height)
            for left, right in line.pens
        ]
        end = indent if line.paragraph.base_level else indent + line.length
        block.boxes += [(end, top, 0, height)] * (stop - len(block.boxes))  # What the break took.
        top += height
    block.size = max(lengths), top
    return block


def _lines(text: str, setters: list[Typesetter], room: int | None) -> Iterator[_Line]:
    offset = 0
    breaks = [each.span() for each in LINE_BREAK.finditer(text)]
    for end, following in [*breaks, (len(text), len(text))]:
        paragraph = Paragraph(text[offset:end], setters[offset:end])
        if room is None:
            yield _set_line(paragraph, offset, 0, end - offset)
        else:
            for start, stop in wrap(paragraph.text, paragraph.steps, room, paragraph.tied):
                yield _set_line(paragraph, offset, start, stop)
        offset = following


def _set_line(paragraph: Paragraph, offset: int, start: int, stop: int) -> _Line:
    widths: list[int] = []
    pen = HALF_PIXEL
    for character, (_, kerning, advance) in zip(
        paragraph.text[start:stop], paragraph.steps[start:stop], strict=True
    ):
        if kerning and widths:
            widths[-1] += kerning
            pen += kerning
        widths.append(to_tab_stop(pen, advance) if character == "\t" else advance)
        pen += widths[-1]
    pens, pen = [(0, 0)] * len(widths), HALF_PIXEL
    for index in paragraph.order(start, stop):
        pens[index] = pen, pen + widths[index]
        pen += widths[index]
    return _Line(paragraph, offset, start, pens, max(pen >> 6, 0))


def _inks(line: _Line, x: int, y: int, tints: list[RGBA | None]) -> Iterator[Ink]:
    """Yield the glyphs of a line whose baseline starts at a point."""
    steps, glyphs = line.paragraph.steps, line.paragraph.glyphs
    for index, (pen, _) in enumerate(line.pens, line.start):
        character = line.offset + index
        tint = tints[character]
        if index in glyphs:
            for (frame, _, is_colored), right, down in glyphs[index]:
                if frame is not None:
                    own = (255, 255, 255, tint[3] if tint else 255) if is_colored else tint
                    rise = HALF_PIXEL - down >> 6
                    yield Ink(frame, x + (pen + right >> 6), y - rise, character, own)
        elif (frame := steps[index][0]) is not None:
            yield Ink(frame, x + (pen >> 6), y, character, tint)
