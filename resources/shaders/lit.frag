// The names in capitals are defined for each use, since software OpenGL pays for branches that it skips.
in vec3 position;
in vec3 surface_normal;
flat in vec4 base;
flat in vec4 glow;
flat in vec2 finish;
out vec4 pixel;

uniform vec3 eye;
uniform vec3 light_above;
uniform vec3 light_below;
uniform float exposure;
uniform vec3 fog_color;
uniform vec2 fog_ramp;  // where it starts, and 1 / its depth
uniform vec3 sun_direction[SUNS + 1];
uniform vec3 sun_color[SUNS + 1];
uniform vec4 lamp_place[LAMPS + 1];  // position, and 1 / range²
uniform vec3 lamp_color[LAMPS + 1];

#if MODEL
in vec4 dye;
in vec2 uv;
uniform sampler2D map_skin;
uniform sampler2D map_glow;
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

// Lambert, and GGX with Kelemen's visibility term.
vec3 reflected(vec3 n, vec3 to_eye, vec3 to_light) {
    vec3 between = to_eye + to_light;
    float length2 = max(dot(between, between), 0.2);
    float along = dot(n, between);
    float alpha = max(finish.x * finish.x, 0.02);
    float spread = along * along / length2 * (alpha * alpha - 1.0) + 1.0;
    return (diffuse + specular * (alpha * alpha / (spread * spread * length2))) * max(dot(n, to_light), 0.0);
}

// How near a line is, of those a metre apart. Lines that crowd together, or lie flat in the surface, fade out.
float ruling(vec3 n) {
    vec3 width = fwidth(position);
    vec3 line = 1.0 - min(abs(fract(position - 0.5) - 0.5) / max(width, 1e-6), 1.0);
    line *= clamp(1.2 - width * 8.0, 0.0, 1.0) * step(abs(n), vec3(0.95));
    return max(line.x, max(line.y, line.z));
}

vec3 tone_mapped(vec3 light) {
#if FILMIC
    // Narkowicz's fit of the ACES curve.
    return clamp(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 0.0, 1.0);
#else
    // Colours stay as authored up to 0.8, and brighter ones roll off toward white.
    vec3 excess = max(light - 0.8, 0.0);
    return light + excess * 0.2 / (excess + 0.2) - excess;
#endif
}

void main() {
    vec3 n = normalize(surface_normal);
    float distance_to_eye = distance(eye, position);
    vec3 to_eye = (eye - position) / distance_to_eye;
    vec3 color = base.rgb;
    vec3 emitted = glow.rgb;
    float opacity = base.a;
#if MODEL
    vec4 texel = texture(map_skin, uv) * dye;
    color *= texel.rgb;
#if CUTOUT
    if (texel.a < 0.5) discard;
#else
    opacity *= texel.a;
#endif
#if GLOW_MAP
    emitted *= texture(map_glow, uv).rgb;
#endif
    // Models are drawn from both sides, and the side in view is the one that is lit.
    n *= sign(dot(n, cross(dFdx(position), dFdy(position))));
#endif
#if RULED
    color = mix(color, color * 0.5 + 0.02, ruling(n) * 0.7);
#endif
    // A rough metal gets back, as diffuse light, what GGX loses by counting only one bounce.
    diffuse = color * (1.0 - finish.y * (1.0 - 0.75 * finish.x * finish.x));
    specular = mix(vec3(0.04), color, finish.y);

    vec3 light = mix(light_below, light_above, n.y * 0.5 + 0.5) * color + emitted;
    for (int i = 0; i < SUNS; i++) {
        light += sun_color[i] * reflected(n, to_eye, sun_direction[i]) * (i == 0 ? sunlit(n) : 1.0);
    }
    for (int i = 0; i < LAMPS; i++) {
        vec3 to_lamp = lamp_place[i].xyz - position;
        float distance2 = max(dot(to_lamp, to_lamp), 0.01);
        float reach = distance2 * lamp_place[i].w;
        float fade = max(1.0 - reach * reach, 0.0);
        light += lamp_color[i] * reflected(n, to_eye, to_lamp * inversesqrt(distance2)) * (fade * fade / distance2);
    }

    light = tone_mapped(light * exposure);
    vec3 srgb = min(12.92 * light, 1.055 * pow(max(light, 0.0031308), vec3(1.0 / 2.4)) - 0.055);
    pixel = vec4(mix(srgb, fog_color, clamp((distance_to_eye - fog_ramp.x) * fog_ramp.y, 0.0, 1.0)), opacity);
}
