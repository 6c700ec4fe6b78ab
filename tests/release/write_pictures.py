"""Draws the reference pictures. It runs only under the first release; see README.md."""

import hashlib
import json
import subprocess
import sys
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from PIL import Image
from release import scenes

PICTURES = Path(__file__).parent / "pictures"
QUADS = PICTURES / "quads.json"
SEED = 0
RELEASE_FINGERPRINT = "9bb11449204b820a8b66da217cb8726d851aa02b4b19da40fe7a048ee60d0f5f"


def fingerprint():
    """Return a hash of the source and the shaders of the glsprites that Python imports."""
    paths = {
        path
        for package in filter(find_spec, ("glsprites", "glsprites.shaders"))
        for path in Path(resources.files(package)).rglob("*")
        if path.suffix in (".py", ".glsl", ".vert", ".frag")
    }
    return hashlib.sha256(b"".join(sorted(path.read_bytes() for path in paths))).hexdigest()


def is_reference_driver(device):
    """Say whether a device is on llvmpipe of Mesa 22. Only `doctor` tells the version."""
    if "llvmpipe" not in device.renderer:
        return False
    command = [sys.executable, "-P", "-m", "glsprites", "doctor"]
    report = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    lines = [line for line in report.splitlines() if device.renderer in line]
    if not lines:
        raise RuntimeError(f"glsprites doctor does not list {device.renderer}:\n{report}")
    return "Mesa 22." in lines[0]


def main():
    if fingerprint() != RELEASE_FINGERPRINT:
        sys.exit(f"{resources.files('glsprites')} is not the first release; nothing was written")
    with scenes.open_device() as device:
        if not is_reference_driver(device):
            sys.exit(f"{device.renderer} is not llvmpipe of Mesa 22; nothing was written")
        drawings = {name: scenes.draw(name, SEED, device) for name in sorted(scenes.SCENES)}
    PICTURES.mkdir(exist_ok=True)
    for name, drawing in drawings.items():
        Image.fromarray(drawing.pixels).save(PICTURES / f"{name}.png", optimize=True)
    rows = (f'  "{name}": {json.dumps(drawing.quads)}' for name, drawing in drawings.items())
    QUADS.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")
    print(f"wrote {len(drawings)} pictures to {PICTURES}")


if __name__ == "__main__":
    main()
