// Reads one streamed quad for each instance. The fields are those of `QUAD` in quads.py.

layout(location = 0) in vec4 in_place; // x: image; y: lookup; zw: corner.
layout(location = 1) in vec4 in_edges; // xy: across; zw: down.
layout(location = 2) in vec4 in_source;
layout(location = 3) in vec4 in_tint;
layout(location = 4) in float in_shadow_depth;
layout(location = 5) in vec4 in_traits; // zw: the two bytes.
layout(location = 6) in vec4 in_params; // From a buffer of its own.

void main() {
    emit(Quad(in_place.zw, in_edges.xy, in_edges.zw, in_source, in_tint, in_shadow_depth,
              int(in_place.x), int(in_place.y), int(in_traits.z), in_params));
}
