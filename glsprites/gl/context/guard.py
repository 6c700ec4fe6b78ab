"""Sets every piece of GL state that drawing depends on, and puts a host's state back."""

import ctypes
import struct
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from glsprites.gl.context import api
from glsprites.gl.context.api import GL

TEXTURE_UNITS = PAGES_UNIT, TABLE_UNIT, IMAGES_UNIT = 0, 1, 2
EFFECT_UNITS = range(3, 11)
"""The units of an effect's samplers. They are guarded only in a frame that uses them."""
BUFFER_UNITS = range(3, 8)
"""The units on which bundling.py binds buffer textures, for the length of one draw call."""

_SWITCHED_OFF = {
    "CULL_FACE": 0x0B44,
    "DEPTH_TEST": 0x0B71,
    "STENCIL_TEST": 0x0B90,
    "DITHER": 0x0BD0,
    "RASTERIZER_DISCARD": 0x8C89,
    "POLYGON_OFFSET_FILL": 0x8037,  # On softpipe it changes pixels even without a depth test.
}
_SWITCHED_OFF_ON_DESKTOPS = {
    "COLOR_LOGIC_OP": 0x0BF2,
    "POLYGON_SMOOTH": 0x0B41,
    "MULTISAMPLE": 0x809D,  # Without it, coverage and sample masks do nothing either.
}
_SWITCHED_OFF_IN_ES = {"SAMPLE_ALPHA_TO_COVERAGE": 0x809E, "SAMPLE_COVERAGE": 0x80A0}
_FRAMEBUFFER_SRGB, _CLIP_DISTANCES, _UNPACK_SWAP_BYTES = 0x8DB9, range(0x3000, 0x3008), 0x0CF0
_SAMPLE_MASK, _DEBUG_OUTPUT = 0x8E51, 0x92E0
_SWITCHED_OFF_IN_COMPATIBILITY = {"ALPHA_TEST": 0x0BC0, "POLYGON_STIPPLE": 0x0B42}
_PIXEL_STORE = {
    "UNPACK_ROW_LENGTH": (0x0CF2, 0),
    "UNPACK_IMAGE_HEIGHT": (0x806E, 0),  # zink heeds it for 2D textures too.
    "UNPACK_SKIP_ROWS": (0x0CF3, 0),
    "UNPACK_SKIP_PIXELS": (0x0CF4, 0),
    "UNPACK_ALIGNMENT": (0x0CF5, 1),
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
_BLEND, _SCISSOR_TEST, _SCISSOR_BOX, _COLOR_WRITEMASK = 0x0BE2, 0x0C11, 0x0C10, 0x0C23
_BLEND_FACTORS, _BLEND_EQUATIONS = (0x80C9, 0x80C8, 0x80CB, 0x80CA), (0x8009, 0x883D)
_POLYGON_MODE, _BACK, _FRONT_AND_BACK, _FILL = 0x0B40, 0x0405, 0x0408, 0x1B02
_CLIP_CONTROL, _LOWER_LEFT, _NEGATIVE_ONE_TO_ONE = (0x935C, 0x935D), 0x8CA1, 0x935E
_PIXEL_BUFFERS = {0x88EB: 0x88ED, 0x88EC: 0x88EF}  # Pack and unpack: each target's binding.
_ARRAY_BUFFER_BINDING, _VERTEX_ARRAY_BINDING, _CURRENT_PROGRAM = 0x8894, 0x85B5, 0x8B8D
_ACTIVE_TEXTURE, _TEXTURE_BINDING_2D, _SAMPLER_BINDING = 0x84E0, 0x8069, 0x8919
_RENDERBUFFER, _RENDERBUFFER_BINDING = 0x8D41, 0x8CA7
_PRIMITIVE_RESTART, _PRIMITIVE_RESTART_INDEX, _CUBE_MAP_SEAMLESS = 0x8F9D, 0x8F9E, 0x884F
_DEPTH_RANGE, _DEPTH_WRITEMASK = 0x0B70, 0x0B72
_PROFILE_MASK, _CORE_PROFILE = 0x9126, 1

Query: TypeAlias = tuple[Callable[[Any], object], int]
"""A call that stores some 32-bit words at a pointer, and how many."""

Saved: TypeAlias = list[tuple[Callable[..., object], list[int]]]


class Setting(NamedTuple):
    """One piece of state. `wanted` is None for one that drawing sets as it goes."""

    queries: list[Query]
    write: Callable[..., object]
    wanted: list[int] | None = None


class Guard:
    """Some settings, all read into one array by calls bound beforehand, since each frame pays."""

    def __init__(self, settings: list[Setting]) -> None:
        total = sum(count for setting in settings for _, count in setting.queries)
        self._found = (ctypes.c_int * total)()
        self._reads: list[Callable[[], object]] = []
        self._parts: list[tuple[slice, Callable[..., object], list[int] | None]] = []
        stop = 0
        for queries, write, wanted in settings:
            start = stop
            for query, count in queries:
                self._reads.append(partial(query, ctypes.byref(self._found, 4 * stop)))
                stop += count
            self._parts.append((slice(start, stop), write, wanted))

    def prepare(self) -> Saved:
        """Give the settings their wanted values, and return what `restore` needs to undo that."""
        for read in self._reads:
            read()
        found, saved = self._found[:], []
        for part, write, wanted in self._parts:
            if (value := found[part]) != wanted:
                saved.append((write, value))
                if wanted is not None:
                    write(*wanted)
        return saved

    def impose(self) -> None:
        """Give the settings their wanted values, without asking what they were."""
        for _, write, wanted in self._parts:
            if wanted is not None:
                write(*wanted)


def restore(saved: Saved) -> None:
    """Put back what `prepare` found."""
    for write, value in reversed(saved):
        write(*value)


def destination_settings(gl: GL) -> list[Setting]:
    """Return the settings that say where a host wants the next frame."""
    names = [api.DRAW_BUFFER0 + index for index in _other_draw_buffers(gl)]

    def set_other_buffers(*others: int) -> None:
        buffers = gl.integer(api.DRAW_BUFFER0), *others
        gl.DrawBuffers(len(buffers), (ctypes.c_int * len(buffers))(*buffers))

    return [
        # Drawing would spoil a host's further attachments. They are state of its framebuffer,
        # so they come first, to be put back once that is bound again.
        Setting(_ask(gl, names), set_other_buffers, [0] * len(names)),
        _integer(gl, api.DRAW_FRAMEBUFFER_BINDING, gl.BindFramebuffer, api.DRAW_FRAMEBUFFER),
        _integer(gl, api.READ_FRAMEBUFFER_BINDING, gl.BindFramebuffer, api.READ_FRAMEBUFFER),
        Setting(_ask(gl, [api.VIEWPORT], 4), gl.Viewport),
    ]


def drawing_settings(gl: GL) -> list[Setting]:
    """Return all else that uploading, drawing and reading depend on or change."""
    settings = [_capability(gl, name, 0) for name in _SWITCHED_OFF.values()]
    settings += _es_settings(gl) if gl.is_es else _desktop_settings(gl)
    for name, wanted in _PIXEL_STORE.values():
        settings.append(_integer(gl, name, gl.PixelStorei, name, wanted=wanted))
    for target, binding in _PIXEL_BUFFERS.items():
        settings.append(_integer(gl, binding, gl.BindBuffer, target, wanted=0))
    if gl.has("clip_control"):
        wanted_clip = [_LOWER_LEFT, _NEGATIVE_ONE_TO_ONE]
        settings.append(Setting(_ask(gl, _CLIP_CONTROL), gl.ClipControl, wanted_clip))
    return [
        *settings,
        *_output_settings(gl),
        _integer(gl, _ARRAY_BUFFER_BINDING, gl.BindBuffer, api.ARRAY_BUFFER),
        _integer(gl, _VERTEX_ARRAY_BINDING, gl.BindVertexArray),
        # A program that the host deleted while using it is gone once we have used another.
        _integer(gl, _CURRENT_PROGRAM, lambda name: gl.UseProgram(name * gl.IsProgram(name))),
        _integer(gl, _ACTIVE_TEXTURE, gl.ActiveTexture),
        *(setting for unit in TEXTURE_UNITS for setting in _unit_settings(gl, unit, sampler=0)),
    ]


def effect_settings(gl: GL, units: int) -> list[Setting]:
    """Return what a frame changes whose effects have up to so many samplers."""
    return [setting for unit in EFFECT_UNITS[:units] for setting in _unit_settings(gl, unit, None)]


def depth_settings(gl: GL) -> list[Setting]:
    """Return the settings that test a window depth against a host's, and write none."""

    def set_range(*bits: int) -> None:
        near, far = struct.unpack("2f", struct.pack("2i", *bits))
        (gl.DepthRangef if gl.is_es else gl.DepthRange)(near, far)

    whole_range = list(struct.unpack("2i", struct.pack("2f", 0, 1)))
    return [
        _capability(gl, _SWITCHED_OFF["DEPTH_TEST"], 1),
        _integer(gl, _DEPTH_WRITEMASK, gl.DepthMask, wanted=0),
        Setting([(partial(gl.GetFloatv, _DEPTH_RANGE), 2)], set_range, whole_range),
    ]


def attaching_settings(gl: GL) -> list[Setting]:
    """Return what only moderngl's start-up changes."""
    settings = [_integer(gl, _RENDERBUFFER_BINDING, gl.BindRenderbuffer, _RENDERBUFFER)]
    if gl.is_es and b"GL_KHR_debug" in gl.extensions:
        # It makes desktop calls, whose errors a host such as PyOpenGL would hear of by callback.
        settings.append(_asked_by_name(gl, _DEBUG_OUTPUT))
    if not gl.is_es:
        settings += [
            _capability(gl, _PRIMITIVE_RESTART, None),
            _capability(gl, _CUBE_MAP_SEAMLESS, None),
            _integer(gl, _PRIMITIVE_RESTART_INDEX, gl.PrimitiveRestartIndex),
        ]
    if gl.indexed_blend is not None:
        for index in _other_draw_buffers(gl):
            queries: list[Query] = [
                (partial(gl.GetIntegeri_v, name, index), 1) for name in _BLEND_FACTORS
            ]
            settings.append(Setting(queries, partial(gl.BlendFuncSeparatei, index)))
    return settings


def _other_draw_buffers(gl: GL) -> range:
    return range(1, min(gl.integer(api.MAX_DRAW_BUFFERS), 8))


def _desktop_settings(gl: GL) -> list[Setting]:
    is_core = gl.integer(_PROFILE_MASK) & _CORE_PROFILE

    def set_polygon_mode(front: int, back: int) -> None:
        gl.PolygonMode(_FRONT_AND_BACK, front)
        if back != front and not is_core:  # A core profile may report only the first.
            gl.PolygonMode(_BACK, back)

    off = [*_SWITCHED_OFF_ON_DESKTOPS.values(), _FRAMEBUFFER_SRGB, *_CLIP_DISTANCES]
    settings = [
        *(_capability(gl, name, 0) for name in off),
        _integer(gl, _UNPACK_SWAP_BYTES, gl.PixelStorei, _UNPACK_SWAP_BYTES, wanted=0),
        Setting(_ask(gl, [_POLYGON_MODE], 2), set_polygon_mode, [_FILL] * 2),
    ]
    if not is_core:
        settings += [_capability(gl, name, 0) for name in _SWITCHED_OFF_IN_COMPATIBILITY.values()]
        settings += [_transfer(gl, *each) for each in _PIXEL_TRANSFER_IN_COMPATIBILITY.values()]
    return settings


def _es_settings(gl: GL) -> list[Setting]:
    off = list(_SWITCHED_OFF_IN_ES.values())
    off += [_SAMPLE_MASK] if gl.version >= (3, 1) else []
    off += [_FRAMEBUFFER_SRGB] if gl.has("sRGB_write_control") else []
    settings = [_capability(gl, name, 0) for name in off]
    if gl.has("clip_cull_distance"):
        settings += [_asked_by_name(gl, name) for name in _CLIP_DISTANCES]
    return settings


def _output_settings(gl: GL) -> list[Setting]:
    def set_blending(on: int) -> None:
        (gl.Enablei if on else gl.Disablei)(_BLEND, 0)  # Other draw buffers keep their own.

    if gl.is_es and gl.indexed_blend is None:
        blending, set_mask = _capability(gl, _BLEND, 1), gl.ColorMask
    else:
        blending = Setting(_ask(gl, [_BLEND]), set_blending, [1])
        set_mask = partial(gl.ColorMaski, 0)
    return [
        blending,
        Setting(_ask(gl, _BLEND_FACTORS), gl.BlendFuncSeparate),
        Setting(_ask(gl, _BLEND_EQUATIONS), gl.BlendEquationSeparate, [api.FUNC_ADD] * 2),
        _capability(gl, _SCISSOR_TEST, 1),
        Setting(_ask(gl, [_SCISSOR_BOX], 4), gl.Scissor),
        Setting(_ask(gl, [_COLOR_WRITEMASK], 4), set_mask, [1] * 4),
    ]


def _unit_settings(gl: GL, unit: int, sampler: int | None) -> list[Setting]:
    def set_texture(name: int) -> None:
        gl.ActiveTexture(api.TEXTURE0 + unit)
        # It may be one that we lent and have just deleted, which binding would bring back empty.
        gl.BindTexture(api.TEXTURE_2D, name and name * gl.IsTexture(name))

    choose_unit: Query = (lambda _: gl.ActiveTexture(api.TEXTURE0 + unit), 0)
    return [
        Setting([choose_unit, *_ask(gl, [_TEXTURE_BINDING_2D])], set_texture),
        _integer(gl, _SAMPLER_BINDING, gl.BindSampler, unit, wanted=sampler),
    ]


def _transfer(gl: GL, name: int, wanted: float) -> Setting:
    """Return the setting of a float, which is carried as its bits."""

    def write(bits: int) -> None:
        gl.PixelTransferf(name, *struct.unpack("f", struct.pack("i", bits)))

    wanted_bits = list(struct.unpack("i", struct.pack("f", wanted)))
    return Setting([(partial(gl.GetFloatv, name), 1)], write, wanted_bits)


def _capability(gl: GL, name: int, wanted: int | None) -> Setting:
    enable, disable = gl.Enable, gl.Disable
    return _integer(gl, name, lambda on: (enable if on else disable)(name), wanted=wanted)


def _asked_by_name(gl: GL, name: int) -> Setting:
    """Return the setting that switches off a capability which only `glIsEnabled` reports."""

    def query(pointer: Any) -> None:
        ctypes.cast(pointer, ctypes.POINTER(ctypes.c_int))[0] = gl.IsEnabled(name)

    return _capability(gl, name, 0)._replace(queries=[(query, 1)])


def _integer(gl: GL, name: int, write: Any, *first: int, wanted: int | None = None) -> Setting:
    return Setting(_ask(gl, [name]), partial(write, *first), None if wanted is None else [wanted])


def _ask(gl: GL, names: Iterable[int], count: int = 1) -> list[Query]:
    return [(partial(gl.GetIntegerv, name), count) for name in names]
