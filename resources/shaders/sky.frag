in vec3 direction;

out vec4 pixel;

uniform vec3 zenith;
uniform vec3 horizon;
uniform vec3 ground;
uniform vec3 toward_sun;  // zero if there is no sun

void main() {
    vec3 way = normalize(direction);
    float away = 1.0 - abs(way.y);
    away *= away;
    away *= away;
    vec3 above = mix(zenith, horizon, away);
    float apart = max(1.0 - dot(way, toward_sun), 1e-6);
    above = mix(above, vec3(1.0, 0.98, 0.92), clamp(0.0004 / apart + 0.3 - sqrt(apart), 0.0, 1.0));
    pixel = vec4(graded(way.y > 0.0 ? above : mix(ground, horizon, away * away * away)), 1.0);
}
