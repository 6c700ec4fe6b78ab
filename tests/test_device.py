"""Headless devices: many at once, threads, processes, loss, limits and missing drivers."""

import copy
import gc
import io
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import hosting
import moderngl
import numpy as np
import pytest
from hosting import SIZE, Scene, run_script
from numpy.testing import assert_array_equal
from PIL import Image

import glsprites as gs
from glsprites.device import context_of
from glsprites.gl.context import headless, native

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="is about EGL or Linux processes")


def test_a_new_device_is_transparent_and_leaves_no_context_current():
    with gs.Device.headless((5, 3)) as device:
        assert (device.size, device.is_created) == ((5, 3), True)
        assert_array_equal(device.read(), np.zeros((3, 5, 4)))
        assert native.current() is None
    assert not device.is_created


def test_interleaved_devices_share_a_texture_and_keep_their_own_frames():
    texture = gs.Texture(np.zeros((2, 2, 3), np.uint8))
    devices = [gs.Device.headless(size) for size in [(8, 4), (3, 9), (5, 5)]]
    while devices:
        texture.write(np.full((2, 2, 3), 50 * len(devices), np.uint8))
        for shade, device in enumerate(devices):
            manager = gs.SpriteManager(device)
            manager.blit(texture, (shade, 0))
            manager.finish_draw(clear=(shade, 0, 9))
        for shade, device in enumerate(devices):
            expected = np.full((*device.size[::-1], 4), (shade, 0, 9, 255))
            expected[:2, shade : shade + 2] = texture.pixels
            assert_array_equal(device.read(), expected)
        devices.pop(0).close()


def test_after_a_reset_the_frame_is_the_same_and_targets_are_transparent():
    scene = Scene()
    with gs.Device.headless(SIZE) as device:
        for _ in range(3):
            assert_array_equal(scene.pixels(device), hosting.expected())
            assert device.read(scene.target).any()
            device.reset()
            assert not device.read(scene.target).any()


def test_on_lost_runs_while_the_pixels_can_still_be_read():
    seen = []
    with gs.Device.headless((1, 1)) as device:
        device.on_lost.append(lambda lost: seen.append(lost.read()[0, 0].tolist()))
        gs.SpriteManager(device).finish_draw(clear="red")
        device.reset()
        gs.SpriteManager(device).finish_draw(clear="blue")
    device.close()
    assert seen == [[255, 0, 0, 255], [0, 0, 255, 255]]


def test_a_callback_that_raises_stops_neither_a_reset_nor_a_close():
    device = gs.Device.headless(SIZE)
    device.on_lost.append(lambda _: 1 / 0)
    for action, is_created in [(device.reset, True), (device.close, False)]:
        with pytest.raises(ZeroDivisionError):
            action()
        assert device.is_created == is_created


def test_a_callback_may_reset_or_close_the_device():
    device = gs.Device.headless(SIZE)
    device.on_lost.append(gs.Device.reset)
    device.reset()
    assert device.is_created
    device.on_lost[:] = [gs.Device.close]
    device.reset()
    assert not device.is_created


def test_a_closed_device_draws_nothing_and_refuses_the_rest():
    device = gs.Device.headless(SIZE)
    device.close()
    assert Scene().draw(device) == gs.DrawStats()
    assert device.size == SIZE
    for action in (device.read, device.reset):
        with pytest.raises(gs.DeviceError, match="closed"):
            action()


def test_a_notebook_shows_the_devices_picture_until_it_is_closed():
    with gs.Device.headless(SIZE) as device:
        pixels = Scene().pixels(device)
        assert_array_equal(Image.open(io.BytesIO(device._repr_png_())), pixels)
    assert device._repr_png_() is None


def test_read_fills_any_array_of_the_right_shape(device):
    Scene().draw(device)
    for out in (np.empty((48, 64, 4), np.uint8), np.empty((48, 128, 4), np.uint8)[::-1, ::2]):
        assert device.read(out=out) is out
        assert_array_equal(out, hosting.expected())
    with pytest.raises(ValueError, match=r"\(48, 64, 4\)"):
        device.read(out=np.empty((64, 48, 4), np.uint8))


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (lambda: gs.Device((640, 360)), TypeError, "Device.headless"),
        (lambda: gs.Device.headless(640), TypeError, "width, height"),
        (lambda: gs.Device.headless((0, 5)), ValueError, "at least 1"),
        (lambda: gs.Device.headless((5, 5), gpu=-1), ValueError, "gpu"),
        (lambda: gs.Device.headless((5, 5), gpu=50), gs.DeviceError, "device 50.*doctor"),
        (lambda: gs.Device.headless((5, 5), gpu=2**32), gs.DeviceError, "doctor"),
        (lambda: gs.Device.headless((70_000, 5)), gs.DeviceError, "past the limit"),
        (gs.Device.attach, gs.DeviceError, "no OpenGL context is current"),
    ],
)
def test_mistakes_are_named(action, error, words):
    with pytest.raises(error, match=words):
        action()
    assert native.current() is None


