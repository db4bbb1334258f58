@tool
extends EditorPlugin
## Prints the time to the editor's first frame with the level open. It quits once the editor has had time to settle.


func _ready() -> void:
	if not OS.has_environment("LAUNCHED_AT"):
		return
	while EditorInterface.get_edited_scene_root() == null:
		await get_tree().process_frame
	await RenderingServer.frame_post_draw
	var seconds := Time.get_unix_time_from_system() - OS.get_environment("LAUNCHED_AT").to_float()
	print("figures ", JSON.stringify({"open_ms": seconds * 1000}))
	await get_tree().create_timer(2).timeout
	get_tree().quit()
