"""Lets a program keep attributes of its own under the names of a window's properties.

Programs subclass `Window`, and `title`, `size` and `text` are natural names for their own data.
Such a value is kept in the window's `__dict__`, where the property looks first.
"""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from glsprites.errors import DeviceError

_Method = TypeVar("_Method", bound=Callable[..., Any])


def own_value_first(getter: _Method) -> _Method:
    """Make a property's getter return the program's own value, if there is one."""
    name = getter.__name__

    @wraps(getter)
    def get(window: object) -> Any:
        return vars(window)[name] if name in vars(window) else getter(window)

    return cast(_Method, get)


def assign(window: object, name: str, value: Any, kind: type, apply: Callable[[], None]) -> None:
    """Apply a value to a window, and keep it as the program's own unless the getter can give it.

    The getter cannot if the value is not exactly a `kind`, or if the window could not take it.
    """
    own = vars(window)
    if "handle" in own:  # Else a subclass has yet to call `Window.__init__`.
        try:
            apply()
        except (TypeError, ValueError, DeviceError) as error:
            if name not in own:
                logging.getLogger("glsprites").warning(
                    "window.%s is kept as a plain attribute, with no effect: %s", name, error
                )
        else:
            if type(value) is kind:
                own.pop(name, None)
                return
    own[name] = value
