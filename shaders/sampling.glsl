// Finds a fragment's texel, as straight colour.

vec4 premultiplied(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

vec4 straight(vec4 color) {
    return color.a > 0.0 ? vec4(color.rgb / color.a, color.a) : vec4(0.0);
}

#if MAPPED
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
vec2 nearest_texel(vec2 scaled) {
    vec2 boundary = round(scaled / quad_box.zw);
    return boundary - vec2(greaterThan(boundary * quad_box.zw, scaled));
}

// Samples through the picture's filter, at a position in texels.
vec4 sample_filtered(vec2 position) {
    vec2 texel = floor(position - 0.5), weight = position - 0.5 - texel;
    if (traits.x == SHARP) { // The blend between two texels is one pixel wide.
        weight = clamp((weight - 0.5) * max(quad_box.zw / source.zw, 1.0) + 0.5, 0.0, 1.0);
    }
    vec4 top = mix(premultiplied(fetch(texel)), premultiplied(fetch(texel + vec2(1, 0))), weight.x);
    vec4 bottom = mix(premultiplied(fetch(texel + vec2(0, 1))),
                      premultiplied(fetch(texel + vec2(1, 1))), weight.x);
    return straight(mix(top, bottom, weight.y));
}

bool is_filtered() {
    return LINEAR == 1 && traits.x != NEAREST;
}

// Returns a distance along the quad as texels times the quad's extent.
vec2 scaled_texels(vec2 along) {
    return along * source.zw + fract(source.xy) * quad_box.zw;
}

vec4 sample_texel() {
    vec2 along = distance_along(), scaled = scaled_texels(along);
#if (TURNED || SHAPES || (SCENES && MESHES)) && !TILES
    if (!is_covered(along)) discard;
#endif
    return is_filtered() ? sample_filtered(scaled / quad_box.zw) : fetch(nearest_texel(scaled));
}
#else
// Every pixel centre falls on a texel centre, so interpolation cannot choose wrongly.
vec4 sample_texel() {
    vec4 color = textureLod(pages, page_uv, 0.0);
    return TARGET == 1 ? straight(color) : color;
}
#endif
