in vec2 place;
flat in vec3 color;
out vec4 pixel;

uniform sampler2D icon;

void main() {
    float disc = 1.0 - smoothstep(0.46, 0.5, distance(place, vec2(0.5)));
    float ink = texture(icon, (place - 0.5) * 1.4 + 0.5).r;
    pixel = vec4(mix(vec3(0.10, 0.11, 0.14), color, ink), disc * mix(0.72, 1.0, ink));
}
