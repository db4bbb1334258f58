// Prepended to every vertex shader: the attributes of a vertex and of an instance.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 row0;
layout(location = 3) in vec4 row1;
layout(location = 4) in vec4 row2;
layout(location = 5) in vec4 paint0;  // colour and opacity
layout(location = 6) in vec4 paint1;  // emission, and whether it receives shadows
layout(location = 7) in vec4 paint2;  // roughness, metalness, corner radius

uniform mat4 to_clip;

vec3 in_world(vec3 local) {
    vec4 point = vec4(local, 1.0);
    return vec3(dot(row0, point), dot(row1, point), dot(row2, point));
}

// Primitives are symmetric in x. Flipping a mirrored one back keeps its faces pointing outward.
vec3 unmirrored(vec3 local) {
    bool mirrored = dot(row0.xyz, cross(row1.xyz, row2.xyz)) < 0.0;
    return mirrored ? local * vec3(-1.0, 1.0, 1.0) : local;
}
