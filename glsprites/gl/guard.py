"""Sets every piece of GL state that drawing depends on, and puts a host's state back."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from glsprites.gl import api
from glsprites.gl.api import GL

TEXTURE_UNITS = PAGES_UNIT, TABLE_UNIT = 0, 1

_SWITCHED_OFF = {
    "CULL_FACE": 0x0B44,
    "DEPTH_TEST": 0x0B71,
    "STENCIL_TEST": 0x0B90,
    "DITHER": 0x0BD0,
    "COLOR_LOGIC_OP": 0x0BF2,
    "POLYGON_SMOOTH": 0x0B41,
    "MULTISAMPLE": 0x809D,  # Without it, coverage and sample masks do nothing either.
    "RASTERIZER_DISCARD": 0x8C89,
    "FRAMEBUFFER_SRGB": 0x8DB9,
    **{f"CLIP_DISTANCE{plane}": 0x3000 + plane for plane in range(8)},
}
_SWITCHED_OFF_IN_COMPATIBILITY = {"ALPHA_TEST": 0x0BC0, "POLYGON_STIPPLE": 0x0B42}
_PIXEL_STORE = {
    "UNPACK_SWAP_BYTES": (0x0CF0, 0),
    "UNPACK_ROW_LENGTH": (0x0CF2, 0),
    "UNPACK_SKIP_ROWS": (0x0CF3, 0),
    "UNPACK_SKIP_PIXELS": (0x0CF4, 0),
    "UNPACK_ALIGNMENT": (0x0CF5, 1),
    "UNPACK_SKIP_IMAGES": (0x806D, 0),
    "UNPACK_IMAGE_HEIGHT": (0x806E, 0),
    "PACK_ROW_LENGTH": (0x0D02, 0),
    "PACK_SKIP_ROWS": (0x0D03, 0),
    "PACK_SKIP_PIXELS": (0x0D04, 0),
    "PACK_ALIGNMENT": (0x0D05, 1),
}
_PIXEL_TRANSFER_IN_COMPATIBILITY = {
    "MAP_COLOR": (0x0D10, 0),
    **{f"SCALE{i}": (name, 1) for i, name in enumerate((0x0D14, 0x0D18, 0x0D1A, 0x0D1C))},
    **{f"BIAS{i}": (name, 0) for i, name in enumerate((0x0D15, 0x0D19, 0x0D1B, 0x0D1D))},
}
_OTHER_DRAW_BUFFERS = range(1, 8)
_BLEND, _SCISSOR_TEST, _SCISSOR_BOX, _COLOR_WRITEMASK = 0x0BE2, 0x0C11, 0x0C10, 0x0C23
_BLEND_FACTORS, _BLEND_EQUATIONS = (0x80C9, 0x80C8, 0x80CB, 0x80CA), (0x8009, 0x883D)
_FUNC_ADD, _POLYGON_MODE, _BACK, _FRONT_AND_BACK, _FILL = (
    0x8006, 0x0B40, 0x0405, 0x0408, 0x1B02,
)  # fmt: skip
_CLIP_CONTROL, _LOWER_LEFT, _NEGATIVE_ONE_TO_ONE = (0x935C, 0x935D), 0x8CA1, 0x935E
_PIXEL_BUFFERS = {0x88EB: 0x88ED, 0x88EC: 0x88EF}  # Pack and unpack: each target's binding.
_ARRAY_BUFFER_BINDING, _VERTEX_ARRAY_BINDING, _CURRENT_PROGRAM = 0x8894, 0x85B5, 0x8B8D
_ACTIVE_TEXTURE, _TEXTURE_BINDING_2D_ARRAY, _SAMPLER_BINDING = 0x84E0, 0x8C1D, 0x8919
_RENDERBUFFER, _RENDERBUFFER_BINDING = 0x8D41, 0x8CA7
_PRIMITIVE_RESTART, _PRIMITIVE_RESTART_INDEX, _CUBE_MAP_SEAMLESS = 0x8F9D, 0x8F9E, 0x884F
_PROFILE_MASK, _CORE_PROFILE = 0x9126, 1


class Setting(NamedTuple):
    """One piece of state. `wanted` is None for one that drawing sets as it goes."""

    read: Callable[[], Any]
    write: Callable[[Any], object]
    wanted: Any = None


Saved: TypeAlias = list[tuple[Callable[[Any], object], Any]]


def prepare(settings: list[Setting]) -> Saved:
    """Give the settings their wanted values, and return what `restore` needs to undo that."""
    saved = []
    for read, write, wanted in settings:
        if (value := read()) != wanted:
            saved.append((write, value))
            if wanted is not None:
                write(wanted)
    return saved


def impose(settings: list[Setting]) -> None:
    """Give the settings their wanted values, without asking what they were."""
    for _, write, wanted in settings:
        if wanted is not None:
            write(wanted)


def restore(saved: Saved) -> None:
    """Put back what `prepare` found."""
    for write, value in reversed(saved):
        write(value)


def destination_settings(gl: GL) -> list[Setting]:
    """Return the settings that say where a host wants the next frame."""
    names = [api.DRAW_BUFFER0 + index for index in _OTHER_DRAW_BUFFERS]

    def set_other_buffers(*others: int) -> None:
        buffers = gl.integer(api.DRAW_BUFFER0), *others
        gl.DrawBuffers(len(buffers), (ctypes.c_int * len(buffers))(*buffers))

    return [
        # Drawing would spoil a host's further attachments. They are state of its framebuffer,
        # so they come first, to be put back once that is bound again.
        _group(gl, tuple(names), set_other_buffers, [0] * len(names)),
        _integer(gl, api.DRAW_FRAMEBUFFER_BINDING, gl.BindFramebuffer, api.DRAW_FRAMEBUFFER),
        _integer(gl, api.READ_FRAMEBUFFER_BINDING, gl.BindFramebuffer, api.READ_FRAMEBUFFER),
        Setting(partial(gl.integers, api.VIEWPORT, 4), lambda box: gl.Viewport(*box)),
    ]


def drawing_settings(gl: GL) -> list[Setting]:
    """Return all else that uploading, drawing and reading depend on or change."""
    settings = [_capability(gl, name, False) for name in _SWITCHED_OFF.values()]
    if not gl.integer(_PROFILE_MASK) & _CORE_PROFILE:
        settings += [_capability(gl, n, False) for n in _SWITCHED_OFF_IN_COMPATIBILITY.values()]
        for name, level in _PIXEL_TRANSFER_IN_COMPATIBILITY.values():
            write = partial(gl.PixelTransferf, name)
            settings.append(Setting(partial(gl.number, name), write, level))
    for name, wanted in _PIXEL_STORE.values():
        settings.append(_integer(gl, name, gl.PixelStorei, name, wanted=wanted))
    for target, binding in _PIXEL_BUFFERS.items():
        settings.append(_integer(gl, binding, gl.BindBuffer, target, wanted=0))
    if b"GL_ARB_clip_control" in gl.extensions:
        wanted_clip = [_LOWER_LEFT, _NEGATIVE_ONE_TO_ONE]
        settings.append(_group(gl, _CLIP_CONTROL, gl.ClipControl, wanted_clip))
    return [
        *settings,
        *_output_settings(gl),
        _integer(gl, _ARRAY_BUFFER_BINDING, gl.BindBuffer, api.ARRAY_BUFFER),
        _integer(gl, _VERTEX_ARRAY_BINDING, gl.BindVertexArray),
        # A program that the host deleted while using it is gone once we have used another.
        _integer(gl, _CURRENT_PROGRAM, lambda name: gl.UseProgram(name * gl.IsProgram(name))),
        _integer(gl, _ACTIVE_TEXTURE, gl.ActiveTexture),
        *(setting for unit in TEXTURE_UNITS for setting in _unit_settings(gl, unit)),
    ]


def attaching_settings(gl: GL) -> list[Setting]:
    """Return what only moderngl's start-up changes."""

    def blend_factors(index: int) -> Setting:
        return Setting(
            lambda: [gl.integer_of(index, name) for name in _BLEND_FACTORS],
            lambda factors: gl.BlendFuncSeparateiARB(index, *factors),
        )

    blends_apart = b"GL_ARB_draw_buffers_blend" in gl.extensions
    return [
        *map(blend_factors, _OTHER_DRAW_BUFFERS if blends_apart else ()),
        _capability(gl, _PRIMITIVE_RESTART, None),
        _capability(gl, _CUBE_MAP_SEAMLESS, None),
        _integer(gl, _PRIMITIVE_RESTART_INDEX, gl.PrimitiveRestartIndex),
        _integer(gl, _RENDERBUFFER_BINDING, gl.BindRenderbuffer, _RENDERBUFFER),
    ]


