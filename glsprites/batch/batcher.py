"""Joins a frame's commands into batches, one for each draw call, and chooses their shaders.

A batch gets the features that its quads, its state and the view need, whatever the driver.
`shaders/varyings.glsl` says what each feature means.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Generic, Literal, Protocol, TypeAlias, TypeVar

import numpy as np

from glsprites.batch.commands import (
    Command,
    Payload,
    RunPart,
    by_quad,
    extras_given,
    from_first_id,
)
from glsprites.batch.quads import QuadTable, traits_of
from glsprites.batch.retained import Retained
from glsprites.batch.runs import Run
from glsprites.batch.state import LOWERS_ALPHA, State
from glsprites.batch.view import View
from glsprites.checks.values import Array
from glsprites.kernel.record import (
    GRADED,
    MESH,
    SCALED,
    SHADOWED,
    SHAPED,
    TILE,
    TINTED,
    TURNED,
    WRAPS,
)

Features: TypeAlias = frozenset[str]
Needs: TypeAlias = tuple[int, Features, frozenset[str]]
"""Some quads' traits, the features that their pictures and the view ask for, and their extras."""

Purpose: TypeAlias = Literal["colors", "depth-tested colors", "ids"]

FEATURES = (
    *("TINTED", "SHADOWS", "MAPPED", "TURNED", "WRAPPED", "LINEAR", "MESHES"),
    *("PREMULTIPLIED", "SCENES", "EFFECT", "BLENDED", "DUAL", "BAKED", "MAGNIFIED", "TILES"),
    *("PARAMS", "PADDED", "SHADOW_COLOR", "SHAPES", "SOFT", "PINNED", "DEPTHS", "IDS", "NUMBERED"),
    *("FOLLOWS", "MIPMAPS", "FLIPPED", "STRAIGHT", "BUNDLED", "SLOTS", "ON_SCREEN"),
    *("ROUNDED", "GRADED", "SRGB"),
)
_NEED_MAPPING = frozenset({"TURNED", "WRAPPED", "LINEAR", "MESHES", "EFFECT", "SHAPES", "SRGB"})
_FOR_TRAITS = {
    SCALED: "MAPPED", TURNED: "TURNED", TINTED: "TINTED",
    SHADOWED: "SHADOWS", WRAPS: "WRAPPED", MESH: "MESHES", TILE: "TILES", SHAPED: "SHAPES",
    GRADED: "GRADED",
}  # fmt: skip
_SHAPE_TRAITS = MESH | SHAPED | GRADED

READ_EXTRAS = frozenset({"PARAMS", "PINNED", "DEPTHS", "NUMBERED", "ROUNDED"})
"""The features whose shaders read the extras."""


class AnyStore(Protocol):
    """A GPU texture that holds some pictures. A flipped one has its bottom row first."""

    is_premultiplied: bool
    is_flipped: bool
    is_srgb: bool


Store = TypeVar("Store", bound=AnyStore)


@dataclass(slots=True)
class Placement(Generic[Store]):
    """What a device says of a quad table's pictures.

    `by_row` gives each of the table's rows an index into `stores`, if there are several.
    """

    stores: list[Store]
    by_row: Array | None
    is_filtered: bool
    has_levels: bool = False


@dataclass(slots=True)
class Batch(Generic[Store]):
    """`count` quads from number `first`, in a layer or else in the stream, for one draw call.

    `parts` are the quads that it was made of, and `on_opaque` says that the surface is known to be
    opaque. `gl/blending.py` sets `passes_apart` if each quad needs draw calls of its own.
    `gl/llvmpipe/` gives a batch the feature `BAKED`, with about how many `quick_pixels` it draws
    and the `baked` store to sample in place of `store`.
    """

    state: State
    store: Store
    layer: Retained | None
    first: int
    count: int
    features: Features
    parts: list[tuple[Payload, int, int]]
    on_opaque: bool
    passes_apart: bool = False
    quick_pixels: float = 0
    baked: Store | None = None


