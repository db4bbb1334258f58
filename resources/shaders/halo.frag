// Draws as much of a surface's emission as is above the bloom's threshold.
#include "surface.glsl"

out vec4 pixel;

uniform vec2 brightness;  // the exposure, and the threshold

void main() {
    vec3 emitted = surface_here().emission * brightness.x;
    float peak = max(emitted.r, max(emitted.g, emitted.b));
    pixel = vec4(emitted / max(peak, 1e-4) * clamp((peak - brightness.y) / max(brightness.y, 0.2), 0.0, 1.0), 1.0);
}
