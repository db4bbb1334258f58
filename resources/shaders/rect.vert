out vec2 place;  // from the centre, in the scene's pixels
flat out vec3 shape;  // half size, then corner radius
flat out vec4 color;

void main() {
    vec2 size = vec2(length(vec2(row0.x, row1.x)), length(vec2(row0.y, row1.y)));
    place = vertex.xy * size;
    shape = vec3(size / 2.0, min(paint2.z, min(size.x, size.y) / 2.0));
    color = paint0;
    gl_Position = to_clip * vec4(in_world(vertex), 1.0);
}
