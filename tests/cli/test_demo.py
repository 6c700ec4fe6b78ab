import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

from glsprites.testing import assert_matches

PICTURE = Path(__file__).parents[2] / "docs/images/demo.png"
COMMAND = [sys.executable, "-m", "glsprites"]


def run(*arguments, cwd=None, **variables):
    screens = {"DISPLAY", "WAYLAND_DISPLAY"}
    env = {name: value for name, value in os.environ.items() if name not in screens} | variables
    return subprocess.run([*COMMAND, *arguments], cwd=cwd, env=env, capture_output=True, text=True)


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="takes away X11 and EGL")


@linux_only
def test_with_no_display_the_demo_writes_a_picture_and_says_where(tmp_path):
    taken = tmp_path / "glsprites-demo.png"
    taken.write_text("precious")
    for _ in range(2):
        result = run("demo", cwd=tmp_path)
        assert (result.returncode, result.stderr) == (0, "")
        assert str(tmp_path / "glsprites-demo-2.png") in result.stdout
    assert taken.read_text() == "precious"
    drawn = np.array(Image.open(tmp_path / "glsprites-demo-2.png"))
    assert_matches(drawn, PICTURE, tolerance=3, accept=False)


def test_out_replaces_another_picture_only_when_told(tmp_path):
    out = tmp_path / "out.png"
    out.write_text("precious")
    assert "--force" in run("demo", "--out", out).stderr and out.read_text() == "precious"
    assert run("demo", "--out", out, "--force", "--time", "2").returncode == 0
    assert (np.array(Image.open(out)) != np.array(Image.open(PICTURE).convert("RGBA"))).any()


def test_the_demo_animates_in_a_window_until_escape(display, need):
    need(shutil.which("xdotool"), "xdotool")
    with subprocess.Popen([*COMMAND, "demo"]) as demo:
        try:
            seen, deadline = set(), time.monotonic() + 60
            while len(seen) < 3 and time.monotonic() < deadline:
                screen = ImageGrab.grab(xdisplay=display)
                if len(screen.getcolors(1 << 16)) > 30:
                    seen.add(screen.tobytes())
            assert len(seen) == 3
            subprocess.run(["xdotool", "mousemove", "400", "400", "key", "Escape"], check=True)
            assert demo.wait(60) == 0
        finally:
            demo.kill()


def test_the_doctor_names_the_driver(device):
    result = run("doctor")
    assert result.returncode == 0
    assert (
        f"{device.renderer}, {'software' if 'llvmpipe' in device.renderer else ''}" in result.stdout
    )


@linux_only
@pytest.mark.parametrize("command", ["doctor", "demo"])
def test_with_no_driver_they_say_what_to_install(command, tmp_path):
    result = run(command, cwd=tmp_path, __EGL_VENDOR_LIBRARY_FILENAMES=str(tmp_path / "none"))
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "libgl1-mesa-dri" in result.stdout + result.stderr
