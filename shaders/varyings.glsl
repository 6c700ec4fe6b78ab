// What both stages share. VARYING is `out` in the vertex stage and `in` in the fragment stage.
//
// The batcher says which of these features a batch has. Each is a bool: a uniform in a general
// program, and a constant in a special one, which so loses all that the batch does not use.
//   TINTED, SHADOWS  some quad has a tint, or a shadow
//   MAPPED           some quad is not one texel to one pixel; the next four need this
//   TURNED, WRAPPED  some quad is rotated, or its source leaves its texture
//   LINEAR, MESHES   some quad is filtered, or has four free vertices
//   MIPMAPS          some filtered quad is cut from a pyramid; see pyramid.py
//   PREMULTIPLIED    the store holds premultiplied colour, as a render target does
//   FLIPPED          the store is a host's texture, with its bottom row first
//   SRGB             the store is a host's texture in an sRGB format; this needs MAPPED
//   STRAIGHT         copy.frag is to give straight colour
//   SCENES           quads belong to many scenes, stacked down the surface
//   SLOTS            those scenes are groups' slots, each with a box of its own; see slots.py
//   ON_SCREEN        the quads are groups' pictures, which no camera moves
//   EFFECT, BLENDED  a user's effect applies, or a blend mode other than source-over
//   PARAMS, PADDED   that effect's quads have `effect_params` or margins, or it has a `pad`
//   SHADOW_COLOR     shadows have a colour of their own
//   SHAPES           some quad is a disc, a hollow box or, with MESHES, a triangle or a segment
//   ROUNDED, GRADED  some box has a `radius`, or some polyline has values for each point
//   SOFT, PINNED     the state has `antialias`, or `screen_sized`
//   DEPTHS           the frame is depth-tested, and some quad has a `window_z`
//   IDS, NUMBERED    ids are drawn in place of colours, and some quad has a `mask_id`
//   FOLLOWS          the camera lies between half pixels; see `to_view`
//   TILES            some quad is a tile under a tilted camera
//   BAKED            llvmpipe's quick rasteriser draws them, from a baked store; see rectangles.py
//   MAGNIFIED        some baked quad may be magnified by a whole number
// Two more change a program's inputs or outputs, and so are macros:
//   DUAL             the blend mode needs a second output; see blending.py
//   BUNDLED          an instance has many baked quads; see bundling.py

uniform sampler2D pages;
uniform sampler2D table; // A layer's frames; or else the scenes' cameras, and then the geometry.
uniform int first_row;   // Where the geometry starts.
uniform vec2 view_size;
uniform vec4 scene_clip; // Left, top, right and bottom, in each scene.
uniform float pad;

// What an effect is given where a batch has no values of its own. Constants would be folded into
// the user's arithmetic, which would then round otherwise in a special program than in a general.
uniform vec4 zeros, ones;

// OpenGL ES 3.0 promises room for 15 vectors, and these fill them.
VARYING vec3 view_point;       // xy: the position in the view, times w; z: w.
VARYING vec2 page_uv;          // Where a quad that is not mapped is in its store.
flat VARYING vec4 quad_box;    // xy: the corner, where the source starts; zw: the edges' lengths.
flat VARYING vec4 axes;        // The unit vectors along the top edge and down the left edge.
flat VARYING vec4 source;      // The source rectangle, in texels.
flat VARYING vec4 place;       // The texture's rectangle in its store.
flat VARYING vec3 traits;      // x: its filter; y: its kind of edge; z: is a mesh.
flat VARYING vec4 bounds;      // An UPRIGHT quad's pixels without its pad, or a TILED one's box from the eye.
flat VARYING vec4 diffuse;
flat VARYING vec4 params;
flat VARYING float mask_id;
flat VARYING float shadow_pass;
flat VARYING float scene_row;  // The first of its scene's rows in the table.
flat VARYING vec3 shape;       // Its form, its detail, and half a segment's width or a box's radius, in pixels.
flat VARYING vec4 frame;       // xy: where a path's origin is seen, or a tile's eye; zw: the lens.
flat VARYING vec4 corners_or_margins; // Two of a triangle's, whose third starts `quad_box`; else as in `EXTRAS`.
VARYING vec2 mesh_texel;       // A free quad's, from the source rectangle's corner.
VARYING vec4 mesh_diffuse;

// The forms, as in record.py.
const int BOX = 1;
const int BAR = 2;
const int DISC = 3;
const int FREE_QUAD = 4;
const int TRIANGLE = 5;
const int SEGMENT = 6;

