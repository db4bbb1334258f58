in vec2 uv;
flat in vec4 color;

out vec4 pixel;

uniform sampler2D map_skin;  // multiplied by its alpha, so that clear texels lend no colour to an edge

void main() {
    vec4 texel = texture(map_skin, uv, -0.5);
    pixel = vec4(texel.rgb / max(texel.a, 1e-3), texel.a) * color;
}
