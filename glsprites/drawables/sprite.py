"""`Sprite`: an object with plain fields, drawn by copying those fields.

A sprite keeps its packed single from one draw to the next. Setting a field throws that away, except
for `left`, `top` and `current_frame`, which change so often that they are read at every draw. It
also keeps its cutout, which says which texels, since that outlasts changes of size and look.
And while nothing else changes, it keeps the singles of the frames that it has shown.

A sprite's own attributes start with `_gs_`, since subclasses have underscored names of their own.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import singledispatch
from math import hypot
from typing import Any

import numpy as np

from glsprites.batch.drawlist import DrawList, Recorder, draw_list_of
from glsprites.batch.extras import USUAL_Z, pack_extras, params_in
from glsprites.batch.looks import Params
from glsprites.batch.memo import Memo
from glsprites.batch.quads import HALF_PIXEL, TURNED, traits_of
from glsprites.batch.singles import (
    QUICK_CHECK_FAILED,
    UNTINTED,
    Cutout,
    as_floats,
    joined,
    pack_sprite,
    singles_run,
)
from glsprites.checks import values
from glsprites.checks.values import LARGEST, RGBA, Array, Color, Numbers, Point
from glsprites.drawables import fields
from glsprites.drawables.fields import NO_ORIGIN, pack_fields
from glsprites.drawables.picking import topmost
from glsprites.drawables.vertices import VERTEX_DTYPE, check_vertex_array, record_vertices
from glsprites.drawables.watching import HasWatchedFields, Watched, watches_all
from glsprites.model.texture import Picture, check_picture

_MOST_SHOWN = 32
_KEPT = (
    "_gs_single",
    "_gs_cutout",
    "_gs_shown",
    "_gs_frame",
    "_gs_pivot",
    "_gs_class",
    "_gs_is_watched",
)


def _field(name: str, setter: Callable[["Sprite", Any], None] | None = None) -> Any:
    """Return a field that takes any value. A bad one is found when the sprite is drawn.

    A field that has a part in the sprite's cutout needs no `setter` of its own.
    """
    stored = f"_gs_{name}"

    def set_field(sprite: "Sprite", value: object) -> None:
        sprite._gs_single = sprite._gs_cutout = None
        setattr(sprite, stored, value)

    return Watched(stored, _KEPT, setter or set_field)


def _set_width(sprite: "Sprite", width: float) -> None:
    sprite._gs_single, sprite._gs_width = None, width


def _set_height(sprite: "Sprite", height: float) -> None:
    sprite._gs_single, sprite._gs_height = None, height


class Sprite(HasWatchedFields):
    """A rectangle of a texture, shown at `dimensions`, which is `(left, top, width, height)`.

    Its fields are `manager`, `texture`, `left`, `top`, `width`, `height`, `source_left`,
    `source_top`, `source_width`, `source_height`, `frames_across`, `current_frame` and
    `shadow_depth`. Frames are source-sized cells from the source position, `frames_across` to a
    row. A source that leaves the texture wraps round, and a negative width or height mirrors.
    """

    texture: Picture = _field("texture")
    width: float = _field("width", _set_width)
    height: float = _field("height", _set_height)
    source_left: float = _field("source_left")
    source_top: float = _field("source_top")
    source_width: float = _field("source_width")
    source_height: float = _field("source_height")
    frames_across: int = _field("frames_across")
    shadow_depth: float = _field("shadow_depth")
    _gs_texture: Picture
    _gs_shadow_depth: float
    _gs_width: float
    _gs_height: float
    _gs_extras = b""  # Packed, if any has been set.
    _gs_window_z: float | None = None
    _gs_mask_id: int | None = None

    def __init__(
        self,
        manager: Recorder,
        dimensions: Numbers,
        texture: Picture,
        source_position: Numbers = (0, 0),
        frames_across: int = 1,
    ) -> None:
        if not isinstance(manager, Recorder):
            raise TypeError(f"manager must be a SpriteManager, not {manager!r}")
        check_picture(texture)
        self.manager = manager
        self.texture = texture
        box = values.box("dimensions", dimensions)
        source = values.point("source_position", source_position)
        self.left, self.top, self.width, self.height, self.source_left, self.source_top = (
            int(value) if value.is_integer() else value for value in box + source
        )
        self.source_width, self.source_height = abs(self.width), abs(self.height)
        self.frames_across = values.integer("frames_across", frames_across, 1)
        self.current_frame = 0
        self.shadow_depth = 0
        self._gs_tint, self._gs_origin = UNTINTED, NO_ORIGIN
        self._gs_rotation = self._gs_order = 0.0
        self._gs_single: bytes | None = None
        self._gs_cutout: Cutout | None = None
        self._gs_frame: int | None = None  # The frame that those two show.
        self._gs_shown: dict[int, tuple[bytes, Cutout | None]] | None = None
        self._gs_pivot: Point | None = None  # The origin, if the single is turned.
        self._gs_class: type | None = None  # The class, once it is known to be plain.
        self._gs_is_watched: bool | None = None  # Whether that leaves all the fields watched.

    @property
    def tint(self) -> RGBA:
        """The colour that multiplies the texels, alpha included. Setting None makes it white."""
        return self._gs_tint

    @tint.setter
    def tint(self, tint: Color | None) -> None:
        self._gs_tint = UNTINTED if tint is None else values.color("tint", tint)
        self._gs_single = None

    @property
    def rotation(self) -> float:
        """Degrees clockwise about `origin`."""
        return self._gs_rotation

    @rotation.setter
    def rotation(self, rotation: float) -> None:
        if not (type(rotation) is float and rotation < 1e15 and rotation > -1e15):
            rotation = values.number("rotation", rotation)
        self._gs_single, self._gs_rotation = None, rotation

    @property
    def origin(self) -> Point:
        """The point that rotation leaves in place, in display pixels from `(left, top)`."""
        return self._gs_origin

    @origin.setter
    def origin(self, origin: Numbers) -> None:
        self._gs_origin = values.point("origin", origin)
        self._gs_single = None

    @property
    def order(self) -> float:
        """Where the sprite is painted in a frame that is finished with `sort=True`."""
        return self._gs_order

    @order.setter
    def order(self, order: float) -> None:
        self._gs_order = values.number("order", order)
        self._gs_single = None

    @property
    def effect_params(self) -> tuple[float, ...]:
        """The four numbers that an effect reads as `gs_params`. Fewer may be set, or None."""
        return params_in(self._gs_extras)

    @effect_params.setter
    def effect_params(self, params: Params) -> None:
        self._gs_extras = pack_extras(params, self._gs_window_z, self._gs_mask_id)
        self._gs_single = None

    @property
    def window_z(self) -> float:
        """The window depth, from 0 to 1, for `finish_draw(depth_test=True)`."""
        return USUAL_Z if self._gs_window_z is None else self._gs_window_z

    @window_z.setter
    def window_z(self, z: float) -> None:
        self._gs_extras = pack_extras(params_in(self._gs_extras), z, self._gs_mask_id)
        self._gs_window_z, self._gs_single = None if z is None else float(z), None

    @property
    def mask_id(self) -> int:
        """The number that `finish_draw(ids=...)` gives the sprite's pixels."""
        return self._gs_mask_id or 0

    @mask_id.setter
    def mask_id(self, mask_id: int) -> None:
        self._gs_extras = pack_extras(params_in(self._gs_extras), self._gs_window_z, mask_id)
        self._gs_mask_id, self._gs_single = None if mask_id is None else int(mask_id), None

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The upright `(x, y, width, height)` that encloses the sprite, without its shadow."""
        return fields.enclosing(self, self.width)

    def draw(self, _list: DrawList | None = None) -> None:
        """Record the sprite in its manager, as its fields are now."""
        # `manager.draw` comes here too, with its own list. A function that both called would add
        # a tenth to the cost of every sprite.
        draw_list = _list or draw_list_of(self.manager)
        kind = type(self)
        if kind is not Sprite and (
            kind is not self._gs_class or kind.fill_vertex_array is not OWN_FILL
        ):
            if not is_plain(kind):
                record_afresh(self, draw_list)
                return
            self._gs_single = None
        single = self._gs_single
        if single is None or self.current_frame is not self._gs_frame:
            single = _repack(self, draw_list)
        else:
            draw_list.owners.append(self._gs_texture)
        x, y, pivot = self.left, self.top, self._gs_pivot
        try:  # The quick check that singles.py describes.
            if pivot is not None:
                x, y = x + pivot[0], y + pivot[1]
            if type(x) is not float or type(y) is not float:
                x, y = float(+x), float(+y)
            if not (x < 1e15 and x > -1e15 and y < 1e15 and y > -1e15):
                raise ValueError
        except QUICK_CHECK_FAILED:
            x, y = fields.checked_position(self, pivot or NO_ORIGIN)
        try:  # This is `add_single`, written out.
            draw_list.coordinates.append(x)
            draw_list.coordinates.append(y)
            draw_list.singles.append(single)
        except BaseException:
            draw_list.drop_unfinished()
            raise
        if pivot is not None and draw_list.state.screen_sized:
            draw_list.pin(len(draw_list.singles) - 1, complex(x - pivot[0], y - pivot[1]))

    def hit(self, point: Numbers, *, min_alpha: int = 1) -> bool:
        """Say whether the sprite's texel at a point has an alpha of at least `min_alpha`."""
        draw_list = DrawList()
        record_sprite(self, draw_list)
        if draw_list.geometry:
            raise ValueError("hit needs a rectangle, and fill_vertex_array gave another shape")
        run = singles_run(joined(draw_list.singles), as_floats(draw_list.coordinates))
        return topmost(point, run, min_alpha) is not None

    def fill_vertex_array(self, out: Array | None = None) -> Array:
        """Return the top left, top right, bottom left and bottom right `VERTEX_DTYPE` records.

        They are written into `out` if it is given. A subclass may override this to draw any
        four vertices, at some cost in speed.
        """
        out = np.empty(4, VERTEX_DTYPE) if out is None else check_vertex_array("out", out)
        fields.checked_position(self)
        left, top, across, down = fields.checked_source(read := fields.read_fields(self))
        width = fields.checked_size(read)[0]
        red, green, blue, alpha = UNTINTED if self.tint is None else values.color("tint", self.tint)
        color = alpha << 24 | red << 16 | green << 8 | blue
        z = fields.read_extras(self)[1]
        z = USUAL_Z if z is None else z
        for index, (x, y) in enumerate(fields.corners(self, width)):
            tu = (left + index % 2 * across) / self.texture.width
            tv = (top + index // 2 * down) / self.texture.height
            out[index] = x - HALF_PIXEL, y - HALF_PIXEL, z, 1, color, tu, tv
        return out


OWN_FILL = Sprite.fill_vertex_array

record_sprite = Sprite.draw
"""Record any kind of sprite in a given draw list, without calling a subclass's own `draw`."""


def notice_new_classes(sprites: Iterable[Sprite]) -> None:
    """Drop the singles of the sprites whose class is not the one that they were packed for."""
    for sprite in [each for each in sprites if type(each) is not each._gs_class]:
        sprite._gs_single = None


def record_plain_sprites(sprites: Sequence[Sprite], draw_list: DrawList) -> None:
    """Do what `record_sprite` of each would, for sprites whose classes are known to be plain."""
    singles = joined(
        [
            (each.current_frame is each._gs_frame and each._gs_single) or _repack(each, draw_list)
            for each in sprites
        ]
    )
    try:
        if traits_of(singles["quad"]["traits"]) & TURNED:
            xs = [each.left + (each._gs_pivot or NO_ORIGIN)[0] for each in sprites]
            ys = [each.top + (each._gs_pivot or NO_ORIGIN)[1] for each in sprites]
        else:
            xs, ys = [each.left for each in sprites], [each.top for each in sprites]
        positions = np.empty((len(sprites), 2))
        positions[:, 0], positions[:, 1] = as_floats(xs, "d"), as_floats(ys, "d")
        is_sound = abs(positions).max() < LARGEST
    except QUICK_CHECK_FAILED:
        is_sound = False
    if is_sound:
        draw_list.add(singles_run(singles, positions.astype(np.float32).ravel()))
    else:  # One at a time, they get the careful checks.
        for sprite in sprites:
            record_sprite(sprite, draw_list)


def _repack(sprite: Sprite, draw_list: DrawList) -> bytes:
    """Return a plain sprite's single, and keep it if every field is watched."""
    if sprite._gs_single is not None:  # Only the frame has changed.
        frame, shown = sprite.current_frame, sprite._gs_shown
        if type(frame) is not int or shown is None or frame not in shown:
            return _pack_new_frame(sprite, draw_list)
        draw_list.owners.append(sprite._gs_texture)
        single, cutout = shown[frame]
        sprite._gs_single = sprite._gs_cutout = None  # In case an interrupt comes next.
        sprite._gs_frame, sprite._gs_cutout = frame, cutout
        sprite._gs_single = single
        return single
    sprite._gs_shown, cutout, rotation = None, sprite._gs_cutout, sprite._gs_rotation
    pivot = sprite._gs_pivot = sprite._gs_origin if rotation else None
    if cutout is None or sprite.current_frame is not sprite._gs_frame:
        return _pack_afresh(sprite, draw_list)
    width, height, depth = sprite._gs_width, sprite._gs_height, sprite._gs_shadow_depth
    try:  # The quick check that singles.py describes: this is NaN or huge if any part is.
        is_sound = hypot(width, height, depth) < 1e15 and type(sprite) is sprite._gs_class
    except QUICK_CHECK_FAILED:
        is_sound = False
    if not is_sound:
        return _pack_afresh(sprite, draw_list)
    draw_list.owners.append(sprite._gs_texture)
    tint, order, origin = sprite._gs_tint, sprite._gs_order, pivot or NO_ORIGIN
    single = pack_sprite(cutout, width, height, origin, tint, rotation, order, depth)
    if sprite._gs_extras:
        single = sprite._gs_extras + single
    sprite._gs_single = single
    return single


def _pack_new_frame(sprite: Sprite, draw_list: DrawList) -> bytes:
    """Do what `_repack` does for a sprite that has moved on to a frame which it has not kept."""
    single, shown = _pack_afresh(sprite, draw_list), sprite._gs_shown or {}
    frame = sprite._gs_frame  # `current_frame` may be a property, and have moved on already.
    if sprite._gs_single is not None and type(frame) is int and len(shown) < _MOST_SHOWN:
        shown[frame], sprite._gs_shown = (single, sprite._gs_cutout), shown
    return single


def _pack_afresh(sprite: Any, draw_list: DrawList) -> bytes:
    """Do what `_repack` does for a sprite whose texels may have changed too."""
    sprite._gs_single = sprite._gs_cutout = None
    frame = sprite.current_frame
    if type(sprite) is not sprite._gs_class:
        sprite._gs_is_watched, sprite._gs_class = watches_all(type(sprite), Sprite), type(sprite)
    is_watched = sprite._gs_is_watched
    if is_watched:  # Read where the fields are stored, which is quicker than their properties.
        read = (
            sprite._gs_texture, sprite._gs_source_left, sprite._gs_source_top,
            sprite._gs_source_width, sprite._gs_source_height, sprite._gs_frames_across, frame,
            sprite._gs_width, sprite._gs_height, sprite._gs_shadow_depth,
        )  # fmt: skip
    else:
        read = (
            sprite.texture, sprite.source_left, sprite.source_top,
            sprite.source_width, sprite.source_height, sprite.frames_across, frame,
            sprite.width, sprite.height, sprite.shadow_depth,
        )  # fmt: skip
    tint, rotation, order = sprite._gs_tint, sprite._gs_rotation, sprite._gs_order
    single: bytes
    if rotation or order or tint is not UNTINTED:
        origin = sprite._gs_pivot or NO_ORIGIN
        single, cutout = pack_fields(read, origin, tint, rotation, order, draw_list)
    else:
        try:  # Like sprites share one single, such as those at one step of an animation.
            single, cutout = draw_list.packed[read]
        except (KeyError, TypeError):
            single, cutout = pack_fields(read, NO_ORIGIN, UNTINTED, 0.0, 0.0, draw_list)
            draw_list.packed[fields.as_key(read)] = single, cutout
    if sprite._gs_extras:
        single = sprite._gs_extras + single
    if is_watched and type(frame) is not np.ndarray:  # `+=` changes an array in place.
        sprite._gs_frame, sprite._gs_single, sprite._gs_cutout = frame, single, cutout
    return single


def is_plain(kind: type[Any]) -> bool:
    """Say whether a class draws one quad as `Sprite` does, and leaves the look to `Sprite`."""
    return _has_our_look(kind) and kind.fill_vertex_array is OWN_FILL


@Memo
def _has_our_look(kind: type) -> bool:
    for name in (
        "tint",
        "rotation",
        "origin",
        "order",
        "effect_params",
        "window_z",
        "mask_id",
        "__getattribute__",
        "__setattr__",
    ):
        if getattr(kind, name, None) is not getattr(Sprite, name):
            return False
    return record_afresh.dispatch(kind) is record_afresh.dispatch(Sprite)


@singledispatch
def record_afresh(sprite: Sprite, draw_list: DrawList) -> None:
    """Record a sprite whose class is not plain, by reading every field as a user would."""
    if type(sprite).fill_vertex_array is not OWN_FILL:
        record_own_vertices(sprite, draw_list)
        return
    read, (origin, tint, rotation, order) = fields.read_fields(sprite), fields.read_look(sprite)
    extras = pack_extras(*fields.read_extras(sprite))
    single = extras + pack_fields(read, origin, tint, rotation, order, draw_list)[0]
    draw_list.add_single(single, *fields.checked_position(sprite, origin), None)
    if draw_list.state.screen_sized:
        draw_list.pin(len(draw_list.singles) - 1, complex(*fields.checked_position(sprite)))


def record_own_vertices(sprite: Sprite, draw_list: DrawList) -> None:
    """Record what a subclass's `fill_vertex_array` gives."""
    left, top = fields.checked_position(sprite)
    fields.checked_source(read := fields.read_fields(sprite))
    fields.checked_size(read)
    vertices = np.zeros(4, VERTEX_DTYPE)
    returned: Array | None = sprite.fill_vertex_array(vertices)
    if returned is not None:
        vertices = check_vertex_array("fill_vertex_array's result", returned)
    extras = fields.read_extras(sprite)
    record_vertices(draw_list, vertices, sprite.texture, sprite.shadow_depth, sprite.order, extras)
    draw_list.pin(len(draw_list.singles) - 1, complex(left, top))
