"""The blend mode, clip rectangle and effect that quads are drawn under, compared by value."""

from math import ceil
from typing import Literal, NamedTuple, TypeAlias, get_args

from glsprites.batch.effect import Effect, UniformValues, uniform_values
from glsprites.checks import values
from glsprites.checks.values import Numbers

Blend: TypeAlias = Literal["alpha", "add", "multiply", "screen", "replace"]
BLENDS: tuple[Blend, ...] = get_args(Blend)

Edges: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels."""


class State(NamedTuple):
    """Neighbouring quads share a draw call only if their states are equal."""

    blend: Blend = "alpha"
    clip: Edges | None = None
    effect: Effect | None = None
    uniforms: UniformValues = ()

    def nested(self, blend: Blend | None, clip: Numbers | None, effect: Effect | None) -> "State":
        """Return the state inside this one. Clips intersect, and None inherits."""
        if effect is None:
            effect = self.effect
        elif not isinstance(effect, Effect):
            raise TypeError(f"effect must be an Effect, not {effect!r}")
        return State(
            self.blend if blend is None else values.choice("blend", blend, BLENDS),
            self.clip if clip is None else _intersection(self.clip, _edges(clip)),
            effect,
            () if effect is None else uniform_values(effect),
        )

    def refreshed(self) -> "State":
        """Return this state with its effect's present uniforms."""
        blend, clip, effect, _ = self
        return self if effect is None else State(blend, clip, effect, uniform_values(effect))


def _intersection(a: Edges | None, b: Edges) -> Edges:
    """Return the pixels in both; None stands for everywhere."""
    if a is None:
        return b
    left, top = max(a[0], b[0]), max(a[1], b[1])
    return left, top, max(left, min(a[2], b[2])), max(top, min(a[3], b[3]))


def _edges(clip: Numbers) -> Edges:
    """Return the pixels whose centres lie in a rectangle."""
    x, y, width, height = values.box("clip", clip)
    if width < 0 or height < 0:
        raise ValueError(f"clip must not have a negative size, not {clip!r}")
    return ceil(x - 0.5), ceil(y - 0.5), ceil(x + width - 0.5), ceil(y + height - 0.5)
