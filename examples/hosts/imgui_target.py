"""A translucent render target in a Dear ImGui window, with a slider for it. Escape quits."""

from importlib.resources import files

from imgui_bundle import hello_imgui, imgui

import glsprites as gs

props = gs.Sheet.load(files("glsprites.cli") / "art" / "props.png")
target, manager, opacity = gs.RenderTarget((240, 200)), gs.SpriteManager(), 0.5


def attach():
    manager.device = gs.Device.attach()


def show():
    global opacity
    manager.draw_rect((0, 0, 240, 40), "gold", opacity=opacity)
    manager.blit(props["cottage"], (120, 180), scale=2, shadow_depth=4)
    manager.finish_draw(clear=(0, 0, 0, 0), target=target)

    # ImGui blends straight colour. Premultiplied, all that is translucent would be too dark.
    name = manager.device.gl_texture(target, premultiplied=False)
    imgui.set_cursor_screen_pos((20, 20))
    imgui.image(imgui.ImTextureRef(name), target.size)
    _, opacity = imgui.slider_float("Opacity", opacity, 0, 1)
    if imgui.is_key_pressed(imgui.Key.escape):
        app.app_shall_exit = True


app = hello_imgui.RunnerParams()
app.app_window_params.window_title = "glsprites in ImGui"
app.app_window_params.window_geometry.size = 480, 320
app.ini_disable = True
app.callbacks.post_init = attach
app.callbacks.show_gui = show
app.callbacks.before_exit = lambda: manager.device.close()
hello_imgui.run(app)
