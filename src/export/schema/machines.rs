//! The schemas of joints, of how a prop enters a scene, and of what rules do to things.

use serde_json::{Value, json};

use super::parts::{
    amounts, case, described, flag, number, object, one_of, point, tagged, text, with, words,
};
use super::text_kind::TextKind;
use crate::base::words::Keyword;
use crate::json::limits;
use crate::model::prop::Quality;
use crate::model::scene::{EffectKind, JointKind, MAX_FORCE, MAX_SPEED, ObjectRole};

fn speed(description: &str) -> Value {
    number(description, [-MAX_SPEED, MAX_SPEED])
}

fn force(description: &str) -> Value {
    number(description, [0.0, MAX_FORCE])
}

/// The keys that only a prop in a scene has, besides those that it shares with its file.
pub(super) fn prop_keys() -> Value {
    let entrance = json!({
        "velocity": point("Pixels a second that it starts moving at"),
        "spin": speed("Degrees a second that it starts turning at, clockwise"),
        "hidden": flag("Whether it is out of the scene until a rule shows it", false),
    });
    with(amounts(Quality::range), entrance)
}

fn end(description: &str) -> Value {
    let properties = json!({
        "object_id": TextKind::Object(vec![ObjectRole::Prop, ObjectRole::Terrain]).schema("What it is on"),
        "anchor": TextKind::Anchor(None).schema("An anchor of that prop. Left out, its origin"),
        "offset": point("From there, in the prop's own pixels"),
        "position": point("A fixed place"),
    });
    described(with(object(&[], properties), one_of(&["object_id", "position"])), description)
}

pub(super) fn joint() -> Value {
    let common = json!({
        "id": text("Unique among the joints and the objects"),
        "type": words::<JointKind>("What it is"),
        "a": end("The end that moves"),
        "b": end("The end that it is measured from"),
        "break_force": force("It breaks when it is pulled harder. A mass of 1 weighs 980"),
    });
    let any = |description| number(description, [-limits::COORDINATE, limits::COORDINATE]);
    let motor =
        json!({"speed": speed("Degrees or pixels a second"), "strength": force("Its most torque or force")});
    let particular = json!({
        "limits": described(object(&[], json!({"min": any("The least"), "max": any("The most")})), "Degrees or pixels from where it starts"),
        "motor": described(object(&["speed"], motor), "What drives it"),
        "axis_deg": {"description": "The way that it slides. Left out, from `b` to `a`", "type": "number"},
        "length": number("Pixels. Left out, as far as its ends start apart", [0.0, limits::COORDINATE]),
        "stiffness": force("Force for each pixel of stretch. Left out, its load stretches it by a quarter"),
    });
    tagged("type", object(&["id", "type", "a", "b"], common), |kind: JointKind| {
        object(&[], kind.keys().iter().map(|key| (*key, particular[key].clone())).collect())
    })
}

/// Those that no stickman's action shares a word with.
fn own_effects() -> impl Iterator<Item = EffectKind> {
    EffectKind::ALL.iter().copied().filter(|kind| *kind != EffectKind::Use)
}

/// Adds what can be done to things to the words for stickmen's actions.
pub(super) fn with_effects(mut words: Value) -> Value {
    for kind in own_effects() {
        push(&mut words["enum"], json!(kind));
        push(&mut words["enumDescriptions"], json!(kind.meaning().trim_end_matches('.')));
    }
    words
}

pub(super) fn with_effect_cases(mut action: Value) -> Value {
    for kind in own_effects() {
        push(&mut action["allOf"], case("type", kind, effect(kind)));
    }
    action
}

fn push(list: &mut Value, item: Value) {
    if let Some(items) = list.as_array_mut() {
        items.push(item);
    }
}

/// The `target_id` and the `params` of a rule's action on a thing.
fn effect(kind: EffectKind) -> Value {
    let prop = || TextKind::Object(vec![ObjectRole::Prop]).schema("The prop");
    let target = match kind {
        EffectKind::Motor => TextKind::Joint.schema("The hinge or slider"),
        EffectKind::Release => TextKind::Joint.schema("The joint, or a fixed prop"),
        EffectKind::Show | EffectKind::Hide => {
            TextKind::Object(kind.targets().into()).schema("The prop or the stickman")
        }
        _ => prop(),
    };
    let all = json!({
        "velocity": point("Pixels a second to add"),
        "spin": speed("Degrees a second to add"),
        "speed": speed("Degrees or pixels a second. 0 holds it still"),
    });
    let params = object(&[], kind.keys().iter().map(|key| (*key, all[key].clone())).collect());
    object(&[], json!({"target_id": target, "params": described(params, "What it takes")}))
}
