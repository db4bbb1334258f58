in vec2 in_cells;
flat in vec4 color;
flat in vec4 cell_box;

out vec4 pixel;

uniform sampler2D map_skin;  // the atlas, with premultiplied alpha
uniform sampler2D map_cells;
uniform sampler2D map_table;  // each tile's region of the atlas
uniform vec3 table;  // the number of tiles, whether higher numbers start again, and the atlas's last mipmap level
uniform vec4 tint;  // with SILHOUETTE, the colour of every painted cell

const int TILES_PER_TABLE_ROW = 512;
const int FLIP_X = 1, FLIP_Y = 2, SWAP_AXES = 4;

vec4 bytes_at(sampler2D map, ivec2 texel) {
    return floor(texelFetch(map, texel, 0) * 255.0 + 0.5);
}

vec2 two_numbers_at(ivec2 texel) {
    vec4 bytes = bytes_at(map_table, texel);
    return bytes.xz + bytes.yw * 256.0;
}

void main() {
    vec2 cells_per_pixel = vec2(length(vec2(dFdx(in_cells.x), dFdy(in_cells.x))),
                                length(vec2(dFdx(in_cells.y), dFdy(in_cells.y))));
    vec2 cell = clamp(floor(in_cells), cell_box.xy, cell_box.zw - 1.0);
    vec4 value = bytes_at(map_cells, ivec2(cell));
    float number = dot(value.xyz, vec3(1.0, 256.0, 65536.0)) - 1.0;
    if (number < 0.0) discard;
#if SILHOUETTE
    pixel = tint;
#else
    int entry = int(table.y > 0.0 ? number - table.x * floor((number + 0.5) / table.x) : min(number, table.x));
    ivec2 in_table = ivec2(entry % TILES_PER_TABLE_ROW * 2, entry / TILES_PER_TABLE_ROW);
    vec2 corner = two_numbers_at(in_table), size = two_numbers_at(in_table + ivec2(1, 0));

    int flags = int(value.w);
    vec2 in_tile = in_cells - cell;
    if ((flags & FLIP_X) != 0) in_tile.x = 1.0 - in_tile.x;
    if ((flags & FLIP_Y) != 0) in_tile.y = 1.0 - in_tile.y;
    if ((flags & SWAP_AXES) != 0) {
        in_tile = in_tile.yx;
        cells_per_pixel = cells_per_pixel.yx;
    }

    // The sample stays half a texel of its mipmap level inside the tile's slot, so it reaches no neighbour.
    vec2 texels_per_pixel = cells_per_pixel * size;
    float level = clamp(log2(max(texels_per_pixel.x, texels_per_pixel.y)) - 0.5, 0.0, table.z);
    float texel_side = exp2(ceil(level));
    vec2 slot = ceil(size / texel_side) * texel_side;
    vec2 at = corner + clamp(in_tile * size, vec2(texel_side / 2.0), slot - texel_side / 2.0);
    vec4 texel = textureLod(map_skin, at / vec2(textureSize(map_skin, 0)), level);
    pixel = vec4(texel.rgb / max(texel.a, 1e-3), texel.a) * color;
#endif
}
