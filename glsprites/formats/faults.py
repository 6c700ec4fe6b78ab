"""One bad item of a file is a warning that names it, and the rest of the file loads."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from glsprites.errors import AssetError, LimitError

_OWN_MODULES = ("glsprites.", "contextlib")
_MOST_WARNINGS = 20


def warn(message: str) -> None:
    """Warn at the line of the user's program that asked for the load."""
    level, caller = 1, inspect.currentframe()
    while caller and caller.f_globals.get("__name__", "").startswith(_OWN_MODULES):
        level, caller = level + 1, caller.f_back
    warnings.warn(message, stacklevel=level)


def warn_of_first(path: Path, faults: Sequence[str]) -> None:
    """Warn of each of a file's faults, but only count those after the first screenful."""
    for fault in faults[:_MOST_WARNINGS]:
        warn(fault)
    if len(faults) > _MOST_WARNINGS:
        warn(f"{path}: and {len(faults) - _MOST_WARNINGS:,} more faults")


@contextmanager
def blaming(where: str) -> Iterator[None]:
    """Blame a place in a file for the block's `ValueError`, such as one from `Frame`."""
    try:
        yield
    except AssetError:
        raise
    except ValueError as error:
        raise AssetError(f"{where}: {error}") from None


@contextmanager
def skipping(
    outcome: str = "it is left out", report: Callable[[str], None] = warn
) -> Iterator[None]:
    """Turn the block's `AssetError` into a warning that ends with `outcome`.

    A file that is past a limit is still refused. `report` may keep the message for later.
    """
    try:
        yield
    except LimitError:
        raise
    except AssetError as error:
        report(f"{error}; {outcome}")
