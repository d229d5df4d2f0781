//! The schemas of scenes and edit lists.

use serde_json::{Value, json};

use super::parts::{
    FIXED, PASSABLE, color, described, flag, list, number, object, point, tagged, text, version, with, words,
};
use crate::base::words::Keyword;
use crate::model::builtin::Builtin;
use crate::model::clip::BundledClip;
use crate::model::prop::Material;
use crate::model::rig::Facing;
use crate::model::scene::edits::OpKind;
use crate::model::scene::scenery::{Depth, PARALLAXES};
use crate::model::scene::shots::{AUTO, LONGEST_MOVE, ZOOMS};
use crate::model::scene::time::{self, MAX_TICKS};
use crate::model::scene::{
    ActionKind, EventKind, ObjectRole, Parameter, ParameterKind, Posture, Reason, Stance, Template,
    TriggerKind,
};

const ON: &str = "The ID of a prop or of terrain that it starts on top of";

fn defined(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn seconds(description: &str) -> Value {
    number(description, [0.0, time::seconds(MAX_TICKS)])
}

fn scene_time(description: &str) -> Value {
    json!({"description": description, "anyOf": [seconds("Seconds"), text("As 00:04.25")]})
}

fn definitions() -> Value {
    let kind = || words::<ActionKind>("What to do");
    let action = object(&["type"], json!({"type": kind(), "at": scene_time("It starts no earlier")}));
    let action = tagged("type", action, parameters);
    let in_rule =
        object(&["type", "target_id"], json!({"type": kind(), "target_id": text("The stickman who acts")}));
    let in_rule = tagged("type", in_rule, |kind| object(&[], json!({"params": parameters(kind)})));
    let rule = json!({
        "id": text("Unique among the rules"),
        "once": {"description": "Whether it fires only once a run", "type": "boolean"},
        "trigger": trigger(),
        "actions": list(in_rule),
    });
    json!({"definitions": {"action": action, "rule": object(&["id", "trigger"], rule)}})
}

fn trigger() -> Value {
    let trigger = object(
        &["type"],
        json!({"type": words::<TriggerKind>("The event"), "source_id": text("Whom it happens to. Left out, anyone")}),
    );
    tagged("type", trigger, |kind: TriggerKind| keyed(kind.filter_key(), &[]))
}

fn parameters(kind: ActionKind) -> Value {
    let required: Vec<_> = kind.parameters().iter().filter(|it| it.is_required).map(|it| it.key).collect();
    let schema = object(&required, kind.parameters().iter().map(|it| (it.key, parameter(it))).collect());
    match kind.alternatives() {
        Some(keys) => with(schema, json!({"oneOf": keys.map(|key| json!({"required": [key]}))})),
        None => schema,
    }
}

fn parameter(parameter: &Parameter) -> Value {
    let description = parameter.description;
    match parameter.kind {
        ParameterKind::Place => point(description),
        ParameterKind::Seconds { .. } if parameter.may_be_auto => {
            json!({"description": "Seconds, or \"auto\" to fit the text", "anyOf": [seconds(description), {"const": AUTO}]})
        }
        ParameterKind::Seconds { .. } => seconds(description),
        ParameterKind::Text | ParameterKind::Object(_) | ParameterKind::Anchor(_) => text(description),
        ParameterKind::Share => number(description, [0.0, 1.0]),
        ParameterKind::Clip => with(text(description), json!({"examples": BundledClip::NAMES})),
        ParameterKind::Trigger => described(trigger(), description),
        ParameterKind::Flag => json!({"description": description, "type": "boolean"}),
        ParameterKind::Word(words) => json!({"description": description, "enum": words}),
        ParameterKind::Visual => {
            let styles = json!({"examples": ["standard", "yell", "thought", "whisper"]});
            let properties = json!({
                "bubble_style": with(text("A style of the theme"), styles),
                "font_preset": text("A font of the theme"),
                "size_preset": text("A size of the theme"),
                "color": color(),
            });
            described(object(&[], properties), description)
        }
    }
}

/// An object with these keys of a mount, a trigger or an edit.
fn keyed(keys: &[&str], required: &[&str]) -> Value {
    let index = |description| json!({"description": description, "type": "integer", "minimum": 0});
    let property = |key: &str| match key {
        "prop_id" => text("A prop's ID"),
        "anchor" => text("An anchor's ID"),
        "position" => point("Only this waypoint"),
        "action_type" => words::<ActionKind>("Only this kind of action"),
        "target_id" => text("Only this other object"),
        "actor" => text("A stickman's ID"),
        "index" | "to" => index("A place in the queue, from 0"),
        "action" | "rule" => defined(key),
        "rule_id" => text("A rule's ID"),
        "occurrence" => index("Which of several rules with that ID, from 0"),
        _ => unreachable!("{key} has no schema"),
    };
    let required: Vec<_> = keys.iter().copied().filter(|key| required.contains(key)).collect();
    object(&required, keys.iter().map(|key| (*key, property(key))).collect())
}

fn placed(role: ObjectRole) -> Value {
    match role {
        ObjectRole::Terrain => object(&["template"], json!({"template": words::<Template>("Its shape")})),
        ObjectRole::Area => object(&["size"], json!({"size": point("Width and height")})),
        ObjectRole::Prop => {
            let builtins: Vec<_> = Builtin::ALL.iter().map(|builtin| builtin.name()).collect();
            let properties = json!({
                "asset_id": with(text("A built-in prop, or the path of a .prop file"), json!({"examples": builtins})),
                "material_preset": words::<Material>("Instead of the prop's own"),
                "fixed": flag(FIXED),
                "passable": flag(PASSABLE),
                "on": text(ON),
                "mounted_on": described(keyed(&["prop_id", "anchor"], &["prop_id"]), "Fixes it to another prop's mount anchor"),
            });
            object(&[], properties)
        }
        ObjectRole::Stickman => {
            let properties = json!({
                "asset_id": text("The path of a .stk file"),
                "facing": words::<Facing>("Which way it looks"),
                "stance": words::<Stance>("How it starts. With `on`, it sits or lies on that"),
                "holding": described(parameters(ActionKind::Equip), "What it starts with"),
                "on": text(ON),
                "action_queue": list(defined("action")),
            });
            object(&[], properties)
        }
    }
}

fn expectation() -> Value {
    let pattern = |description| {
        let properties = json!({
            "type": words::<EventKind>("The event"),
            "source_id": text("Whom it happens to"),
            "target_id": text("The other object"),
            "action_type": words::<ActionKind>("Only this kind of action"),
            "position": point("Only this waypoint"),
            "rule_id": text("Only this rule"),
            "reason": words::<Reason>("Only for this reason"),
            "actor_id": text("The stickman who wields the prop"),
            "anchor": text("Only with this anchor"),
        });
        described(object(&["type"], properties), description)
    };
    let properties = json!({
        "event": pattern("What must happen"),
        "never": pattern("What must not happen"),
        "before": scene_time("No later than this"),
        "after": scene_time("No earlier than this"),
        "count": {"description": "Exactly this often", "type": "integer", "minimum": 0},
        "object": text("The object to look at"),
        "at": scene_time("When to look. Left out, at rest"),
        "posture": words::<Posture>("A stickman's posture"),
        "stance": words::<Stance>("A stickman's stance"),
        "facing": words::<Facing>("Which way a stickman looks"),
        "near": point("Where it is"),
        "within": {"description": "Pixels from there", "type": "number", "minimum": 0},
        "inside": text("An area's ID"),
        "holding": {"description": "A prop's ID, or null for nothing", "type": ["string", "null"]},
    });
    object(&[], properties)
}

fn shot() -> Value {
    let properties = json!({
        "at": scene_time("When it begins"),
        "follow": {"description": "Objects' IDs, or \"auto\"", "anyOf": [text("An ID"), list(text("An ID"))]},
        "position": point("The middle of the picture"),
        "zoom": number("At 1, the picture is 720 px high", [*ZOOMS.start(), *ZOOMS.end()]),
        "move": number("Seconds that the move takes. 0 is a cut", [0.0, LONGEST_MOVE]),
    });
    with(object(&[], properties), json!({"oneOf": [{"required": ["follow"]}, {"required": ["position"]}]}))
}

fn decoration() -> Value {
    let properties = json!({
        "asset_id": text("A built-in prop, or the path of a .prop file"),
        "position": point("Where it is when the camera is centred on it"),
        "rotation_deg": {"description": "Clockwise", "type": "number"},
        "scale": point("Negative mirrors"),
        "layer": words::<Depth>("Behind the scene, or in front of it"),
        "parallax": number("How fast it passes: 1 with the scene", [*PARALLAXES.start(), *PARALLAXES.end()]),
    });
    object(&["asset_id", "position"], properties)
}

pub(super) fn scene() -> Value {
    let common = json!({
        "id": text("Unique among the objects"),
        "type": words::<ObjectRole>("What it is"),
        "position": with(point("A stickman's feet, a prop's origin, or a centre"), json!({"required": ["x"]})),
        "rotation_deg": {"description": "Clockwise", "type": "number"},
        "scale": point("Negative mirrors"),
        "metadata": {"description": "Your own data"},
    });
    let whole_position = object(&["position"], json!({"position": {"required": ["x", "y"]}}));
    let has_a_place = json!({"if": {"required": ["on"]}, "else": whole_position});
    let properties = json!({
        "version": version(),
        "scene_name": text("The name that people see"),
        "lively": {"description": "Whether figures are drawn breathing and gesturing", "type": "boolean", "default": true},
        "camera": {"description": "What recordings show", "anyOf": [{"const": AUTO}, list(shot())]},
        "sky": {"anyOf": [color(), object(&["top", "bottom"], json!({"top": color(), "bottom": color()}))]},
        "scenery": list(decoration()),
        "shadows": {"description": "Whether things cast shadows on the ground", "type": "boolean"},
        "impact_marks": {"description": "Whether each impact is marked with a star", "type": "boolean"},
        "objects": list(tagged("type", with(object(&["id", "type"], common), has_a_place), placed)),
        "rules": list(defined("rule")),
        "expect": list(expectation()),
    });
    with(object(&["version"], properties), definitions())
}

/// The keys of one kind of edit.
fn operands(op: OpKind) -> Value {
    let all_required = |keys: &[&str]| keyed(keys, keys);
    match op {
        OpKind::Append => all_required(&["actor", "action"]),
        OpKind::Insert | OpKind::Replace => all_required(&["actor", "index", "action"]),
        OpKind::Move => all_required(&["actor", "index", "to"]),
        OpKind::Remove => all_required(&["actor", "index"]),
        OpKind::Clear => all_required(&["actor"]),
        OpKind::AddRule => all_required(&["rule"]),
        OpKind::ReplaceRule => keyed(&["rule", "rule_id", "occurrence"], &["rule"]),
        OpKind::RemoveRule => keyed(&["rule_id", "occurrence"], &["rule_id"]),
    }
}

pub(super) fn edits() -> Value {
    let common = json!({"at": scene_time("Scene time"), "op": words::<OpKind>("The change")});
    let edit = tagged("op", object(&["at", "op"], common), operands);
    with(list(edit), definitions())
}
