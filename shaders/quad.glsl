// The vertex stage, shared by streamed quads and layers.
//
// Quads arrive in Direct3D 8's pre-transformed coordinates, where pixel centres are whole
// numbers. Coverage is decided here or in the fragment stage, never by the driver's fill rule,
// so every surface and every driver gives the same pixels.
//
// Each quad is one instance of a ten-vertex strip: vertices 0-3 are its shadow, 4 and 5 join
// with empty triangles, and 6-9 are the sprite. A batch with no shadows has only those four.
// A baked quad is six vertices of two triangles instead, after six for its shadow.

uniform vec4 camera;    // xy: the eye, in the world; zw: where the eye lands in the view.
uniform vec4 focus;     // xy: the camera's own point, from the eye; zw: see `to_view`.
uniform int skipped;    // How many of the strip's vertices this draw call leaves out.
uniform vec2 lens;      // Zoom and rotation, as a complex factor.
uniform vec4 to_clip;   // xy: scale; zw: offset.
uniform sampler2D table;  // A layer's frames, the scenes' cameras, or meshes.
uniform sampler2D images; // Where each picture is on this device.

struct Quad {
    vec2 corner, across, down;
    vec4 source, tint;
    float shadow_depth;
    int image;
    int lookup; // The quad's scene, or its mesh counted from 1.
    int traits;
    vec4 params;
};

struct View {
    vec4 camera, focus;
};

const int TILE = 64; // As in quads.py.

vec4 row_of(sampler2D rows, int row) {
    return texelFetch(rows, ivec2(row & 1023, row >> 10), 0);
}

vec4 table_row(int row) {
    return row_of(table, row);
}

// A picture's rectangle in its store. The signs of its size give its filter.
vec4 place_of(int image) {
    return row_of(images, image);
}

