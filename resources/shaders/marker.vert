uniform vec2 pixel_size;  // in clip space
uniform vec3 eye;
uniform float pull;   // the fraction to move toward the eye, so that the ground does not cut a marker in half
uniform vec4 tint;

out vec2 place;
flat out vec3 color;

void main() {
    place = vertex.xy * vec2(1.0, -1.0) + 0.5;
    color = mix(paint0.rgb, tint.rgb, tint.a);
    gl_Position = to_clip * vec4(mix(in_world(vec3(0.0)), eye, pull), 1.0);
    gl_Position.xy += vertex.xy * paint1.x * pixel_size * gl_Position.w;
}
