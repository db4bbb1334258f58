// A surface's material at this pixel.
// The names in capitals are defines, set for each variant, since software OpenGL pays for branches that it skips.
#define MASK 1
#define BLEND 2
#define WORLD 1
#define LOCAL 2

in vec3 position;
in vec3 surface_normal;
flat in vec4 base;
flat in vec4 glow;
flat in vec2 finish;

#if MODEL
in vec4 dye;
in vec4 uv_sets;
#endif

#if UV_MAPPING == LOCAL
in vec3 local_position;
in vec3 local_normal;
#endif

uniform sampler2D map_albedo;
uniform sampler2D map_emission;
uniform sampler2D map_normal;
uniform sampler2D map_roughness;
uniform sampler2D map_metalness;
uniform sampler2D map_occlusion;
uniform vec3 strengths;  // the normal map's scale, the occlusion's strength, and the alpha cutoff
uniform vec4 uv_rows[12];  // two for each map, in the order above
uniform vec2 uv_offsets[6];

struct Surface {
    vec3 color;
    float opacity;
    vec3 emission;
    vec3 normal;
    float roughness;
    float metalness;
    float occlusion;
};

// Returns a point's place on the axis plane that its face is nearest to, upright and unmirrored from outside.
// The weights settle a face at 45 degrees, which would otherwise flicker between two planes.
vec2 box_projected(vec3 point, vec3 n) {
    vec3 facing = abs(n) * vec3(1.01, 1.02, 1.0);
    if (facing.y >= max(facing.x, facing.z)) return vec2(point.x * sign(n.y), point.z);
    return facing.x >= facing.z ? vec2(-point.z * sign(n.x), -point.y) : vec2(point.x * sign(n.z), -point.y);
}

vec2 uv_of(int map) {
#if UV_MAPPING == WORLD
    vec4 sets = box_projected(position, surface_normal).xyxy;
#elif UV_MAPPING == LOCAL
    vec4 sets = box_projected(local_position, local_normal).xyxy;
#elif MODEL
    vec4 sets = uv_sets;
#else
    vec4 sets = vec4(0.0);
#endif
#if UV_TRANSFORMS
    return vec2(dot(uv_rows[2 * map], sets), dot(uv_rows[2 * map + 1], sets)) + uv_offsets[map];
#else
    return sets.xy;
#endif
}

// The tangents come from how the UVs change across the screen, so that a mesh needs none of its own.
vec3 normal_mapped(vec3 n) {
    vec2 uv = uv_of(2);
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 along_x = dFdx(position), along_y = dFdy(position);
    float handedness = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    vec3 right = (along_x * uv_y.y - along_y * uv_x.y) * handedness;
    vec3 up = (along_x * uv_y.x - along_y * uv_x.x) * handedness;
    right -= n * dot(n, right);
    up -= n * dot(n, up);
    vec3 tilt = (texture(map_normal, uv).xyz * 2.0 - 1.0) * vec3(strengths.xx, 1.0);
    vec2 scales = inversesqrt(max(vec2(dot(right, right), dot(up, up)), 1e-30));
    return normalize(right * (tilt.x * scales.x) + up * (tilt.y * scales.y) + n * tilt.z);
}

// Discards the pixel if it is cut out.
Surface surface_here() {
    Surface surface = Surface(base.rgb, base.a, glow.rgb, normalize(surface_normal), finish.x, finish.y, 1.0);
    vec4 texel = vec4(1.0);
#if VERTEX_MATERIAL
    texel = dye;
#endif
#if ALBEDO_MAP
    texel *= texture(map_albedo, uv_of(0));
#endif
    surface.color *= texel.rgb;
#if EMISSION_MAP
    surface.emission *= texture(map_emission, uv_of(1)).rgb;
#endif
#if DOUBLE_SIDED
    float side_in_view = sign(dot(surface.normal, cross(dFdx(position), dFdy(position))));
#else
    float side_in_view = 1.0;
#endif
#if NORMAL_MAP
    surface.normal = normal_mapped(surface.normal);
#endif
    surface.normal *= side_in_view;
#if ROUGHNESS_MAP
    surface.roughness *= texture(map_roughness, uv_of(3)).g;
#endif
#if METALNESS_MAP
    surface.metalness *= texture(map_metalness, uv_of(4)).b;
#endif
#if OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(map_occlusion, uv_of(5)).r, strengths.y);
#endif
#if ALPHA_MODE == MASK
    if (texel.a < strengths.z) discard;
#elif ALPHA_MODE == BLEND
    surface.opacity *= texel.a;
#endif
    return surface;
}
