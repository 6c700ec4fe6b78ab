// Shrinks a region of a surface to the view, which is at least half its size. Each pixel is the
// mean of the area that it covers, as `halved` in pyramid.py has it.

uniform vec4 region; // x, y, width, height.

layout(location = 0) out vec4 out_color;

void main() {
    // Lengths are whole numbers, in units of which a texel has `after` and a pixel has `before`.
    ivec2 before = ivec2(region.zw), after = ivec2(view_size), start = ivec2(page_uv) * before;
    ivec2 first = start / after;
    out_color = vec4(0.0);
    for (int tap = 0; tap < 9; tap++) {
        ivec2 texel = first + ivec2(tap % 3, tap / 3);
        ivec2 overlap = min(start + before, (texel + 1) * after) - max(start, texel * after);
        vec2 share = vec2(max(overlap, 0)) / region.zw;
        texel = ivec2(region.xy) + min(texel, before - 1);
        out_color += share.x * share.y * texelFetch(pages, texel, 0);
    }
}
