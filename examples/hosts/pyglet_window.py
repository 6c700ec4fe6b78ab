"""Sprites between two of pyglet's own shapes. Escape quits."""

import time
from importlib.resources import files

import pyglet

import glsprites as gs

props = gs.Sheet.load(files("glsprites.cli") / "art" / "props.png")
campfire = props.animations["campfire"]

window = pyglet.window.Window(480, 320, "glsprites in pyglet", resizable=True)
pyglet.gl.glClearColor(0.4, 0.6, 0.8, 1)
ground = pyglet.shapes.Rectangle(0, 0, 480, 160, color=(51, 153, 51))
fence = pyglet.shapes.Rectangle(0, 60, 480, 8, color=(153, 102, 51))

device = gs.Device.attach()  # A new pyglet window's context is current.
manager = gs.SpriteManager(device)


@window.event
def on_draw():
    window.clear()
    ground.draw()
    # pyglet's y runs up from the bottom, and ours down from the top.
    manager.blit(props["cottage"], (120, 200), scale=2, shadow_depth=4)
    manager.blit(props[campfire.index_at(time.monotonic())], (300, 260), scale=2)
    manager.finish_draw()
    fence.draw()


@window.event
def on_close():
    window.switch_to()
    device.close()


pyglet.app.run()
