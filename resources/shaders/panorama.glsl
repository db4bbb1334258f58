// Finds a direction of the world in the sky's panorama.
uniform vec2 panorama_turn;  // the cosine and sine of its rotation about y

vec3 in_panorama(vec3 way) {
    return vec3(way.x * panorama_turn.x - way.z * panorama_turn.y, way.y, way.x * panorama_turn.y + way.z * panorama_turn.x);
}

// `way` has a length of 1.
vec2 panorama_uv(vec3 way) {
    way = in_panorama(way);
    return vec2(atan(way.x, -way.z) / 6.2831853, acos(clamp(way.y, -1.0, 1.0)) / 3.1415927);
}
