uniform vec4 recede;  // the eye, and the fraction to move toward it: negative, so that a coplanar floor hides the grid
uniform vec2 nudge;   // an offset in clip space
uniform float opacity;

out vec3 position;
flat out vec4 color;
flat out float reach;

void main() {
    position = in_world(vertex);
    color = vec4(paint0.rgb, paint0.a * opacity);
    reach = paint1.x;
    gl_Position = to_clip * vec4(mix(position, recede.xyz, recede.w), 1.0);
    gl_Position.xy += nudge * gl_Position.w;
}
