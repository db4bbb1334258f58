uniform vec4 tint;  // mixed into the colour by its alpha

out vec3 position;
flat out vec3 color;

void main() {
    position = in_world(vertex);
    color = mix(paint0.rgb, tint.rgb, tint.a);
    gl_Position = to_clip * vec4(position, 1.0);
}
