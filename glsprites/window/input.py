"""A window's keys, buttons, wheel and typed text, gathered frame by frame. It is handed glfw."""

from dataclasses import dataclass, field
from typing import Any

from glsprites.checks import values
from glsprites.checks.values import Point

_MOUSE_BUTTONS = {"mouse_left": 0, "mouse_right": 1, "mouse_middle": 2}  # Below every key code.


@dataclass
class Events:
    """What came in between two frames. Keys and buttons are glfw's codes."""

    pressed: set[int] = field(default_factory=set)
    repeated: set[int] = field(default_factory=set)
    released: set[int] = field(default_factory=set)
    scroll: Point = (0.0, 0.0)
    text: str = ""


class Input:
    """Listens to a window. `events` holds what came before the last `next_frame`."""

    def __init__(self, glfw: Any, handle: Any) -> None:
        self._glfw = glfw
        self.events, self._new = Events(), Events()
        glfw.set_key_callback(handle, lambda _, key, __, action, ___: self._on_key(key, action))
        glfw.set_mouse_button_callback(handle, lambda _, key, action, __: self._on_key(key, action))
        glfw.set_scroll_callback(handle, self._on_scroll)
        glfw.set_char_callback(handle, self._on_character)

    def next_frame(self) -> None:
        """Publish what has come in, and start gathering afresh."""
        self.events, self._new = self._new, Events()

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
            self._new.pressed.add(code)
        elif action == self._glfw.REPEAT:
            self._new.repeated.add(code)
        else:
            self._new.released.add(code)

    def _on_scroll(self, _: Any, x: float, y: float) -> None:
        self._new.scroll = self._new.scroll[0] + x, self._new.scroll[1] + y

    def _on_character(self, _: Any, code_point: int) -> None:
        self._new.text += chr(code_point)
