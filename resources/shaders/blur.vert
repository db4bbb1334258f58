out vec2 uv;

uniform sampler2D map_source;

void main() {
    uv = in_world(vertex).xy;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
#if REACH == 0
    // The bloom is composited in tiles. A black tile collapses to a point, so that it is not drawn.
    vec3 light = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        light += textureLod(map_source, in_world(vec3(i % 3 - 1, i / 3 - 1, 0.0) * 0.5).xy, 0.0).rgb;
    }
    gl_Position *= sign(light.r + light.g + light.b);
#endif
}
