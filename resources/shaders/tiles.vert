layout(location = 9) in vec4 vertex_surface;
layout(location = 10) in vec4 vertex_cell_box;

uniform vec2 nudge;

out vec2 in_cells;
flat out vec4 color;
flat out vec4 cell_box;  // the left, top, right and bottom of the cells that this quad draws

void main() {
    in_cells = vertex_surface.xy;
    cell_box = vertex_cell_box;
    color = paint0;
    gl_Position = to_clip * vec4(in_world(vertex), 1.0);
    gl_Position.xy += nudge * gl_Position.w;
}
