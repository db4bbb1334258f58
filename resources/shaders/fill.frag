// A collider's surface, shaded just enough to tell its faces apart.
in vec3 position;
flat in vec3 color;
out vec4 pixel;

uniform float opacity;
uniform float brightness;

void main() {
    vec3 n = normalize(cross(dFdx(position), dFdy(position)));
    pixel = vec4(color * brightness * (0.62 + 0.38 * abs(dot(n, vec3(0.25, 0.8, 0.55)))), opacity);
}
