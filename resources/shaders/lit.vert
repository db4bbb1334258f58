out vec3 position;
out vec3 surface_normal;
flat out vec4 base;
flat out vec4 glow;
flat out vec2 finish;

#if MODEL
layout(location = 8) in vec4 vertex_color;
layout(location = 9) in vec4 vertex_surface;  // u, v, roughness, metalness
layout(location = 10) in vec4 vertex_glow;
layout(location = 11) in vec2 second_uv;
out vec4 dye;
out vec4 uv_sets;
#endif

#if UV_MAPPING == 2
out vec3 local_position;  // along the node's axes, in metres
out vec3 local_normal;
#endif

#if WATER
uniform vec4 trains[2];
uniform vec3 eye;

// Returns a vertex on the waves. Vertices are denser near the eye, where the shape of a wave can be seen.
vec3 on_the_swell(vec3 local) {
    vec3 to_eye = eye - in_world(vec3(0.0));
    vec3 across = vec3(row0.x, row1.x, row2.x);
    vec3 along = vec3(row0.z, row1.z, row2.z);
    vec2 focus = clamp(vec2(dot(to_eye, across) / dot(across, across), dot(to_eye, along) / dot(along, along)), -0.5, 0.5);
    vec2 share = abs(local.xz * 2.0);
    vec2 place = mix(focus, sign(local.xz) * 0.5, share * (0.05 + 0.95 * share * share));
    vec3 point = in_world(vec3(place.x, 0.0, place.y));
    float calm = smoothstep(3.0, 6.0, distance(point, eye) * length(trains[0].xy) / 6.283);
    for (int i = 0; i < 2; i++) {
        point.y += sin(dot(trains[i].xy, point.xz) + trains[i].z) * trains[i].w * (1.0 - calm);
    }
    return point;
}
#endif

void main() {
#if WATER
    position = on_the_swell(vertex);
    vec3 local = vertex;
    vec3 n = normal;
#elif MODEL
    position = in_world(vertex);
    vec3 local = vertex;
    vec3 n = normal;
    dye = vertex_color;
    uv_sets = vec4(vertex_surface.xy, second_uv);
#else
    vec3 local = unmirrored(vertex);
    position = in_world(local);
    vec3 n = unmirrored(normal);
#endif
#if UV_MAPPING == 2
    vec3 scale = sqrt(row0.xyz * row0.xyz + row1.xyz * row1.xyz + row2.xyz * row2.xyz);
    local_position = local * scale;
    local_normal = n / scale;
#endif
    vec3 cofactor = cross(row1.xyz, row2.xyz);
    vec3 turned = vec3(dot(cofactor, n), dot(cross(row2.xyz, row0.xyz), n), dot(cross(row0.xyz, row1.xyz), n));
    surface_normal = normalize(turned) * sign(dot(row0.xyz, cofactor));
    base = paint0;
    glow = paint1;
    finish = paint2.xy;
#if VERTEX_MATERIAL
    finish = vertex_surface.zw;
    glow.rgb += vertex_glow.rgb;
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
