"""Make bright things glow, and show the result on a curved tube with scan lines."""

from stage import ART, GOLD, SIZE, meadow, open_window

import glsprites as gs

BRIGHT = """
vec4 effect(vec4 color, vec2 uv) {
    return vec4(color.rgb * smoothstep(0.6, 1.0, max(color.r, max(color.g, color.b))), 1.0);
}
"""
TUBE = """
uniform sampler2D glow;

vec4 effect(vec4 color, vec2 uv) {
    vec2 from_middle = uv - 0.5;
    uv = 0.5 + from_middle * (1.0 + 0.3 * dot(from_middle, from_middle));
    vec3 light = gs_texel(uv).rgb + 1.6 * texture(glow, uv).rgb;
    float lines = 0.85 - 0.15 * cos(6.2832 * uv.y * gs_size.y);
    vec2 rim = smoothstep(0.0, 0.02, min(uv, 1.0 - uv));
    return vec4(light * lines * rim.x * rim.y, 1.0);
}
"""
SCREEN = 3 * SIZE[0], 3 * SIZE[1]  # Three pixels for each scan line.

props, items = gs.Sheet.load(ART / "props.png"), gs.Sheet.load(ART / "items.png")
font = gs.Font.load(ART / "font.png")
ground = meadow()
ground.tint = "#303868"
scene = gs.RenderTarget(SIZE, filter="sharp")
glow, spare = gs.RenderTarget(SIZE, filter="linear"), gs.RenderTarget(SIZE)

# Blurring across and then down reads 34 texels a pixel, where both at once would read 289.
PASSES = [
    (scene, gs.Effect(BRIGHT), glow),
    (glow, gs.effects.blur((8, 0)), spare),
    (spare, gs.effects.blur((0, 8)), glow),
]
tube = gs.Effect(TUBE, uniforms={"glow": glow})

with open_window("Bloom", SCREEN, logical_size=SCREEN) as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        manager.draw(ground)
        for x in range(12, 384, 40):
            manager.blit(props["pine"], (x, 56), tint="#606898")
            manager.blit(items.frame_at("coin", time + x / 300), (x, 190))
        manager.blit(props.frame_at("campfire", time), (192, 164), scale=2)
        manager.draw_text(font, "INSERT COIN", (192, 78), anchor="top", scale=3, tint=GOLD)
        manager.finish_draw(target=scene, clear="black")

        for source, effect, target in PASSES:
            with manager.state(effect=effect):
                manager.blit(source, (0, 0))
            manager.finish_draw(target=target, clear="black")

        with manager.state(effect=tube):
            manager.blit(scene, (0, 0), scale=3)
        manager.finish_draw(clear="black")
