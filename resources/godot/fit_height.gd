extends Camera2D
## Shows the same height of the level in any window.

## The height that shows at a zoom of 1.
@export var fit_height := 720.0

@onready var _own_zoom := zoom


func _ready() -> void:
	get_viewport().size_changed.connect(_fit)
	_fit()


func _fit() -> void:
	zoom = _own_zoom * get_viewport_rect().size.y / fit_height
