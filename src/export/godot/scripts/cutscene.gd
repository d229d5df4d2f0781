extends Node2D
## A cutscene from stickstage. Call play(), or play the animation "run".

## Something has happened. It has the keys that `stickstage simulate --format json` prints.
signal stage_event(event: Dictionary)
## The cutscene is over, and the camera from before it is current again.
signal finished

## The picture that the shots were composed for. All of it is shown, in a window of any size.
@export var frame_size := Vector2.ONE
## The animation sets this to the camera's zoom for that picture.
@export var zoom := Vector2.ONE
## The animation sets this to the time of the scene, in sixtieths of a second.
@export var tick := 0.0

var _next_event := 0
var _earlier_camera: Camera2D
var _is_over := false
var _is_skipping := false

@onready var _camera: Camera2D = $Camera2D
@onready var _player: AnimationPlayer = $AnimationPlayer
## Cards, captions and fades, if there are any.
@onready var _titles: CanvasLayer = get_node_or_null(^"Titles")


func _ready() -> void:
	_player.animation_started.connect(_on_started)
	_player.mixer_applied.connect(_on_frame)
	_player.animation_finished.connect(_on_finished)
	get_viewport().size_changed.connect(_fit_camera)
	_fit_camera()
	if get_tree().current_scene == self:
		play()


func _exit_tree() -> void:
	_give_camera_back()


## Starts, or goes on if it is playing.
func play() -> void:
	if not is_node_ready():
		await ready
	_is_over = false
	_player.play(&"run")


## Jumps to the end, unless it is over. The events that are still to come are all signalled.
func skip() -> void:
	if _is_over or _is_skipping:
		return
	_is_skipping = true
	# A handler of stage_event may be calling, from within the player's own step.
	_play_to_end.call_deferred()


func _play_to_end() -> void:
	if not _is_over and is_inside_tree():
		play()
		_player.advance(_player.current_animation_length + 1.0)
	_is_skipping = false


func _on_started(_animation: StringName) -> void:
	_is_over = false
	if _player.current_animation_position == 0.0:
		_next_event = 0
	if _titles:
		_titles.show()
	if not _camera.is_current():
		_earlier_camera = get_viewport().get_camera_2d()
		_camera.enabled = true
		_camera.make_current()


func _on_frame() -> void:
	_fit_camera()
	var events: Array = get_meta(&"events")
	# The animation's clock may be a little short of a whole tick.
	var now := tick + 0.25
	while _next_event > 0 and events[_next_event - 1]["tick"] > now:
		_next_event -= 1
	while _next_event < events.size() and events[_next_event]["tick"] <= now:
		var event: Dictionary = events[_next_event]
		_next_event += 1
		stage_event.emit(event.duplicate(true))


func _on_finished(_animation: StringName) -> void:
	_is_over = true
	_on_frame()
	if get_tree().current_scene != self:
		_give_camera_back()
	finished.emit()


func _give_camera_back() -> void:
	if is_instance_valid(_earlier_camera) and _earlier_camera.is_inside_tree():
		_earlier_camera.make_current()
	_earlier_camera = null
	_camera.enabled = false
	if _titles:
		_titles.hide()


func _fit_camera() -> void:
	if is_inside_tree():
		var room := get_viewport_rect().size / frame_size
		var fit := maxf(minf(room.x, room.y), 0.001)
		_camera.zoom = zoom * fit
		if _titles:
			_titles.scale = Vector2.ONE * fit
			_titles.offset = (get_viewport_rect().size - frame_size * fit) / 2.0
