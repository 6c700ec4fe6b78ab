// Fills the viewport with a strip of four vertices, for copy.frag and halve.frag.
// Here `page_uv` counts pixels.

void main() {
    vec2 which = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    page_uv = which * view_size;
    gl_Position = vec4(which * 2.0 - 1.0, 0.5, 1.0);
}
