out vec3 position;
out float gap;

void main() {
    position = in_world(vertex);
    gap = normal.x;
    gl_Position = to_clip * vec4(position, 1.0);
}
