// Prepended to every fragment shader. Colour grading each surface as it is drawn saves a full-screen pass.
uniform vec3 grade;  // saturation, contrast and vignette
uniform vec2 target_size;

vec3 graded(vec3 srgb) {
#ifdef GRADED
#if GRADED
    vec2 place = gl_FragCoord.xy / target_size * 2.0 - 1.0;
    srgb = mix(vec3(dot(srgb, vec3(0.2126, 0.7152, 0.0722))), srgb, grade.x);
    srgb = ((srgb - 0.5) * grade.y + 0.5) * (1.0 - grade.z * 0.5 * dot(place, place));
#endif
#endif
    return srgb;
}
