in vec3 direction;
out vec4 pixel;

uniform vec3 zenith;
uniform vec3 horizon;
uniform vec3 ground;

void main() {
    float height = normalize(direction).y;
    float away = 1.0 - abs(height);
    away *= away;
    away *= away;
    pixel = vec4(height > 0.0 ? mix(zenith, horizon, away) : mix(ground, horizon, away * away * away), 1.0);
}
