"""Sprites over a plain glfw and PyOpenGL program. Escape quits."""

from importlib.resources import files

import glfw
from OpenGL import GL

import glsprites as gs

ART = files("glsprites.cli") / "art"
props = gs.Sheet.load(ART / "props.png")
campfire = props.animations["campfire"]

if not glfw.init():
    raise SystemExit("there is no display")
window = glfw.create_window(480, 320, "glsprites in glfw", None, None)
glfw.make_context_current(window)
glfw.swap_interval(1)

with gs.Device.attach() as device:  # Once the context is current; it closes before that goes.
    manager = gs.SpriteManager(device)
    while not glfw.window_should_close(window) and not glfw.get_key(window, glfw.KEY_ESCAPE):
        # The host draws in its own way, here with the fixed-function pipeline.
        GL.glViewport(0, 0, *glfw.get_framebuffer_size(window))
        GL.glClearColor(0.4, 0.6, 0.8, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        GL.glColor3f(0.2, 0.6, 0.2)
        GL.glRectf(-1, -1, 1, 0)

        manager.blit(props["cottage"], (120, 200), scale=2, shadow_depth=4)
        manager.blit(props[campfire.index_at(glfw.get_time())], (300, 240), scale=2)
        manager.finish_draw()  # With no `clear`, the host's picture stays underneath.

        glfw.swap_buffers(window)
        glfw.poll_events()
glfw.terminate()
