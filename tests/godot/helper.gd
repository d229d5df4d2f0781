# Holds and drops the axe as a game would, and prints what came of each.
extends SceneTree

const Attach = preload("res://stickstage_attach.gd")


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var found := {}
	for trial in [_holding, _dropping, _picking_up, _naming]:
		var world := Node2D.new()
		root.add_child(world)
		found.merge(await trial.call(world))
		world.free()
	print(JSON.stringify(found))
	quit()


func _axe() -> RigidBody2D:
	return load("res://axe.tscn").instantiate()


func _wait(frames: int) -> void:
	for frame in frames:
		await physics_frame


func _with_shape(body: Node2D, shape: Shape2D, parent: Node) -> Node2D:
	var holder := CollisionShape2D.new()
	holder.shape = shape
	body.add_child(holder)
	parent.add_child(body)
	return body


func _holding(world: Node) -> Dictionary:
	var person: CharacterBody2D = _with_shape(CharacterBody2D.new(), CapsuleShape2D.new(), world)
	var axe := _axe()
	Attach.attach(axe, "primary_grip", person)
	for frame in 60:
		await physics_frame
		person.move_and_slide()
	return {"holder_moved": person.position.length(), "held_z_index": axe.z_index}


func _dropping(world: Node) -> Dictionary:
	var hand := Node2D.new()
	world.add_child(hand)
	var axe := _axe()
	axe.gravity_scale = 0.0
	var mass := axe.mass
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var worst := 0.0
	for trial in 40:
		hand.rotation = random.randf() * TAU
		hand.scale.x = [1.0, -1.0][trial % 2]
		var size := Vector2(random.randf_range(0.5, 2), random.randf_range(0.5, 2))
		Attach.attach(axe, "primary_grip", hand, size, trial % 4 < 2)
		await (process_frame if trial % 3 == 0 else physics_frame)
		hand.position.x += 30.0
		await _wait(2)
		worst = maxf(worst, axe.get_node("primary_grip").global_position.distance_to(hand.position))
		var edge: Vector2 = axe.get_node("edge").global_position
		await (process_frame if trial % 5 == 0 else physics_frame)
		Attach.detach(axe, world)
		await _wait(3)
		worst = maxf(worst, axe.get_node("edge").global_position.distance_to(edge))

	Attach.attach(axe, "primary_grip", hand, Vector2(2, 2), true)
	Attach.detach(axe, world)
	axe.gravity_scale = 1.0
	_with_shape(StaticBody2D.new(), WorldBoundaryShape2D.new(), world).position.y = 400.0
	await _wait(400)
	var hull: CollisionPolygon2D = axe.get_node("Hull")
	var heights := Array(hull.polygon).map(func(at: Vector2) -> float: return hull.to_global(at).y)
	return {
		"moved_when_dropped": worst,
		"lowest": heights.max(),
		"times_heavier": axe.mass / mass,
		"free_z_index": axe.z_index
	}


func _picking_up(world: Node) -> Dictionary:
	var area: Area2D = _with_shape(Area2D.new(), CircleShape2D.new(), world)
	var calls := []
	area.body_entered.connect(
		func(body: Node2D) -> void: calls.append(Attach.attach(body, "primary_grip", area))
	)
	var axe := _axe()
	axe.position.y = -200
	world.add_child(axe)
	await _wait(120)
	return {"pickups": calls, "off_the_hand": axe.get_node("primary_grip").global_position.length()}


func _naming(world: Node) -> Dictionary:
	await process_frame
	var hand := Node2D.new()
	world.add_child(hand)
	var axes := [_axe(), _axe()]
	for axe in axes:
		Attach.attach(axe, "origin", hand)
	var held := axes.map(func(axe: Node) -> String: return axe.name)
	Attach.detach(axes[1], world)
	Engine.print_error_messages = false
	var strangers := ["Hull", "Fill0", ".", "..", "nothing"]
	var accepted := strangers.filter(
		func(id: String) -> bool: return Attach.attach(axes[0], id, hand)
	)
	Engine.print_error_messages = true
	return {
		"names": held + [axes[1].name],
		"accepted": accepted,
		"damage": axes[0].get_meta("damage"),
		"metadata": axes[0].get_meta("metadata"),
		"inertia": axes[0].inertia
	}
