extends Parallax2D
## Scrolls by the centre of the window, whatever its size, and repeats often enough to fill it at any zoom.

const MAX_REPEAT_TIMES := 128

## The size of window for which scroll_offset is set.
@export var window_size := Vector2.ZERO
## How far from the layer's origin its children are drawn.
@export var content_reach := Vector2.ZERO


func _ready() -> void:
	_fit_window()


func _process(delta: float) -> void:
	_fit_window()
	if repeat_size == Vector2.ZERO:  # Godot autoscrolls only a layer that repeats
		scroll_offset += autoscroll * delta


func _fit_window() -> void:
	var size := get_viewport_rect().size
	scroll_offset += (size - window_size) / 2 * (Vector2.ONE - scroll_scale)
	window_size = size

	var shown := size / get_canvas_transform().get_scale()
	var parent_position := global_position - position
	var reach := (shown + size) / 2 + content_reach * scale.abs() + parent_position.abs()
	var times := 1
	for axis in 2:
		var step: float = absf(repeat_size[axis] * scale[axis])
		if step > 0:
			times = maxi(times, 2 * ceili(reach[axis] / step) + 2)
	repeat_times = mini(times, MAX_REPEAT_TIMES)
