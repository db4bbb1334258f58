in vec2 uv;
out vec4 pixel;

uniform sampler2D map_source;
uniform vec2 stride;
uniform float gain;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = -REACH; i <= REACH; i++) {
        sum += texture(map_source, uv + stride * float(i)).rgb * float(REACH + 1 - abs(i));
    }
    pixel = vec4(sum * gain / float((REACH + 1) * (REACH + 1)), 1.0);
}
