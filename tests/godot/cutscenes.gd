# Plays each cutscene that is named, and writes where everything was at each tick to NAME.json.
extends SceneTree

## Each starts where its bone does. A marker ends one.
const JOINTS := [
	"Hip",
	"Neck",
	"Head",
	"LeftForearm",
	"LeftHand",
	"RightForearm",
	"RightHand",
	"LeftShin",
	"LeftFoot",
	"RightShin",
	"RightFoot"
]


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	for path in OS.get_cmdline_user_args():
		var file := FileAccess.open(path + ".json", FileAccess.WRITE)
		file.store_string(JSON.stringify(_play(path)))
		await process_frame
	quit()


func _play(path: String) -> Dictionary:
	var cutscene: Node = load(path).instantiate()
	root.add_child(cutscene)
	var ticks := []
	var events := []
	cutscene.stage_event.connect(
		func(event: Dictionary) -> void: events.append({"heard": ticks.size(), "event": event})
	)
	var player: AnimationPlayer = cutscene.get_node("AnimationPlayer")
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	cutscene.play()
	player.advance(0.0)
	var last_tick := roundi(player.current_animation_length * 60.0)
	var watched := _watched(cutscene)
	for tick in last_tick + 1:
		ticks.append(watched.values().map(_placed))
		player.advance(1.0 / 60.0)
	cutscene.free()
	return {"nodes": watched.keys(), "ticks": ticks, "events": events}


func _watched(cutscene: Node) -> Dictionary:
	var watched := {}
	for child in cutscene.get_children():
		if child is Node2D:
			watched[child.name] = child
		if child.has_node("Hip"):
			for joint in JOINTS:
				watched["%s/%s" % [child.name, joint]] = child.find_child(joint)
	return watched


## Its origin, and its point (100, -100).
func _placed(node: Node2D) -> Array:
	var corner := node.to_global(Vector2(100, -100))
	return [node.global_position.x, node.global_position.y, corner.x, corner.y]
