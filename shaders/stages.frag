// Direct3D 8's texture stages for the normal and the shadow pass, then the blend.

vec4 select_arg(vec4 arg) { return arg; }              // D3DTOP_SELECTARG1
vec4 modulate(vec4 a, vec4 b) { return a * b; }        // D3DTOP_MODULATE
vec4 alpha_replicate(vec4 arg) { return arg.aaaa; }    // D3DTA_ALPHAREPLICATE
vec4 complement(vec4 arg) { return 1.0 - arg; }        // D3DTA_COMPLEMENT

const vec4 SHADOW_FACTOR = vec4(0.0, 0.0, 0.0, 128.0 / 255.0); // 0x80000000

vec4 normal_stage(vec4 texel, vec4 tint) {
    return modulate(texel, tint);
}

uniform vec4 shadow_color;

vec4 shadow_stage(vec4 texel, vec4 tint) {
    if (SHADOW_COLOR == 1) return vec4(shadow_color.rgb, shadow_color.a * texel.a * tint.a);
    vec3 color = select_arg(complement(alpha_replicate(texel))).rgb;
    float alpha = modulate(modulate(texel, SHADOW_FACTOR), tint).a;
    return vec4(color, alpha);
}

#if DUAL
// The second output says how much of the surface to keep. It lets a sprite and its shadow
// blend differently in one draw call.
layout(location = 0, index = 0) out vec4 out_color;
layout(location = 0, index = 1) out vec4 out_keep;
#else
layout(location = 0) out vec4 out_color;
#endif

#if BLENDED
uniform int blend_mode; // An index into `Blend` in state.py.
uniform int gives;      // An index into `Output` in blending.py.

vec4 kept(vec4 color, int mode) {
    if (mode == 1) return vec4(1.0);                                 // add
    if (mode == 2) return vec4(color.rgb, 0.0) + (1.0 - color.a);    // multiply
    if (mode == 3) return 1.0 - color;                               // screen
    if (mode == 4) return vec4(0.0);                                 // replace
    if (mode == 6) return vec4(color.a);                             // mask
    return vec4(1.0 - color.a);                                      // alpha, erase
}
#endif

void main() {
    vec4 tint = vec4(1.0);
    bool is_shadow = false;
#if TINTED
    tint = diffuse;
#endif
#if MESHES
    mesh_point = mesh_texel;
#endif
#if SHAPES && MESHES
    if (int(shape.x) == TRIANGLE) tint = shade_triangle();
#endif
#if SHADOWS
    is_shadow = shadow_pass > 0.5;
#endif

    vec4 texel = sample_texel();
    vec4 color = normal_stage(texel, tint);
#if EFFECT
    // A shadow takes its shape from the effect, and the tint's alpha afterwards.
    vec4 given = vec4(tint.rgb, is_shadow ? 1.0 : tint.a);
    color = apply_effect(normal_stage(texel, given), given);
    texel = color;
#endif
    out_color = premultiplied(is_shadow ? shadow_stage(texel, tint) : color);
    float covered = 1.0;
#if SHAPES || SOFT
    covered = coverage();
    if (covered < 1.0 / 1024.0) discard;
    float fade = covered;
#if EFFECT
    // What the effect has faded at the sprite's edge is not faded again at the pad's.
    if (has_soft_inner_edge()) fade = min(covered / max(color.a / max(given.a, 1e-6), 1e-6), 1.0);
#endif
    out_color *= fade;
#endif
#if TILES
    // Where tiles overlap, an opaque one may simply paint over its neighbour.
    bool may_overlap = tile_box.xy == tile_box.zw || (BLENDED == 0 && out_color.a == 1.0);
    if (!owns_pixel() && !(may_overlap && is_covered(distance_along()))) discard;
#endif
#if IDS
    if (out_color.a < 127.5 / 255.0) discard;
    out_color = vec4(0.0);
#if NUMBERED
    out_color.rgb = vec3((ivec3(mask_id) >> ivec3(0, 8, 16)) & 255) / 255.0;
#endif
#endif
#if BLENDED
    vec4 keep = kept(out_color, is_shadow ? 0 : blend_mode);
    // Replacing and masking wipe only the share of a pixel that is covered.
    if (SOFT == 1 && !is_shadow && (blend_mode == 4 || blend_mode == 6)) {
        keep += 1.0 - covered;
        if (blend_mode == 6 || gives == 1) out_color.a = keep.a;
    }
#if DUAL
    out_keep = keep;
#endif
    if (gives == 1 && !is_shadow) out_color.rgb = keep.rgb;
    if (gives == 2 && !is_shadow) out_color.rgb = vec3(0.0);
    if (gives == 3) out_color = vec4(1.0);
    if (gives == 4 && !is_shadow) out_color = vec4(0.0);
#endif
}
