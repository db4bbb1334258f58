layout(location = 9) in vec4 vertex_surface;

out vec2 uv;
flat out vec4 color;

void main() {
    uv = vertex_surface.xy;
    color = paint0;
    gl_Position = to_clip * vec4(in_world(vertex), 1.0);
}
