uniform vec3 eye;
uniform vec3 camera_axes[2];  // right and up

out vec2 place;  // from -1 to 1
flat out vec4 color;

void main() {
    vec3 centre = in_world(vec3(0.0));
    float width = length(vec3(row0.y, row1.y, row2.y));
#if STREAK
    vec3 along = vec3(row0.x, row1.x, row2.x);
    vec3 across = normalize(cross(along, eye - centre)) * width;
    place = vec2(0.0, vertex.y * 2.0);
#else
    vec3 along = camera_axes[0] * width;
    vec3 across = camera_axes[1] * width;
    place = vertex.xy * 2.0;
#endif
    color = paint0;
    gl_Position = to_clip * vec4(centre + along * vertex.x + across * vertex.y, 1.0);
}