def make_batches(
    commands: list[Command],
    view: View,
    placements: Mapping[QuadTable, Placement[Store]],
    is_opaque: bool,
    purpose: Purpose = "colors",
) -> tuple[list[RunPart], list[Batch[Store]], int]:
    """Return what the stream is to hold, the batches, and the number of quads, shadows included.

    Neighbours share a batch if they have the same state and store, and neither is a layer.
    `is_opaque` says that the surface is known to be opaque at the start.
    """
    surveys: dict[Payload, _Survey[Store]] = {}
    stream: list[RunPart] = []
    batches: list[Batch[Store]] = []
    open_batch: Batch[Store] | None = None
    streamed = quads = 0
    for state, payload, start, stop in commands:
        if (survey := surveys.get(payload)) is None:
            survey = surveys[payload] = _Survey(payload, placements[payload.table], view)
        if isinstance(payload, Run):
            layer, first = None, streamed
            streamed += stop - start
            continues = stream and stream[-1][0] is payload and stream[-1][2] == start
            stream.append((payload, stream.pop()[1] if continues else start, stop))
        else:
            layer, first, open_batch = payload, 0, None
        drawn, needs = survey.of(start, stop)
        quads, asked = quads + drawn, _asked_by(state)
        for store, count in survey.stretches(start, stop):
            features = _features(needs, store_features(store), asked, purpose)
            if open_batch and open_batch.store is store and open_batch.state == state:
                open_batch.count += count
                open_batch.features |= features
                open_batch.parts.append((payload, start, start + count))
            else:
                parts = [(payload, start, start + count)]
                batch = Batch(state, store, layer, first, count, features, parts, is_opaque)
                batches.append(batch)
                open_batch = batch if layer is None else None
            first, start = first + count, start + count
        is_opaque = is_opaque and state.blend not in LOWERS_ALPHA
    return stream, batches, quads


def make_id_batches(
    commands: list[Command], view: View, placements: Mapping[QuadTable, Placement[Store]]
) -> list[Batch[Store]]:
    """Return the batches that draw ids, from the stream that `make_batches` has laid out."""
    skipped, commands = from_first_id(commands)
    unblended = [each._replace(state=each.state._replace(blend="alpha")) for each in commands]
    _, batches, _ = make_batches(unblended, view, placements, False, "ids")
    for batch in batches:
        if batch.layer is None:
            batch.first += skipped
    return batches


def interleaved_stores(batches: list[Batch[Store]], times: int) -> set[Store]:
    """Return the stores that began more than so many batches which need not otherwise end."""
    pairs = pairwise(batches)
    begun = Counter(b.store for a, b in pairs if a.store is not b.store and a.state == b.state)
    return {store for store, count in begun.items() if count > times}


def store_features(store: AnyStore) -> Features:
    """Return the features that a shader needs to read a store."""
    return _stored(store.is_premultiplied, store.is_flipped, store.is_srgb)


@cache
def _stored(is_premultiplied: bool, is_flipped: bool, is_srgb: bool) -> Features:
    return _named(PREMULTIPLIED=is_premultiplied, FLIPPED=is_flipped, SRGB=is_srgb)


def _asked_by(state: State) -> Features:
    """Return the features that a state asks for, whatever is drawn under it."""
    pad = None if state.effect is None else state.pad > 0
    is_blended, is_colored = state.blend != "alpha", state.shadow_color is not None
    return _asked(is_blended, pad, is_colored, state.antialias, state.screen_sized, state.on_screen)


@cache
def _asked(
    blended: bool, is_padded: bool | None, colored: bool, soft: bool, pinned: bool, on_screen: bool
) -> Features:
    features = _named(BLENDED=blended, EFFECT=is_padded is not None, PADDED=is_padded)
    return features | _named(
        SHADOW_COLOR=colored, SOFT=soft, TURNED=soft, PINNED=pinned, ON_SCREEN=on_screen
    )


