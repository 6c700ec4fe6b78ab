"""Aseprite's blend modes, on straight RGBA.

Colours are mixed by the formulas of the W3C's "Compositing and Blending". Aseprite differs in how
it fades the mix where the backdrop is translucent, and it works in whole levels, which shows
wherever alpha is low. So do we.
"""

from collections.abc import Callable

import numpy as np

from glsprites.checks.values import Array, Pixels

NORMAL = 0

_LUMA = np.array([0.3, 0.59, 0.11])


def blend(backdrop: Pixels, source: Pixels, mode: int, opacity: int) -> None:
    """Paint `source` on `backdrop`, in place. `mode` is a layer's number; `opacity` is 0 to 255."""
    alpha = times(source[..., 3].astype(np.int32), opacity)
    covers = backdrop[..., 3] == 0
    if mode == NORMAL:
        covers |= alpha == 255
    # Most pixels of most sprites are either copied or left alone.
    shows = alpha > 0
    copied, mixed = shows & covers, shows & ~covers
    np.copyto(backdrop.view(np.uint32), source.view(np.uint32), where=copied[..., None])
    np.copyto(backdrop[..., 3], alpha, casting="unsafe", where=copied)
    if mixed.any():
        below, above = backdrop[mixed].astype(np.int32), source[mixed].astype(np.int32)
        backdrop[mixed] = _mixed(below, above[:, :3], alpha[mixed][:, None], mode)


def times(first: Array, second: Array | int) -> Array:
    """Multiply levels as fractions of 255, to the nearest level."""
    product: Array = (first * second + 127) // 255
    return product


def _mixed(backdrop: Array, color: Array, alpha: Array, mode: int) -> Array:
    """Return rows of RGBA with `color` over them. Neither alpha is 0."""
    below, below_alpha = backdrop[:, :3], backdrop[:, 3:]
    total = alpha + below_alpha - times(below_alpha, alpha)

    def over(above: Array) -> Array:
        result: Array = below + ((above - below) * alpha / total).astype(np.int32)
        return result

    result = over(color)
    if mode != NORMAL:
        mix = MODES[mode](below / 255, color / 255)
        blended = over(np.rint(mix.clip(0, 1) * 255).astype(np.int32))
        # With little below, the layer looks as it would in normal mode.
        for share in (below_alpha, times(below_alpha, alpha)):
            result += times(blended - result, share)
    return np.hstack([result, total])


def _screen(below: Array, above: Array) -> Array:
    result: Array = below + above - below * above
    return result


def _hard_light(below: Array, above: Array) -> Array:
    return np.where(above <= 0.5, 2 * below * above, _screen(below, 2 * above - 1))


def _soft_light(below: Array, above: Array) -> Array:
    lifted = np.where(below <= 0.25, ((16 * below - 12) * below + 4) * below, np.sqrt(below))
    room = np.where(above <= 0.5, below * (1 - below), lifted - below)
    result: Array = below + (2 * above - 1) * room
    return result


def _divide(below: Array, above: Array) -> Array:
    """Return the quotient, up to 1. Black stays black, even when divided by black."""
    result: Array = np.minimum(below / np.maximum(above, 1e-9), 1)
    return result


def _luma(color: Array) -> Array:
    result: Array = (color * _LUMA).sum(axis=1, keepdims=True)
    return result


def _with_luma(color: Array, model: Array) -> Array:
    """Return `color` as bright as `model`, made greyer where it would leave 0 to 1."""
    luma = _luma(model)
    chroma = color - _luma(color)
    fits_low = _divide(luma, -chroma.min(axis=1, keepdims=True))
    fits_high = _divide(1 - luma, chroma.max(axis=1, keepdims=True))
    result: Array = luma + chroma * np.minimum(fits_low, fits_high)
    return result


def _with_saturation(color: Array, model: Array) -> Array:
    """Return a colour of `color`'s hue, whose channels lie as far apart as `model`'s."""
    hue = _divide(color - color.min(axis=1, keepdims=True), np.ptp(color, axis=1, keepdims=True))
    result: Array = hue * np.ptp(model, axis=1, keepdims=True)
    return result


MODES: dict[int, Callable[[Array, Array], Array]] = {
    NORMAL: lambda below, above: above,
    1: np.multiply,
    2: _screen,
    3: lambda below, above: _hard_light(above, below),  # Overlay
    4: np.minimum,  # Darken
    5: np.maximum,  # Lighten
    6: lambda below, above: _divide(below, 1 - above),  # Colour dodge
    7: lambda below, above: 1 - _divide(1 - below, above),  # Colour burn
    8: _hard_light,
    9: _soft_light,
    10: lambda below, above: abs(below - above),  # Difference
    11: lambda below, above: below + above - 2 * below * above,  # Exclusion
    12: lambda below, above: _with_luma(_with_saturation(above, below), below),  # Hue
    13: lambda below, above: _with_luma(_with_saturation(below, above), below),  # Saturation
    14: lambda below, above: _with_luma(above, below),  # Colour
    15: _with_luma,  # Luminosity
    16: np.add,
    17: np.subtract,
    18: _divide,
}
"""For each mode's number in the file, the mix of two arrays of RGB rows from 0 to 1."""
