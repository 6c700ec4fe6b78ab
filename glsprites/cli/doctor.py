"""Say which OpenGL driver there is, or what to install.

Each headless device is listed under the index that Device.headless(gpu=...) takes, and draws a
test sprite. The exit status is 1 if none can.

example:
  glsprites doctor
"""

import argparse
import platform
from importlib import metadata

import numpy as np

from glsprites.device import Device, context_of
from glsprites.errors import DeviceError
from glsprites.gl.context.context import is_software
from glsprites.gl.context.headless import INSTALL_HINT, each_gpu
from glsprites.manager import SpriteManager
from glsprites.model.texture import Texture
from glsprites.window.window import Window

_LIBRARIES = "moderngl", "glcontext", "glfw", "numpy", "Pillow"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def run(args: argparse.Namespace) -> int:
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in _LIBRARIES)
    print(f"Python {platform.python_version()} on {platform.system()}; {versions}")
    working = []
    for index, result in each_gpu():
        if isinstance(result, str):
            print(f"headless gpu={index}: does not start: {result}")
            continue
        result.close()
        try:
            with Device.headless((2, 1), gpu=index) as device:
                print(f"headless gpu={index}: {_examined(device)}")
                working.append(device.renderer)
        except DeviceError as error:
            print(f"headless gpu={index}: {error}")
    try:
        with Window((64, 64), "glsprites doctor") as window:
            print(f"window: {_examined(window.device)}")
            working.append(window.device.renderer)
    except DeviceError as error:
        print(f"window: {error}")

    if not working:
        print(f"No OpenGL driver works. To draw, {INSTALL_HINT}.")
    elif all(map(is_software, working)):
        print("Drawing works, on the CPU. A GPU's own driver gives the same pictures faster.")
    return 0 if working else 1


def _examined(device: Device) -> str:
    """Describe a device, or raise if it cannot draw a sprite and its shadow."""
    manager = SpriteManager(device)
    manager.blit(Texture(np.array([[(255, 0, 0)]], np.uint8)), (0, -1), shadow_depth=1)
    manager.draw_rect((0, 0, 1, 1), "blue")
    manager.finish_draw(clear="white")
    drawn = device.read()[0, :2]
    if not np.allclose(drawn, [(0, 0, 255, 255), (127, 127, 127, 255)], atol=1):
        raise DeviceError(f"{device.renderer} draws wrong pixels: {drawn.tolist()}")
    kind = "software" if is_software(device.renderer) else "hardware"
    return f"{device.renderer}, {kind}, OpenGL {context_of(device).version}"