def _output_settings(gl: GL) -> list[Setting]:
    def set_blending(on: int) -> None:
        (gl.Enablei if on else gl.Disablei)(_BLEND, 0)  # Other draw buffers keep their own.

    def set_polygon_mode(modes: list[int]) -> None:
        gl.PolygonMode(_FRONT_AND_BACK, modes[0])
        if modes[1] != modes[0]:
            gl.PolygonMode(_BACK, modes[1])

    def polygon_mode() -> list[int]:
        front, back = gl.integers(_POLYGON_MODE, 2)
        return [front, back if 0 <= _FILL - back <= 2 else front]  # Core may give only one.

    return [
        Setting(partial(gl.IsEnabled, _BLEND), set_blending, True),
        _group(gl, _BLEND_FACTORS, gl.BlendFuncSeparate, None),
        _group(gl, _BLEND_EQUATIONS, gl.BlendEquationSeparate, [_FUNC_ADD] * 2),
        _capability(gl, _SCISSOR_TEST, True),
        Setting(partial(gl.integers, _SCISSOR_BOX, 4), lambda box: gl.Scissor(*box)),
        Setting(partial(gl.integers, _COLOR_WRITEMASK, 4), lambda m: gl.ColorMaski(0, *m), [1] * 4),
        Setting(polygon_mode, set_polygon_mode, [_FILL] * 2),
    ]


def _unit_settings(gl: GL, unit: int) -> list[Setting]:
    def texture() -> int:
        gl.ActiveTexture(api.TEXTURE0 + unit)  # The sampler is read next, from the same unit.
        return gl.integer(_TEXTURE_BINDING_2D_ARRAY)

    def set_texture(name: int) -> None:
        gl.ActiveTexture(api.TEXTURE0 + unit)
        gl.BindTexture(api.TEXTURE_2D_ARRAY, name)

    sampler = _integer(gl, _SAMPLER_BINDING, gl.BindSampler, unit, wanted=0)
    return [Setting(texture, set_texture), sampler]


def _capability(gl: GL, name: int, wanted: bool | None) -> Setting:
    enable, disable = gl.Enable, gl.Disable
    return Setting(
        partial(gl.IsEnabled, name), lambda on: (enable if on else disable)(name), wanted
    )


def _integer(gl: GL, name: int, write: Any, *first: int, wanted: int | None = None) -> Setting:
    return Setting(partial(gl.integer, name), partial(write, *first), wanted)


def _group(gl: GL, names: tuple[int, ...], write: Any, wanted: list[int] | None) -> Setting:
    return Setting(lambda: list(map(gl.integer, names)), lambda each: write(*each), wanted)
