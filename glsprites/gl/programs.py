"""Builds the shader program for each set of features on first use, with a user's effect in it."""

import re
import struct
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeAlias

import moderngl
import numpy as np

from glsprites.batch.batcher import FEATURES, Features
from glsprites.batch.effect import UniformValues
from glsprites.errors import DeviceError
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import IMAGES_UNIT, PAGES_UNIT, TABLE_UNIT

Reader: TypeAlias = Literal["stream", "layer", "bake"]
EffectData: TypeAlias = dict["_EffectUniform", bytes]

_MOST_PROGRAMS = 256

_ES_HEAD = """#version 300 es
#ifdef GL_EXT_blend_func_extended
#extension GL_EXT_blend_func_extended : enable
#endif
precision highp float;
precision highp int;
precision highp sampler2D;
"""

# An effect follows our code, under macros that move every name of ours out of its way. Its
# lines are numbered from a base far past our own, since drivers differ over source numbers.
_USER_PREFIX = "user_"
_USER_LINE_BASE = 10_000
_RUN_EFFECT = "#undef run_effect\nvec4 run_effect(vec4 c_, vec2 uv_) { return effect(c_, uv_); }"
_GLOBAL_NAME = re.compile(
    r"^(?:layout\(.*?\) )?(?:(?:flat|const|uniform|in|out|VARYING) )*\w+ (\w+)", re.MULTILINE
)
_LOGGED_LINE = re.compile(r"(?:WARNING: )?\b\d+[:(](\d+)(?:\(\d+\)|\))?\s*:\s*(.*)")


class Program:
    """A linked program that skips setting a uniform to the value that it already has."""

    def __init__(self, program: moderngl.Program, effect: str) -> None:
        self._program, self._effect = program, effect
        self.name = program.glo
        members = ((name, program[name]) for name in program)
        self._uniforms: dict[str, Any] = {
            name: member for name, member in members if isinstance(member, moderngl.Uniform)
        }
        self._values: dict[str, object] = {}
        self._view: object = None
        self._effect_uniforms: dict[str, _EffectUniform | None] = {}
        self._effect_data: EffectData = {}
        self.set({"pages": PAGES_UNIT, "table": TABLE_UNIT, "images": IMAGES_UNIT})

    def set(self, values: dict[str, Any]) -> None:
        """Set our own uniforms. Those that this program has no use for are passed over."""
        for name, value in values.items():
            if self._values.get(name) != value and name in self._uniforms:
                self._values[name] = self._uniforms[name].value = value

    def set_view(self, values: dict[str, Any]) -> None:
        """Do what `set` does, unless these are the very values of the last time."""
        if values is not self._view:
            self.set(values)
            self._view = values

    def pack_effect(self, values: UniformValues) -> EffectData:
        """Return what `set_effect` takes. Raises `ValueError` if a value does not fit."""
        data = {}
        for name, numbers in values:
            if name not in self._effect_uniforms:
                self._effect_uniforms[name] = self._find_effect_uniform(name)
            if (uniform := self._effect_uniforms[name]) is not None:
                data[uniform] = uniform.packed(numbers)
        return data

    def set_effect(self, data: EffectData) -> None:
        """Set an effect's uniforms, and return any others to their values in the GLSL."""
        before, self._effect_data = self._effect_data, data
        for uniform in before:
            if uniform not in data:
                uniform.write(uniform.default)
        for uniform, packed in data.items():
            if before.get(uniform) != packed:
                uniform.write(packed)

    def _find_effect_uniform(self, name: str) -> "_EffectUniform | None":
        """Return a user's uniform, or None if the compiler has dropped it as unused."""
        ours = _our_names()
        hidden = re.sub(r"\w+", lambda word: _USER_PREFIX * (word[0] in ours) + word[0], name)
        if any(other.startswith(f"{hidden}.") for other in self._uniforms):
            raise ValueError(f"the uniform {name} is a struct; set each member, as '{name}.x'")
        uniform = self._uniforms.get(hidden)
        return None if uniform is None else _EffectUniform(name, uniform, self._effect)

    def release(self) -> None:
        """Delete the program."""
        self._program.release()


