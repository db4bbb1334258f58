extends DirectionalLight3D
## Dims the sun under the Compatibility renderer, which adds a light that casts shadows after converting it to sRGB.

## The share of its energy that lights a surface as brightly there as the whole does in Forward+.
@export var compatibility_share := 1.0


func _ready() -> void:
	if shadow_enabled and RenderingServer.get_current_rendering_method() == "gl_compatibility":
		light_energy *= compatibility_share
