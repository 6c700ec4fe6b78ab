"""The compiled half of `Sprite`: its fields, and the pushing of them.

Fields are Python objects, so they read back as they were set. Compiled code reads them straight
from the sprite, past any property that a subclass has put in their place. So a sprite whose class
does that is first copied, by `resolved`, into one that does not.
"""

from collections.abc import Callable, Iterable
from typing import Any

from glsprites.checks.values import (
    RGBA,
    Box,
    Color,
    Numbers,
    Point,
    fraction,
    is_sequence,
    number,
    point,
)
from glsprites.checks.values import order as checked_order
from glsprites.checks.values import scale as checked_scale
from glsprites.kernel.buffer import Buffer, push
from glsprites.kernel.calls import Recorder, buffer_of
from glsprites.kernel.look import (
    Params,
    checked_look,
    checked_mask_id,
    checked_params,
    copy_of,
    packed_tint,
)
from glsprites.kernel.memo import Memo
from glsprites.kernel.quad import Quad, as_frame, quad_of
from glsprites.kernel.record import USUAL_Z
from glsprites.kernel.source import SOURCE_FIELDS, Cutter, SourceFields, source_of
from glsprites.model.frame import Frame
from glsprites.model.texture import Picture

_PLAIN_FIELDS = "manager", *SOURCE_FIELDS, "shadow_depth", "visible"
_LOOK_FIELDS = (
    *("tint", "opacity", "scale", "rotation"),
    *("order", "effect_params", "window_z", "mask_id"),
)
_PLACE_FIELDS = "origin", "position", "x", "y", "left", "top"
# Setting them in this order leaves each as it was set.
_FIELDS = "frame", "texture", *_PLAIN_FIELDS, *_LOOK_FIELDS, *_PLACE_FIELDS
_AT_FIRST = {"manager": None, "frames_across": 1, "visible": True}  # The others are zero.


