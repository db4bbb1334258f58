extends Node
## Prints the time to the game's first frame, and the mean time of the frames that follow a warm-up.

const WARM_UP_FRAMES := 3
const FRAMES := 20


func _ready() -> void:
	await get_tree().process_frame  # by now the level is in the tree
	await RenderingServer.frame_post_draw
	var seconds := Time.get_unix_time_from_system() - OS.get_environment("LAUNCHED_AT").to_float()
	await _draw_frames(WARM_UP_FRAMES)
	var start := Time.get_ticks_usec()
	await _draw_frames(FRAMES)
	var frame_ms := (Time.get_ticks_usec() - start) / 1000.0 / FRAMES
	print("figures ", JSON.stringify({"play_ms": seconds * 1000, "frame_ms": frame_ms}))
	get_tree().quit()


func _draw_frames(count: int) -> void:
	for frame in count:
		await RenderingServer.frame_post_draw
