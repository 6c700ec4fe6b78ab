// All that llvmpipe's quick rasteriser can do. The stages have run already, in bake.vert's pass.

layout(location = 0) out vec4 out_color;

void main() {
    // Mesa 26 accepts only a coordinate that is put together from two components.
    out_color = texture(pages, page_uv.yx);
}
