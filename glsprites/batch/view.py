"""`View`: the mapping from world to screen for one frame's drawing."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from glsprites.batch.transform import Transform
from glsprites.camera import Camera, middle_of, position_and_lens
from glsprites.checks.arrays import as_pairs
from glsprites.checks.values import Array, Size
from glsprites.kernel.record import HALF_PIXEL, SCALED, TILE, TURNED

ROWS_A_SCENE = 4

_MOST_SLACK = 1 / 64  # That much is needed 170,000 pixels from the origin.


@dataclass(frozen=True, eq=False)
class View:
    """What one `finish_draw` looks at. Points are complex numbers.

    `positions` has the world point at the middle of each scene, of which a manager has one.
    `lens` is the zoom and the rotation, as a factor. Where scenes differ in that, `lenses` has
    each one's. `slots` is for the passes that draw groups; see `each_slot`.

    The rest is for culling. `pad` is how many texels an effect adds to each side of a quad, and
    `margin` how many pixels beyond the view count as seen. A shadow falls right and down, but
    inside a transform it may reach `shadow_slack` times its depth in any direction. Inside a
    group with an effect, the view `wants_extents` of what is culled; see `Run`.
    """

    size: Size
    positions: Array
    lens: complex = 1
    in_scenes: bool = False
    pad: float = 0
    lenses: Array | None = None
    slots: Array | None = None
    margin: float = 0
    shadow_slack: float = 0
    wants_extents: bool = False

    @classmethod
    def of(cls, camera: Camera | None, size: Size) -> "View":
        """Return the view through a camera. Without one, world and screen are the same."""
        if camera is None:
            return _plain_view(size)
        position, lens = position_and_lens(camera)
        return cls(size, np.array([position]), lens)

    @cached_property
    def each_lens(self) -> Array:
        """`(scenes,)`: the lens of each scene."""
        return (
            np.full(len(self.positions), complex(self.lens)) if self.lenses is None else self.lenses
        )

    @cached_property
    def traits(self) -> int:
        """What the view does to a quad: `SCALED`, `TURNED`, and `TILE` if tiles may not meet."""
        traits = 0
        for lens in {self.lens} if self.lenses is None else set(self.lenses.tolist()):
            traits |= TURNED if lens.imag else SCALED * (lens != 1)
            traits |= TILE if lens.real and lens.imag else 0
        return traits

    @cached_property
    def each_slot(self) -> Array:
        """`(scenes, 6)`: how far each scene is moved on the surface, and the box that it may fill.

        Without `slots`, scenes are stacked down the surface.
        """
        if self.slots is not None:
            return self.slots
        slots = np.tile([0, 0, 0, 0, *self.size], (len(self.positions), 1))
        slots[:, 1] = np.arange(len(slots)) * self.size[1]
        return slots

    def inside(self, transform: Transform) -> "View":
        """Return a view that sees, before a transform, all that this one sees after it."""
        positions = (self.positions - transform.offset) / transform.lens
        lenses = self.each_lens * transform.lens
        if transform.is_mirrored:  # That flips the view about its middle, which may be off centre.
            positions, lenses = positions.conj(), lenses.conj()
        slack = 1.5 / abs(transform.scale) if transform.traits else 0
        margin = self.margin + transform.is_mirrored
        return replace(
            self,
            positions=positions,
            lens=complex(lenses[0]),
            lenses=lenses,
            margin=margin,
            shadow_slack=slack,
        )

    def table_rows(self) -> Array:
        """Return `ROWS_A_SCENE` rows for each scene, as `view_of` in view.glsl reads them."""
        rows = np.hstack([self.for_shader, self.each_slot], dtype=np.float32)
        return rows.reshape(-1, 4)

    def part(self, scenes: slice) -> "View":
        """Return the view of some of the scenes."""
        lenses = None if self.lenses is None else self.lenses[scenes]
        return replace(self, positions=self.positions[scenes], lenses=lenses)

    @property
    def middle(self) -> complex:
        """The screen point that shows a position."""
        return middle_of(self.size)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The least and the greatest visible world `(x, y)`, each `(scenes, 2)` and shared."""
        width, height = (side + 2 * self.margin for side in self.size)
        corners = np.array([[0], [width], [height * 1j], [width + height * 1j]])
        corners -= self.middle + complex(self.margin, self.margin)
        reach, positions = as_pairs(corners / self.each_lens), as_pairs(self.positions)
        return positions + reach.min(axis=0), positions + reach.max(axis=0)

    @cached_property
    def for_shader(self) -> Array:
        """`(scenes, 10)`: the uniforms `camera`, `focus` and `lens` of view.glsl."""
        if len(self.positions) == 1 and self.lenses is None:  # Python is quicker for one number.
            numbers = self._numbers(self.positions.item(), self.lens, self.middle / self.lens)
            return np.array([numbers], np.float32)
        # numpy divides complex numbers by another method than Python, which rounds otherwise.
        lenses = [self.lens] if self.lenses is None else self.lenses.tolist()
        reach = np.array([self.middle / lens for lens in lenses])
        columns = np.broadcast_arrays(*self._numbers(self.positions, self.each_lens, reach))
        return np.stack(columns, axis=1, dtype=np.float32)

    @cached_property
    def may_follow(self) -> bool:
        """Whether the camera is where a sprite that it follows may have been rounded."""
        return bool(np.count_nonzero(self.for_shader[:, 6:8]))

    def _numbers(self, position: Any, lens: Any, reach: Any) -> list[Any]:
        """Return a row of `for_shader`, or its columns if given arrays.

        The *eye* is a pre-transformed point on the pixel grid near the view's corner, so float32
        subtracts it exactly however far the camera goes. With no camera it is zero.
        """
        corner, half = position - reach, complex(HALF_PIXEL, HALF_PIXEL)
        eye = (
            corner.round()
            if isinstance(corner, np.ndarray)
            else complex(round(corner.real), round(corner.imag))
        )
        landing, focus = (eye + half - corner) * lens - half, position - half - eye
        return [
            *(eye.real, eye.imag, _landing(landing.real, lens), _landing(landing.imag, lens)),
            *(
                focus.real,
                focus.imag,
                self._slack(position.real, lens),
                self._slack(position.imag, lens),
            ),
            *(lens.real, lens.imag),
        ]

    def _slack(self, position: Any, lens: Any) -> Any:
        """Return how far float32 may have moved a sprite that the camera follows, on one axis.

        It is zero for a camera that is so near a whole or a half pixel that sprites which are
        exactly on one would be taken for followed ones. It is zero for a tilted camera too.
        """
        error = (1.5 * abs(position) + max(self.size) / abs(lens) + 16) * 2.0**-24
        is_needed = (abs((position + 0.25) % 0.5 - 0.25) > error) & (error < _MOST_SLACK)
        return error * is_needed * (lens.real * lens.imag == 0)


def _landing(exact: Any, lens: Any) -> Any:
    """Round up to 1/1024 at a lens of 1. Such numbers add exactly, so all tiles round alike."""
    rounded = -((1e-3 - exact * 1024) // 1) / 1024
    return rounded * (lens == 1) + exact * (lens != 1)


@lru_cache(maxsize=16)
def _plain_view(size: Size) -> View:
    return View(size, np.array([middle_of(size)]))
