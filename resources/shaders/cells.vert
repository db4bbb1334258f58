uniform vec4 eye;  // a point, or with w = 0 the direction toward an orthographic camera
uniform float nearer;
uniform float lift;

flat out vec3 color;

void main() {
    vec3 position = vertex + vec3(0.0, lift, 0.0);
    color = normal;
    gl_Position = to_clip * vec4(position + normalize(eye.xyz - position * eye.w) * nearer, 1.0);
}
