layout(location = 9) in vec4 vertex_surface;
layout(location = 10) in vec4 vertex_insets;  // how far uv is kept from the texture's left, top, right and bottom

out vec2 uv;
flat out vec4 color;
flat out vec4 insets;

void main() {
    uv = vertex_surface.xy;
    insets = vertex_insets;
    color = paint0;
    gl_Position = to_clip * vec4(in_world(vertex), 1.0);
}
