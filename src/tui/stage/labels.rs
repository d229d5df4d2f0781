//! What the editor calls each action and its parameters.

use crate::model::scene::ActionKind;

/// An action's line in the menu.
pub(super) struct ActionChoice {
    pub shortcut: char,
    pub label: &'static str,
}

pub(super) fn action_choice(kind: ActionKind) -> ActionChoice {
    let (shortcut, label) = match kind {
        ActionKind::WalkTo => ('w', "Walk to"),
        ActionKind::Speak => ('s', "Speak"),
        ActionKind::Wait => ('t', "Wait"),
        ActionKind::Ragdoll => ('r', "Ragdoll"),
        ActionKind::Recover => ('u', "Recover (get up)"),
        ActionKind::Equip => ('e', "Equip a prop"),
        ActionKind::Drop => ('d', "Drop it"),
        ActionKind::Throw => ('h', "Throw it"),
        ActionKind::Aim => ('a', "Aim it"),
        ActionKind::Use => ('f', "Use (fire) it"),
        ActionKind::Swing => ('g', "Swing it"),
        ActionKind::Give => ('v', "Give it"),
        ActionKind::GoTo => ('o', "Go to (by any route)"),
        ActionKind::Jump => ('m', "Jump"),
        ActionKind::Face => ('c', "Face"),
        ActionKind::Play => ('p', "Play a clip"),
        ActionKind::WaitFor => ('n', "Wait for an event"),
        ActionKind::Catch => ('z', "Catch a prop"),
        ActionKind::Sit => ('i', "Sit"),
        ActionKind::Lie => ('L', "Lie down"),
        ActionKind::Crouch => ('C', "Crouch"),
        ActionKind::Stand => ('S', "Stand up"),
        ActionKind::Put => ('P', "Put it down"),
        ActionKind::Block => ('b', "Block an attack"),
        ActionKind::Dodge => ('D', "Dodge an attack"),
        ActionKind::Emote => ('E', "Emote (change mood)"),
    };
    ActionChoice { shortcut, label }
}

/// The label of a parameter's field in a form.
pub(super) fn parameter_label(key: &'static str) -> &'static str {
    match key {
        "target" => "Target",
        "text" => "Text",
        "visual" => "Bubble",
        "stop_current" => "Speak",
        "background" => "Next",
        "prop_id" => "Prop",
        "hand" => "Hand",
        "grip" => "Grip",
        "anchor" => "Emitter",
        "pace" => "Pace",
        "facing" => "Facing",
        "object_id" => "Object",
        "strength" => "Strength",
        "clip" => "Clip",
        "duration" => "Seconds",
        "to_id" => "To",
        "event" => "Event",
        "audio" => "Audio",
        "mood" => "Mood",
        "part" => "Part",
        "arc" => "Arc",
        "style" => "Style",
        "timeout" => "Timeout",
        _ => key,
    }
}
