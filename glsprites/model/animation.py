"""Which frame shows when. An animation holds no clock, so one serves any number of sprites."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, get_args, overload

import numpy as np

from glsprites.checks import values
from glsprites.checks.values import Array, Numbers
from glsprites.model.frame import DEFAULT_DURATION

Direction: TypeAlias = Literal["forward", "reverse", "pingpong", "pingpong_reverse"]

# Time is counted in whole ticks, so that 0.3 s is the end of three frames of 0.1 s. A tick
# divides milliseconds and the usual frame rates.
_TICKS_PER_SECOND = 705_600_000


class Animation:
    """Frame indexes with a duration in seconds for each, or one for all. Immutable.

    `direction` gives the playing order. The two ping-pong orders go there and back without
    repeating either end: frames 0, 1, 2 play as 0, 1, 2, 1.
    """

    def __init__(
        self,
        indexes: Iterable[int],
        durations: float | Numbers = DEFAULT_DURATION,
        *,
        direction: Direction = "forward",
    ) -> None:
        frames = [values.integer("a frame index", index, 0) for index in indexes]
        each = durations if isinstance(durations, Iterable) else [durations] * len(frames)
        times = [values.number("a duration", time) for time in each]
        if not frames:
            raise ValueError("an animation needs at least one frame")
        if len(times) != len(frames):
            raise ValueError(f"there are {len(frames)} frames but {len(times)} durations")
        if min(times) < 0 or sum(times) * _TICKS_PER_SECOND < 1:
            raise ValueError("durations must not be negative, nor all zero")
        steps = list(zip(frames, times, strict=True))
        if values.choice("direction", direction, get_args(Direction)).endswith("reverse"):
            steps.reverse()
        if direction.startswith("pingpong"):
            steps += steps[-2:0:-1]
        self._indexes = np.array([index for index, _ in steps])
        self._durations = tuple(time for _, time in steps)
        self._ends = np.rint(np.cumsum(self._durations) * _TICKS_PER_SECOND)

    @property
    def indexes(self) -> tuple[int, ...]:
        """The sheet's frame indexes, in playing order."""
        return tuple(self._indexes.tolist())

    @property
    def durations(self) -> tuple[float, ...]:
        """The seconds for which each of `indexes` shows."""
        return self._durations

    @property
    def duration(self) -> float:
        """The seconds that one pass takes."""
        return float(self._ends[-1] / _TICKS_PER_SECOND)

    @overload
    def index_at(self, time: float, *, loop: bool = True) -> int: ...
    @overload
    def index_at(self, time: Numbers, *, loop: bool = True) -> Array: ...
    def index_at(self, time: float | Numbers, *, loop: bool = True) -> int | Array:
        """Return the frame index at `time`, or an array of them for an array of times.

        With `loop=False` the first frame holds before the start and the last after the end.
        """
        ticks = np.rint(np.asarray(time, np.float64) * _TICKS_PER_SECOND)
        if not np.isfinite(ticks).all():
            raise ValueError("time must be finite")
        total = self._ends[-1]
        ticks = ticks % total if loop else ticks.clip(0, total - 1)
        found: Array = self._indexes.take(np.searchsorted(self._ends, ticks, "right"))
        return found if found.ndim else int(found)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Animation):
            return NotImplemented
        return (self.indexes, self.durations) == (other.indexes, other.durations)

    def __hash__(self) -> int:
        return hash((self.indexes, self.durations))

    def __repr__(self) -> str:
        return f"Animation({self.indexes}, {self.durations})"
