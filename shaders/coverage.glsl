// Which pixels a quad has, and how much of each.

// What a triangle's texel and colour must be divided by.
float perspective() {
#if SHAPES && MESHES
    return mesh_rhw;
#else
    return 1.0;
#endif
}

#if MAPPED
// How far the pixel's centre lies along the quad's two edges.
vec2 distance_along() {
#if MESHES
    if (traits.z > 0.0) return mesh_texel / perspective();
#endif
    vec2 offset = floor(pixel) - quad_box.xy;
    return TURNED + SHAPES > 0 ? vec2(dot(offset, axes.xy), dot(offset, axes.zw)) : offset * axes.xw;
}

const float MARGIN = 1.0 / 1024.0;

// The margins differ so that tilted neighbours overlap by a hair and never leave a pinhole.
bool is_within(vec2 along, vec2 reach) {
    return all(greaterThanEqual(along, -2.0 * MARGIN - reach))
        && all(lessThan(along, quad_box.zw - MARGIN + reach));
}

bool is_in_view() {
    return all(greaterThanEqual(pixel, view_box().xy)) && all(lessThan(pixel, view_box().zw));
}

bool is_covered(vec2 along) {
    bool in_view = is_in_view();
    if (SCENES + MESHES == 2 && !in_view) return false;
    return traits.y == 0.0 || (in_view && (traits.y == CUT || is_within(along, pad_in_pixels())));
}

#if TILES
// Says whether a tile is the one that blends this pixel. Every tile works out the very same point
// in the world, so exactly one holds it. The border lies inside the overlap.
bool owns_pixel() {
    if (SCENES == 1 && !is_in_view()) return false;
    vec2 offset = floor(pixel) - tile_lens.zw, back = tile_lens.xy;
    vec2 point = offset.x * back + offset.y * vec2(-back.y, back.x) + 1.25 * MARGIN * length(back);
    return all(greaterThanEqual(point, tile_box.xy)) && all(lessThan(point, tile_box.zw));
}
#endif

// Returns the share of a pixel that lies inside an edge, whose normal is given, when its centre is
// so far inside. Seen along the normal, a square pixel is a trapezium.
float share(float inside, vec2 normal) {
    if (SOFT == 0) return float(inside >= 0.0);
    float wide = max(abs(normal.x), abs(normal.y)), narrow = min(abs(normal.x), abs(normal.y));
    float left = max((wide + narrow) / 2.0 - abs(inside), 0.0);
    float less = left < narrow ? left * left / (2.0 * wide * narrow) : (left - narrow / 2.0) / wide;
    return inside >= 0.0 ? 1.0 - less : less;
}

// The same for a rectangle of some size, when the centre is so far along its edges.
float box_share(vec2 along, vec2 size, vec2 normal) {
    return (share(along.x, normal) - share(along.x - size.x, normal))
         * (share(along.y, normal) - share(along.y - size.y, normal));
}

#if SHAPES
float disc_share(vec2 offset, float radius) {
    if (radius <= 0.0) return 0.0;
    if (SOFT == 0) return float(dot(offset, offset) < radius * radius);
    // A curved edge is drawn in a little, to keep the area. A speck is a square of the same area.
    float edge = sqrt(max(radius * radius - 1.0 / 12.0, 0.0)), side = radius * 1.7724539;
    float large = share(edge - length(offset), normalize(abs(offset) + 1e-6));
    float small = box_share(offset + side / 2.0, vec2(side), vec2(1.0, 0.0));
    return mix(small, large, clamp(radius - 1.0, 0.0, 1.0));
}
#endif

#if SHAPES && MESHES
// Says on which side of the line through two points the pixel is. The points are taken top first, so
// triangles that share them agree, and a centre on the line belongs to what is right of or below it.
bool is_left_of(vec2 from, vec2 to) {
    bool is_reversed = from.y > to.y || (from.y == to.y && from.x < to.x);
    vec2 first = is_reversed ? to : from, last = is_reversed ? from : to;
    return (cross_of(last - first, floor(pixel) - first) > 0.0) != is_reversed;
}

bool in_triangle() {
    vec2 a = frame.xy, b = frame.zw, c = quad_box.xy;
    bool inside = cross_of(b - a, c - a) > 0.0;
    return is_left_of(a, b) == inside && is_left_of(b, c) == inside && is_left_of(c, a) == inside;
}

// A piece of a polyline is a bar, and on the outside of each joint its half of the corner.
float piece_share(int row, vec2 point, vec2 turn, float zoom) {
    vec4 place = geometry_row(row), sizes = geometry_row(row + 1);
    vec2 joined = geometry_row(row + 2).xy, offset = point - place.xy * zoom;
    float along = dot(offset, place.zw), side = cross_of(place.zw, offset), span = sizes.x * zoom;
    vec2 past = vec2(-along, along - span) - max(side * sizes.yz, 0.0) - MARGIN;
    if (any(greaterThan(past * joined, vec2(0.0)))) return 0.0;
    vec2 reach = joined * joint_reach(shape.z), size = vec2(span + reach.x + reach.y, 2.0 * shape.z);
    return box_share(vec2(along + reach.x, side + shape.z), size, times(place.zw, turn));
}

// Where pieces overlap, the first of those that have most of the pixel draws it.
float segment_share() {
    float zoom = length(frame.zw);
    vec2 turn = frame.zw / zoom, tie = vec2(1.0, 0.5) * MARGIN * float(SOFT == 0);
    vec2 point = times(floor(pixel) - frame.xy + tie, vec2(turn.x, -turn.y));
    ivec2 list = ivec2(geometry_row(int(shape.y) + 2).zw);
    float most = 0.0, owner = -1.0;
    for (int i = 0; i < list.y && most < 1.0; i++) {
        float row = geometry_row(list.x + i).x, its = piece_share(int(row), point, turn, zoom);
        owner = its > most ? row : owner;
        most = max(most, its);
    }
    return owner == shape.y ? most : 0.0;
}
#endif

// Returns how much of the pixel a shape, or a soft-edged quad, covers.
float coverage() {
    vec2 along = distance_along(), size = quad_box.zw, reach = pad_in_pixels();
    bool is_soft = SOFT == 1 && traits.y == CUT;
    float covered = is_soft ? box_share(along + reach, size + 2.0 * reach, axes.xy) : 1.0;
#if SHAPES
    int form = int(shape.x);
    float thick = shape.y, radius = size.x / 2.0;
    if (form == BOX && thick > 0.0) {
        covered -= box_share(along + MARGIN * float(SOFT == 0) - thick, max(size - 2.0 * thick, 0.0), axes.xy);
    }
    if (form == DISC) {
        covered = disc_share(along - radius, radius);
        if (thick > 0.0) covered -= disc_share(along - radius, radius - thick);
    }
#if MESHES
    if (form == TRIANGLE) covered = float(in_triangle());
    if (form == SEGMENT) covered = segment_share();
#endif
#endif
    return covered;
}
#endif