@linux_only
@pytest.mark.parametrize("variable", ["first", "-1", "0.5", "50"])
def test_a_wrong_device_index_in_the_environment_is_named(monkeypatch, variable):
    monkeypatch.setenv("GLCONTEXT_DEVICE_INDEX", variable)
    with pytest.raises(gs.DeviceError, match="GLCONTEXT_DEVICE_INDEX") as raised:
        gs.Device.headless((1, 1))
    assert variable in str(raised.value) and "apt install" not in str(raised.value)


def test_pictures_past_the_limit_leave_the_device_usable(device, manager):
    scene = Scene()
    scene.draw(device)
    for picture in (gs.Texture(np.zeros((1, 70_000, 4), np.uint8)), gs.RenderTarget((1, 70_000))):
        manager.blit(picture, (0, 0))
        with pytest.raises(gs.DeviceError, match=r"70000.* past the limit"):
            manager.finish_draw(clear="red")
        assert_array_equal(device.read(), hosting.expected())
        assert_array_equal(scene.pixels(device), hosting.expected())


@linux_only
def test_a_failed_allocation_leaves_the_device_usable(device):
    if not device.renderer.startswith("llvmpipe"):
        pytest.skip("only llvmpipe survives a limit on its memory")
    printed = run_script("""
        import resource, numpy as np, glsprites as gs, hosting
        device, scene = gs.Device.headless(hosting.SIZE), hosting.Scene()
        manager, before = gs.SpriteManager(device), scene.pixels(device)
        large = gs.Texture(np.zeros((5000, 5000, 4), np.uint8))
        pages = [gs.Texture(np.zeros((2048, 1100, 4), np.uint8)) for _ in range(12)]
        in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + 60 * 2**20, -1))
        for pictures in ([large], [gs.RenderTarget((9000, 9000))], pages, None):
            try:
                for picture in pictures or gs.Device.headless((9000, 9000)):
                    manager.blit(picture, (0, 0))
                manager.finish_draw()
            except gs.DeviceError as error:
                print(error)
            assert (scene.pixels(device) == before).all()
    """)
    assert printed.count("out of memory") == 4, printed


def test_each_thread_draws_on_a_device_of_its_own():
    scene, default = Scene(), moderngl._store.default_context

    def work(shade):
        with gs.Device.headless((4, 4)) as device:
            manager, seen = gs.SpriteManager(device), set()
            for _ in range(30):
                manager.blit(scene.smooth, (0, 0))
                manager.draw_rect((0, 0, 4, 4), (shade, shade, shade))
                manager.finish_draw()
                seen.update(device.read()[..., :3].flat)
            return seen

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [{shade} for shade in range(8)]
    assert moderngl._store.default_context is default


def test_another_thread_is_refused_and_the_frame_is_kept(device, manager):
    manager.draw_rect((0, 0, *SIZE), "red")
    with ThreadPoolExecutor(1) as pool:
        for action in (manager.finish_draw, device.read, device.reset, device.close):
            with pytest.raises(gs.DeviceError, match=r"belongs to the thread 'MainThread'"):
                pool.submit(action).result()
    manager.finish_draw()
    assert (device.read() == (255, 0, 0, 255)).all()


def test_a_device_can_be_closed_once_its_thread_has_ended():
    with ThreadPoolExecutor(1) as pool:
        device = pool.submit(gs.Device.headless, SIZE).result()
    with pytest.raises(gs.DeviceError, match="thread"):
        device.read()
    device.close()
    assert not device.is_created


def test_closing_survives_a_context_that_goes_just_after_its_thread(monkeypatch):
    """On Windows the context's hidden window ends a moment after Python's thread does."""
    with ThreadPoolExecutor(1) as pool:
        device = pool.submit(gs.Device.headless, SIZE).result()
    context = context_of(device)
    refusing = context._binding.system._replace(bind=lambda *handles: None)
    gone = context._binding._replace(system=refusing)
    device.on_lost.append(lambda _: monkeypatch.setattr(context, "_binding", gone))
    device.close()
    assert not device.is_created and not context.is_usable()