class SpriteFields(SourceFields):
    """`__x` is `left` or `x`, whichever was set last, and `__x_is_left` says which; `y` likewise.

    The names have two underscores so that Python keeps them apart from a subclass's own.
    """

    __slots__ = (
        *("manager", "shadow_depth", "visible"),
        *("__x", "__y", "__x_is_left", "__y_is_top", "__origin_x", "__origin_y"),
        *("__texture", "__whole", "__frame", "__look", "__has_two_scales", "__plain_class"),
        "__cutter",
    )
    manager: Recorder
    shadow_depth: float
    visible: bool

    def __init__(self) -> None:
        for name in _PLAIN_FIELDS:
            getattr(SpriteFields, name).__set__(self, _AT_FIRST.get(name, 0))
        self.__x: float = 0
        self.__y: float = 0
        self.__x_is_left = self.__y_is_top = True
        self.__origin_x = self.__origin_y = 0.0
        self.__texture: Any = None
        self.__whole: Quad | None = None
        self.__cutter = Cutter()
        self.__frame: Frame | None = None
        self.__look, self.__has_two_scales = checked_look(), False
        self.__plain_class: type | None = None  # Its class, once that is known to change nothing.

    @property
    def texture(self) -> Picture:
        """The picture that the source is cut from."""
        texture: Picture = self.__texture
        return texture

    @texture.setter
    def texture(self, texture: Picture) -> None:
        if texture is not self.__texture:
            self.__whole = quad_of(texture) if isinstance(texture, Picture) else None
            self.__texture = texture

    @property
    def left(self) -> float:
        """The left edge, before any scale or rotation."""
        return self.__x if self.__x_is_left else self.__x - self.__origin_x

    @left.setter
    def left(self, left: float) -> None:
        self.__x, self.__x_is_left = left, True

    @property
    def top(self) -> float:
        """The top edge, before any scale or rotation."""
        return self.__y if self.__y_is_top else self.__y - self.__origin_y

    @top.setter
    def top(self, top: float) -> None:
        self.__y, self.__y_is_top = top, True

    @property
    def x(self) -> float:
        """The x of `position`."""
        return self.__x + self.__origin_x if self.__x_is_left else self.__x

    @x.setter
    def x(self, x: float) -> None:
        self.__x, self.__x_is_left = x, False

    @property
    def y(self) -> float:
        """The y of `position`."""
        return self.__y + self.__origin_y if self.__y_is_top else self.__y

    @y.setter
    def y(self, y: float) -> None:
        self.__y, self.__y_is_top = y, False

    @property
    def position(self) -> Point:
        """Where `origin` is. Setting it moves `left` and `top`."""
        return self.x, self.y

    @position.setter
    def position(self, position: Numbers) -> None:
        point("position", position)
        self.x, self.y = position

    @property
    def origin(self) -> Point:
        """The point that scale and rotation leave in place, in pixels from `(left, top)`.

        Setting it leaves `left` and `top` alone.
        """
        return self.__origin_x, self.__origin_y

    @origin.setter
    def origin(self, origin: Numbers) -> None:
        x, y = point("origin", origin)
        overridden = _overridden(type(self))  # A class's own `left` may keep its value in `x`.
        if not self.__x_is_left and "left" not in overridden:
            self.__x, self.__x_is_left = self.__x - self.__origin_x, True
        if not self.__y_is_top and "top" not in overridden:
            self.__y, self.__y_is_top = self.__y - self.__origin_y, True
        self.__origin_x, self.__origin_y = x, y

    @property
    def frame(self) -> Frame | None:
        """The frame that was last set, if any.

        Setting one shows it at its own size, with `origin` on its anchor, and keeps `position`.
        """
        return self.__frame

    @frame.setter
    def frame(self, frame: Frame | Picture) -> None:
        shown = as_frame(frame)
        x = self.__x + self.__origin_x if self.__x_is_left else self.__x
        y = self.__y + self.__origin_y if self.__y_is_top else self.__y
        _show(self, shown)
        self.__origin_x, self.__origin_y = point("anchor", shown.anchor)
        self.__x, self.__y, self.__x_is_left, self.__y_is_top = x, y, False, False
        self.__frame = shown

    @property
    def tint(self) -> RGBA:
        """The colour that multiplies the texels, alpha included. Setting None makes it white."""
        tint = self.__look.tint
        return tint & 255, tint >> 8 & 255, tint >> 16 & 255, tint >> 24

    @tint.setter
    def tint(self, tint: Color | None) -> None:
        self.__look.tint = packed_tint("tint", tint)

    @property
    def opacity(self) -> float:
        """Multiplies the tint's alpha. It is drawn as if it were clamped to 0 to 1."""
        return self.__look.opacity

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        self.__look.opacity = number("opacity", opacity)

    @property
    def scale(self) -> Any:
        """A number, or `(x, y)`, about `origin`. A negative one mirrors."""
        if self.__has_two_scales:
            return self.__look.scale_x, self.__look.scale_y
        return self.__look.scale_x

    @scale.setter
    def scale(self, scale: float | Numbers) -> None:
        self.__look.scale_x, self.__look.scale_y = checked_scale("scale", scale)
        self.__has_two_scales = is_sequence(scale)

    @property
    def rotation(self) -> float:
        """Degrees clockwise about `origin`."""
        return self.__look.rotation

    @rotation.setter
    def rotation(self, rotation: float) -> None:
        self.__look.rotation = number("rotation", rotation)

    @property
    def order(self) -> float:
        """A sprite of a higher order is painted later."""
        return self.__look.order

    @order.setter
    def order(self, order: float) -> None:
        self.__look.order = checked_order("order", order)

    @property
    def effect_params(self) -> tuple[float, ...]:
        """The four numbers that an effect reads as `gs_params`. Fewer may be set, or None."""
        return self.__look.params

    @effect_params.setter
    def effect_params(self, params: Params) -> None:
        self.__look.params = checked_params("effect_params", params)

    @property
    def window_z(self) -> float:
        """The window depth, from 0 to 1, for `finish_draw(depth_test=True)`."""
        return self.__look.window_z

    @window_z.setter
    def window_z(self, z: float) -> None:
        self.__look.window_z = USUAL_Z if z is None else fraction("window_z", z)

    @property
    def mask_id(self) -> int:
        """The number that `finish_draw(ids=...)` gives the sprite's pixels."""
        return self.__look.mask_id

    @mask_id.setter
    def mask_id(self, mask_id: int) -> None:
        self.__look.mask_id = 0 if mask_id is None else checked_mask_id("mask_id", mask_id)

    def draw(self) -> None:
        """Record the sprite in its manager, as its fields are now."""
        record_sprite(self, buffer_of(self.manager))

    def _has_own_quads(self) -> bool:
        """Say whether the sprite is drawn by `_record_own_quads`, and not from its fields."""
        return False

    def _record_own_quads(self, buffer: Any) -> None:
        raise NotImplementedError

    def _is_plain_sprite(self) -> bool:
        """Say whether the stored fields are all that there is to draw."""
        if type(self) is not self.__plain_class:
            if _overridden(type(self)) or self._has_own_quads():
                return False
            self.__plain_class = type(self)
        return True

    def _copy_private_fields(self, other: "SpriteFields") -> None:
        self._copy_place(other)
        self.__origin_x, self.__origin_y = other.__origin_x, other.__origin_y
        self.__look, self.__has_two_scales = copy_of(other.__look), other.__has_two_scales
        self.__texture, self.__whole = other.__texture, other.__whole
        self.__frame, self.__plain_class, self.__cutter = other.__frame, None, Cutter()

    def _unset_twins(self) -> tuple[str, str]:
        """Return whichever of `left` and `x`, and of `top` and `y`, was not set last."""
        return "x" if self.__x_is_left else "left", "y" if self.__y_is_top else "top"

    def _copy_place(self, other: "SpriteFields") -> None:
        self.__x, self.__x_is_left = other.__x, other.__x_is_left
        self.__y, self.__y_is_top = other.__y, other.__y_is_top

    def _push_fields(self, buffer: Buffer, right: float, down: float) -> None:
        """Push the stored fields, so far right and down from `position`."""
        x = number("left" if self.__x_is_left else "x", self.__x)
        y = number("top" if self.__y_is_top else "y", self.__y)
        look = self.__look
        look.shadow_depth = number("shadow_depth", self.shadow_depth)
        origin_x, origin_y = self.__origin_x, self.__origin_y
        is_upright = look.rotation == 0 and look.scale_x == 1 and look.scale_y == 1
        if is_upright and not buffer.is_screen_sized:
            # Going to the origin and back could round an edge to the next pixel.
            origin_x = 0.0 if self.__x_is_left else origin_x
            origin_y = 0.0 if self.__y_is_top else origin_y
        x += origin_x if self.__x_is_left else 0
        y += origin_y if self.__y_is_top else 0
        if self.__whole is None:
            raise TypeError(f"texture must be a Texture or a RenderTarget, not {self.__texture!r}")
        quad = self.__cutter.quad_for(self, self.__whole, -origin_x, -origin_y)
        if buffer.has_effect:
            quad.margins = _margins(self, self.__frame, self.__texture)
        push(buffer, quad, look, x, y, right, down)


