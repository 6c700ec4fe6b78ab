"""Has glyphs that are scaled or turned drawn from pictures made for their size on the screen.

It works on finished commands, with the view in hand. So a call's `scale`, a transform and a camera
are all one case, and none of them can change a layout.
"""

from dataclasses import replace

import numpy as np

from glsprites.batch.commands import Command, Payload, by_quad, payloads_of
from glsprites.batch.quads import QUAD_BYTES, QuadTable
from glsprites.batch.runs import Run
from glsprites.batch.transform import IDENTITY
from glsprites.batch.view import View
from glsprites.checks.values import Array
from glsprites.kernel.images import Pictures, image_of
from glsprites.kernel.memo import Memo
from glsprites.kernel.parts import nudges_of
from glsprites.kernel.record import QUAD, SCALED, TURNED
from glsprites.model.glyph_pages import Page
from glsprites.text.merging import TILE
from glsprites.text.zooming import SLACK, Zoomer, sides_for, steps_of

_MOST_WHOLE_ZOOM = 16


def _find_pages(table: QuadTable) -> dict[int, Page]:
    pictures = table.pictures.items()
    return {image: each for image, each in pictures if isinstance(each, Page) and each.originals}


_pages_of = Memo(_find_pages)


def sharpened(commands: list[Command], view: View, zoomer: Zoomer) -> list[Command]:
    """Return commands that draw the same but for sharper glyphs, and paint what they show."""
    zoomer.start_frame()
    runs: dict[Payload, Run] = {}
    for run in payloads_of(commands):
        if isinstance(run, Run) and (pages := _pages_of(run.table)):
            shows_pages = True
            if (run.traits() | view.traits) & (SCALED | TURNED):
                runs[run], shows_pages = _sharpened_run(run, commands, view, zoomer)
            for page in pages.values() if shows_pages else ():
                page.catch_up()
    if not runs:
        return commands
    return [Command(state, runs.get(each, each), *span) for state, each, *span in commands]


def _sharpened_run(
    run: Run, commands: list[Command], view: View, zoomer: Zoomer
) -> tuple[Run, bool]:
    """Return a run to draw instead, and whether a glyph in view is still cut from its page."""
    rows = np.flatnonzero(np.isin(by_quad(run, run.table.quads["image"]), [*_pages_of(run.table)]))
    glyphs = np.empty(len(rows), QUAD)
    run[rows].fill(glyphs)
    sizes = glyphs["source"][:, 2:].T
    is_plain = (glyphs["across"] == sizes[0]) & (glyphs["down"] == sizes[1] * 1j)
    if not view.traits and is_plain.all():  # Something else was scaled.
        return run, True
    is_pinned, is_padded = np.zeros((2, len(run)), np.bool_)
    for state, payload, start, stop in commands:
        if payload is run and state.screen_sized:
            is_pinned[start:stop] = True
        if payload is run and state.pad:
            is_padded[start:stop] = True  # Its reach is in texels, which must keep their size.
    pins = run.looks["pin"][rows] if is_pinned.any() else None
    is_seen, zooms, wholes = _survey(glyphs, view, is_pinned[rows], pins)
    is_kept = is_seen & (wholes == 1) | is_padded[rows]
    is_wanted = is_seen & ~is_kept
    if is_wanted.any():
        quads, pictures = np.empty(len(run), QUAD), dict(run.table.pictures)
        run.fill(quads)
        glyphs = glyphs.view(QUAD_BYTES)[is_wanted].view(QUAD)
        _swap(glyphs, steps_of(zooms[is_wanted]), wholes[is_wanted, None], pictures, zoomer)
        quads.view(QUAD_BYTES)[rows[is_wanted]] = glyphs.view(QUAD_BYTES)
        table = QuadTable(quads, pictures, run.traits() | SCALED)
        run = replace(run, table=table, indexes=None, points=None, transform=IDENTITY)
    return run, bool(is_kept.any())


