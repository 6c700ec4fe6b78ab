"""Windows on other desktops and drivers, each in a process that starts glfw afresh."""

import os

import hosting
import pytest
import x11

NO_DESKTOP_3_3 = {"MESA_GL_VERSION_OVERRIDE": "2.1"}


@pytest.mark.parametrize(
    ("scale", "first", "second"), [(2, (206, 98), (302, 180)), (1.25, (128, 61), (188, 112))]
)
def test_on_a_scaled_desktop_a_size_is_in_its_units(display, scale, first, second):
    with x11.desktop_scale(scale):
        printed = hosting.run_script("""
            import glfw, glsprites as gs, x11
            with gs.Window((103, 49)) as window:
                frames, first = window.frames(), window.device.size
                print(window.size, first)
                window.size = 151, 90
                x11.until(lambda: (next(frames), window.device.size != first)[1])
                print(window.size, window.device.size)
                x11.xdotool("mousemove", "--window", glfw.get_x11_window(window.handle), 100, 80)
                print(window.mouse)
        """)
    assert printed == f"(103, 49) {first}\n(151, 90) {second}\n(100.0, 80.0)\n"


def test_the_smallest_window_keeps_a_pixel_on_a_desktop_that_is_scaled_down(display):
    with x11.desktop_scale(0.75):
        printed = hosting.run_script(
            "import glsprites; print(glsprites.Window((1, 1)).device.size)"
        )
    assert printed == "(1, 1)\n"


@pytest.mark.parametrize("reporting", ["warn", "raise"])
def test_without_desktop_3_3_the_context_is_es(display, reporting):
    script = f"""
        import warnings
        from glsprites.window import opening
        warnings.simplefilter("error")
        glfw = opening.started_glfw()
        glfw.ERROR_REPORTING = {reporting!r}
        handle = opening.create(glfw, (64, 48), "", True)
        print(glfw.get_window_attrib(handle, glfw.CLIENT_API) == glfw.OPENGL_ES_API)
        print(glfw.get_window_attrib(handle, glfw.CONTEXT_VERSION_MAJOR))
    """
    assert hosting.run_script(script, os.environ | NO_DESKTOP_3_3) == "True\n3\n"


def test_an_es_window_shows_the_same_pixels(display):
    script = """
        import glfw, glsprites as gs, hosting, x11
        with gs.Window(hosting.SIZE) as window:
            assert glfw.get_window_attrib(window.handle, glfw.CLIENT_API) == glfw.OPENGL_ES_API
            expected, frames = hosting.expected(), window.frames()
            assert (hosting.Scene().pixels(window.device) == expected).all()
            box = *glfw.get_window_pos(window.handle), *hosting.SIZE
            x11.until(lambda: (next(frames), (x11.screenshot(*box) == expected[..., :3]).all())[1])
    """
    hosting.run_script(script, os.environ | NO_DESKTOP_3_3)


def test_with_neither_kind_of_context_the_error_names_both_and_what_there_is(display):
    script = """
        import glsprites as gs
        try:
            gs.Window((64, 48))
        except gs.DeviceError as error:
            print(error)
    """
    too_old = NO_DESKTOP_3_3 | {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
    printed = hosting.run_script(script, os.environ | too_old)
    assert "OpenGL 3.3 or OpenGL ES 3.0" in printed and "has OpenGL 2.1" in printed