def _margins(sprite: SpriteFields, frame: Frame | None, texture: Picture) -> Box:
    """Return the margins of a sprite's frame, unless its fields have since left that frame."""
    if frame is not None and frame.texture is texture and frame.rect == source_of(sprite):
        return quad_of(frame).margins
    return 0.0, 0.0, 0.0, 0.0


def record_sprite(sprite: SpriteFields, buffer: Buffer, right: float = 0, down: float = 0) -> None:
    """Record any kind of sprite, without calling a subclass's own `draw`."""
    if not sprite._is_plain_sprite():
        if sprite._has_own_quads():
            sprite._record_own_quads(buffer)
            return
        sprite = resolved(sprite)
    if sprite.visible:
        sprite._push_fields(buffer, right, down)


def record_each(things: Iterable[Any], buffer: Buffer, record_other: Callable[[Any], None]) -> None:
    """Record sprites, and hand whatever else is among them to `record_other`."""
    for thing in things:
        if isinstance(thing, SpriteFields):
            record_sprite(thing, buffer)
        else:
            record_other(thing)


def resolved(sprite: SpriteFields) -> SpriteFields:
    """Return a plain copy of a sprite, with whatever its class has put in place of any field."""
    plain = SpriteFields.__new__(SpriteFields)
    plain.width, plain.height = sprite.width, sprite.height
    plain.source_left, plain.source_top = sprite.source_left, sprite.source_top
    plain.source_width, plain.source_height = sprite.source_width, sprite.source_height
    plain.frames_across, plain.current_frame = sprite.frames_across, sprite.current_frame
    plain.shadow_depth, plain.visible = sprite.shadow_depth, sprite.visible
    plain._copy_private_fields(sprite)
    for name in _overridden(type(sprite)):
        setattr(plain, name, getattr(sprite, name))
        if name in ("frame", "origin"):  # Neither changes the point that was set.
            plain._copy_place(sprite)
    return plain


def stored_fields(sprite: SpriteFields) -> dict[str, Any]:
    """Return the fields that `restore` needs, past any property that a subclass has for them."""
    fields = {name: getattr(SpriteFields, name).__get__(sprite) for name in _FIELDS}
    for name in "position", *sprite._unset_twins():
        del fields[name]
    if fields["frame"] is None:
        del fields["frame"]
    return fields


def restore(sprite: SpriteFields, stored: dict[str, Any]) -> None:
    """Give a sprite what `stored_fields` returned, without running a subclass's setters."""
    plain = SpriteFields()
    for name, value in stored.items():
        setattr(plain, name, value)
    for name in _PLAIN_FIELDS:
        getattr(SpriteFields, name).__set__(sprite, stored[name])
    sprite._copy_private_fields(plain)


def _show(sprite: Any, frame: Frame) -> None:
    """Set a sprite's texels and size as a program would, so that a subclass's setters run."""
    left, top, width, height = frame.rect
    sprite.texture, sprite.current_frame = frame.texture, 0
    sprite.source_left, sprite.source_top = left, top
    sprite.width = sprite.source_width = width
    sprite.height = sprite.source_height = height


def _find_overridden(kind: type) -> tuple[str, ...]:
    """Return the fields that a class has replaced with a property or a value of its own."""
    return tuple(
        [name for name in _FIELDS if getattr(kind, name) is not getattr(SpriteFields, name)]
    )


_overridden: Memo[type, tuple[str, ...]] = Memo(_find_overridden)
