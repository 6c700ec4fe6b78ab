// Reads one streamed quad for each instance. The fields are those of `QUAD` in quads.py.

layout(location = 0) in vec4 in_corner; // xy: corner; z: shadow depth; w: lookup.
layout(location = 1) in vec4 in_edges;
layout(location = 2) in vec4 in_source;
layout(location = 3) in vec4 in_tint;
layout(location = 4) in vec4 in_place;
layout(location = 5) in vec2 in_page;   // x: page; y: is filtered.

void main() {
    emit(Quad(in_corner.xy, in_edges.xy, in_edges.zw, in_source, in_tint, in_place,
              in_page.x, in_page.y, in_corner.z, int(in_corner.w)));
}
