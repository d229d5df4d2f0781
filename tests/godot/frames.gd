# Saves frames of a cutscene. Arguments: the scene, a start for the files' names, and ticks.
extends SceneTree


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var arguments := OS.get_cmdline_user_args()
	var cutscene: Node = load(arguments[0]).instantiate()
	root.add_child(cutscene)
	var player: AnimationPlayer = cutscene.get_node("AnimationPlayer")
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	player.play("run")
	for tick in arguments.slice(2):
		player.seek(float(tick) / 60.0, true)
		await process_frame
		await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png("%s%s.png" % [arguments[1], tick])
	cutscene.free()
	# Godot reports a leak if it quits before its mixer has let go of a sound.
	OS.delay_msec(500)
	await process_frame
	quit()
