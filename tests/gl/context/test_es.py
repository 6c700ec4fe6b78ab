"""OpenGL ES, in a host and headless, against the pixels of desktop OpenGL."""

import os
import sys

import hosting
import numpy as np
import pytest
from hosting import SIZE, Scene, framebuffer, host, read_back, run_script
from numpy.testing import assert_array_equal

import glsprites as gs

GL = hosting.pyopengl()

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa's EGL")

ONLY_ES = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLES_VERSION_OVERRIDE": "3.0"}


@pytest.mark.usefixtures("display")
def test_an_es_host_gets_the_same_pixels_and_keeps_its_state():
    wanted, switches = hosting.expected(), (GL.GL_CULL_FACE, GL.GL_SAMPLE_ALPHA_TO_COVERAGE)
    with host("EGL", "es"):
        assert GL.glGetString(GL.GL_VERSION).startswith(b"OpenGL ES")
        for switch in switches:
            GL.glEnable(switch)
        GL.glColorMask(True, False, True, True)
        with gs.Device.attach() as device:
            assert_array_equal(Scene().pixels(device), wanted)
            assert_array_equal(read_back(SIZE), wanted)
            framebuffer(SIZE)
            assert_array_equal(Scene().pixels(device), wanted)
        assert all(map(GL.glIsEnabled, switches))
        assert not GL.glIsEnabled(GL.GL_BLEND)
        assert list(GL.glGetBooleanv(GL.GL_COLOR_WRITEMASK)) == [1, 0, 1, 1]


@pytest.mark.usefixtures("display")
def test_an_es_hosts_float_framebuffer_can_be_read():
    with host("EGL", "es"), gs.Device.attach() as device:
        framebuffer((2, 2), "GL_RGBA16F")
        gs.SpriteManager(device).finish_draw(clear=(10, 128, 250))
        assert (device.read() == (10, 128, 250, 255)).all()


@pytest.mark.usefixtures("display")
def test_an_es_hosts_debug_output_hears_of_no_error():
    script = """
        import hosting, glsprites as gs
        GL, LOGGED_MESSAGES = hosting.pyopengl(), 0x9145
        ANY = GL.GL_DONT_CARE
        with hosting.host("EGL", "es"):
            GL.glEnable(GL.GL_DEBUG_OUTPUT)
            GL.glDebugMessageControl(ANY, ANY, ANY, 0, None, False)
            GL.glDebugMessageControl(ANY, GL.GL_DEBUG_TYPE_ERROR, ANY, 0, None, True)
            before = GL.glGetIntegerv(LOGGED_MESSAGES)
            with gs.Device.attach() as device:
                hosting.Scene().pixels(device)
            print(GL.glGetIntegerv(LOGGED_MESSAGES) - before, GL.glIsEnabled(GL.GL_DEBUG_OUTPUT))
    """
    assert run_script(script).split() == ["0", "1"]


def test_a_headless_device_falls_back_to_es(tmp_path):
    script = f"""
        import hosting, numpy as np, glsprites as gs
        from glsprites.device import context_of
        np.save({str(tmp_path / "es.npy")!r}, hosting.expected())
        print(context_of(gs.Device.headless((1, 1))).version)
    """
    assert run_script(script, os.environ | ONLY_ES).startswith("OpenGL ES 3.0")
    assert_array_equal(np.load(tmp_path / "es.npy"), hosting.expected())


@pytest.mark.usefixtures("display")
def test_doctor_names_a_version_that_is_too_low_and_advises_an_update():
    script = "from glsprites.cli import main; assert main(['doctor']) == 1"
    too_old = os.environ | ONLY_ES | {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
    *_, headless, window, advice = run_script(script, too_old).splitlines()
    assert " has OpenGL 2.1 Mesa" in headless and " has OpenGL 2.1 Mesa" in window
    assert "update the graphics driver" in advice


def test_a_version_that_is_too_low_is_named():
    script = """
        import glsprites as gs
        try:
            gs.Device.headless((1, 1))
        except gs.DeviceError as error:
            print(error)
    """
    assert " has OpenGL 2.1 Mesa" in run_script(
        script, ONLY_ES | {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
    )
