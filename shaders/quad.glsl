// The vertex stage, shared by streamed quads and layers.
//
// Quads arrive in Direct3D 8's pre-transformed coordinates, where pixel centres are whole
// numbers. Coverage is decided here or in the fragment stage, never by the driver's fill rule,
// so every surface and every driver gives the same pixels.
//
// Each quad is one instance of a ten-vertex strip: vertices 0-3 are its shadow, 4 and 5 join
// with empty triangles, and 6-9 are the sprite. A batch with no shadows has only those four.
// A baked quad is six vertices of two triangles instead, after six for its shadow.

uniform int skipped;  // How many of the strip's vertices this draw call leaves out.
uniform vec4 to_clip; // xy: scale; zw: offset.
uniform bool is_hosts; // The framebuffer is a host's.

const int TILE = 64; // A trait, as in record.py.
const float FAR_OUT = 1.5 * 65536.0; // In pixels: further than the diagonal of the largest view.

#define BAKED_VERTICES (SHADOWS ? 12 : 6)

#if BUNDLED
uniform ivec3 bundles; // The first quad, the number of them, and how many an instance has.

// Returns the number of the vertex's quad. The last instance may have room to spare.
int bundled_quad(out bool is_spare) {
    int number = gl_InstanceID * bundles.z + gl_VertexID / BAKED_VERTICES;
    is_spare = number >= bundles.y;
    return bundles.x + min(number, bundles.y - 1);
}
#endif

// Each function below returns a vertex in OpenGL's pixels, where centres lie at halves. That adds
// the half pixel back: `ceil` of a Direct3D edge is the first pixel whose centre is past it.

// An upright quad grows or shrinks to the whole pixels whose centres it holds.
vec2 upright_vertex(vec2 corner, vec2 opposite, vec2 which) {
    vec2 first = ceil(min(corner, opposite)), last = ceil(max(corner, opposite));
    bounds = vec4(first, last);
    if (PADDED) {
        // `opposite` may be on a whole pixel already, so the pad is measured from the near side.
        vec4 spans = vec4(pad_in_pixels(), quad_box.zw + pad_in_pixels());
        spans = axes.x == 0.0 ? spans.yxwz : spans;
        first = min(first, ceil(settle(min(corner, opposite) - spans.xy)));
        last = max(last, ceil(settle(min(corner, opposite) + spans.zw)));
    }
    return clamp(mix(first, last, bvec2(which)), view_box().xy, view_box().zw);
}

// Any other quad grows, and the fragment stage trims it. It must hold the whole of each pixel that
// a soft edge or a host's multisampling touches. Otherwise it need only outgrow the rasteriser's
// rounding, which saves a software driver a tenth of its work.
vec2 tilted_vertex(vec2 corner, vec2 which) {
    vec2 padded = quad_box.zw + 2.0 * pad_in_pixels();
    float growth = SOFT || is_hosts ? 1.0 : min(0.125 + (padded.x + padded.y) / 16384.0, 1.0);
    growth = max(growth, (padded.x + padded.y) * exp2(-18.0)); // float32's error, on a huge quad.
    vec2 along = which * (padded + 2.0 * growth) - (pad_in_pixels() + growth);
    // A rasteriser's own clipping is too coarse for a quad that is millions of pixels long.
    vec2 to_origin = -vec2(dot(corner, axes.xy), dot(corner, axes.zw));
    along = clamp(along, to_origin - FAR_OUT, to_origin + FAR_OUT);
    return corner + 0.5 + along.x * axes.xy + along.y * axes.zw;
}

// Hands on what `owns_pixel` needs.
void mark_tile(Quad quad, View view) {
    vec2 near = quad.corner - view.camera.xy, far = near + (quad.across + quad.down);
    bounds = vec4(min(near, far), max(near, far));
    frame = vec4(view.camera.zw, view.lens);
    traits.y = TILED;
}