@linux_only
def test_a_fork_works_before_opengl_is_used_and_names_spawn_after():
    hosting.need_desktop_gl()  # For the host, as moderngl opens no other kind.
    printed = run_script("""
        import multiprocessing, moderngl, glsprites as gs
        def attempt(action):
            try:
                print(action().shape, flush=True)
            except gs.DeviceError as error:
                print(error, flush=True)
        def in_a_fork(action):
            child = multiprocessing.get_context("fork").Process(target=attempt, args=[action])
            child.start()
            child.join(20)
            child.kill()
        fresh = lambda: gs.Device.headless((3, 2)).read()
        in_a_fork(fresh)
        egl = "libEGL.so.1"
        with moderngl.create_context(standalone=True, backend="egl", libgl=egl, libegl=egl):
            in_a_fork(fresh)  # Only a host has used OpenGL so far.
        with gs.Device.headless((3, 2)) as device:
            manager = gs.SpriteManager(device)
            manager.finish_draw(clear="red")
            for action in (fresh, manager.finish_draw, device.read, device.close, gs.Device.attach):
                in_a_fork(action)
            attempt(device.read)
        in_a_fork(fresh)
    """)
    outcomes = ["spawn" if "spawn" in line else line for line in printed.splitlines()]
    assert outcomes == ["(2, 3, 4)", *["spawn"] * 6, "(2, 3, 4)", "spawn"]


def test_used_assets_pickle_and_a_device_does_not(device):
    scene, art = Scene(), files("glsprites.cli") / "art"
    sheet, font = gs.Sheet.load(art / "items.png"), gs.Font.load(art / "font.png")

    def picture(scene, sheet, font):
        scene.draw(device)
        manager = gs.SpriteManager(device)
        manager.draw_many(sheet, scene.positions[:4], sheet.animations["coin"].index_at(0.3))
        manager.draw_text(font, "Pickled", (2, 2))
        manager.finish_draw()
        return device.read()

    scene.smooth.write(np.zeros((2, 2, 3), np.uint8))
    expected, pickled = picture(scene, sheet, font), pickle.dumps((scene, sheet, font))
    del scene, sheet, font
    gc.collect()
    assert_array_equal(picture(*pickle.loads(pickled)), expected)
    for action in (pickle.dumps, copy.copy):
        with pytest.raises(TypeError, match="each worker"):
            action(device)


@linux_only
def test_a_server_needs_no_display_and_is_told_what_else_it_lacks(tmp_path):
    script = """
        import glsprites as gs
        for make in (gs.Device.headless, lambda size: gs.Window(size).device):
            try:
                print(make((3, 2)).read().shape)
            except gs.DeviceError as error:
                print(error)
    """
    server = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    frame, no_window = run_script(script, server).splitlines()
    assert frame == "(2, 3, 4)"
    assert "could not open a display; Device.headless needs none" in no_window
    no_driver = run_script(script, {**server, "__EGL_VENDOR_LIBRARY_DIRS": str(tmp_path)})
    assert "tried EGL (device 0: " in no_driver
    assert "apt install libegl1 libgl1-mesa-dri" in no_driver


@linux_only
@pytest.mark.parametrize("is_stub", [False, True])
def test_without_a_working_libegl_the_error_says_what_to_install(tmp_path, is_stub):
    other_library = Path(moderngl.mgl.__file__).read_bytes()
    (tmp_path / "libEGL.so.1").write_bytes(other_library if is_stub else b"")
    script = """
        import glsprites as gs
        try:
            gs.Device.headless((1, 1))
        except gs.DeviceError as error:
            print(error)
    """
    printed = run_script(script, os.environ | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert "libEGL.so.1" in printed and "apt install libegl1" in printed


@linux_only
@pytest.mark.parametrize(
    ("machine", "gpu", "variable", "chosen"),
    [
        (["llvmpipe", None, "Card A", "Card B"], None, "", "Card A"),
        ([None, "llvmpipe", "softpipe"], None, "", "llvmpipe"),
        (["llvmpipe", "Card A", "Card B"], 2, "", "Card B"),
        (["llvmpipe", "Card A"], 0, "", "llvmpipe"),
        (["llvmpipe", "Card A"], None, "0", "llvmpipe"),
        (["llvmpipe", "Card A", "Card B"], 1, "2", "Card B"),
    ],
)
def test_hardware_that_starts_is_preferred(monkeypatch, machine, gpu, variable, chosen):
    """The machines are made up: each of their devices is a real context under another name."""
    really_open, real = headless._open, headless._openers()[0]

    def open_renamed(name):
        if name is None:
            raise RuntimeError("eglInitialize failed (0x3001)")
        context = really_open(real)
        context.renderer = name
        return context

    monkeypatch.setenv("GLCONTEXT_DEVICE_INDEX", variable)
    monkeypatch.setattr(headless, "_openers", lambda: machine)
    monkeypatch.setattr(headless, "_open", open_renamed)
    with gs.Device.headless((2, 2), gpu=gpu) as device:
        gs.SpriteManager(device).finish_draw(clear="white")
        assert device.renderer == chosen
        assert (device.read() == 255).all()
