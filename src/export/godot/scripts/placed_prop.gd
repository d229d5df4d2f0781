extends RigidBody2D
## A prop that starts carried, scaled or mirrored. Godot's physics would undo each of those.

@export var helper: Script
## The marker that carries it, if one does.
@export var holder: NodePath
## Its transform under that marker.
@export var held_at := Transform2D.IDENTITY
@export var held_z_index := 0


func _ready() -> void:
	if holder.is_empty():
		helper.call(&"keep_size", self)
	else:
		Callable(helper, &"hold").call_deferred(self, get_node(holder), held_at, held_z_index)
