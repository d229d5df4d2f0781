//! What the editor calls each action, trigger, effect and joint, and the parameters of actions.

use crate::model::scene::{Action, ActionKind, EffectKind, JointKind, Pace, TriggerKind};

/// Characters of a speech, beyond which there is never room to show more.
const MAX_CAPTION_CHARS: usize = 200;

/// A line of a menu, and the key that picks it.
pub(super) struct MenuLine {
    pub shortcut: char,
    pub label: &'static str,
}

pub(super) fn action_line(kind: ActionKind) -> MenuLine {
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
    MenuLine { shortcut, label }
}

/// Its label follows the name of whoever sets it off.
pub(super) fn trigger_line(kind: TriggerKind) -> MenuLine {
    let (shortcut, label) = match kind {
        TriggerKind::Arrived => ('a', "arrives"),
        TriggerKind::ActionFinished => ('f', "finishes an action"),
        TriggerKind::ActionStarted => ('n', "starts an action"),
        TriggerKind::SpeechFinished => ('s', "finishes speaking"),
        TriggerKind::EnteredArea => ('e', "enters an area"),
        TriggerKind::Collided => ('c', "collides"),
        TriggerKind::EmitterHit => ('b', "hits with a beam or spray"),
        TriggerKind::Fired => ('h', "fires a shot"),
        TriggerKind::JointBroken => ('B', "breaks (a joint)"),
        TriggerKind::Time => ('T', "the time comes"),
        TriggerKind::Parried => ('y', "parries a blow"),
        TriggerKind::Impact => ('i', "hits with a blow"),
        TriggerKind::Equipped => ('t', "takes a prop"),
        TriggerKind::Released => ('r', "lets go of a prop"),
        TriggerKind::Landed => ('l', "lands"),
        TriggerKind::Blocked => ('o', "is blocked"),
        TriggerKind::ActionFailed => ('x', "fails at an action"),
        TriggerKind::FellOut => ('w', "falls out of the world"),
    };
    MenuLine { shortcut, label }
}

pub(super) fn effect_line(kind: EffectKind) -> MenuLine {
    let (shortcut, label) = match kind {
        EffectKind::Release => ('r', "Release a joint or a fixed prop"),
        EffectKind::Push => ('p', "Push a prop"),
        EffectKind::Motor => ('m', "Drive a hinge or a slider"),
        EffectKind::Show => ('s', "Show a prop"),
        EffectKind::Hide => ('h', "Hide a prop"),
        EffectKind::Use => ('f', "Fire a prop's emitter"),
    };
    MenuLine { shortcut, label }
}

pub(super) fn joint_line(kind: JointKind) -> MenuLine {
    let (shortcut, label) = match kind {
        JointKind::Hinge => ('h', "Add a hinge"),
        JointKind::Weld => ('w', "Add a weld"),
        JointKind::Slider => ('l', "Add a slider"),
        JointKind::Rope => ('r', "Add a rope"),
        JointKind::Spring => ('s', "Add a spring"),
    };
    MenuLine { shortcut, label }
}

/// An action in as few words as its bar in a lane has room for.
pub(super) fn caption(action: &Action) -> String {
    match action {
        Action::Speak(speech) => {
            format!("\"{}\"", speech.text.chars().take(MAX_CAPTION_CHARS).collect::<String>())
        }
        Action::WalkTo(walk) if walk.pace == Some(Pace::Run) => "run".into(),
        Action::WalkTo(_) => "walk".into(),
        Action::GoTo(go) if go.object.is_none() => "go".into(),
        Action::Jump(_) => "jump".into(),
        Action::Play(play) => play.clip.title().into(),
        _ => action.to_string(),
    }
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
