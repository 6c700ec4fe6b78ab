"""The mapping from world to screen: `Camera` for users, and `View` for one frame's drawing."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from glsprites.batch.quads import HALF_PIXEL, SCALED, TILE, TURNED, as_pairs
from glsprites.checks import arrays, values
from glsprites.checks.arrays import Positions
from glsprites.checks.values import Array, Numbers, Point, Size

_MOST_SLACK = 1 / 64  # That much is needed 170,000 pixels from the origin.


class Camera:
    """Shows the world point `position` at `view_size // 2`, magnified by `zoom`.

    `rotation` turns the picture clockwise about that point, in degrees. With `snap`, the view
    moves by whole screen pixels, so that still sprites keep their distances. All four may be set.
    """

    _snaps = False

    def __init__(
        self, position: Numbers, *, zoom: float = 1, rotation: float = 0, snap: bool = False
    ) -> None:
        self.position = position
        self.zoom = zoom
        self.rotation = rotation
        self._snaps = bool(snap)

    @property
    def position(self) -> Point:
        """The world point at the middle of the view."""
        return self._position

    @position.setter
    def position(self, position: Numbers) -> None:
        self._position = values.point("position", position)

    @property
    def zoom(self) -> float:
        """Screen pixels for each world pixel; above zero."""
        return self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        if values.number("zoom", zoom) <= 0:
            raise ValueError(f"zoom must be above zero, not {zoom}")
        self._zoom = float(zoom)

    @property
    def rotation(self) -> float:
        """Degrees by which the picture turns clockwise."""
        return self._rotation

    @rotation.setter
    def rotation(self, rotation: float) -> None:
        self._rotation = values.number("rotation", rotation)

    @property
    def snap(self) -> bool:
        """Whether the view is moved to the nearest whole screen pixel. `position` stays as set."""
        return self._snaps

    @snap.setter
    def snap(self, snap: bool) -> None:
        self._snaps = bool(snap)

    def to_screen(self, points: Positions, view_size: Numbers) -> Array:
        """Return where one world point, or an array of them, lands in a view of that size."""
        view = View.of(self, values.size("view_size", view_size))
        return as_pairs((arrays.points(points) - view.positions[0]) * view.lens + view.middle)

    def to_world(self, points: Positions, view_size: Numbers) -> Array:
        """Return the world points that one screen point, or an array of them, shows."""
        view = View.of(self, values.size("view_size", view_size))
        return as_pairs((arrays.points(points) - view.middle) / view.lens + view.positions[0])

    def __repr__(self) -> str:
        snap = ", snap=True" if self._snaps else ""
        return f"Camera({self.position}, zoom={self.zoom}, rotation={self.rotation}{snap})"


@dataclass(frozen=True, eq=False)
class View:
    """What one `finish_draw` looks at. Points are complex numbers.

    `positions` has the world point at the middle of each scene, of which a manager has one.
    `lens` is the zoom and the rotation, as a factor. Where scenes differ in that, `lenses` has
    each one's. `pad` is how many texels an effect adds to each side of a quad, for culling.
    """

    size: Size
    positions: Array
    lens: complex = 1
    in_scenes: bool = False
    pad: float = 0
    lenses: Array | None = None

    @classmethod
    def of(cls, camera: Camera | None, size: Size) -> "View":
        """Return the view through a camera. Without one, world and screen are the same."""
        if camera is None:
            return _plain_view(size)
        position, lens = complex(*camera.position), camera.zoom * unit(camera.rotation)
        if camera._snaps:  # A half rounds down, as a sprite's edge does.
            seen = position * lens
            position = complex(math.ceil(seen.real - 0.5), math.ceil(seen.imag - 0.5)) / lens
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

    def part(self, scenes: slice) -> "View":
        """Return the view of some of the scenes."""
        lenses = None if self.lenses is None else self.lenses[scenes]
        return replace(self, positions=self.positions[scenes], lenses=lenses)

    @property
    def middle(self) -> complex:
        """The screen point that shows a position."""
        return complex(self.size[0] // 2, self.size[1] // 2)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The least and the greatest visible world `(x, y)`, each `(scenes, 2)` and shared."""
        width, height = self.size
        corners = np.array([[0], [width], [height * 1j], [width + height * 1j]]) - self.middle
        reach, positions = as_pairs(corners / self.each_lens), as_pairs(self.positions)
        return positions + reach.min(axis=0), positions + reach.max(axis=0)

    @cached_property
    def for_shader(self) -> Array:
        """`(scenes, 4)`: a pre-transformed world point, and where it lands in the view.

        The point is on the pixel grid near the view's corner, so float32 subtracts it exactly
        however far the camera goes. With no camera, all four numbers are zero.
        """
        lens = self.each_lens
        # numpy divides complex numbers by another method than Python, which rounds otherwise.
        each = [self.lens] if self.lenses is None else self.lenses.tolist()
        corners = self.positions - [self.middle / one for one in each]
        eyes = corners.round()
        half = complex(HALF_PIXEL, HALF_PIXEL)
        rows = np.empty((len(eyes), 2), np.complex128)
        rows[:, 0], rows[:, 1] = eyes, (eyes + half - corners) * lens - half
        numbers = rows.view(np.float64)
        # Multiples of 1/1024 add exactly, so all unscaled tiles round the same way.
        rounded = np.ceil(numbers * 1024 - 1e-3) / 1024
        return np.where(lens[:, None] == 1, rounded, numbers).astype(np.float32)

    @cached_property
    def slack(self) -> Array:
        """`(scenes, 2)`: how far float32 may have moved a sprite that the camera follows.

        It is zero for a camera that is so near a whole or a half pixel that sprites which are
        exactly on one would be taken for followed ones. It is zero for a tilted camera too.
        """
        positions = self.positions.view(np.float64).reshape(-1, 2)
        lens = self.each_lens[:, None]
        errors = (1.5 * abs(positions) + max(self.size) / abs(lens) + 16) * 2.0**-24
        is_needed = (abs((positions + 0.25) % 0.5 - 0.25) > errors) & (errors < _MOST_SLACK)
        return np.asarray(errors * is_needed * (lens.real * lens.imag == 0))

    @cached_property
    def table_rows(self) -> Array:
        """Three rows for each scene: view.glsl's `camera`, its `focus` and its `lens`."""
        rows = np.zeros((len(self.positions), 12), np.float32)
        rows[:, :4], rows[:, 6:8] = self.for_shader, self.slack
        rows[:, 8], rows[:, 9] = self.each_lens.real, self.each_lens.imag
        rows[:, 4:6] = self.positions.view(np.float64).reshape(-1, 2) - HALF_PIXEL - rows[:, :2]
        return rows.reshape(-1, 4)


@lru_cache(maxsize=16)
def _plain_view(size: Size) -> View:
    return View(size, np.array([complex(size[0] // 2, size[1] // 2)]))


def unit(degrees: float) -> complex:
    """Return the complex factor that turns points clockwise, exactly for quarter turns."""
    radians = math.radians(float(degrees) % 360)
    return complex(round(math.cos(radians), 15), round(math.sin(radians), 15))
