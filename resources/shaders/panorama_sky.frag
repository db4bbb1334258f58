#include "panorama.glsl"
#include "tone.glsl"

in vec3 direction;

out vec4 pixel;

uniform sampler2D map_panorama;
uniform vec3 tint;

void main() {
    vec3 color = textureLod(map_panorama, panorama_uv(normalize(direction)), 0.0).rgb * tint;
#if HDR
    color = srgb_of(tone_mapped(color));
#endif
    pixel = vec4(graded(color), 1.0);
}
