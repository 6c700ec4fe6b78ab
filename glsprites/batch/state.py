"""What quads are drawn under, compared by value: blend mode, clip, effect and so on."""

from math import ceil
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from glsprites.checks import values
from glsprites.checks.values import RGBA, Color, Numbers
from glsprites.effect import Effect, UniformValues, pad_of, uniform_values

Blend: TypeAlias = Literal["alpha", "add", "multiply", "screen", "replace", "erase", "mask"]
BLENDS: tuple[Blend, ...] = get_args(Blend)
GroupBlend: TypeAlias = Literal[
    "darken", "lighten", "overlay", "color-dodge", "color-burn",
    "hard-light", "soft-light", "difference", "exclusion",
]  # fmt: skip
GROUP_BLENDS: tuple[GroupBlend, ...] = get_args(GroupBlend)
LOWERS_ALPHA = "replace", "erase", "mask"
"""The blend modes after which an opaque surface may no longer be so."""

Off: TypeAlias = Literal[False]

Edges: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels."""

EVERYWHERE: Edges = -(2**30), -(2**30), 2**30, 2**30


class Change(NamedTuple):
    """The arguments of a `state` call, unchecked. None inherits."""

    blend: Blend | None = None
    clip: Numbers | None = None
    effect: Effect | Off | None = None
    shadow_color: Color | Off | None = None
    antialias: bool | None = None
    screen_sized: bool | None = None


class State(NamedTuple):
    """Neighbouring quads share a draw call only if their states are equal.

    The last two are only for the picture of a group. It is `on_screen`, so no camera moves it. Its
    `backdrop` is a blend mode that reads what is under it, and a number that no other group has.
    """

    blend: Blend = "alpha"
    clip: Edges | None = None
    effect: Effect | None = None
    uniforms: UniformValues = ()
    shadow_color: RGBA | None = None
    antialias: bool = False
    screen_sized: bool = False
    on_screen: bool = False
    backdrop: tuple[GroupBlend, int] | None = None

    @property
    def pad(self) -> float:
        """How many texels its effect adds to each side of a quad."""
        return 0 if self.effect is None else pad_of(self.effect)

    def nested(self, change: Change) -> "State":
        """Return the state inside this one. Clips intersect."""
        blend, clip, effect, color, antialias, screen_sized = change
        if blend is not None and str(blend) in GROUP_BLENDS:
            raise ValueError(f"only a group can blend {blend!r}; use group(blend={blend!r})")
        if effect is None:
            effect = self.effect
        elif effect is False:
            effect = None
        elif not isinstance(effect, Effect):
            raise TypeError(f"effect must be an Effect or False, not {effect!r}")
        shadow_color = self.shadow_color
        if color is not None:
            shadow_color = None if color is False else values.color("shadow_color", color)
        return State(
            self.blend if blend is None else values.choice("blend", blend, BLENDS),
            self.clip if clip is None else intersection(self.clip, pixel_edges("clip", clip)),
            effect,
            () if effect is None else uniform_values(effect),
            shadow_color,
            self.antialias if antialias is None else _switch("antialias", antialias),
            self.screen_sized if screen_sized is None else _switch("screen_sized", screen_sized),
        )

    def with_blend(self, blend: Blend | GroupBlend | None) -> "State":
        """Return this state with any blend mode that a group may have. None leaves it alone."""
        if blend in GROUP_BLENDS:
            return self._replace(blend="alpha", backdrop=(blend, 0))
        return self if blend is None else self._replace(blend=cast(Blend, blend))

    def refreshed(self) -> "State":
        """Return this state with its effect's present uniforms."""
        if self.effect is None:
            return self
        return self._replace(uniforms=uniform_values(self.effect))


def _switch(name: str, value: bool) -> bool:
    return bool(values.choice(name, value, (True, False)))


def intersection(a: Edges | None, b: Edges) -> Edges:
    """Return the pixels in both; None stands for everywhere."""
    if a is None:
        return b
    left, top = max(a[0], b[0]), max(a[1], b[1])
    return left, top, max(left, min(a[2], b[2])), max(top, min(a[3], b[3]))


def pixel_edges(name: str, rect: Numbers) -> Edges:
    """Return the pixels whose centres lie in a rectangle."""
    x, y, width, height = values.box(name, rect)
    if width < 0 or height < 0:
        raise ValueError(f"{name} must not have a negative size, not {rect!r}")
    return ceil(x - 0.5), ceil(y - 0.5), ceil(x + width - 0.5), ceil(y + height - 0.5)
