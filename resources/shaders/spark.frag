in vec2 place;
flat in vec4 color;
out vec4 pixel;

void main() {
    pixel = vec4(color.rgb, color.a * (1.0 - smoothstep(0.25, 1.0, length(place))));
}
