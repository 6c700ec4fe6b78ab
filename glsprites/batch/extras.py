"""The values that few quads have. They travel beside the quads, in frames that use them."""

import struct
from collections.abc import Iterable, Mapping
from math import hypot
from typing import Any, TypeAlias

import numpy as np

from glsprites.batch.looks import LOOKS, NO_PARAMS
from glsprites.checks.values import Array, Point

PACKED_FIELDS: list[tuple[str, Any]] = [
    ("effect_params", LOOKS["effect_params"].dtype),
    ("window_z", LOOKS["window_z"].dtype),
    ("z_slopes", ("<f4", 2)),  # How much `window_z` grows across the quad, and down it.
    ("mask_id", LOOKS["mask_id"].dtype),
]
"""What `pack_extras` puts in front of a single."""

EXTRAS = np.dtype([*PACKED_FIELDS, ("pin", "<c8")])
"""`pin` is the pre-transformed world point from which a screen-sized quad hangs."""

NAMES = frozenset(EXTRAS.names or ())

Extras: TypeAlias = tuple[Any, Any, Any]
"""A call's `effect_params`, `window_z` and `mask_id`, unchecked. None leaves one out."""

USUAL_Z = 0.5

_pack = struct.Struct("8f").pack
NONE_PACKED = _pack(*NO_PARAMS, USUAL_Z, 0, 0, 0)


def pack_extras(params: Any, z: Any, mask_id: Any, z_slopes: Point = (0.0, 0.0)) -> bytes:
    """Check and pack what goes in front of a single. That is nothing if all three are None."""
    if params is None:
        if z is None and mask_id is None:
            return b""
        params = NO_PARAMS
    elif type(params) is float and -1e15 < params < 1e15:
        params = params, 0.0, 0.0, 0.0
    elif _are_plain(params):
        params += NO_PARAMS[len(params) :]
    else:
        params = LOOKS["effect_params"].check_one("effect_params", params)
    z = USUAL_Z if z is None else LOOKS["window_z"].check_one("window_z", z)
    mask_id = 0 if mask_id is None else LOOKS["mask_id"].check_one("mask_id", mask_id)
    return _pack(*params, z, *z_slopes, mask_id)


def _are_plain(params: Any) -> bool:
    """Make the quick check that singles.py describes."""
    try:
        return type(params) is tuple and len(params) <= 4 and hypot(*params) < 1e15
    except (TypeError, OverflowError):
        return False


def gathered(parts: Iterable[tuple[Mapping[str, Array], int, int]], count: int) -> Array:
    """Return `EXTRAS` for `count` quads, given each part's looks, its start and its stop."""
    rows = np.zeros(count, EXTRAS)
    rows["window_z"] = USUAL_Z
    done = 0
    for looks, start, stop in parts:
        for name in NAMES & looks.keys():
            rows[name][done : done + stop - start] = looks[name][start:stop]
        done += stop - start
    return rows


def params_in(packed: bytes) -> tuple[float, ...]:
    """Return the `effect_params` in what `pack_extras` gave."""
    return struct.unpack_from("4f", packed) if packed else NO_PARAMS
