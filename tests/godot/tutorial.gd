# Plays the tutorial's game with the right arrow held, and prints where the mallet and Sam are.
extends SceneTree


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var game: Node2D = load("res://main.gd").new()
	root.add_child(game)
	Input.action_press("ui_right")
	for frame in 60:
		await process_frame
	print(JSON.stringify({"holder": game.mallet.get_parent().name, "x": game.sam.position.x}))
	quit()
