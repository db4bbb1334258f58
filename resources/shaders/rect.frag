in vec2 place;
flat in vec3 shape;
flat in vec4 color;
out vec4 pixel;

uniform float pixel_size;

void main() {
    vec2 corner = abs(place) - shape.xy + shape.z;
    float cover = min(corner.x, corner.y) > 0.0 ? clamp((shape.z - length(corner)) / pixel_size + 0.5, 0.0, 1.0) : 1.0;
    pixel = vec4(color.rgb, color.a * cover);
}
