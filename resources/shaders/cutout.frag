// Writes only depth, and only where the surface is not cut out.
#include "surface.glsl"

void main() {
    surface_here();
}
