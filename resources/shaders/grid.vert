uniform vec4 recede;  // toward what, and how far: enough that a floor in its own plane covers it

out vec3 position;
flat out vec4 color;
flat out float reach;

void main() {
    position = in_world(vertex);
    color = paint0;
    reach = paint1.x;
    gl_Position = to_clip * vec4(mix(position, recede.xyz, recede.w), 1.0);
}
