"""Names the versions of glsprites and of all that it runs on."""

import platform
import re
from collections.abc import Iterator
from importlib import metadata

from glsprites.device import Device, context_of
from glsprites.gl.context.context import is_software

_LIBRARIES = "moderngl", "glcontext", "glfw", "numpy", "Pillow"
_MINIMUM = re.compile(r"([\w.-]+)\s*>=\s*([\d.]+)[^;]*")  # One with a `;` is optional.


def program() -> str:
    """Return "glsprites 1.2.3"."""
    return f"glsprites {_installed('glsprites') or '(not installed)'}"


def python() -> str:
    """Return the version of Python and the name of the system."""
    return f"Python {platform.python_version()} on {platform.system()}"


def libraries() -> str:
    """Return the version of each library that glsprites uses."""
    return ", ".join(f"{name} {_installed(name) or '(no version)'}" for name in _LIBRARIES)


def outdated() -> Iterator[str]:
    """Yield a sentence for each library that is older than glsprites declares that it needs."""
    requirements = metadata.requires("glsprites") if _installed("glsprites") else None
    for match in filter(None, map(_MINIMUM.fullmatch, requirements or [])):
        name, minimum = match.groups()
        if (version := _installed(name)) and _numbers(version) < _numbers(minimum):
            yield f'{name} {version} is too old: run pip install "{name}>={minimum}"'


def driver(device: Device) -> str:
    """Return a device's renderer, its kind and its version of OpenGL."""
    kind = "software" if is_software(device.renderer) else "hardware"
    version = context_of(device).version.removeprefix("OpenGL ")  # Only OpenGL ES names itself.
    return f"{device.renderer}, {kind}, OpenGL {version}"


def _installed(name: str) -> str | None:
    """Return a package's version. A bare clone or a frozen program may have no record of it."""
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _numbers(version: str) -> list[int]:
    """Return the first three numbers of a version, so that 2.10 is above 2.9 and 2.1 is 2.1.0."""
    return [int(number) for number in [*re.findall(r"\d+", version), 0, 0][:3]]
