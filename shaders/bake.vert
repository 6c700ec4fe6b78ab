// Sends a region of a store through the stages, texel for pixel. Vertices 0-5 draw the normal
// pass in its own place, and 6-11 draw the shadow pass one store's height further down.

uniform vec4 region; // x, y, width, height.

void main() {
    int index = (0xDA4 >> 2 * (gl_VertexID % 6)) & 3; // 0, 1, 2, then 2, 1, 3.
    vec2 store_size = vec2(textureSize(pages, 0));
    vec2 texel = region.xy + vec2(index & 1, index >> 1) * region.zw;
    page_uv = texel / store_size;
    shadow_pass = float(gl_VertexID >= 6);
    vec2 vertex = texel + vec2(0.0, shadow_pass * store_size.y);
    gl_Position = vec4(vertex / view_size * 2.0 - 1.0, 0.5, 1.0);
}