vec2 mapped_vertex(Quad quad, View view, vec2 world_lens, vec2 which) {
    vec2 corner = to_view(quad.corner, view);
    vec2 across = times(quad.across, view.lens), down = times(quad.down, view.lens);
    bool is_tile = (quad.traits & TILE) != 0;
    bool is_cut = SOFT && !is_tile; // Tiles keep hard edges, so that they meet without a seam.
    if (SHAPES) is_cut = enclose_shape(quad, view, world_lens, corner, across, down) || is_cut;
    bool is_tilted = TURNED && all(notEqual(across, vec2(0.0)));
    vec2 extent = vec2(length_of(across), length_of(down));
    quad_box = vec4(corner, extent);
    axes = vec4(direction_of(across), direction_of(down));
    source = quad.source;
    vec4 at = place_of(quad.image);
    place = abs(at);
    traits = vec3(at.z > 0.0 ? NEAREST : at.w > 0.0 ? BILINEAR : SHARP,
                  is_cut ? CUT : is_tilted ? TILTED : UPRIGHT, 0.0);
    if (MIPMAPS && at.z > 0.0 && at.w < 0.0) traits.x = TRILINEAR;
    if (TILES && is_tile && is_tilted && quad.across.x * quad.across.y == 0.0) mark_tile(quad, view);

    if (extent.x == 0.0 || extent.y == 0.0) return vec2(0.0);
    if (is_cut || is_tilted) return tilted_vertex(corner, which);
    vec2 diagonal = quad.across + quad.down;
    // A plain copy of texels must cover the very pixels that `whole_texel_vertex` would give it.
    bool is_copy = view.lens == vec2(1.0, 0.0) && diagonal == source.zw && diagonal == floor(diagonal);
    vec2 opposite = is_copy ? ceil(corner) + diagonal : to_view(quad.corner + diagonal, view);
    return upright_vertex(corner, opposite, which);
}

// Each texel covers whole pixels: just one, unless the quad is baked and magnified.
vec2 whole_texel_vertex(Quad quad, View view, vec2 which, bool is_shadow) {
    vec2 zoom = vec2(1.0), store_size = vec2(textureSize(pages, 0));
    if (MAGNIFIED) {
        zoom = max(round((quad.across + quad.down) / max(quad.source.zw, 1.0)), 1.0) * view.lens.x;
    }
    vec2 first = ceil(to_view(quad.corner, view));
    vec2 vertex = clamp(first + which * quad.source.zw * zoom, view_box().xy, view_box().zw);
    vec2 texel = place_of(quad.image).xy + quad.source.xy + (vertex - first) / zoom;
    if (BAKED && is_shadow) texel.y += store_size.y / 2.0;
    page_uv = BAKED ? (texel / store_size).yx : texel / store_size; // baked.frag says why.
    return vertex;
}

// Returns the window depth at a vertex, which may lie a little outside its quad.
float depth_at(Quad quad, View view, vec2 vertex) {
    vec2 along = (vertex - 0.5 - to_view(quad.corner, view)) / max(quad.source.zw, 1.0);
    if (MAPPED) {
        vec2 offset = vertex - 0.5 - quad_box.xy;
        along = vec2(dot(offset, axes.xy), dot(offset, axes.zw)) / max(quad_box.zw, 1e-6);
    }
    return quad.window_z.x + dot(quad.window_z.yz, along);
}

// Returns which of the quad's four corners this vertex is.
int corner_index(out bool is_shadow) {
    if (BAKED) {
        is_shadow = gl_VertexID % BAKED_VERTICES < BAKED_VERTICES - 6;
        return (0xDA4 >> 2 * (gl_VertexID % 6)) & 3; // 0, 1, 2, then 2, 1, 3.
    }
    int number = gl_VertexID + (BLENDED ? skipped : 0) + (SHADOWS ? 0 : 6);
    is_shadow = SHADOWS && number < 5;
    return is_shadow ? min(number, 3) : max(number - 6, 0);
}

void emit(Quad quad) {
    scene_row = float(4 * quad.scene);
    View view = view_of(4 * quad.scene);
    vec2 world_lens = view.lens;
    if (PINNED) view = unpin(quad, view);
    bool is_shadow;
    int index = corner_index(is_shadow);
    if (is_shadow) {
        quad.corner += quad.shadow_depth;
        if (quad.shadow_depth <= 0.0) index = 0;
    } else if (SHAPES && quad.is_only_shadow) {
        index = 0;
    }
    diffuse = quad.tint;
    params = quad.params;
    if (EFFECT) corners_or_margins = quad.margins;
    mask_id = quad.mask_id;
    shadow_pass = float(is_shadow);

    vec2 which = vec2(index & 1, index >> 1), vertex;
    if (MAPPED) vertex = mapped_vertex(quad, view, world_lens, which);
    else vertex = whole_texel_vertex(quad, view, which, is_shadow);
    float z = DEPTHS ? depth_at(quad, view, vertex) : 0.5, w = 1.0;
    if (MESHES && quad.form == FREE_QUAD) vertex = free_vertex(quad, view, index, z, w);
    if (MESHES && SHAPES && quad.form == TRIANGLE) z = triangle_depth(quad, vertex);

    view_point = vec3(vertex, 1.0) * w;
    if (SCENES) vertex += table_row(4 * quad.scene + 2).zw;
    gl_Position = vec4(vertex * to_clip.xy + to_clip.zw, DEPTHS ? z * 2.0 - 1.0 : 0.0, 1.0) * w;
}
