// Turns linear light into the colours of the picture.
vec3 tone_mapped(vec3 light) {
#if FILMIC
    // Narkowicz's fit of the ACES curve.
    return clamp(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 0.0, 1.0);
#else
    // Colours stay as authored up to 0.8, and brighter ones roll off toward white.
    vec3 excess = max(light - 0.8, 0.0);
    return light + excess * 0.2 / (excess + 0.2) - excess;
#endif
}

// Taylor's fit of the sRGB curve from square roots, which software OpenGL does far faster than a power.
vec3 srgb_of(vec3 light) {
    vec3 root2 = sqrt(max(light, 0.0031308)), root4 = sqrt(root2);
    return min(12.92 * light, 0.6620027 * root2 + 0.6841221 * root4 - 0.3235836 * sqrt(root4) - 0.0225411 * light);
}
