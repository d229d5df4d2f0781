# Exported by stickstage
#
# Attaches an exported prop to a node by one of its anchors:
#
#     const Attach = preload("stickstage_attach.gd")
#     Attach.attach($Sword, "primary_grip", $Hand)

const MIN_SCALE = 0.0001


# The prop transform that puts an anchor on `target`, with its +X along the target's.
# It is what `stickstage anchor solve` prints.
# With `mirror` it is for art that is mirrored left to right.
static func solve(
	anchor: Transform2D, target: Transform2D, scale := Vector2.ONE, mirror := false
) -> Transform2D:
	var place := anchor.origin
	var angle := anchor.get_rotation()
	if mirror:
		place.x = -place.x
		angle = PI - angle
	var turn := target.get_rotation() - angle
	var x_axis: Vector2 = Vector2.RIGHT.rotated(turn) * max(abs(scale.x), MIN_SCALE)
	var y_axis: Vector2 = Vector2.DOWN.rotated(turn) * max(abs(scale.y), MIN_SCALE)
	return Transform2D(x_axis, y_axis, target.origin - x_axis * place.x - y_axis * place.y)


# Makes the prop a child of `holder`, with the anchor on it, and stops it from falling.
# Returns false, and changes nothing, if the prop has no such anchor.
static func attach(
	prop: RigidBody2D, anchor_id: String, holder: Node2D, scale := Vector2.ONE, mirror := false
) -> bool:
	var anchor := prop.get_node_or_null(anchor_id) as Node2D
	if anchor == null:
		push_error('%s has no anchor "%s"' % [prop.name, anchor_id])
		return false
	var placed := solve(anchor.transform, Transform2D.IDENTITY, scale, mirror)
	if mirror:
		placed.x = -placed.x
	prop.mode = RigidBody2D.MODE_KINEMATIC
	_move(prop, holder)
	prop.transform = placed
	return true


# Lets the prop fall from where it is, as a child of `world`.
# Godot gives a free body its own size again.
static func detach(prop: RigidBody2D, world: Node) -> void:
	var placed := prop.global_transform
	_move(prop, world)
	prop.global_transform = placed
	prop.mode = RigidBody2D.MODE_RIGID


static func _move(node: Node, parent: Node) -> void:
	if node.get_parent() != null:
		node.get_parent().remove_child(node)
	parent.add_child(node)