@cache
def _given(
    is_filtered: bool, has_levels: bool, in_scenes: bool, in_slots: bool, may_follow: bool
) -> Features:
    return _named(
        LINEAR=is_filtered, MIPMAPS=has_levels, SCENES=in_scenes, SLOTS=in_slots, FOLLOWS=may_follow
    )


@cache
def _features(needs: Needs, stored: Features, asked: Features, purpose: Purpose) -> Features:
    """Return the features for some quads in their store and state, and all that those imply."""
    traits, given, extras = needs
    features = asked | given | stored
    features |= {name for trait, name in _FOR_TRAITS.items() if traits & trait}
    features |= _named(PARAMS="EFFECT" in asked and extras & {"effect_params", "margins"})
    features |= _named(ROUNDED=traits & SHAPED and "radius" in extras)
    features |= _named(DEPTHS=purpose == "depth-tested colors" and "window_z" in extras)
    if purpose == "ids":
        features = features - {"SHADOWS"} | _named(IDS=True, NUMBERED="mask_id" in extras)
    # Padded tiles are meant to overlap.
    features -= _named(TILES="PADDED" in asked, SHADOW_COLOR="SHADOWS" not in features)
    return features | _named(MAPPED=features & _NEED_MAPPING)


def _named(**wanted: object) -> Features:
    return frozenset([name for name in wanted if wanted[name]])


class _Survey(Generic[Store]):
    """What a run or a layer asks of the shaders, and where its store changes.

    A run is surveyed whole, so its batches share a program whatever states divide it. But shapes
    make a shader several times slower in software, and shadows change how a blend mode is drawn.
    So only the commands that have those ask for them.
    """

    def __init__(self, payload: Payload, placement: Placement[Store], view: View) -> None:
        count = len(payload)
        self._casts: Array | None = None  # Whether each quad of a run has a shadow, if any has.
        self._shapes: Array | None = None  # The traits of each one's shape, if any has one.
        self._layer_quads: int | None = None
        if isinstance(payload, Run):
            traits = payload.traits()
            self._casts = payload.shadow_depths() > 0 if traits & SHADOWED else None
            if traits & _SHAPE_TRAITS:
                self._shapes = by_quad(payload, payload.table.quads["traits"]) & _SHAPE_TRAITS
                traits &= ~_SHAPE_TRAITS
        else:
            traits, self._layer_quads = payload.summary()
        if not view.traits & TILE:
            traits &= ~TILE  # Upright tiles meet exactly as they are.
        traits |= view.traits & ~TILE
        given = _given(
            placement.is_filtered,
            placement.has_levels,
            view.in_scenes,
            view.slots is not None,
            view.may_follow,
        )
        self._needs: Needs = traits, given, extras_given(payload)
        self._stores, self._stops = placement.stores, [count]
        if placement.by_row is not None:
            numbers = by_quad(payload, placement.by_row)
            stops = np.append(np.flatnonzero(np.diff(numbers)) + 1, len(numbers))
            self._stores = [placement.stores[number] for number in numbers[stops - 1].tolist()]
            self._stops = stops.tolist()

    def of(self, start: int, stop: int) -> tuple[int, Needs]:
        """Return how many quads a command draws, with their shadows, and what they need."""
        if self._layer_quads is not None:
            return self._layer_quads, self._needs
        traits, given, extras = self._needs
        shadows = 0 if self._casts is None else int(np.count_nonzero(self._casts[start:stop]))
        if not shadows:
            traits &= ~SHADOWED
        if self._shapes is not None:
            traits |= traits_of(self._shapes[start:stop])
        return stop - start + shadows, (traits, given, extras)

    def stretches(self, start: int, stop: int) -> list[tuple[Store, int]]:
        """Return each store of some quads, with the number of consecutive ones that it serves."""
        index, stretches = bisect(self._stops, start), []
        while start < stop:
            end = stop if stop < self._stops[index] else self._stops[index]
            stretches.append((self._stores[index], end - start))
            start, index = end, index + 1
        return stretches
