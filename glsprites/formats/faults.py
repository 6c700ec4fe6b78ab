"""One bad item of a file is a warning that names it, and the rest of the file loads."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from glsprites.errors import AssetError, LimitError

_OWN_MODULES = ("glsprites.", "contextlib")


def warn(message: str) -> None:
    """Warn at the line of the user's program that asked for the load."""
    level, caller = 1, inspect.currentframe()
    while caller and caller.f_globals.get("__name__", "").startswith(_OWN_MODULES):
        level, caller = level + 1, caller.f_back
    warnings.warn(message, stacklevel=level)


@contextmanager
def skipping(outcome: str = "it is left out") -> Iterator[None]:
    """Turn the block's `AssetError` into a warning that ends with `outcome`.

    A file that is past a limit is still refused.
    """
    try:
        yield
    except LimitError:
        raise
    except AssetError as error:
        warn(f"{error}; {outcome}")
