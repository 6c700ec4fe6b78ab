"""What a map layer holds: cells, an image, objects, or other layers.

A content knows its quads in the layer's own coordinates. The layer's offset, parallax, tint and
order are applied afterwards, by `layer.visible_runs`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glsprites.batch.looks import PerSprite
from glsprites.batch.quads import QuadTable
from glsprites.batch.state import Blend, GroupBlend
from glsprites.batch.view import View
from glsprites.checks import values
from glsprites.checks.values import Array
from glsprites.model.map import MapObject


class VisibleQuads(NamedTuple):
    """The quads of a layer that may be in view, in paint order, one scene after another.

    Quad `i` is row `indexes[i]` of the quad table, moved by `points[i]`. `points` is a fresh array
    that the caller may change. `counts` says how many of the quads belong to each scene.
    """

    table: QuadTable
    indexes: Array
    points: Array
    counts: Array


class Content:
    """The base of every kind of content. By itself it draws nothing."""

    nudge = 0j
    """A move of under a pixel that makes edges round as in Tiled. `offset` does not include it."""

    is_grid = False
    """Whether its quads are cells, which share their edges."""

    texel_size = 1.0
    """The most world pixels that one of its texels spans."""

    blend: Blend | GroupBlend | None = None
    """The blend mode that the map's file gives it, in place of the one that it is drawn under."""

    before_tint: Callable[[QuadTable], QuadTable] | None = None
    """Gives the quad table to draw from while the layer is tinted, if that is another table."""

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """The map objects that it holds, in the file's order."""
        return ()

    def visible_quads(self, low: Array, high: Array) -> VisibleQuads | None:
        """Return the quads that may overlap each scene's rectangle, or None if there are none.

        `low` and `high` are the rectangles' top left and bottom right corners, as `(scenes, 2)`.
        """
        return None

    def box(self) -> tuple[Array, Array] | None:
        """Return the top left and bottom right of all its quads, or None if there are none."""
        return None

    def checked_depth(self, depth: PerSprite, layer_name: str) -> float | Array:
        """Check a value for the layer's `shadow_depth`, and return it in normal form."""
        return values.number("shadow_depth", depth)

    def shadow_depths(self, depth: float | Array, quads: VisibleQuads) -> Array:
        """Return the shadow depth of each quad, given that of the layer and its groups."""
        return np.broadcast_to(np.float32(depth), quads.indexes.shape)

    def opacities(self, quads: VisibleQuads) -> Array | None:
        """Return each quad's own opacity, or None if all are 1."""
        return None

    def bottoms(self, quads: VisibleQuads) -> Array | None:
        """Return the y of each quad's bottom edge, or None if `sort_objects` does not apply."""
        return None

    def parallax_origin(self, view: View) -> complex:
        """Return the camera position at which parallax has no effect.

        Only the content of the outermost group is asked.
        """
        return 0

    def for_copy(self) -> "Content":
        """Return the content that `copy.copy` gives the new layer. Only cells are not shared."""
        return self
