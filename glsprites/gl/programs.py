"""Builds the shader program for each set of features on first use, with a user's effect in it."""

from typing import Any

import moderngl

from glsprites.batch.batcher import Features
from glsprites.errors import DeviceError
from glsprites.gl.context.context import Context
from glsprites.gl.context.guard import BUFFER_UNITS, IMAGES_UNIT, PAGES_UNIT, TABLE_UNIT
from glsprites.gl.glsl import PREFIX, Reader, explained, sources
from glsprites.gl.uniforms import EffectUniforms

_MOST_PROGRAMS = 256


class Program:
    """A linked program that skips setting a uniform to the value that it already has."""

    def __init__(self, program: moderngl.Program, effect: str) -> None:
        self._program = program
        self.name = program.glo
        self._uniforms: dict[str, Any] = {}
        users: dict[str, Any] = {}
        for name in program:
            if isinstance(member := program[name], moderngl.Uniform):
                owner = self._uniforms if name.startswith(PREFIX) else users
                owner[name.removeprefix(PREFIX)] = member
        self.effect = EffectUniforms(users, effect)
        self._values: dict[str, object] = {}
        self._view: object = None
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
        vertex, fragment = sources(reader, features, effect, self._context.gl.is_es)
        try:
            program = self._context.moderngl.program(vertex_shader=vertex, fragment_shader=fragment)
        except moderngl.Error as error:
            raise DeviceError(explained(str(error), effect)) from None
        if "BUNDLED" in features:  # moderngl ignores the value of a buffer texture's sampler.
            self._context.gl.UseProgram(program.glo)
            for index, unit in enumerate(BUFFER_UNITS):
                sampler = program.get(f"{PREFIX}buffer{index}", None)
                if isinstance(sampler, moderngl.Uniform):
                    self._context.gl.Uniform1i(sampler.location, unit)
        return Program(program, effect or "")
