uniform mat4 to_direction;

out vec3 direction;

void main() {
    direction = (to_direction * vec4(vertex.xy * 2.0, -1.0, 0.0)).xyz;
    gl_Position = vec4(vertex.xy * 2.0, 1.0, 1.0);
}
