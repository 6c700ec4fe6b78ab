"""Drawing into whatever a host has bound."""

import sys

import hosting
import moderngl
import numpy as np
import pytest
from hosting import SIZE, Scene, framebuffer, host, read_back
from numpy.testing import assert_array_equal

import glsprites as gs

GL = hosting.pyopengl()

pytestmark = pytest.mark.usefixtures("display")


def fill(red, green, blue):
    GL.glClearColor(red, green, blue, 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)


@pytest.mark.parametrize("system", ["GLX", "EGL"])
def test_a_scene_is_the_same_on_every_destination(system):
    scene, expected = Scene(), hosting.expected()
    assert len(np.unique(expected.reshape(-1, 4), axis=0)) > 500
    with host(system), gs.Device.attach() as device:
        assert_array_equal(scene.pixels(device), expected)
        assert_array_equal(read_back(SIZE), expected)
        framebuffer(SIZE)
        assert_array_equal(scene.pixels(device), expected)
        assert_array_equal(read_back(SIZE), expected)
        with hosting.own_window() as window:
            assert_array_equal(scene.pixels(window.device), expected)
        assert_array_equal(scene.pixels(device), expected)


def test_only_the_viewport_changes_in_each_framebuffer_that_the_host_binds():
    scene, expected = Scene(), hosting.expected()
    with host(), gs.Device.attach() as device:
        for (width, height), (x, y) in [((100, 70), (9, 4)), ((80, 90), (16, 30))]:
            name = framebuffer((width, height))
            fill(1, 0, 1)
            GL.glViewport(x, y, *SIZE)
            scene.draw(device)
            whole = np.full((height, width, 4), (255, 0, 255, 255), np.uint8)
            whole[height - y - SIZE[1] : height - y, x : x + SIZE[0]] = expected
            assert device.size == SIZE
            assert GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING) == name
            assert_array_equal(read_back((width, height)), whole)
            GL.glDeleteFramebuffers(1, [name])


@pytest.mark.parametrize("hints", [{"SAMPLES": 4}, {"SRGB_CAPABLE": 1}, {"ALPHA_BITS": 0}], ids=str)
def test_multisampled_srgb_and_opaque_windows(hints):
    with host(**hints), gs.Device.attach() as device:
        if "SAMPLES" in hints and not hosting.can_multisample():
            pytest.skip("the driver has no multisampling")
        assert GL.glGetIntegerv(GL.GL_SAMPLES) == hints.get("SAMPLES", 0)
        GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)
        hosting.assert_is_scene(Scene().pixels(device))
        GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)
        hosting.assert_is_scene(read_back(SIZE))


@pytest.mark.parametrize("layout", ["GL_RGBA8", "GL_SRGB8_ALPHA8"])
@pytest.mark.parametrize("samples", [0, 4])
def test_multisampled_and_srgb_framebuffers(layout, samples):
    with host(), gs.Device.attach() as device:
        if samples and not hosting.can_multisample():
            pytest.skip("the driver has no multisampling")
        framebuffer(SIZE, layout, samples)
        GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)
        hosting.assert_is_scene(Scene().pixels(device))


def test_further_attachments_are_left_alone():
    with host(), gs.Device.attach() as device:
        framebuffer(SIZE, attachments=3)
        fill(0, 1, 0)
        assert_array_equal(Scene().pixels(device), hosting.expected())
        GL.glReadBuffer(GL.GL_COLOR_ATTACHMENT2)
        assert (read_back(SIZE) == (0, 255, 0, 255)).all()


def test_a_viewport_may_hang_over_the_edge():
    with host(), gs.Device.attach() as device:
        framebuffer(SIZE)
        GL.glViewport(-10, -6, *SIZE)
        pixels = Scene().pixels(device)
        assert_array_equal(pixels[:-6, 10:], hosting.expected()[:-6, 10:])
        assert not pixels[:, :10].any()


