// A surface coloured by a distance, and shaded just enough to tell its faces apart.
in vec3 position;
in float gap;
out vec4 pixel;

uniform vec4 stops;  // the distance of each colour
uniform vec4 colors[4];
uniform vec4 region;  // the centre and radius of the ball that was measured
uniform vec4 outside_color;

void main() {
    vec4 color = colors[0];
    for (int i = 1; i < 4; i++) {
        color = mix(color, colors[i], clamp((gap - stops[i - 1]) / (stops[i] - stops[i - 1]), 0.0, 1.0));
    }
    if (distance(position, region.xyz) > region.w) {
        color = outside_color;
    }
    vec3 n = normalize(cross(dFdx(position), dFdy(position)));
    pixel = vec4(color.rgb * (0.55 + 0.45 * abs(dot(n, vec3(0.25, 0.85, 0.46)))), color.a);
}
