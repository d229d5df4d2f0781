# Plays the guide's game: holds the right arrow down until the cutscene is over.
extends SceneTree


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var game := Node2D.new()
	game.set_script(load("res://main.gd"))
	root.add_child(game)
	Input.action_press("ui_right")
	var animations := {}
	var has_cutscene := false
	for frame in 3000:
		await physics_frame
		animations[game.hero.get_node("AnimationPlayer").current_animation] = true
		if has_cutscene and not game.has_node("Greeting"):
			break
		has_cutscene = game.has_node("Greeting")
	var found := {
		"animations": animations.keys(),
		"holder": game.sword.get_parent().name,
		"camera": root.get_camera_2d().get_parent().name,
		"is_over": has_cutscene and not game.has_node("Greeting")
	}
	print(JSON.stringify(found))
	# Godot reports a leak if it quits before its mixer has let go of a sound.
	OS.delay_msec(500)
	await process_frame
	quit()