def test_an_empty_viewport_draws_and_reads_nothing():
    with host(SAMPLES=4), gs.Device.attach() as device:
        GL.glViewport(0, 0, 0, 0)
        assert Scene().draw(device) == gs.DrawStats()
        assert device.read().shape == (0, 0, 4)


def test_an_incomplete_framebuffer_is_named():
    with host(), gs.Device.attach() as device:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
        with pytest.raises(gs.DeviceError, match="incomplete"):
            Scene().draw(device)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        assert_array_equal(Scene().pixels(device), hosting.expected())


def test_a_moderngl_host_keeps_its_context_and_its_caches():
    with host():
        moderngl.init_context()
        ctx = moderngl.get_context()
        target = ctx.simple_framebuffer(SIZE)
        target.use()
        with gs.Device.attach(ctx) as device, gs.Device.headless(SIZE):
            Scene().draw(device)
            assert moderngl.get_context() is ctx
        assert (ctx.fbo, ctx.error) == (target, "GL_NO_ERROR")
        pixels = np.frombuffer(target.read(components=4), np.uint8).reshape(48, 64, 4)
        assert_array_equal(pixels[::-1], hosting.expected())
        target.clear(1, 0, 0, 1)
        assert target.read(components=4) == bytes([255, 0, 0, 255]) * 64 * 48


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has EGL")
def test_a_standalone_moderngl_host_must_be_current():
    hosting.need_desktop_gl()  # moderngl opens no other kind.
    library = "libEGL.so.1"
    ctx = moderngl.create_context(standalone=True, backend="egl", libgl=library, libegl=library)
    with ctx, gs.Device.attach(ctx) as device:
        ctx.simple_framebuffer(SIZE).use()
        assert_array_equal(Scene().pixels(device), hosting.expected())
    for system in ("GLX", "EGL"):
        with host(system), pytest.raises(gs.DeviceError, match="not current"):
            gs.Device.attach(ctx)
    ctx.release()
    with pytest.raises(gs.DeviceError, match="released"):
        gs.Device.attach(ctx)
    with pytest.raises(TypeError, match=r"moderngl\.Context"):
        gs.Device.attach("window")


@pytest.mark.parametrize("layout", ["GL_RGBA16F", "GL_RGBA32F"])
@pytest.mark.parametrize("clear", ["teal", (90, 0, 200, 100)])
def test_adding_takes_no_float_framebuffers_alpha_past_1(device, layout, clear):
    def picture(device):
        manager = gs.SpriteManager(device)
        for blend, color in ("add", (51, 51, 51, 200)), ("multiply", "white"), ("add", "#0001"):
            with manager.state(blend=blend):
                manager.draw_rect((0, 0, 20, 20), color, shadow_depth=4 * (blend == "add"))
        manager.finish_draw(clear=clear)
        return device.read(premultiplied=True).astype(int)

    with host(), gs.Device.attach() as attached:
        framebuffer(SIZE, layout)
        assert abs(picture(attached) - picture(device)).max() <= 2  # Bytes round at each step.


@pytest.mark.parametrize("layout", ["GL_RGBA8UI", "GL_R32I"])
def test_an_integer_framebuffer_is_refused(layout):
    with host(), gs.Device.attach() as device:
        framebuffer(SIZE, layout)
        manager, target = gs.SpriteManager(device), gs.RenderTarget((2, 2))
        for call in manager.finish_draw, device.read:
            with pytest.raises(gs.DeviceError, match="holds integers"):
                call()
        manager.finish_draw(clear="white", target=target)
        assert (device.read(target) == 255).all()


def test_between_frames_the_size_is_the_last_frames(caplog):
    import glfw

    with host() as window, gs.Device.attach() as device:
        GL.glViewport(0, 0, 30, 20)
        gs.SpriteManager(device).finish_draw()
        glfw.make_context_current(None)  # As Qt does before it calls a mouse handler.
        assert device.size == (30, 20)
        assert not caplog.records
        glfw.make_context_current(window)
