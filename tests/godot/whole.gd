# Plays the cutscene that is named to its end, and quits.
extends SceneTree


func _initialize() -> void:
	var cutscene: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(cutscene)
	cutscene.finished.connect(quit)
	cutscene.play()
