"""The guard's yardstick: plain ctypes calls that read a typical overlay's GL state and set it back.

It covers 37 values, and the texture and the sampler of one unit. The guard covers more.
"""

import ctypes
from functools import partial
from typing import Any

from benchmarks.contenders.bare import Bare
from benchmarks.scene import Scene

_FUNCTION = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)

_CAPABILITIES = (
    *(0x0BE2, 0x0B44, 0x0B71, 0x0B90, 0x0C11),  # Blending, culling, depth, stencil, scissor.
    *(0x0BF2, 0x8C89, 0x8DB9, 0x8F9D, 0x884F),  # Logic, discard, sRGB, restart, seamless cubes.
)
_PIXEL_STORE = (0x0CF2, 0x0CF3, 0x0CF4, 0x0CF5, 0x0D02, 0x0D03, 0x0D04, 0x0D05)
# A setter, its leading arguments, the queries that give the rest, and the numbers in each.
_VALUES: tuple[tuple[str, tuple[int, ...], tuple[int, ...], int], ...] = (
    *(("PixelStorei", (name,), (name,), 1) for name in _PIXEL_STORE),
    ("UseProgram", (), (0x8B8D,), 1),
    ("BindVertexArray", (), (0x85B5,), 1),
    ("BindBuffer", (0x8892,), (0x8894,), 1),
    ("BindBuffer", (0x88EB,), (0x88ED,), 1),
    ("BindBuffer", (0x88EC,), (0x88EF,), 1),
    ("BindFramebuffer", (0x8CA9,), (0x8CA6,), 1),
    ("BindFramebuffer", (0x8CA8,), (0x8CAA,), 1),
    ("BindRenderbuffer", (0x8D41,), (0x8CA7,), 1),
    ("BlendFuncSeparate", (), (0x80C9, 0x80C8, 0x80CB, 0x80CA), 1),
    ("BlendEquationSeparate", (), (0x8009, 0x883D), 1),
    ("Viewport", (), (0x0BA2,), 4),
    ("Scissor", (), (0x0C10,), 4),
    ("ColorMask", (), (0x0C23,), 4),
    ("PolygonMode", (0x0408,), (0x0B40,), 1),
    ("ActiveTexture", (), (0x84E0,), 1),
    ("BindTexture", (0x0DE1,), (0x8069,), 1),
    ("BindSampler", (0,), (0x8919,), 1),
)


class StatePass(Bare):
    """One query and one call to set for each value."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        integer = ctypes.c_int
        self.get = self._load("GetIntegerv", None, integer, ctypes.c_void_p)
        self.is_enabled = self._load("IsEnabled", ctypes.c_ubyte, integer)
        self.switches = self._load("Disable", None, integer), self._load("Enable", None, integer)
        self.found = (integer * 4)()
        self.values = []
        for setter, first, names, count in _VALUES:
            arguments = [integer] * (len(first) + len(names) * count)
            self.values.append(
                (partial(self._load(setter, None, *arguments), *first), names, count)
            )

    def draw(self, pose: int) -> None:
        get, found, address = self.get, self.found, ctypes.addressof(self.found)
        enabled = [(name, self.is_enabled(name)) for name in _CAPABILITIES]
        saved = []
        for write, names, count in self.values:
            numbers = []
            for name in names:
                get(name, address)
                numbers += found[:count]
            saved.append((write, numbers))
        for write, numbers in saved:
            write(*numbers)
        for name, on in enabled:
            self.switches[on](name)

    def finish(self) -> None:
        super().finish()
        if (error := self.ctx.error) != "GL_NO_ERROR":
            raise RuntimeError(f"the pass of state calls left {error}")

    def _load(self, name: str, *types: Any) -> Any:
        return _FUNCTION(*types)(self.ctx.mglo._context.load_opengl_function(f"gl{name}"))
