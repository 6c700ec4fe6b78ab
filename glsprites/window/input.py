"""A window's keys, buttons and wheel, gathered frame by frame. It is handed glfw."""

from typing import Any

from glsprites.checks import values
from glsprites.checks.values import Point

_MOUSE_BUTTONS = {"mouse_left": 0, "mouse_right": 1, "mouse_middle": 2}  # Below every key code.


class Input:
    """Listens to a window. `pressed` and `scroll` hold what came before the last `next_frame`."""

    def __init__(self, glfw: Any, handle: Any) -> None:
        self._glfw = glfw
        self.pressed: set[int] = set()
        self.scroll: Point = (0.0, 0.0)
        self._new_presses: set[int] = set()
        self._new_scroll: Point = (0.0, 0.0)
        glfw.set_key_callback(handle, lambda _, key, __, action, ___: self._on_key(key, action))
        glfw.set_mouse_button_callback(handle, lambda _, key, action, __: self._on_key(key, action))
        glfw.set_scroll_callback(handle, self._on_scroll)

    def next_frame(self) -> None:
        """Publish what has come in, and start gathering afresh."""
        self.pressed, self._new_presses = self._new_presses, set()
        self.scroll, self._new_scroll = self._new_scroll, (0.0, 0.0)

    def is_held(self, handle: Any, code: int) -> bool:
        """Say whether a key or a button is down now."""
        ask = self._glfw.get_key if code >= self._glfw.KEY_SPACE else self._glfw.get_mouse_button
        return bool(ask(handle, code))

    def code(self, key: str | int) -> int:
        """Return glfw's code for a key or a button, given that or its name."""
        glfw = self._glfw
        if isinstance(key, str):
            code = _MOUSE_BUTTONS.get(key.lower(), getattr(glfw, f"KEY_{key.upper()}", -1))
        else:
            code = values.integer("key", key)
        if not (0 <= code <= glfw.MOUSE_BUTTON_LAST or glfw.KEY_SPACE <= code <= glfw.KEY_LAST):
            raise ValueError(f"no key is named {key!r}; try 'a', 'space', 'left' or 'mouse_left'")
        return int(code)

    def _on_key(self, code: int, action: int) -> None:
        if action == self._glfw.PRESS:
            self._new_presses.add(code)

    def _on_scroll(self, _: Any, x: float, y: float) -> None:
        self._new_scroll = self._new_scroll[0] + x, self._new_scroll[1] + y
