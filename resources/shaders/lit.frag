#include "surface.glsl"
#include "lamps.glsl"
#include "sky_light.glsl"
#include "tone.glsl"

out vec4 pixel;

uniform vec3 eye;
uniform float exposure;
uniform float pixel_ratio;
uniform vec3 fog_color;
uniform vec2 fog_ramp;  // the fog's start distance, and 1 / its depth
uniform vec3 sun_direction[SUNS + 1];
uniform vec3 sun_color[SUNS + 1];

#if WATER
uniform vec4 trains[2];  // two wave trains: the wave number along x and z, the phase, and the height
uniform vec3 water_colors[3];
uniform float whitecaps;
uniform float seconds;
#endif

#if SHADOWS
uniform sampler2DShadow shadow_map;
uniform mat4 to_shadow;
uniform float shadow_texel;  // in metres

float sunlit(vec3 n) {
    vec3 place = (to_shadow * vec4(position + n * shadow_texel * (0.5 + SHADOWS), 1.0)).xyz;
    float inside = clamp((1.0 - max(abs(place.x), abs(place.y))) * 10.0, 0.0, 1.0);
    place = place * 0.5 + 0.5;
#if SHADOWS > 1
    float lit = 0.25 * (textureOffset(shadow_map, place, ivec2(-1, 0)) + textureOffset(shadow_map, place, ivec2(1, 0))
        + textureOffset(shadow_map, place, ivec2(0, -1)) + textureOffset(shadow_map, place, ivec2(0, 1)));
#else
    float lit = texture(shadow_map, place);
#endif
    return mix(1.0, lit, inside * glow.a);
}
#else
float sunlit(vec3 n) { return 1.0; }
#endif

vec3 diffuse;
vec3 specular;
float roughness;

// Lambert, and GGX with Kelemen's visibility term.
vec3 reflected(vec3 n, vec3 to_eye, vec3 to_light) {
    vec3 between = to_eye + to_light;
    float length2 = max(dot(between, between), 0.2);
    float along = dot(n, between);
    float alpha = max(roughness * roughness, 0.02);
    float spread = along * along / length2 * (alpha * alpha - 1.0) + 1.0;
    return (diffuse + specular * (alpha * alpha / (spread * spread * length2))) * max(dot(n, to_light), 0.0);
}

// Returns the coverage of the metre grid's lines. Lines that crowd together, or lie flat in the surface, fade out.
float ruling(vec3 n, vec3 width) {
    vec3 line = 1.0 - min(abs(fract(position - 0.5) - 0.5) / max(width, 1e-6), 1.0);
    line *= clamp(1.2 - width * 8.0, 0.0, 1.0) * step(abs(n), vec3(0.95));
    return max(line.x, max(line.y, line.z));
}

void main() {
#if RULED
    // Derivatives are undefined once a neighbour has been discarded.
    vec3 pixel_width = fwidth(position) * pixel_ratio;
#endif
    Surface surface = surface_here();
    float distance_to_eye = distance(eye, position);
    vec3 to_eye = (eye - position) / distance_to_eye;
    vec3 n = surface.normal;
    vec3 color = surface.color;
    vec3 emitted = surface.emission;
    float opacity = surface.opacity;
#if WATER
    vec2 phases = vec2(dot(trains[0].xy, position.xz) + trains[0].z, dot(trains[1].xy, position.xz) + trains[1].z);
    vec2 slopes = cos(phases) * vec2(trains[0].w, trains[1].w);
    vec2 ripples = sin(position.xz * mat2(2.1, 1.3, -1.1, 2.7) + phases.yx * 0.8 + seconds * vec2(1.885, 1.257));
    float nearness = 1.0 / (1.0 + distance_to_eye * 0.025);
    n = normalize(vec3(-(slopes.x * trains[0].xy + slopes.y * trains[1].xy + ripples * 0.035) * nearness, 1.0).xzy);
    float crest = dot(sin(phases), vec2(0.75, 0.25)) * min(trains[0].w * 20.0, 1.0) * nearness;
    float foam = smoothstep(1.0, 1.12, crest + ripples.x * ripples.y * 0.16 + whitecaps * 0.5) * step(0.001, whitecaps);
    float glancing = pow(max(1.0 - abs(dot(n, to_eye)), 0.0), 4.0);
    color = mix(mix(water_colors[1], crest < 0.0 ? water_colors[0] : water_colors[2], abs(crest)), vec3(1.0), foam);
    emitted = fog_color * fog_color * glancing * 0.5;
    opacity = mix(opacity, 1.0, max(glancing, foam));
#endif
#if RULED
    color = mix(color, color * 0.5 + 0.02, ruling(n, pixel_width) * 0.7);
#endif
#if UNLIT
    vec3 light = color;
#else
    // A rough metal gets back, as diffuse light, what GGX loses by counting only one bounce.
    roughness = surface.roughness;
    diffuse = color * (1.0 - surface.metalness * (1.0 - 0.75 * roughness * roughness));
    specular = mix(vec3(0.04), color, surface.metalness);

    vec3 light = sky_light(color, surface, n, to_eye) * surface.occlusion + emitted;
    for (int i = 0; i < SUNS; i++) {
        light += sun_color[i] * reflected(n, to_eye, sun_direction[i]) * (i == 0 ? sunlit(n) : 1.0);
    }
    vec3 to_lamp;
#if CASTING_LAMPS
    for (int i = 0; i < CONE_SHADOWS; i++) {
        vec3 arriving = lamp_light(i, to_lamp);
        light += arriving * reflected(n, to_eye, to_lamp) * lit_by_cone(i, n);
    }
    for (int i = CONE_SHADOWS; i < CASTING_LAMPS; i++) {
        vec3 arriving = lamp_light(i, to_lamp);
        light += arriving * reflected(n, to_eye, to_lamp) * lit_by_cube(i, n);
    }
#endif
    for (int i = CASTING_LAMPS; i < LAMPS; i++) {
        vec3 arriving = lamp_light(i, to_lamp);
        light += arriving * reflected(n, to_eye, to_lamp);
    }
    light = tone_mapped(light * exposure);
#endif

    vec3 srgb = srgb_of(light);
    pixel = vec4(graded(mix(srgb, fog_color, clamp((distance_to_eye - fog_ramp.x) * fog_ramp.y, 0.0, 1.0))), opacity);
}
