# Prints what each rig that is named can do, and how cleanly its cycles loop.
extends SceneTree

const STEPS := 120


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	print(JSON.stringify(Array(OS.get_cmdline_user_args()).map(_inspect)))
	quit()


func _inspect(path: String) -> Dictionary:
	var rig: Node2D = load(path).instantiate()
	root.add_child(rig)
	var player: AnimationPlayer = rig.get_node("AnimationPlayer")
	var found := {"animations": player.get_animation_list(), "height": rig.get_meta("height")}
	for cycle in ["idle", "walk", "run"]:
		var animation := player.get_animation(cycle)
		var speed: float = animation.get_meta("ground_speed", 0.0)
		var steps := _path_of(rig, cycle, "%LeftFoot")
		found[cycle] = {
			"loops": animation.loop_mode == Animation.LOOP_LINEAR,
			"speed": speed,
			"seam": steps[0].distance_to(steps[-1]),
			"slide": _slide(steps, speed * animation.length / STEPS)
		}
	for jump in ["jump", "jump_in_place"]:
		found[jump] = -(
			_path_of(rig, jump, "%Head").map(func(at: Vector2) -> float: return at.y).min()
		)
	var right: Vector2 = _path_of(rig, "point", "%RightHand")[STEPS / 2]
	rig.scale.x = -1.0
	found["points"] = [right.x, _path_of(rig, "point", "%RightHand")[STEPS / 2].x]
	rig.free()
	return found


func _path_of(rig: Node, animation: String, marker: String) -> Array:
	var player: AnimationPlayer = rig.get_node("AnimationPlayer")
	player.play(animation)
	var steps := []
	for step in STEPS + 1:
		player.seek(player.current_animation_length * 0.99999 * step / STEPS, true)
		steps.append(rig.get_node(marker).global_position)
	return steps


## How far a foot moves along the ground while it is on it, if the figure advances so much a step.
func _slide(steps: Array, advance: float) -> float:
	var ground: float = steps.map(func(at: Vector2) -> float: return at.y).max()
	var slide := 0.0
	for step in range(1, steps.size()):
		if minf(steps[step - 1].y, steps[step].y) > ground - 0.3:
			slide += steps[step].x - steps[step - 1].x + advance
	return absf(slide)