// The kinds of edge, which say what decides the pixels that a quad has.
const float UPRIGHT = 0.0; // Its vertices.
const float TILTED = 1.0;  // `is_within`.
const float CUT = 2.0;     // `coverage`.
const float TILED = 3.0;   // `owns_pixel`.

const float NEAREST = 0.0;
const float BILINEAR = 1.0;
const float SHARP = 2.0;
const float TRILINEAR = 3.0;

vec4 premultiplied(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

// A full channel stays full, which a GPU's division would not see to.
vec4 straight(vec4 color) {
    vec3 rgb = mix(color.rgb / color.a, vec3(1.0), equal(color.rgb, color.aaa));
    return color.a > 0.0 ? vec4(rgb, color.a) : vec4(0.0);
}

// OpenGL decodes an sRGB texel however it is fetched. This gives its stored levels back.
vec4 srgb_levels(vec4 decoded) {
    vec3 rgb = decoded.rgb, curved = 1.055 * pow(rgb, vec3(1.0 / 2.4)) - 0.055;
    return vec4(round(mix(curved, rgb * 12.92, lessThan(rgb, vec3(0.0031308))) * 255.0) / 255.0, decoded.a);
}

// Fetches a texel, counted from the store's top left corner.
vec4 store_texel(ivec2 texel) {
    if (FLIPPED) texel.y = textureSize(pages, 0).y - 1 - texel.y;
    vec4 color = texelFetch(pages, texel, 0);
    return SRGB ? srgb_levels(color) : color;
}

vec4 row_of(sampler2D rows, int row) {
    return texelFetch(rows, ivec2(row & 1023, row >> 10), 0);
}

vec4 table_row(int row) {
    return row_of(table, row);
}

// The pixels that may be drawn to. Outside scenes, the scissor box does the clipping.
vec4 view_box() {
    if (!SCENES) return vec4(0.0, 0.0, view_size);
    if (!SLOTS) return scene_clip;
    vec4 slot = table_row(int(scene_row) + 3);
    return clamp(scene_clip, slot.xyxy, slot.zwzw);
}

vec4 geometry_row(int row) {
    return table_row(first_row + row);
}

vec2 times(vec2 a, vec2 b) {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

float cross_of(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// Makes a value a float32 here and now. A compiler may otherwise fuse or reorder the arithmetic
// round it, and not alike in every program.
vec2 rounded(vec2 value) {
    return max(value, -3e38);
}

// A GPU's divisions and roots may be a last bit or two out, so that 7 / 7 is not 1. The next three
// are exact where pixels depend on it: for a quotient in sixteenths, and a vector along an axis.

vec2 quotient(vec2 a, vec2 b) {
    vec2 nearest = round(a / b * 16.0) / 16.0;
    return nearest + (a - nearest * b) / b;
}

float length_of(vec2 v) {
    return v.x == 0.0 || v.y == 0.0 ? abs(v.x + v.y) : length(v);
}

vec2 direction_of(vec2 v) {
    return v.x == 0.0 || v.y == 0.0 ? sign(v) : v / length(v);
}

// Puts a point that misses the half-pixel grid by only a rounding error back on it, so that
// neighbours agree about an edge which runs through pixel centres.
vec2 settle(vec2 point) {
    vec2 nearest = round(point * 2.0) * 0.5;
    return mix(point, nearest, lessThan(abs(point - nearest), (abs(point) + 8.0) * exp2(-22.0)));
}

// How far an effect's pad reaches along the quad's two edges.
vec2 pad_in_pixels() {
    if (!PADDED) return vec2(0.0);
    return settle(pad * sign(source.zw) * quad_box.zw / max(source.zw, 1e-6));
}

// How far past a joint a polyline's corner may reach, before its point is cut off.
float joint_reach(float half_width) {
    return max(2.0 * half_width, 0.75);
}

// Returns where a point of the geometry lies in the view.
vec2 seen(vec2 point) {
    return settle(frame.xy + times(point, frame.zw));
}

// Returns how much a triangle's second and third corners count at a point.
vec2 corner_weights(vec2 point) {
    vec2 first = corners_or_margins.xy;
    vec2 to_second = corners_or_margins.zw - first, to_third = quad_box.xy - first;
    vec2 areas = vec2(cross_of(point - first, to_third), cross_of(to_second, point - first));
    return areas / cross_of(to_second, to_third);
}
