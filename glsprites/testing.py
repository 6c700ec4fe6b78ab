"""Render tests for programs that use glsprites: compare pixels with a reference picture."""

import io
import os
from pathlib import Path

import numpy as np
from PIL import Image

from glsprites.checks import values
from glsprites.checks.values import Array, Pixels, StrPath
from glsprites.errors import AssetError
from glsprites.files.atomic import write_atomically
from glsprites.files.images import read_pixels

__all__ = ["assert_matches"]


def assert_matches(
    pixels: Pixels,
    path: StrPath,
    *,
    tolerance: int = 0,
    ignore: Array | None = None,
    accept: bool | None = None,
) -> None:
    """Raise `AssertionError` if any value differs from the PNG at `path` by over `tolerance`.

    RGB pixels count as opaque, and the colour of a pixel that is transparent in both does not
    count. `ignore` is a `(height, width)` mask of pixels to skip. A failure writes
    `NAME.actual.png` and `NAME.difference.png` beside the reference; a pass removes them.

    With `accept`, a missing, damaged or different reference is replaced instead. It defaults to
    whether the environment variable `GLSPRITES_ACCEPT` is `1`.
    """
    __tracebackhide__ = True
    path, actual = Path(path), read_pixels(pixels)
    tolerance = values.integer("tolerance", tolerance, 0)
    if ignore is not None and np.shape(ignore) != actual.shape[:2]:
        raise ValueError(f"ignore must have the shape {actual.shape[:2]}, not {np.shape(ignore)}")
    actual_path, difference_path = (path.with_suffix(f".{n}.png") for n in ("actual", "difference"))
    problem, picture = _compare(actual, path, tolerance, ignore)
    actual_path.unlink(missing_ok=True)
    difference_path.unlink(missing_ok=True)
    if problem is None:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if os.environ.get("GLSPRITES_ACCEPT") == "1" if accept is None else accept:
        encoded = io.BytesIO()
        Image.fromarray(actual).save(encoded, "PNG", optimize=True)
        write_atomically(path, encoded.getvalue())
        return
    Image.fromarray(actual).save(actual_path)
    if picture is not None:
        Image.fromarray(picture).save(difference_path)
    written = actual_path if picture is None else f"{actual_path} and {difference_path.name}"
    raise AssertionError(
        f"{path}: {problem}. See {written}; if it is right, run again with GLSPRITES_ACCEPT=1."
    )


def _compare(
    actual: Pixels, path: Path, tolerance: int, ignore: Array | None
) -> tuple[str | None, Pixels | None]:
    """Return what is wrong, if anything, and a dimmed picture with the wrong pixels in red."""
    if not path.exists():
        return "there is no such reference", None
    try:
        expected = read_pixels(path)
    except AssetError as error:
        return f"the reference cannot be read ({error})", None
    if actual.shape != expected.shape:
        ours, theirs = (f"{each.shape[1]}x{each.shape[0]}" for each in (actual, expected))
        return f"the picture is {ours}, but the reference is {theirs}", None
    difference = abs(actual.astype(np.int16) - expected).max(axis=2)
    difference[(actual[..., 3] == 0) & (expected[..., 3] == 0)] = 0
    if ignore is not None:
        difference[np.asarray(ignore, np.bool_)] = 0
    wrong = difference > tolerance
    if not wrong.any():
        return None, None
    picture = expected[..., :3] // 4
    picture[wrong] = 255, 0, 0
    y, x = np.unravel_index(difference.argmax(), difference.shape)
    return (
        f"{wrong.sum()} pixels differ by more than {tolerance}; the worst is at ({x}, {y}), "
        f"where {actual[y, x].tolist()} should be {expected[y, x].tolist()}"
    ), picture
