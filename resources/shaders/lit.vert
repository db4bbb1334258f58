out vec3 position;
out vec3 surface_normal;
flat out vec4 base;
flat out vec4 glow;
flat out vec2 finish;

#if MODEL
layout(location = 8) in vec4 vertex_color;
layout(location = 9) in vec4 vertex_surface;  // u, v, roughness, metalness
layout(location = 10) in vec4 vertex_glow;
out vec4 dye;
out vec2 uv;
#endif

void main() {
#if MODEL
    position = in_world(vertex);
    vec3 n = normal;
    dye = vertex_color;
    uv = vertex_surface.xy;
#else
    position = in_world(unmirrored(vertex));
    vec3 n = unmirrored(normal);
#endif
    vec3 cofactor = cross(row1.xyz, row2.xyz);
    vec3 turned = vec3(dot(cofactor, n), dot(cross(row2.xyz, row0.xyz), n), dot(cross(row0.xyz, row1.xyz), n));
    surface_normal = normalize(turned) * sign(dot(row0.xyz, cofactor));
    base = paint0;
    glow = paint1;
    finish = paint2.xy;
#if MODEL
    finish = vertex_surface.zw;
    glow.rgb += vertex_glow.rgb;
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
