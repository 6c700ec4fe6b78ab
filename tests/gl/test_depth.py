"""`depth_test` holds each `window_z` against a host's depth buffer, and leaves that as it was."""

import ctypes

import hosting
import numpy as np
import pytest
from calls import CALLS, SHEET, TEXTURE
from painter import render, solid

import glsprites as gs
from glsprites.batch.state import BLENDS

GL = hosting.pyopengl()
SIZE = WIDTH, HEIGHT = hosting.SIZE
SKY = 40, 60, 120, 255
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH))
DEPTHS = np.array([0.2, 0.4, 0.6, 0.8])[(ROWS // 8 * 3 + COLUMNS // 8) % 4]


@pytest.fixture(scope="module")
def window(display):
    with hosting.host() as window, gs.Device.attach() as device:
        yield window, device


@pytest.fixture
def manager(window):
    """A guest's manager, whose host has bound a framebuffer that holds `DEPTHS`."""
    hosting.framebuffer(SIZE)
    write_depths()
    GL.glDepthFunc(GL.GL_LESS)
    return gs.SpriteManager(window[1])


def write_depths():
    GL.glEnable(GL.GL_SCISSOR_TEST)
    for top, left in np.ndindex(HEIGHT // 8, WIDTH // 8):
        GL.glScissor(8 * left, HEIGHT - 8 - 8 * top, 8, 8)
        GL.glClearBufferfi(GL.GL_DEPTH_STENCIL, 0, DEPTHS[8 * top, 8 * left], left)
    GL.glDisable(GL.GL_SCISSOR_TEST)


def depths_and_stencils():
    from OpenGL.raw.GL.VERSION.GL_1_0 import glReadPixels  # The wrapped one lacks this type.

    words = np.zeros((HEIGHT, WIDTH), np.uint32)
    pointer = words.ctypes.data_as(ctypes.c_void_p)
    glReadPixels(0, 0, *SIZE, GL.GL_DEPTH_STENCIL, GL.GL_UNSIGNED_INT_24_8, pointer)
    assert np.allclose(words[::-1] / 2**32, DEPTHS)
    return words


def assert_shows_where(manager, draw, passes):
    """Compare a depth-tested frame with the plain one, on the pixels that should pass."""
    draw()
    plain = render(manager, clear=SKY)
    is_drawn = (plain != SKY).any(axis=2)
    assert (is_drawn & passes).any() and (is_drawn & ~passes).any()
    draw()
    tested = render(manager, clear=SKY, depth_test=True)
    np.testing.assert_array_equal(tested, np.where(passes[..., None], plain, SKY))


@pytest.mark.parametrize("name", CALLS)
def test_a_call_and_its_shadow_hide_behind_what_is_nearer(manager, name):
    before = depths_and_stencils()
    for z in 0.3, 0.7:
        draw = lambda z=z: CALLS[name](manager, window_z=z, shadow_depth=2)  # noqa: E731
        assert_shows_where(manager, draw, z < DEPTHS)
    np.testing.assert_array_equal(depths_and_stencils(), before)


def test_the_usual_depth_is_a_half_alone_or_beside_others(manager):
    def among_others():
        manager.blit(TEXTURE, (0, 0))
        manager.blit(TEXTURE, (99, 0), window_z=0.1)
        manager.draw_many(SHEET, [(50, 40)])
        manager.draw(gs.SpriteLayer(SHEET, [(10, 40)]))

    for draw in (lambda: CALLS["blit"](manager)), among_others:
        assert_shows_where(manager, draw, DEPTHS > 0.5)


@pytest.mark.parametrize("blend", BLENDS)
def test_every_blend_mode_is_tested(manager, blend):
    def draw():
        with manager.state(blend=blend):
            CALLS["draw_many"](manager, window_z=0.3, shadow_depth=2)

    assert_shows_where(manager, draw, DEPTHS > 0.3)


@pytest.mark.parametrize("way", ["blit", "draw_many", "layer"])
def test_each_marker_has_its_own_depth_in_one_draw_call_and_none_hides_another(manager, way):
    rng, count = np.random.default_rng(0), 2000
    sheet = gs.Sheet.from_images([solid((255, 255, 255), 3, 3)])
    corners, tints = rng.integers(0, SIZE, (count, 2)), rng.integers(0, 256, (count, 3))
    zs, orders = rng.choice([0, 0.3, 0.5, 0.7, 1], count), rng.random(count) * (way != "layer")
    if way == "blit":
        for corner, tint, z, order in zip(corners, tints, zs, orders, strict=True):
            manager.blit(sheet[0], corner, tint=tint, window_z=z, order=order)
    elif way == "draw_many":
        manager.draw_many(sheet, corners, tint=tints, window_z=zs, order=orders)
    else:
        manager.draw(gs.SpriteLayer(sheet, corners, tint=tints, window_z=zs))
    assert manager.finish_draw(clear=SKY, sort=True, depth_test=True).draw_calls == 1
    expected = np.full((HEIGHT, WIDTH, 3), SKY[:3])
    for index in np.argsort(orders, kind="stable"):
        x, y = corners[index]
        area = np.s_[y : y + 3, x : x + 3]
        expected[area][zs[index] < DEPTHS[area]] = tints[index]
    np.testing.assert_array_equal(manager.device.read()[..., :3], expected)


@pytest.mark.parametrize("shape", ["upright", "mirrored", "sideways", "leaning", "triangles"])
def test_the_z_of_vertices_slopes_across_them(manager, shape):
    def z_at(x, y):
        return 0.1013 + x / 150 + y / 170

    vertices = np.zeros(4, gs.VERTEX_DTYPE)
    vertices["rhw"], vertices["color"] = 1, 0xFFFFFFFF
    vertices["tu"], vertices["tv"] = [(0, 1, 0, 1), (0, 0, 1, 1)]
    vertices["x"], vertices["y"] = [(-4.5, 70.5, -4.5, 70.5), (2.25, 2.25, 44.5, 44.5)]
    if shape == "mirrored":
        vertices["tu"], vertices["tv"] = 1 - vertices["tu"], 1 - vertices["tv"]
    elif shape == "sideways":
        vertices[["x", "y"]] = vertices[["x", "y"]][[1, 3, 0, 2]]
    elif shape == "leaning":
        vertices["x"][:2] += 9
    vertices["z"] = z_at(vertices["x"], vertices["y"])

    class Sloping(gs.Sprite):
        def fill_vertex_array(self, out=None):
            return vertices

    def draw():
        if shape == "triangles":
            manager.draw_triangles(TEXTURE, vertices, [0, 1, 2, 2, 1, 3])
        else:
            Sloping(manager, (0, 0, 1, 1), TEXTURE).draw()

    assert_shows_where(manager, draw, z_at(COLUMNS, ROWS) < DEPTHS)


def test_the_hosts_function_counts_and_its_range_and_offset_do_not(manager):
    GL.glDepthFunc(GL.GL_GREATER)
    GL.glDepthRangef(0.75, 1)
    GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
    GL.glPolygonOffset(0, 2**22)
    try:
        assert_shows_where(manager, lambda: CALLS["blit"](manager, window_z=0.3), DEPTHS < 0.3)
    finally:
        GL.glDepthRangef(0, 1)
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)


def test_the_nearest_and_the_farthest_depth_are_not_clipped_away(manager):
    GL.glDepthFunc(GL.GL_ALWAYS)
    for name, z in ("turned", 0), ("turned", 1), ("triangles", 0), ("triangles", 1):
        CALLS[name](manager, window_z=z)
        plain = render(manager)
        CALLS[name](manager, window_z=z)
        np.testing.assert_array_equal(render(manager, depth_test=True), plain)


@pytest.mark.parametrize("where", ["window", "multisampled", "unguarded", "viewport"])
def test_other_places_to_draw(manager, where):
    if where == "window":
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
    elif where == "multisampled" and hosting.can_multisample():
        hosting.framebuffer(SIZE, samples=4)
    write_depths()
    with gs.Device.attach(guard=where != "unguarded") as manager.device:
        viewport = (11, 5, 50, 40) if where == "viewport" else None
        for z in 0.3, 0.7:  # A plain frame after a tested one is not tested.
            manager.finish_draw(clear=SKY)
            manager.draw_rect((0, 0, *SIZE), "white", window_z=z)
            manager.finish_draw(viewport=viewport, depth_test=True)
            x, y, width, height = viewport or (0, 0, *SIZE)
            is_white = manager.device.read()[y : y + height, x : x + width, 0] == 255
            np.testing.assert_array_equal(is_white, DEPTHS[y : y + height, x : x + width] > z)
            manager.draw_rect((0, 0, *SIZE), "white", window_z=1)
            assert (render(manager) == 255).all()


def test_a_host_gets_ids_too(manager):
    manager.draw_rect((1, 2, 3, 1), "red", mask_id=9)
    manager.finish_draw(ids=(ids := np.ones((HEIGHT, WIDTH), np.uint32)))
    assert np.argwhere(ids).tolist() == [[2, 1], [2, 2], [2, 3]]
    np.testing.assert_array_equal(hosting.read_back(SIZE)[2, 1], (255, 0, 0, 255))


def assert_is_refused(manager, words, **options):
    manager.draw_rect((0, 0, 2, 2), "red")
    with pytest.raises(gs.DeviceError, match=words):
        manager.finish_draw(depth_test=True, **options)
    assert manager.finish_draw(**options).quads == 1


def test_no_depth_buffer_is_an_error_that_loses_nothing(manager, window, device):
    import glfw

    assert_is_refused(manager, "a RenderTarget", target=gs.RenderTarget(SIZE))
    assert_is_refused(gs.SpriteManager(device), "headless device")
    GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_RENDERBUFFER, 0)
    assert_is_refused(manager, "the host's bound framebuffer has none")
    try:
        with hosting.host(DEPTH_BITS=0, STENCIL_BITS=0), gs.Device.attach() as flat:
            assert_is_refused(gs.SpriteManager(flat), "the host's bound framebuffer has none")
    finally:
        glfw.make_context_current(window[0])


@pytest.mark.parametrize("name", sorted(set(CALLS) - {"triangles"}))
def test_a_bad_depth_is_named(manager, name):
    for bad in -0.1, 1.5, np.nan, "0":
        with pytest.raises((ValueError, TypeError), match="window_z"):
            CALLS[name](manager, window_z=bad)
    assert manager.finish_draw().quads == 0
