# Prints where everything in each level is at its start, and after five seconds of Godot's physics.
extends SceneTree


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var found := []
	for path in OS.get_cmdline_user_args():
		var level: Node = load(path).instantiate()
		var objects := level.get_children().filter(func(node: Node) -> bool: return node is Node2D)
		root.add_child(level)
		var start := _describe(objects)
		for frame in 300:
			await physics_frame
		found.append({"start": start, "end": _describe(objects)})
		level.free()
	print(JSON.stringify(found))
	quit()


func _describe(objects: Array) -> Dictionary:
	var described := {}
	for object: Node2D in objects:
		var art: Node2D = object
		if object is RigidBody2D:
			art = object.find_children("*", "CollisionPolygon2D", false, false)[0]
		var corner := art.to_global(Vector2(100, -100))
		described[object.name] = {
			"class": object.get_class(),
			"parent": object.get_parent().name,
			"mass": object.get("mass"),
			"at": [object.global_position.x, object.global_position.y, corner.x, corner.y]
		}
	return described
