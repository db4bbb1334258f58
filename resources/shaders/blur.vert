out vec2 uv;

void main() {
    uv = vertex.xy + 0.5;
    gl_Position = vec4(vertex.xy * 2.0, 0.0, 1.0);
}
