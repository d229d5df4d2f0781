# An editor plugin that opens each scene, scrubs its animation, and saves it again.
@tool
extends EditorPlugin


func _enter_tree() -> void:
	_run.call_deferred()


func _run() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	for path in OS.get_cmdline_user_args():
		EditorInterface.open_scene_from_path(path)
		for frame in 5:
			await get_tree().process_frame
		var scene := EditorInterface.get_edited_scene_root()
		var player: AnimationPlayer = scene.get_node_or_null("AnimationPlayer")
		if player != null:
			var hip: Node2D = scene.find_child("Hip")
			var before := hip.global_position
			player.assigned_animation = &"run"
			player.seek(player.current_animation_length / 3.0, true)
			print("scrubbed ", path, ": ", hip.global_position != before)
			await get_tree().process_frame
		EditorInterface.save_scene_as(path, false)
	get_tree().quit()
