"""Burn sprites away with a few lines of GLSL. Each has its own amount, in one draw call."""

import math

from stage import ART, CREAM, DUSK, open_window

import glsprites as gs

BURN = """
uniform vec3 ember;

vec4 effect(vec4 color, vec2 uv) {
    float amount = gs_params.x;  // 0 leaves the sprite whole, and 1 leaves nothing.
    ivec2 texel = ivec2(uv * gs_size);
    float grain = float((texel.x * texel.x * 7 + texel.x * texel.y * 3 + texel.y * 5) % 11) / 11.0;
    float fuel = 0.8 * float(texel.y) / gs_size.y + 0.2 * grain - (1.15 * amount - 0.15);
    if (fuel < 0.0) return vec4(0.0);
    return vec4(mix(ember, color.rgb, smoothstep(0.05, 0.15, fuel)), color.a);
}
"""

props = gs.Sheet.load(ART / "props.png")
font = gs.Font.load(ART / "font.png")
burn = gs.Effect(BURN, uniforms={"ember": (1.0, 0.6, 0.2)})

with open_window("An effect") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        amounts = {48 + 96 * n: 0.5 - 0.5 * math.cos(time + 0.6 * n - 2.3) for n in range(4)}
        manager.draw_rect((0, 134, 384, 82), "#2c5c48")
        with manager.state(effect=burn):
            for x, amount in amounts.items():
                manager.blit(props["apple_tree"], (x, 142), scale=2, effect_params=amount)
        for x, amount in amounts.items():
            manager.draw_text(font, f"amount = {amount:.2f}", (x, 170), anchor="top", tint=CREAM)
        manager.finish_draw(clear=DUSK)
