"""The blend mode, clip rectangle and effect that quads are drawn under, compared by value."""

import math
from typing import Literal, NamedTuple, TypeAlias, get_args

from glsprites.batch.effect import Effect, UniformValues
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
        if effect is not None and not isinstance(effect, Effect):
            raise TypeError(f"effect must be an Effect, not {effect!r}")
        return State(
            self.blend if blend is None else values.choice("blend", blend, BLENDS),
            self.clip if clip is None else intersection(self.clip, _edges(clip)),
            effect or self.effect,
        ).refreshed()

    def refreshed(self) -> "State":
        """Return this state with its effect's present uniforms."""
        return self._replace(uniforms=self.effect._uniforms._snapshot()) if self.effect else self


def intersection(a: Edges | None, b: Edges) -> Edges:
    """Return the pixels in both; None stands for everywhere."""
    if a is None:
        return b
    left, top = max(a[0], b[0]), max(a[1], b[1])
    return left, top, max(left, min(a[2], b[2])), max(top, min(a[3], b[3]))


def _edges(clip: Numbers) -> Edges:
    x, y, width, height = values.box("clip", clip)
    if width < 0 or height < 0:
        raise ValueError(f"clip must not have a negative size, not {clip!r}")
    left, top, right, bottom = (math.ceil(edge - 0.5) for edge in (x, y, x + width, y + height))
    return left, top, right, bottom
