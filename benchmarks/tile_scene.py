"""The `tiles` workload's scene: an opaque ground, and sparser layers of cut-out and soft tiles."""

import numpy as np

from benchmarks import art
from benchmarks.scene import HEIGHT, SCREEN, WIDTH, Array, Pose, Scene

_EACH_KIND = 16  # The opaque images come first, then as many cut-out ones, then as many soft ones.
_FILLED = 0.3, 0.1  # The share of cells that have a tile, in the layers above the ground.
_MARGIN = 4  # The cells by which the map is wider and taller than the screen.


def make(size: int) -> Scene:
    """Make a map of square tiles. It scrolls by more than a tile, so other cells come into view."""
    rng = np.random.default_rng(0)
    shape = HEIGHT // size + _MARGIN, WIDTH // size + _MARGIN
    grids = [rng.integers(0, _EACH_KIND, shape)]
    for share in _FILLED:
        details = rng.integers(_EACH_KIND, 3 * _EACH_KIND, shape)
        grids.append(np.where(rng.random(shape) < share, details, -1))
    tiles = np.stack(grids)
    kinds = art.noise(_EACH_KIND, (size, size)), art.cut_outs(_EACH_KIND, size)
    images = np.concatenate([*kinds, art.balls(_EACH_KIND, size)])
    poses = [_in_view(tiles, size, scroll) for scroll in ((5, 3), (size + 7, size + 6))]
    return Scene("tiles", images, tiles[tiles >= 0], poses, tiles=tiles)


def _in_view(tiles: Array, size: int, scroll: tuple[int, int]) -> Pose:
    """Return the tiles that show on the screen, as sprites in the order that they are painted."""
    _, rows, columns = cells = np.nonzero(tiles >= 0)
    corners = np.stack([columns, rows], axis=1) * size - scroll
    shows = ((corners > -size) & (corners < SCREEN)).all(axis=1)
    centres = (corners[shows] + size / 2).astype(np.float32)
    return Pose(centres, frames=tiles[cells][shows], scroll=scroll)
