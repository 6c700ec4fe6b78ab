// Reads one streamed quad for each instance. The fields are those of `QUAD` in quads.py.

layout(location = 0) in vec4 in_place; // x: image; y: detail; zw: corner.
layout(location = 1) in vec4 in_edges; // xy: across; zw: down.
layout(location = 2) in vec4 in_source;
layout(location = 3) in vec4 in_tint;
layout(location = 4) in vec2 in_more;   // The scene, and the shadow's depth.
layout(location = 5) in vec4 in_bytes;  // Two of traits, the form, and whether it is only a shadow.
layout(location = 6) in vec4 in_params; // From here on, they are the extras.
layout(location = 7) in vec4 in_depth_and_id;
layout(location = 8) in vec2 in_pin;

void main() {
    ivec4 bytes = ivec4(in_bytes);
    emit(Quad(in_place.zw, in_edges.xy, in_edges.zw, in_source, in_tint, in_more.y, in_place.y,
              int(in_place.x), int(in_more.x), bytes.x | bytes.y, bytes.z, bytes.w > 0,
              in_params, in_depth_and_id.xyz, in_depth_and_id.w, in_pin));
}
