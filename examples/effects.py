"""Burn sprites away with a few lines of GLSL, steered by uniforms."""

import math

from stage import ART, CREAM, DUSK, open_window

import glsprites as gs

BURN = """
uniform float amount;  // 0 leaves the sprite whole, and 1 leaves nothing.
uniform vec2 size;
uniform vec3 ember;

vec4 effect(vec4 color, vec2 uv) {
    ivec2 texel = ivec2(uv * size);
    float grain = float((texel.x * texel.x * 7 + texel.x * texel.y * 3 + texel.y * 5) % 11) / 11.0;
    float fuel = 0.8 * float(texel.y) / size.y + 0.2 * grain - (1.15 * amount - 0.15);
    if (fuel < 0.0) return vec4(0.0);
    return vec4(mix(ember, color.rgb, smoothstep(0.05, 0.15, fuel)), color.a);
}
"""

props = gs.Sheet.load(ART / "props.png")
font = gs.Font.load(ART / "font.png")
tree = props["apple_tree"]
burn = gs.Effect(BURN, uniforms={"size": tree.rect[2:], "ember": (1.0, 0.6, 0.2)})

with open_window("An effect") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        manager.draw_rect((0, 134, 384, 82), "#2c5c48")
        for index in range(4):
            x, amount = 48 + 96 * index, 0.5 - 0.5 * math.cos(time + 0.6 * index - 2.3)
            burn.uniforms["amount"] = amount  # A draw call takes the values of its own time.
            with manager.state(effect=burn):
                manager.blit(tree, (x, 142), scale=2)
            label = f"amount = {amount:.2f}"
            manager.draw_text(font, label, (x, 170), anchor="top", tint=CREAM)
        manager.finish_draw(clear=DUSK)
