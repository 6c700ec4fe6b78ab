"""Draw the scene into a target, and bend it in a ring that spreads from the mouse or a click."""

from stage import ART, SIZE, meadow, open_window

import glsprites as gs

WAVE = """
uniform vec2 center;   // In pixels.
uniform float radius;

vec4 effect(vec4 color, vec2 uv) {
    vec2 away = uv * gs_size - center;
    float across = clamp((length(away) - radius) / 24.0, -1.0, 1.0);  // 0 on the ring's crest.
    float height = (1.0 - across * across) * max(1.0 - radius / 300.0, 0.0);
    vec2 push = away / max(length(away), 1.0) * across * height * 14.0;
    vec4 bent = gs_texel(clamp(uv - push / gs_size, 0.0, 1.0));
    return vec4(bent.rgb + 0.2 * height * height, 1.0);
}
"""
SPEED, PERIOD = 150, 2  # Pixels a second, and the seconds between waves.

props = gs.Sheet.load(ART / "props.png")
ground = meadow()
scene = gs.RenderTarget(SIZE, filter="linear")
wave = gs.Effect(WAVE)

with open_window("A shockwave") as window:
    manager = gs.SpriteManager(window.device)
    age = PERIOD
    for dt in window.frames():
        age += dt
        if age >= PERIOD or window.pressed("mouse_left"):
            age = 0 if window.pressed("mouse_left") else age % PERIOD
            wave.uniforms["center"] = window.mouse
        wave.uniforms["radius"] = SPEED * age

        manager.draw(ground)
        for y in range(28, 216, 36):
            for x in range(0, 400, 16):
                manager.blit(props["fence"], (x, y), shadow_depth=1)
                manager.blit(props["pumpkin" if x % 48 else "sunflower"], (x, y + 18))
        manager.finish_draw(target=scene, clear="black")

        with manager.state(effect=wave):
            manager.blit(scene, (0, 0))
        manager.finish_draw(clear="black")
