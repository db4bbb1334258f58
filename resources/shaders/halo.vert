uniform vec2 brightness;  // the exposure, and the threshold

flat out vec4 color;

void main() {
    vec3 glow = paint1.rgb * brightness.x;
    float peak = max(glow.r, max(glow.g, glow.b));
    color = vec4(glow / max(peak, 1e-4) * clamp((peak - brightness.y) / max(brightness.y, 0.2), 0.0, 1.0), 1.0);
    gl_Position = to_clip * vec4(in_world(vertex), 1.0);
}
