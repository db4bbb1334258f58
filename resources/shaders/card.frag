in vec2 uv;
flat in vec4 color;
flat in vec4 insets;

out vec4 pixel;

uniform sampler2D map_skin;  // premultiplied alpha, so that transparent texels do not tint an edge

void main() {
    vec4 texel = texture(map_skin, clamp(uv, insets.xy, 1.0 - insets.zw), -0.5);
    pixel = vec4(texel.rgb / max(texel.a, 1e-3), texel.a) * color;
}
