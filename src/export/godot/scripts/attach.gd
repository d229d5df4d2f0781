# Exported by stickstage
#
# Attaches an exported prop to a node by one of its anchors:
#
#     const Attach = preload("stickstage_attach.gd")
#     Attach.attach($Sword, "primary_grip", $Hand)
#
# Godot lets no body be moved or frozen in a physics signal. So during a physics frame, attach()
# and detach() take effect at the end of that frame.

const MIN_SCALE := 0.0001
## Metadata of a held prop: the properties that it gets back when it is let go.
const FREE := &"stickstage_free"
## Metadata of a free prop: the scale and the mirroring that its children have in its place.
const SIZING := &"stickstage_sizing"
## Metadata of a prop in an exported level: its scale there.
const SIZE := &"stickstage_size"


## The prop transform that puts an anchor on `target`, with its +X along the target's. It is what
## `stickstage anchor solve` prints. With `mirror` it is for art that is mirrored left to right.
static func solve(
	anchor: Transform2D, target: Transform2D, scale := Vector2.ONE, mirror := false
) -> Transform2D:
	var place := anchor.origin
	var angle := anchor.get_rotation()
	if mirror:
		place.x = -place.x
		angle = PI - angle
	var turn := target.get_rotation() - angle
	var x_axis := Vector2.RIGHT.rotated(turn) * maxf(absf(scale.x), MIN_SCALE)
	var y_axis := Vector2.DOWN.rotated(turn) * maxf(absf(scale.y), MIN_SCALE)
	return Transform2D(x_axis, y_axis, target.origin - x_axis * place.x - y_axis * place.y)


## Makes the prop a child of `holder`, with the anchor on it. It neither falls nor collides then.
## Returns false, and changes nothing, if the prop has no such anchor.
static func attach(
	prop: RigidBody2D, anchor_id: String, holder: Node2D, scale := Vector2.ONE, mirror := false
) -> bool:
	var anchor := _anchor(prop, anchor_id)
	if anchor == null:
		push_error('%s has no anchor "%s"' % [prop.name, anchor_id])
		return false
	var size: Vector2 = prop.get_meta(SIZE, Vector2.ONE)
	var unsized := _sizing(prop).affine_inverse() * anchor.transform
	var placed := solve(unsized, Transform2D.IDENTITY, scale * size, mirror)
	if mirror:
		placed.x = -placed.x
	var z_index: int = anchor.get_meta(&"z_index_offset", 0)
	_when_safe(hold.bind(prop, holder, placed, z_index))
	return true


## Lets the prop fall from where it is, as a child of `world`. It keeps its size and its mirroring.
static func detach(prop: RigidBody2D, world: Node) -> void:
	_when_safe(_release.bind(prop, world))


## Like attach(), at once and with a transform of your own.
static func hold(prop: RigidBody2D, holder: Node2D, placed: Transform2D, z_index := 0) -> void:
	if not prop.has_meta(FREE):
		var free := {}
		for key: StringName in [&"name", &"collision_layer", &"collision_mask", &"z_index"]:
			free[key] = prop.get(key)
		prop.set_meta(FREE, free)
	prop.collision_layer = 0
	prop.collision_mask = 0
	prop.freeze = true
	_set_sizing(prop, Transform2D.IDENTITY)
	_move(prop, holder)
	prop.transform = placed
	prop.z_index = z_index


## Passes a body's scale and mirroring on to its children. Godot takes them from a free body.
static func keep_size(prop: RigidBody2D) -> void:
	var placed := prop.global_transform
	var rigid := Transform2D(placed.y.angle() - PI / 2.0, placed.origin)
	_set_sizing(prop, rigid.affine_inverse() * placed * _sizing(prop))
	prop.global_transform = rigid


static func _anchor(prop: Node, anchor_id: String) -> Marker2D:
	for child in prop.get_children():
		if child is Marker2D and child.name == anchor_id and child.has_meta(&"role"):
			return child as Marker2D
	return null


static func _when_safe(change: Callable) -> void:
	if Engine.is_in_physics_frame():
		change.call_deferred()
	else:
		change.call()


static func _release(prop: RigidBody2D, world: Node) -> void:
	var placed := prop.global_transform
	_move(prop, world)
	prop.global_transform = placed
	keep_size(prop)
	prop.force_update_transform()
	var free: Dictionary = prop.get_meta(FREE, {})
	for key: StringName in free:
		prop.set(key, free[key])
	prop.remove_meta(FREE)
	prop.freeze = false


static func _sizing(prop: Node) -> Transform2D:
	return prop.get_meta(SIZING, Transform2D.IDENTITY)


static func _set_sizing(prop: RigidBody2D, sizing: Transform2D) -> void:
	var change := sizing * _sizing(prop).affine_inverse()
	if change.is_equal_approx(Transform2D.IDENTITY):
		return
	for child in prop.get_children():
		var part := child as Node2D
		if part != null:
			part.transform = change * part.transform
	var area := absf(change.determinant())
	prop.mass *= area
	prop.inertia *= area * area
	prop.set_meta(SIZING, sizing)


static func _move(node: Node, parent: Node) -> void:
	if node.get_parent() == parent:
		return
	# Among others of its name it gets a number, and not a name that Godot makes up.
	var own_name := node.name
	if node.get_parent() == null:
		parent.add_child(node, true)
	else:
		# An area that hears of its return to the tree would signal `body_entered` once more.
		node.set_block_signals(true)
		node.reparent(parent, false)
		node.set_block_signals(false)
	node.name = own_name