def _survey(glyphs: Array, view: View, is_pinned: Array, pins: Array | None) -> tuple[Array, ...]:
    """Say which quads are in view. Give each one's two zooms, and their whole number or else 0."""
    scenes = glyphs["scene"].astype(np.intp)
    lenses, positions = view.each_lens[scenes], view.positions[scenes]
    middles = glyphs["corner"] + (glyphs["across"] + glyphs["down"]) / 2
    seen = (middles - positions) * lenses
    if pins is not None:
        seen = np.where(is_pinned, (pins - positions) * lenses + middles, seen)
        lenses = np.where(is_pinned, 1, lenses)
    across, down = glyphs["across"] * lenses, glyphs["down"] * lenses
    zoom_x, zoom_y = abs(across) / glyphs["source"][:, 2], abs(down) / glyphs["source"][:, 3]
    # Another picture may reach a texel or two further than this one.
    reach = np.maximum(zoom_x, zoom_y) + abs(glyphs["shadow_depth"] * lenses) + 1
    margin = 2 * reach + view.margin
    is_seen = abs(seen.real) - margin < (view.size[0] + abs(across.real) + abs(down.real)) / 2
    is_seen &= abs(seen.imag) - margin < (view.size[1] + abs(across.imag) + abs(down.imag)) / 2
    wholes = np.rint(zoom_x)
    is_whole = (abs(zoom_x - wholes) < SLACK) & (abs(zoom_y - wholes) < SLACK)
    is_whole &= np.minimum(abs(across.real), abs(across.imag)) < SLACK
    wholes = np.where(is_whole & (wholes <= _MOST_WHOLE_ZOOM), wholes, 0).astype(np.int64)
    return is_seen & (zoom_x * zoom_y > 0), np.column_stack([zoom_x, zoom_y]), wholes


def _swap(glyphs: Array, steps: Array, wholes: Array, pictures: Pictures, zoomer: Zoomer) -> None:
    """Cut finished quads from other pictures, and add those to `pictures`."""
    source, sides = glyphs["source"], np.where(wholes, wholes * TILE, sides_for(steps))
    _, kinds = np.unique(sides[:, 0] << 32 | sides[:, 1], return_inverse=True)
    names = np.column_stack([kinds, glyphs["image"], source, sides]).astype(np.int64)
    keys = names[:, :4] @ [1 << 48, 1 << 24, 1 << 12, 1]
    _, examples, which = np.unique(keys, return_index=True, return_inverse=True)
    rows = _rows_for(names[examples, 1:], steps[examples], pictures, zoomer).take(which, axis=0)
    nudges = nudges_of(glyphs["detail"])
    # At a whole zoom, glyphs stay whole pixels apart, so that moving text does not wobble.
    nudges = np.where(wholes, np.floor(nudges * wholes + 0.5) / np.maximum(wholes, 1), nudges)
    left, top = (rows[:, 5:7] + nudges).T
    right, down = glyphs["across"] / source[:, 2], glyphs["down"] / source[:, 3]  # One texel.
    glyphs["corner"] += right * left + down * top
    glyphs["across"], glyphs["down"] = right * rows[:, 7], down * rows[:, 8]
    glyphs["image"], glyphs["source"] = rows[:, 0], rows[:, 1:5]
    glyphs["traits"] |= SCALED


def _rows_for(names: Array, steps: Array, pictures: Pictures, zoomer: Zoomer) -> Array:
    """Return an image, a source and a box for each image, source and pair of sides.

    While a zoom moves, the pictures of its next step are drawn a few at a time, not all at its end.
    """
    rows: list[float] = []
    textures, places = [], steps[:, 0].tolist()
    next_sides = {way: sides_for(steps + way) for way in (-1, 1)}
    for index, (image, x, y, width, height, side_x, side_y) in enumerate(names.tolist()):
        page, step = pictures[image], places[index]
        if not isinstance(page, Page) or (original := page.originals.get((x, y))) is None:
            textures.append(page)
            rows += x, y, width, height, 0, 0, width, height
            continue
        zoomed = zoomer.picture(original, side_x, side_y)
        textures.append(zoomed.texture)
        rows += zoomed.rects
        if zoomed.step is not None and abs(step - zoomed.step) > SLACK:
            way = 1 if step > zoomed.step else -1
            if (step * way) % 1 > 0.9 * index / len(places):
                zoomer.picture(original, *next_sides[way][index].tolist())
        zoomed.step = step
    images = {texture: image_of(texture) for texture in set(textures)}
    pictures.update(zip(images.values(), images, strict=True))
    numbers = np.array(rows, np.float32).reshape(-1, 8)
    return np.column_stack([np.array([images[each] for each in textures], np.float32), numbers])