vec2 times(vec2 a, vec2 b) {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Puts a point that misses the half-pixel grid by only a rounding error back on it, so that
// neighbours agree about an edge which runs through pixel centres.
vec2 settle(vec2 point) {
    vec2 nearest = round(point * 2.0) * 0.5;
    return mix(point, nearest, lessThan(abs(point - nearest), (abs(point) + 8.0) * exp2(-22.0)));
}

// A sprite that the camera follows has been rounded to float32, and the camera has not. So a point
// within that rounding of a whole number of half pixels from the camera is taken to be just there.
// Only fractions are compared, which are exact, so all tiles decide alike.
vec2 to_view(vec2 world, View view) {
    vec2 from_eye = world - view.camera.xy;
    vec2 miss = fract(from_eye * 2.0) - fract(view.focus.xy * 2.0);
    bvec2 is_followed = lessThan(abs(miss - round(miss)), view.focus.zw * 2.0);
    vec2 from_focus = round((from_eye - view.focus.xy) * 2.0) / 2.0;
    vec2 followed = times(from_focus, lens) + (floor(view_size / 2.0) - 0.5);
    vec2 point = times(from_eye, lens) + view.camera.zw;
    return settle(mix(point, followed, lens.x == 0.0 ? is_followed.yx : is_followed));
}

// Each function below returns a vertex in OpenGL's pixels, where centres lie at halves. That adds
// the half pixel back: `ceil` of a Direct3D edge is the first pixel whose centre is past it.

#if MAPPED
// An upright quad grows or shrinks to the whole pixels whose centres it holds.
vec2 upright_vertex(vec2 corner, vec2 opposite, vec2 which) {
    vec2 first = ceil(min(corner, opposite)), last = ceil(max(corner, opposite));
#if PADDED
    own_box = vec4(first, last);
    vec2 reach = pad_in_pixels();
    reach = axes.x == 0.0 ? reach.yx : reach;
    first = min(first, ceil(settle(min(corner, opposite) - reach)));
    last = max(last, ceil(settle(max(corner, opposite) + reach)));
#endif
    return clamp(mix(first, last, bvec2(which)), view_box().xy, view_box().zw);
}

// A tilted quad grows by a pixel, and the fragment stage trims it.
vec2 tilted_vertex(vec2 corner, vec2 which) {
    vec2 reach = pad_in_pixels() + 1.0, along = which * (quad_box.zw + 2.0 * reach) - reach;
    return corner + 0.5 + along.x * axes.xy + along.y * axes.zw;
}

vec2 mapped_vertex(Quad quad, View view, vec2 which) {
    vec2 corner = to_view(quad.corner, view);
    vec2 across = times(quad.across, lens), down = times(quad.down, lens);
    bool tilted = TURNED == 1 && all(notEqual(across, vec2(0.0)));
    vec2 extent = tilted ? vec2(length(across), length(down))
                         : vec2(abs(across.x + across.y), abs(down.x + down.y));
    quad_box = vec4(corner, extent);
    axes = tilted ? vec4(across / extent.x, down / extent.y) : sign(vec4(across, down));
    source = quad.source;
    vec4 at = place_of(quad.image);
    place = abs(at);
    traits = vec3(at.z > 0.0 ? NEAREST : at.w > 0.0 ? BILINEAR : SHARP, tilted, 0.0);
#if TILES
    vec2 near = quad.corner - view.camera.xy, far = near + (quad.across + quad.down);
    bool is_tile = (quad.traits & TILE) != 0 && quad.across.x * quad.across.y == 0.0;
    tile_box = is_tile ? vec4(min(near, far), max(near, far)) : vec4(0.0);
    tile_lens = vec4(vec2(lens.x, -lens.y) / dot(lens, lens), view.camera.zw);
#endif
    if (extent.x == 0.0 || extent.y == 0.0) return vec2(0.0);
    if (tilted) return tilted_vertex(corner, which);
    vec2 diagonal = quad.across + quad.down;
    if (lens == vec2(1.0, 0.0) && diagonal == source.zw && diagonal == floor(diagonal)) {
        return upright_vertex(corner, ceil(corner) + diagonal, which); // As an unmapped batch has it.
    }
    return upright_vertex(corner, to_view(quad.corner + diagonal, view), which);
}
#else
// Each texel covers whole pixels: just one, unless the quad is baked and magnified.
vec2 whole_texel_vertex(Quad quad, View view, vec2 which, bool is_shadow) {
    vec2 zoom = vec2(1.0), store_size = vec2(textureSize(pages, 0));
    if (MAGNIFIED == 1) {
        zoom = max(round((quad.across + quad.down) / max(quad.source.zw, 1.0)), 1.0) * lens.x;
    }
    vec2 first = ceil(to_view(quad.corner, view));
    vec2 vertex = clamp(first + which * quad.source.zw * zoom, view_box().xy, view_box().zw);
    vec2 texel = place_of(quad.image).xy + quad.source.xy + (vertex - first) / zoom;
    if (BAKED == 1 && is_shadow) texel.y += store_size.y / 2.0;
    page_uv = BAKED == 1 ? (texel / store_size).yx : texel / store_size; // baked.frag says why.
    return vertex;
}
#endif

void emit(Quad quad) {
#if BAKED
    bool is_shadow = SHADOWS == 1 && gl_VertexID < 6;
    int index = (0xDA4 >> 2 * (gl_VertexID % 6)) & 3; // 0, 1, 2, then 2, 1, 3.
#else
    int number = gl_VertexID + (SHADOWS == 0 ? 6 : BLENDED == 1 ? skipped : 0);
    bool is_shadow = SHADOWS == 1 && number < 5;
    int index = is_shadow ? min(number, 3) : max(number - 6, 0);
#endif
    if (is_shadow) {
        quad.corner += quad.shadow_depth;
        if (quad.shadow_depth <= 0.0) index = 0;
    }
    vec2 which = vec2(index & 1, index >> 1);
    View view = View(camera, focus);
    if (SCENES == 1) view = View(table_row(quad.lookup * 2), table_row(quad.lookup * 2 + 1));
    float w = 1.0;

#if TINTED
    diffuse = quad.tint;
#endif
#if PARAMS
    params = quad.params;
#endif
#if SHADOWS && !BAKED
    shadow_pass = float(is_shadow);
#endif
#if MAPPED
    vec2 vertex = mapped_vertex(quad, view, which);
#if MESHES
    if (quad.lookup > 0) {
        // Nine rows: four of (offset, texel), four colours, and the four rhw. The rasteriser
        // fills these; the nudge gives it Direct3D's top-left rule whichever way up it works.
        int first_row = (quad.lookup - 1) * 9;
        vec4 row = table_row(first_row + index);
        vertex = to_view(quad.corner + row.xy, view) + 0.5 - 1.0 / 256.0;
        mesh_texel = row.zw;
        diffuse = table_row(first_row + 4 + index);
        w = 1.0 / table_row(first_row + 8)[index];
        quad_box.zw = source.zw;
        traits.yz = vec2(0.0, 1.0);
    }
#endif
    pixel = vertex;
#else
    vec2 vertex = whole_texel_vertex(quad, view, which, is_shadow);
#endif

    if (SCENES == 1) vertex.y += float(quad.lookup) * view_size.y;
    gl_Position = vec4(vertex * to_clip.xy + to_clip.zw, 0.5, 1.0) * w;
}
