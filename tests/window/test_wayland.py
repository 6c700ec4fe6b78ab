"""Windows on the compositor that WAYLAND_DISPLAY names, at whatever whole scale it has.

Each runs in a process of its own, because glfw chooses between X11 and Wayland at import.
"""

import os
import textwrap

import hosting
import pytest

# Taken now, as the `display` fixture points the environment at X11.
ENVIRONMENT = os.environ | {"XDG_SESSION_TYPE": "wayland"}

pytestmark = pytest.mark.skipif(
    not ENVIRONMENT.get("WAYLAND_DISPLAY"), reason="WAYLAND_DISPLAY names no compositor"
)

HEAD = """
import faulthandler, time, warnings
from itertools import islice
import glfw, glsprites as gs, hosting
from x11 import until

faulthandler.dump_traceback_later(60, exit=True)
warnings.simplefilter("error")
assert glfw.init() and b"Wayland" in glfw.get_version_string()
scale = round(glfw.get_monitor_content_scale(glfw.get_primary_monitor())[0])

def turn_until(window, condition):
    frames = window.frames()
    until(lambda: (next(frames), condition())[1])

def seconds_for(window, turns):
    return sum(islice(window.frames(), turns + 1))
"""


def run(script):
    return hosting.run_script(HEAD + textwrap.dedent(script), ENVIRONMENT)


def test_the_device_has_its_size_before_the_first_frame_and_follows_a_new_one():
    run("""
        with gs.Window((321, 201)) as window:
            assert (window.size, window.device.size) == ((321, 201), (321 * scale, 201 * scale))
            seconds_for(window, 10)
            assert (window.size, window.device.size) == ((321, 201), (321 * scale, 201 * scale))
            window.size = 201, 151
            seconds_for(window, 10)
            assert (window.size, window.device.size) == ((201, 151), (201 * scale, 151 * scale))
    """)


def test_full_screen_and_back_with_no_warning():
    run("""
        with gs.Window((320, 200)) as window:
            screen = tuple(glfw.get_video_mode(glfw.get_primary_monitor()).size)
            window.fullscreen = True
            turn_until(window, lambda: window.size == (screen[0] // scale, screen[1] // scale))
            seconds_for(window, 10)
            assert window.device.size == screen
            window.fullscreen = False
            seconds_for(window, 10)
            turn_until(window, lambda: window.size == (320, 200))
    """)


@pytest.mark.parametrize("vsync", [True, False])
def test_a_minimised_window_neither_hangs_nor_spins(vsync):
    run(f"""
        with gs.Window((160, 120), logical_size=hosting.SIZE, vsync={vsync}) as window:
            seconds_for(window, 5)
            glfw.iconify_window(window.handle)
            until(lambda: seconds_for(window, 30) > 0.45)
            assert seconds_for(window, 30) > 0.45
            assert (hosting.Scene().pixels(window.device) == hosting.expected()).all()
    """)


def test_vsync_may_be_turned_off_and_on():
    """With it, 20 turns take 20 refreshes. Without, they sooner or later take under half that."""
    run("""
        with gs.Window((64, 48)) as window:
            half = 10 / glfw.get_video_mode(glfw.get_primary_monitor()).refresh_rate
            assert seconds_for(window, 20) > half
            window.vsync = False
            until(lambda: seconds_for(window, 20) < half)
            window.vsync = True
            assert seconds_for(window, 20) > half
    """)


def test_ctrl_c_is_not_lost_while_waiting_for_the_display():
    run("""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with gs.Window((64, 48)) as window:
            for _ in range(5):
                try:
                    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
                    for _ in window.frames():
                        pass
                except KeyboardInterrupt:
                    pass
    """)


def test_windows_outlive_each_other_and_glfw():
    run("""
        first, second = gs.Window((64, 48)), gs.Window((64, 48))
        list(islice(zip(first.frames(), second.frames()), 5))
        first.close()
        seconds_for(second, 5)
        glfw.terminate()
        second.close()
    """)
