"""A sprite overlay on a moderngl 3D scene that keeps its depth test on. Escape quits."""

import itertools
from importlib.resources import files

import glfw
import moderngl
import numpy as np

import glsprites as gs

VERTEX_SHADER = """
#version 330 core
uniform float angle, aspect;
in vec3 corner;
out vec3 color;
void main() {
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    vec3 at = corner;
    at.xz = turn * at.xz;
    at.yz = turn * at.yz;
    gl_Position = vec4(at.x / aspect * 2, at.y * 2, at.z, at.z + 5);
    color = corner * 0.35 + 0.55;
}
"""
FRAGMENT_SHADER = """
#version 330 core
in vec3 color;
out vec4 pixel;
void main() { pixel = vec4(color, 1); }
"""
CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)), np.float32)
CUBE_STRIP = CORNERS[[3, 7, 1, 5, 4, 7, 6, 3, 2, 1, 0, 4, 2, 6]]

ART = files("glsprites.cli") / "art"
items, font = gs.Sheet.load(ART / "items.png"), gs.Font.load(ART / "font.png")

if not glfw.init():
    raise SystemExit("there is no display")
glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
glfw.window_hint(glfw.SAMPLES, 4)
window = glfw.create_window(480, 320, "glsprites in moderngl", None, None)
glfw.make_context_current(window)
glfw.swap_interval(1)

ctx = moderngl.get_context()
ctx.enable(moderngl.DEPTH_TEST)  # Set once: the overlay neither obeys it nor turns it off.
program = ctx.program(vertex_shader=VERTEX_SHADER, fragment_shader=FRAGMENT_SHADER)
cube = ctx.vertex_array(program, ctx.buffer(CUBE_STRIP), "corner", mode=moderngl.TRIANGLE_STRIP)

with gs.Device.attach(ctx) as device:
    manager = gs.SpriteManager(device)
    while not glfw.window_should_close(window) and not glfw.get_key(window, glfw.KEY_ESCAPE):
        width, height = glfw.get_framebuffer_size(window)
        ctx.viewport = 0, 0, width, height
        ctx.clear(0.2, 0.2, 0.4, 1)
        program["angle"], program["aspect"] = glfw.get_time(), width / max(height, 1)
        cube.render()

        manager.draw_nine_slice(items["panel"], (12, 12, 150, 44))
        for x in (40, 66):
            manager.blit(items["heart"], (x, 34), scale=2)
        manager.draw_text(font, "Cube", (92, 26), scale=2, tint="saddlebrown")
        manager.blit(items["gem"], (width // 2, height // 2), scale=2)
        manager.finish_draw()

        glfw.swap_buffers(window)
        glfw.poll_events()
glfw.terminate()
