# Plays a cutscene as a game would, and reports its signals and which camera is current.
extends SceneTree

var _events := 0
var _endings := 0


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var found := {}
	var cutscene := _new_cutscene()
	root.add_child(cutscene)
	await process_frame
	found["has_camera_before"] = root.get_camera_2d() != null
	cutscene.stage_event.connect(func(_event: Dictionary) -> void: cutscene.skip())
	cutscene.play()
	await cutscene.finished
	cutscene.skip()
	for frame in 5:
		await process_frame
	found["has_camera_after"] = root.get_camera_2d() != null
	found["events"] = _events
	found["endings"] = _endings
	cutscene.free()

	var cameras := [Camera2D.new(), Camera2D.new()]
	for camera in cameras:
		root.add_child(camera)
	cameras[1].make_current()
	cutscene = _new_cutscene()
	cutscene.play()
	root.add_child(cutscene)
	await process_frame
	found["takes_over"] = root.get_camera_2d().get_parent() == cutscene
	cutscene.free()
	await process_frame
	found["gives_back_when_freed"] = root.get_camera_2d() == cameras[1]
	print(JSON.stringify(found))
	# Godot reports a leak if it quits before its mixer has let go of a sound.
	OS.delay_msec(500)
	await process_frame
	quit()


func _new_cutscene() -> Node:
	var cutscene: Node = load("res://greeting.tscn").instantiate()
	cutscene.stage_event.connect(func(_event: Dictionary) -> void: _events += 1)
	cutscene.finished.connect(func() -> void: _endings += 1)
	return cutscene
