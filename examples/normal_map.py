"""Light flat sprites as if they were round, from a map of normals. The mouse holds a lamp."""

import numpy as np
from PIL import Image, ImageFilter
from stage import ART, open_window

import glsprites as gs

LIT = """
uniform sampler2D normals;  // Laid out as the sheet is: x right, y down and z towards the eye.
uniform vec3 lamps[2];      // In pixels; z is the height above the scene.
uniform vec3 colors[2];

vec4 effect(vec4 color, vec2 uv) {
    vec2 texel = gs_params.xy + uv * gs_size;  // The params are the frame's corner in the sheet.
    vec3 normal = normalize(texelFetch(normals, ivec2(texel), 0).xyz - 0.5);
    // These sprites are upright. For one that is turned or mirrored, do the same to normal.xy.
    vec3 light = vec3(0.12, 0.12, 0.2);
    for (int n = 0; n < 2; n++) {
        vec3 ray = lamps[n] - vec3(gs_pixel, 0.0);
        light += colors[n] * max(dot(normal, normalize(ray)), 0.0) / (1.0 + dot(ray, ray) / 2e4);
    }
    return vec4(color.rgb * light, color.a);
}
"""


def normal_map(sheet):
    """Make up the map that an artist would supply, by taking each blurred shape as a hill."""
    normals = np.zeros((*sheet[0].texture.size[::-1], 3))
    for frame in sheet:
        (x, y, width, height), pixels = frame.rect, frame.pixels
        shape = Image.fromarray(np.pad(pixels[..., 3], 8)).filter(ImageFilter.GaussianBlur(4))
        down, right = np.gradient(np.array(shape)[8:-8, 8:-8] / 14 + pixels[..., 1] / 80)
        normals[y : y + height, x : x + width] = np.dstack([-right, -down, np.ones_like(down)])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True).clip(1)
    return gs.Texture(np.rint(127.5 + 127.5 * normals).astype(np.uint8))


props = gs.Sheet.load(ART / "props.png")
colors = (2.2, 1.7, 1.1), (0.5, 0.9, 2.2)
lit = gs.Effect(LIT, uniforms={"normals": normal_map(props), "colors": colors})
ROWS = {104: ["oak", "well", "pine", "cherry_tree"], 206: ["boulder", "maple", "barrel", "oak"]}

with open_window("A normal map") as window:
    manager = gs.SpriteManager(window.device)
    time = 0.0
    for dt in window.frames():
        time += dt
        lamps = (*window.mouse, 30), (192 + 180 * np.cos(time), 108 + 50 * np.sin(time), 30)
        lit.uniforms["lamps"] = lamps
        with manager.state(effect=lit):
            for y, names in ROWS.items():
                for x, name in zip(range(48, 384, 96), names, strict=True):
                    frame = props[name]
                    manager.blit(frame, (x, y), scale=2, effect_params=frame.rect[:2])
        for (x, y, _), color in zip(lamps, ["#ffe0a0", "#80b0ff"], strict=True):
            manager.draw_rect((x - 2, y - 2, 4, 4), color)
        manager.finish_draw(clear="#14121e")
