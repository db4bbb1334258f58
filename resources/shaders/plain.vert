uniform vec2 nudge;  // an offset in clip space
uniform vec4 tint;   // mixed into the colour by its alpha
uniform float opacity;

flat out vec4 color;

void main() {
    color = vec4(mix(paint0.rgb, tint.rgb, tint.a), mix(paint0.a, 1.0, tint.a) * opacity);
    gl_Position = to_clip * vec4(in_world(vertex), 1.0);
    gl_Position.xy += nudge * gl_Position.w;
}
