// The light that comes from every side: the ambient light, and the sky's.
uniform vec3 light_above;
uniform vec3 light_below;

#if PANORAMA
#include "panorama.glsl"

uniform vec3 irradiance[9];  // the factors of the spherical harmonics
uniform vec3 reflection_tint;
uniform sampler2D map_reflections;

vec3 sky_light(vec3 color, Surface surface, vec3 n, vec3 to_eye) {
    vec3 d = in_panorama(n);
    vec3 matte = irradiance[0] + irradiance[1] * d.x + irradiance[2] * d.y + irradiance[3] * d.z
        + irradiance[4] * (d.x * d.y) + irradiance[5] * (d.y * d.z) + irradiance[6] * (d.x * d.z)
        + irradiance[7] * (3.0 * d.z * d.z - 1.0) + irradiance[8] * (d.x * d.x - d.y * d.y);
    vec3 light = (max(matte, 0.0) + light_above) * color;
#if GLOSSY
    float level = log2(max(108.0 * surface.roughness * surface.roughness, 1.0));
    vec3 mirrored = textureLod(map_reflections, panorama_uv(reflect(-to_eye, n)), level).rgb * reflection_tint;
    // Schlick's Fresnel term, which a rough surface shows less of.
    vec3 head_on = mix(vec3(0.04), color, surface.metalness);
    float edge = 1.0 - clamp(dot(n, to_eye), 0.0, 1.0);
    vec3 share = head_on + max(1.0 - surface.roughness - head_on, 0.0) * (edge * edge * edge * edge * edge);
    vec3 glossy = light * (1.0 - surface.metalness) * (1.0 - share) + (mirrored + light_above * surface.roughness) * share;
    light = mix(light, glossy, 1.0 - smoothstep(0.5, 0.9, surface.roughness));
#endif
    return light;
}
#else
vec3 sky_light(vec3 color, Surface surface, vec3 n, vec3 to_eye) {
    return mix(light_below, light_above, n.y * 0.5 + 0.5) * color;
}
#endif
