// What the vertex stage hands to the fragment stage. VARYING is `out` there and `in` here.
//
// The batcher makes each of these 0 or 1 for a batch, so an unused option costs nothing:
//   TINTED, SHADOWS  some quad has a tint, or a shadow
//   MAPPED           some quad is not one texel to one pixel; the next four need this
//   TURNED, WRAPPED  some quad is rotated, or its source leaves its texture
//   LINEAR, MESHES   some quad is filtered, or has four free vertices
//   TARGET           the texture is a render target, which holds premultiplied colour
//   SCENES           quads belong to many scenes, stacked down the surface
//   EFFECT, BLENDED  a user's effect applies, or a blend mode other than source-over
//   PARAMS, PADDED   that effect's quads have `effect_params`, or it has a `pad`
//   SAMPLES          that effect calls `gs_texel`; glsl.py sets this one
//   SHADOW_COLOR     shadows have a colour of their own
//   DUAL             that blend mode needs a second output; see blending.py
//   TILES            some quad is a tile under a tilted camera
//   BAKED            llvmpipe's quick rasteriser draws them, from a baked store; see rectangles.py
//   MAGNIFIED        some baked quad may be magnified by a whole number

uniform sampler2D pages;
uniform vec2 view_size;
uniform vec4 scene_clip; // Left, top, right and bottom, in each scene.
uniform float pad;

// The pixels that may be drawn to. Outside scenes, the scissor box does the clipping.
vec4 view_box() {
    return SCENES == 1 ? scene_clip : vec4(0.0, 0.0, view_size);
}

const float NEAREST = 0.0;
const float BILINEAR = 1.0;
const float SHARP = 2.0;

#if MAPPED
VARYING vec2 pixel;       // Position in the view; its floor names the pixel exactly.
flat VARYING vec4 quad_box; // xy: the corner, where the source starts; zw: the edges' lengths.
flat VARYING vec4 axes;   // The unit vectors along the top edge and down the left edge.
flat VARYING vec4 source; // The source rectangle, in texels.
flat VARYING vec4 place;  // The texture's rectangle in its store.
flat VARYING vec3 traits; // x: its filter; y: is tilted; z: is a mesh.

// How far an effect's pad reaches along the quad's two edges.
vec2 pad_in_pixels() {
    return PADDED == 1 ? pad * quad_box.zw / max(source.zw, 1e-6) : vec2(0.0);
}
#else
VARYING vec2 page_uv;
#endif

#if PADDED
flat VARYING vec4 own_box; // The pixels that an upright quad would cover without its pad.
#endif
#if PARAMS
flat VARYING vec4 params;
#endif

#if TILES
flat VARYING vec4 tile_box;  // A tile's least and greatest point from the eye; zero for others.
flat VARYING vec4 tile_lens; // xy: the inverse of the lens; zw: where the eye lands.
#endif

#if MESHES
VARYING vec2 mesh_texel; // From the source rectangle's corner.
VARYING vec4 diffuse;
#elif TINTED
flat VARYING vec4 diffuse;
#endif

#if SHADOWS && !BAKED
VARYING float shadow_pass;
#endif
