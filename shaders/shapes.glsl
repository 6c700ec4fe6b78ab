// The vertex stage of quads that are not plain rectangles. coverage.glsl trims what this encloses.
//
//   BOX        A rectangle. With a `detail`, only a border so thick.
//   BAR        A line, whose top edge runs along it.
//   DISC       Its corner is the centre, and its top edge the radius. `detail` makes a ring.
//
// For the rest, `detail` is their first row in the geometry, where points count from the corner.
//
//   FREE_QUAD  Four rows of (point, texel), four colours, the four rhw, and the four depths.
//   TRIANGLE   For each vertex: (point, texel), a colour, and (a nudge in pixels, rhw, depth).
//   SEGMENT    A piece of a polyline, whose top edge is half its width: (start, direction), then
//              (length, each end's slant, 0), then (each end is joined, its list's row, length).
//              The list has a row for each piece that may overlap it, and for itself.

#if MESHES
// The rasteriser fills these. The nudge gives it Direct3D's top-left rule whichever way up it works.
vec2 free_vertex(Quad quad, View view, int index, out float z, out float w) {
    int row = int(quad.detail);
    vec4 point = geometry_row(row + index);
    mesh_texel = point.zw;
    diffuse = geometry_row(row + 4 + index);
    w = 1.0 / geometry_row(row + 8)[index];
    z = geometry_row(row + 9)[index];
    quad_box.zw = source.zw;
    traits.yz = vec2(0.0, 1.0);
    return to_view(quad.corner + point.xy, view) + 0.5 - 1.0 / 256.0;
}
#endif

#if MESHES && SHAPES
vec2 corners[3]; // Of the triangle, in the view.

void enclose_triangle(Quad quad, vec2 world_lens, inout vec2 corner, out vec2 across, out vec2 down) {
    for (int i = 0; i < 3; i++) {
        int row = int(quad.detail) + 3 * i;
        vec2 nudge = times(geometry_row(row + 2).xy, normalize(world_lens));
        corners[i] = settle(corner + times(geometry_row(row).xy, world_lens) + nudge);
    }
    vec2 base = corners[1] - corners[0], sideways = vec2(-base.y, base.x);
    vec2 apex = times(corners[2] - corners[0], vec2(base.x, -base.y)) / max(dot(base, base), 1e-20);
    corner = corners[0] + base * min(apex.x, 0.0);
    across = base * (max(apex.x, 1.0) - min(apex.x, 0.0));
    down = sideways * apex.y;
}

// Carries the corners' values out to a vertex of the enclosing rectangle.
void shade_triangle(Quad quad, vec2 vertex, out float z) {
    vec2 to_1 = corners[1] - corners[0], to_2 = corners[2] - corners[0];
    vec2 offset = vertex - 0.5 - corners[0];
    vec2 weight = vec2(cross_of(offset, to_2), cross_of(to_1, offset)) / cross_of(to_1, to_2);
    vec4 colors[3], others[3]; // The others are the texel, rhw and depth.
    for (int i = 0; i < 3; i++) {
        int row = int(quad.detail) + 3 * i;
        vec2 rhw_and_z = geometry_row(row + 2).zw;
        colors[i] = geometry_row(row + 1) * rhw_and_z.x;
        others[i] = vec4(geometry_row(row).zw * rhw_and_z.x, rhw_and_z);
    }
    diffuse = colors[0] + weight.x * (colors[1] - colors[0]) + weight.y * (colors[2] - colors[0]);
    vec4 other = others[0] + weight.x * (others[1] - others[0]) + weight.y * (others[2] - others[0]);
    mesh_texel = other.xy;
    mesh_rhw = other.z;
    z = other.w;
    frame = vec4(corners[0], corners[1]);
    quad_box = vec4(corners[2], source.zw);
    traits.z = 1.0;
}

void enclose_segment(Quad quad, vec2 world_lens, inout vec2 corner, inout vec2 across, out vec2 down) {
    int row = int(quad.detail);
    vec4 place = geometry_row(row), sizes = geometry_row(row + 1), ends = geometry_row(row + 2);
    float half_width = length(across);
    frame = vec4(corner, world_lens);
    shape.z = half_width;
    vec2 reach = ends.xy * min(abs(sizes.yz) * (half_width + 1.0), joint_reach(half_width));
    vec2 forward = times(place.zw, normalize(world_lens)), sideways = vec2(-forward.y, forward.x);
    corner += times(place.xy, world_lens) - forward * reach.x - sideways * half_width;
    across = forward * (sizes.x * length(world_lens) + reach.x + reach.y);
    down = sideways * 2.0 * half_width;
}
#endif

#if SHAPES
// Replaces a quad's rectangle in the view by one round its shape. Says whether it did.
bool enclose_shape(Quad quad, View view, vec2 world_lens, inout vec2 corner, inout vec2 across,
                   inout vec2 down) {
    shape = vec3(quad.form, quad.detail * (quad.form > DISC ? 1.0 : length(view.lens)), 0.0);
    if (quad.form == DISC) {
        float radius = length(across);
        corner -= radius;
        across = vec2(2.0 * radius, 0.0);
        down = across.yx;
    }
#if MESHES
    if (quad.form == TRIANGLE) enclose_triangle(quad, world_lens, corner, across, down);
    if (quad.form == SEGMENT) enclose_segment(quad, world_lens, corner, across, down);
#endif
    return quad.form == DISC || quad.form >= TRIANGLE;
}
#endif
