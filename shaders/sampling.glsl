// Finds a fragment's texel, as straight colour.

vec4 premultiplied(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

vec4 straight(vec4 color) {
    return color.a > 0.0 ? vec4(color.rgb / color.a, color.a) : vec4(0.0);
}

#if MAPPED
// How far the pixel's centre lies along the quad's two edges.
vec2 distance_along() {
#if MESHES
    if (traits.z > 0.0) return mesh_texel;
#endif
    vec2 offset = floor(pixel) - quad_box.xy;
    return TURNED == 1 ? vec2(dot(offset, axes.xy), dot(offset, axes.zw)) : offset * axes.xw;
}

const float MARGIN = 1.0 / 1024.0;

// The margins differ so that tilted neighbours overlap by a hair and never leave a pinhole.
bool is_covered(vec2 along) {
    vec2 margin = vec2(MARGIN);
    bool in_quad = all(greaterThanEqual(along, -2.0 * margin))
        && all(lessThan(along, quad_box.zw - margin));
    return traits.y == 0.0 || (in_quad && pixel.y >= 0.0 && pixel.y < view_size.y);
}

#if TILES
// Says whether a tile is the one that blends this pixel. Every tile works out the very same point
// in the world, so exactly one holds it. The border lies inside the overlap.
bool owns_pixel() {
    vec2 offset = floor(pixel) - tile_lens.zw, back = tile_lens.xy;
    vec2 point = offset.x * back + offset.y * vec2(-back.y, back.x) + 1.25 * MARGIN * length(back);
    return all(greaterThanEqual(point, tile_box.xy)) && all(lessThan(point, tile_box.zw));
}
#endif

// Fetches a texel, counted from the source's corner. It never leaves the source rectangle.
vec4 fetch(vec2 texel) {
    vec2 last = max(ceil(fract(source.xy) + source.zw) - 1.0, 0.0);
    texel = floor(source.xy) + clamp(texel, vec2(0.0), last);
    if (WRAPPED == 1) texel -= place.zw * floor((texel + 0.5) / place.zw);
    vec4 color = texelFetch(pages, ivec2(place.xy + texel), 0);
    return TARGET == 1 ? straight(color) : color;
}

// Division is inexact on GPUs, so it only finds the nearest texel boundary. Comparing two
// products then says exactly which side the centre is on; a tie takes the higher texel.
vec4 sample_nearest(vec2 scaled) {
    vec2 boundary = round(scaled / quad_box.zw);
    return fetch(boundary - vec2(greaterThan(boundary * quad_box.zw, scaled)));
}

vec4 sample_linear(vec2 scaled) {
    vec2 position = scaled / quad_box.zw - 0.5, texel = floor(position), weight = position - texel;
    if (traits.x == SHARP) { // The blend between two texels is one pixel wide.
        weight = clamp((weight - 0.5) * max(quad_box.zw / source.zw, 1.0) + 0.5, 0.0, 1.0);
    }
    vec4 top = mix(premultiplied(fetch(texel)), premultiplied(fetch(texel + vec2(1, 0))), weight.x);
    vec4 bottom = mix(premultiplied(fetch(texel + vec2(0, 1))),
                      premultiplied(fetch(texel + vec2(1, 1))), weight.x);
    return straight(mix(top, bottom, weight.y));
}

vec4 sample_texel(out vec2 uv) {
    vec2 along = distance_along();
#if TURNED && !TILES
    if (!is_covered(along)) discard;
#endif
    uv = clamp(along / quad_box.zw, 0.0, 1.0);
    vec2 scaled = along * source.zw + fract(source.xy) * quad_box.zw; // Texels times the extent.
    return LINEAR == 1 && traits.x != NEAREST ? sample_linear(scaled) : sample_nearest(scaled);
}
#else
// Every pixel centre falls on a texel centre, so interpolation cannot choose wrongly.
vec4 sample_texel(out vec2 uv) {
    uv = vec2(0.0);
    vec4 color = textureLod(pages, page_uv, 0.0);
    return TARGET == 1 ? straight(color) : color;
}
#endif