class Programs:
    """The programs that one context has needed lately."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._programs: dict[tuple[Reader, Features, str | None], Program] = {}

    def get(self, reader: Reader, features: Features, effect: str | None) -> Program:
        """Return a program. Raises `DeviceError` if the effect does not compile."""
        key = reader, features, effect
        if key not in self._programs:
            self._programs[key] = self._build(reader, features, effect)
        return self._programs[key]

    def trim(self) -> None:
        """Forget the oldest programs if effects have piled up. Call it between frames."""
        while len(self._programs) > _MOST_PROGRAMS:
            self._programs.pop(next(iter(self._programs))).release()

    def release(self) -> None:
        """Delete every program."""
        while self._programs:
            self._programs.popitem()[1].release()

    def _build(self, reader: Reader, features: Features, effect: str | None) -> Program:
        head = _ES_HEAD if self._context.gl.is_es else "#version 330 core\n"
        head += "".join(f"#define {name} {int(name in features)}\n" for name in FEATURES)
        quad_stage = [] if reader == "bake" else ["quad.glsl"]
        vertex = _read("varyings.glsl", *quad_stage, f"{reader}.vert")
        fragment = _fragment_source() + (_hidden_from(effect) if effect else "")
        if "BAKED" in features:
            fragment = _read("varyings.glsl", "baked.frag")
        try:
            program = self._context.moderngl.program(
                vertex_shader=f"{head}#define VARYING out\n{vertex}",
                fragment_shader=f"{head}#define VARYING in\n{fragment}",
            )
        except moderngl.Error as error:
            raise DeviceError(_explained(str(error), effect)) from None
        return Program(program, effect or "")


@cache
def _read(*names: str) -> str:
    # Python that is started in a clone imports the clone, where `shaders/` is beside the package.
    in_clone = Path(__file__).parents[2] / "shaders"
    folder = files("glsprites.shaders") if find_spec("glsprites.shaders") else in_clone
    return "".join(folder.joinpath(name).read_text("utf-8") for name in names)


def _fragment_source() -> str:
    return _read("varyings.glsl", "sampling.glsl", "stages.frag")


@cache
def _our_names() -> frozenset[str]:
    source = _fragment_source() + _read("quad.glsl", "stream.vert", "layer.vert")
    return frozenset(_GLOBAL_NAME.findall(source))


def _hidden_from(effect: str) -> str:
    macros = [f"#undef {name}" for name in (*FEATURES, "VARYING")]
    macros += [f"#define {name} {_USER_PREFIX}{name}" for name in sorted(_our_names())]
    body = re.sub(r"^[ \t]*#[ \t]*version.*", "", effect.removeprefix("\ufeff"), flags=re.MULTILINE)
    return "\n".join([*macros, f"#line {_USER_LINE_BASE + 1}", body, _RUN_EFFECT])


def _explained(log: str, effect: str | None) -> str:
    """Quote the user's line that the driver's first error is about."""
    lines = (effect or "").split("\n")
    for found in _LOGGED_LINE.finditer(log):
        number = int(found[1]) - _USER_LINE_BASE
        if effect and number > 0 and "warning" not in found[0].lower().partition("`")[0]:
            number = min(number, len(lines))
            complaint = re.sub(rf"\b{_USER_PREFIX}(?=({'|'.join(_our_names())})\b)", "", found[2])
            return f"line {number} of the effect: {complaint}\n    {lines[number - 1].strip()}"
    return f"the {'effect' if effect else 'shaders'} did not build: {' '.join(log.split())}"


class _EffectUniform:
    """One of a user's uniforms, with the value that the GLSL gives it."""

    def __init__(self, name: str, uniform: Any, glsl: str) -> None:
        self.write, self.default = uniform.write, uniform.read()
        self._name, self._kind = name, uniform.fmt[-1]
        self._kept = uniform.dimension * uniform.array_length
        # A driver may drop the end of an array that is never read, so ask the GLSL for its length.
        self._declared: int | None = self._kept
        if array := re.search(rf"\buniform\b[^;]*\b{re.escape(name)}\s*\[\s*(\w*)", glsl):
            self._declared = int(array[1]) * uniform.dimension if array[1].isdigit() else None

    def packed(self, numbers: tuple[float, ...]) -> bytes:
        wanted = self._declared or max(len(numbers), self._kept)
        if len(numbers) != wanted:
            raise ValueError(f"the uniform {self._name} takes {wanted} numbers, not {len(numbers)}")
        numbers = numbers[: self._kept]
        if self._kind not in "iI":
            return struct.pack(f"{self._kept}{self._kind}", *numbers)
        if any(number % 1 for number in numbers):
            raise ValueError(f"the uniform {self._name} takes whole numbers, not {numbers}")
        return np.array(numbers).astype(self._kind).tobytes()
