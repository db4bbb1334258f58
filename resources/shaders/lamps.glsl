// Omni and spot lights. Those with one shadow map come first, and then those with six.
#define CASTING_LAMPS (CONE_SHADOWS + CUBE_SHADOWS)

uniform vec4 lamp_place[LAMPS + 1];  // position, and 1 / range squared
uniform vec3 lamp_color[LAMPS + 1];
uniform vec4 lamp_cone[LAMPS + 1];

#if CASTING_LAMPS
uniform sampler2DArrayShadow map_lamp_shadows;
uniform vec3 lamp_view[3 * CASTING_LAMPS];  // the x, y and z of each lamp's first view
uniform vec4 lamp_lens[CASTING_LAMPS];  // two terms of depth, the zoom, and a texel's width 1 m away

// `place` is x and y in the layer's view, and the distance along it.
float lit_in_layer(int lamp, vec3 place, float layer) {
    vec3 clip = vec3(place.xy, lamp_lens[lamp].y) / max(place.z, 1e-4) + vec3(0.0, 0.0, lamp_lens[lamp].x);
    vec4 at = vec4(clip.xy * 0.5 + 0.5, layer, clip.z * 0.5 + 0.5);
#if SOFT_SHADOWS
    vec4 reach = vec4(0.9, 0.3, -0.9, 0.0) * lamp_lens[lamp].z * lamp_lens[lamp].w * 0.5;
    float lit = 0.25 * (texture(map_lamp_shadows, at + reach.xyww) + texture(map_lamp_shadows, at - reach.xyww)
        + texture(map_lamp_shadows, at + reach.yzww) + texture(map_lamp_shadows, at - reach.yzww));
#else
    float lit = texture(map_lamp_shadows, at);
#endif
    return mix(1.0, lit, glow.a);
}

// Returns the way from a lamp to this pixel, lifted off the surface so that it does not shadow itself.
vec3 from_lamp(int lamp, vec3 n) {
    vec3 way = position - lamp_place[lamp].xyz;
    return way + n * (length(way) * lamp_lens[lamp].w * 1.5);
}

float lit_by_cone(int lamp, vec3 n) {
    vec3 place = from_lamp(lamp, n) * mat3(lamp_view[3 * lamp], lamp_view[3 * lamp + 1], -lamp_view[3 * lamp + 2]);
    return lit_in_layer(lamp, place, float(lamp));
}

float lit_by_cube(int lamp, vec3 n) {
    vec3 way = from_lamp(lamp, n), size = abs(way);
    vec4 seen = size.x >= max(size.y, size.z) ? vec4(way.yzx, 0.0) : size.y >= size.z ? vec4(way.zxy, 2.0) : vec4(way, 4.0);
    float layer = float(CONE_SHADOWS + 6 * (lamp - CONE_SHADOWS)) + seen.w + step(seen.z, 0.0);
    return lit_in_layer(lamp, vec3(seen.xy * lamp_lens[lamp].z, abs(seen.z)), layer);
}
#endif

// Returns the light that a lamp gives here before any shadow, and the direction to it.
vec3 lamp_light(int lamp, out vec3 to_lamp) {
    vec3 way = lamp_place[lamp].xyz - position;
    float distance2 = max(dot(way, way), 0.01);
    float reach = distance2 * lamp_place[lamp].w;
    float fade = max(1.0 - reach * reach, 0.0);
    to_lamp = way * inversesqrt(distance2);
#if CONES
    fade *= clamp(dot(lamp_cone[lamp], vec4(to_lamp, 1.0)), 0.0, 1.0);
#endif
    return lamp_color[lamp] * (fade * fade / distance2);
}
