// A cell of a walkable surface, in its own colour.
flat in vec3 color;
out vec4 pixel;

uniform float opacity;

void main() {
    pixel = vec4(color, opacity);
}
