in vec3 position;
flat in vec4 color;
flat in float reach;
out vec4 pixel;

uniform vec3 centre;

void main() {
    pixel = vec4(color.rgb, color.a * (1.0 - smoothstep(0.3, 1.0, distance(position, centre) / reach)));
}
