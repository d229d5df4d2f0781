//! The schemas of scenes and edit lists.

use serde_json::{Value, json};

use super::costume;
use super::machines;
use super::parts::{
    FIXED, PASSABLE, color_of, described, flag, list, number, object, one_of, or, point, switch, tagged,
    text, version, voice, with, words, words_meaning,
};
use super::text_kind::TextKind;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::model::builtin::Builtin;
use crate::model::clip::BundledClip;
use crate::model::prop::{Material, Role};
use crate::model::rig::{Facing, Mood};
use crate::model::scene::edits::OpKind;
use crate::model::scene::expectation::{DEFAULT_WITHIN, EVENT_KEYS, NEVER_KEYS, OBJECT_KEYS};
use crate::model::scene::presentation::{FADE_TICKS, FadeTarget, FrameShape, TITLE_TICKS, TitleKind};
use crate::model::scene::scenery::{Depth, PARALLAXES};
use crate::model::scene::shots::{AUTO, LONGEST_MOVE, SHAKES, SPEEDS, ShotSize, ZOOMS};
use crate::model::scene::sound::VOLUMES;
use crate::model::scene::time::{self, MAX_TICKS};
use crate::model::scene::{
    ActionKind, EventKind, ObjectRole, Parameter, ParameterKind, Posture, Reason, Stance, Template,
    TriggerKind,
};
use crate::model::sound::NamedSound;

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

fn object_id(description: &str, types: &[ObjectRole]) -> Value {
    TextKind::Object(types.into()).schema(description)
}

fn prop_asset() -> Value {
    let path = TextKind::File(FileKind::Prop).schema("A built-in prop, or the path of a .prop file");
    with(path, json!({"examples": Builtin::NAMES}))
}

fn rotation() -> Value {
    json!({"description": "Degrees clockwise", "type": "number", "default": 0})
}

fn scale() -> Value {
    or(point("How much larger it is. Negative mirrors"), json!({"x": 1, "y": 1}))
}

fn definitions() -> Value {
    let kind = || words::<ActionKind>("What to do");
    let id = || text("A name for it, which its events have as `action_id`");
    let action =
        object(&["type"], json!({"type": kind(), "id": id(), "at": scene_time("It starts no earlier")}));
    let action = tagged("type", action, parameters);
    let by_figure =
        |kind| object(&[], json!({"params": described(parameters(kind), "The action's parameters")}));
    let actors = [ObjectRole::Stickman, ObjectRole::Prop];
    let any_kind = machines::with_effects(kind());
    let in_rule = object(
        &["type", "target_id"],
        json!({"type": any_kind, "id": id(), "target_id": object_id("The stickman who acts, or the thing that is acted on", &actors)}),
    );
    let in_rule = machines::with_effect_cases(tagged("type", in_rule, by_figure));
    let rule = json!({
        "id": text("Unique among the rules"),
        "once": flag("Whether it fires only once a run", false),
        "trigger": described(trigger(), "The event that sets it off"),
        "actions": described(list(in_rule), "What is done then"),
    });
    json!({"definitions": {"action": action, "rule": object(&["id", "trigger"], rule)}})
}

fn trigger() -> Value {
    let trigger = object(&["type"], json!({"type": words::<TriggerKind>("The event")}));
    tagged("type", trigger, |kind: TriggerKind| filters(kind.event_kind(), kind.filter_keys()))
}

/// The keys that narrow an event.
fn filters(event: Option<EventKind>, keys: &[&str]) -> Value {
    let roles = event.map(EventKind::roles).unwrap_or_default();
    let filter = |key: &str| match key {
        "source_id" if event == Some(EventKind::JointBroken) => {
            TextKind::Joint.schema("The joint. Left out, any")
        }
        "source_id" => object_id("Whom it happens to. Left out, anyone", roles.sources),
        "target_id" => object_id("Only with this other object", roles.targets),
        "actor_id" => object_id("The stickman who wields the prop", &[ObjectRole::Stickman]),
        "position" => point("Only this waypoint"),
        "at" => scene_time("The time"),
        "action_type" => words::<ActionKind>("Only this kind of action"),
        "action_id" => text("Only the action with this `id`"),
        "reason" => words::<Reason>("Only for this reason"),
        "rule_id" => TextKind::Rule.schema("Only this rule"),
        "anchor" => TextKind::Anchor(None).schema("Only with this anchor"),
        _ => unreachable!("{key} has no schema"),
    };
    object(&[], ["source_id"].iter().chain(keys).map(|key| (*key, filter(key))).collect())
}

fn parameters(kind: ActionKind) -> Value {
    let required: Vec<_> = kind.parameters().iter().filter(|it| it.is_required).map(|it| it.key).collect();
    let schema = object(&required, kind.parameters().iter().map(|it| (it.key, parameter(it))).collect());
    match kind.alternatives() {
        Some(keys) => with(schema, one_of(&keys)),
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
        ParameterKind::Seconds { default: None } => seconds(description),
        ParameterKind::Seconds { default: Some(default) } => or(seconds(description), default),
        ParameterKind::Text => text(description),
        ParameterKind::Object(types) => object_id(description, types),
        ParameterKind::Anchor(role) => TextKind::Anchor(Some(role)).schema(description),
        ParameterKind::Share => number(description, [0.0, 1.0]),
        ParameterKind::Clip => {
            with(TextKind::File(FileKind::Clip).schema(description), json!({"examples": BundledClip::NAMES}))
        }
        ParameterKind::Audio => TextKind::Sound.schema(description),
        ParameterKind::Trigger => described(trigger(), description),
        ParameterKind::Flag => flag(description, false),
        ParameterKind::Word(words) => json!({"description": description, "enum": words}),
        ParameterKind::Visual => {
            let styles = json!({"examples": ["standard", "yell", "thought", "whisper"]});
            let properties = json!({
                "bubble_style": with(text("A style of the theme"), styles),
                "font_preset": text("A font of the theme"),
                "size_preset": text("A size of the theme"),
                "color": color_of("Its fill"),
            });
            described(object(&[], properties), description)
        }
    }
}

/// An object with these keys of a mount or an edit.
fn keyed(keys: &[&str], required: &[&str]) -> Value {
    let index = |description| json!({"description": description, "type": "integer", "minimum": 0});
    let property = |key: &str| match key {
        "prop_id" => object_id("A prop's ID", &[ObjectRole::Prop]),
        "anchor" => TextKind::Anchor(Some(Role::Mount)).schema("An anchor's ID. Left out, the first mount"),
        "actor" => object_id("A stickman's ID", &[ObjectRole::Stickman]),
        "index" | "to" => index("A place in the queue, from 0"),
        "action" | "rule" => defined(key),
        "rule_id" => TextKind::Rule.schema("A rule's ID"),
        "occurrence" => index("Which of several rules with that ID, from 0"),
        _ => unreachable!("{key} has no schema"),
    };
    let required: Vec<_> = keys.iter().copied().filter(|key| required.contains(key)).collect();
    object(&required, keys.iter().map(|key| (*key, property(key))).collect())
}

fn placed(role: ObjectRole) -> Value {
    match role {
        ObjectRole::Terrain => object(
            &["template"],
            json!({"template": words::<Template>("Its shape"), "color": color_of("A plain colour in place of earth and grass")}),
        ),
        ObjectRole::Area => object(&["size"], json!({"size": point("Width and height")})),
        ObjectRole::Prop => {
            let properties = json!({
                "asset_id": or(prop_asset(), Builtin::Crate),
                "material_preset": words::<Material>("Instead of the prop's own"),
                "color": color_of("In place of the main colour of its art"),
                "fixed": switch(FIXED),
                "passable": switch(PASSABLE),
                "on": object_id(ON, &[ObjectRole::Prop, ObjectRole::Terrain]),
                "mounted_on": described(keyed(&["prop_id", "anchor"], &["prop_id"]), "Fixes it to another prop's mount anchor"),
            });
            object(&[], with(properties, machines::prop_keys()))
        }
        ObjectRole::Stickman => {
            let properties = json!({
                "asset_id": TextKind::File(FileKind::Figure).schema("The path of a .stk file. Left out, the built-in figure"),
                "facing": or(words::<Facing>("Which way it looks"), Facing::default()),
                "color": color_of("Its lines, in place of its file's colour or the theme's"),
                "mood": words::<Mood>("The one that it starts in, in place of its file's"),
                "voice": voice(),
                "holding": described(parameters(ActionKind::Equip), "What it starts with"),
                "action_queue": described(list(defined("action")), "What it does, in order"),
                "on": object_id(ON, &[ObjectRole::Prop, ObjectRole::Terrain]),
                "hidden": flag("Whether it is out of sight until a rule shows it", false),
                "stance": or(words::<Stance>("How it starts. With `on`, it sits or lies on that"), Stance::Standing),
            });
            object(&[], with(properties, costume::keys()))
        }
    }
}

fn event_pattern(description: &str) -> Value {
    let meaning = |kind| TriggerKind::of(kind).map_or("", Keyword::meaning);
    let pattern = object(&["type"], json!({"type": words_meaning::<EventKind>("The event", meaning)}));
    described(tagged("type", pattern, |kind: EventKind| filters(Some(kind), kind.filter_keys())), description)
}

/// Its first key decides which others it may have.
fn expectation() -> Value {
    let nothing = json!({"type": "null"});
    let properties = json!({
        "event": event_pattern("What must happen"),
        "never": event_pattern("What must not happen"),
        "before": scene_time("No later than this"),
        "after": scene_time("No earlier than this"),
        "count": {"description": "Exactly this often", "type": "integer", "minimum": 0},
        "object": object_id("The object to look at", ObjectRole::ALL),
        "at": scene_time("When to look. Left out, at rest"),
        "when": described(trigger(), "It looks at the first such event, in place of `at`"),
        "on": object_id("What it rests, stands, sits or lies on", &[ObjectRole::Prop, ObjectRole::Terrain]),
        "posture": words::<Posture>("A stickman's posture"),
        "stance": words::<Stance>("A stickman's stance"),
        "facing": words::<Facing>("Which way a stickman looks"),
        "near": point("Where it is"),
        "within": {"description": "Pixels from there", "type": "number", "minimum": 0, "default": DEFAULT_WITHIN},
        "inside": object_id("An area's ID", &[ObjectRole::Area]),
        "holding": {"description": "A prop's ID, or null for nothing", "anyOf": [object_id("An ID", &[ObjectRole::Prop]), nothing]},
    });
    let having =
        |keys: &[&str]| object(&[], keys.iter().map(|key| (*key, properties[key].clone())).collect());
    let forms = [EVENT_KEYS, NEVER_KEYS, OBJECT_KEYS];
    let cases = forms.map(|keys| json!({"if": {"required": [keys[0]]}, "then": having(&keys[1..])}));
    let first_keys = forms.map(|keys| keys[0]);
    with(with(having(&first_keys), one_of(&first_keys)), json!({"allOf": cases}))
}

fn shot() -> Value {
    let id = || object_id("An ID", ObjectRole::ALL);
    let properties = json!({
        "follow": {"description": "Objects' IDs, or \"auto\"", "anyOf": [with(id(), json!({"examples": [AUTO]})), list(id())]},
        "position": point("The middle of the picture"),
        "framing": or(words::<ShotSize>("How much it shows"), ShotSize::default()),
        "zoom": number("At 1, the picture is 720 px high", [*ZOOMS.start(), *ZOOMS.end()]),
        "move": or(number("Seconds that the move takes. 0 is a cut", [0.0, LONGEST_MOVE]), 0),
        "shake": or(number("Pixels at 720p that the picture is knocked by as it begins", [*SHAKES.start(), *SHAKES.end()]), 0),
        "speed": or(number("Below 1 is slow motion, until the next shot", [*SPEEDS.start(), *SPEEDS.end()]), 1),
    });
    let has_a_purpose =
        ["follow", "position", "framing", "shake", "speed"].map(|key| json!({"required": [key]}));
    let exclusive = json!({"anyOf": [{"required": ["follow", "position"]}, {"required": ["at", "when"]}]});
    with(cued(&[], properties), json!({"anyOf": has_a_purpose, "not": exclusive}))
}

/// An object that begins at a time or on an event.
fn cued(required: &[&str], properties: Value) -> Value {
    let start = json!({
        "at": or(scene_time("When it begins"), 0),
        "when": described(trigger(), "It begins at the first such event, in place of `at`"),
        "delay": or(scene_time("Seconds from that event to its beginning"), 0),
    });
    with(object(required, with(start, properties)), json!({"not": {"required": ["at", "when"]}}))
}

fn title() -> Value {
    let properties = json!({
        "duration": or(scene_time("How long it shows"), time::seconds(TITLE_TICKS)),
        "text": text("Its words"),
        "kind": or(words::<TitleKind>("How it is shown"), TitleKind::default()),
    });
    cued(&["text"], properties)
}

fn fade() -> Value {
    let properties = json!({
        "duration": or(scene_time("How long it takes"), time::seconds(FADE_TICKS)),
        "to": or(words::<FadeTarget>("What it ends in"), FadeTarget::default()),
    });
    cued(&[], properties)
}

fn sound() -> Value {
    let volume = |description| or(number(description, [*VOLUMES.start(), *VOLUMES.end()]), 1);
    let played = TextKind::Sound.schema("A named sound, or the path of a WAV, Ogg Vorbis or MP3 file");
    let cue = json!({
        "sound": with(played, json!({"examples": NamedSound::NAMES})),
        "volume": volume("A factor on its usual volume"),
    });
    let properties = json!({
        "music": TextKind::Sound.schema("The path of a WAV, Ogg Vorbis or MP3 file, which repeats under the film"),
        "music_volume": volume("A factor on the music's usual volume"),
        "effects_volume": volume("A factor on the volume of footsteps, knocks and blows"),
        "cues": described(list(cued(&["sound"], cue)), "Sounds to play at a time or on an event"),
    });
    object(&[], properties)
}

fn decoration() -> Value {
    let properties = json!({
        "asset_id": prop_asset(),
        "position": point("Where it is when the camera is centred on it"),
        "rotation_deg": rotation(),
        "scale": scale(),
        "layer": or(words::<Depth>("Behind the scene, or in front of it"), Depth::default()),
        "parallax": or(number("How fast it passes: 1 with the scene", [*PARALLAXES.start(), *PARALLAXES.end()]), 1),
    });
    object(&["asset_id", "position"], properties)
}

pub(super) fn scene() -> Value {
    let gradient = object(
        &["top", "bottom"],
        json!({"top": color_of("The top of the sky"), "bottom": color_of("The horizon")}),
    );
    let common = json!({
        "id": text("Unique among the objects"),
        "type": words::<ObjectRole>("What it is"),
        "position": with(point("A stickman's feet, a prop's origin, or a centre"), json!({"required": ["x"]})),
        "rotation_deg": rotation(),
        "scale": scale(),
        "metadata": {"description": "Your own data"},
    });
    let whole_position = object(
        &["position"],
        json!({"position": {"description": "A stickman's feet, a prop's origin, or a centre", "required": ["x", "y"]}}),
    );
    let has_a_place = json!({"if": {"required": ["on"]}, "else": whole_position});
    let placed_object = tagged("type", with(object(&["id", "type"], common), has_a_place), placed);
    let properties = json!({
        "version": version(),
        "scene_name": text("The name that people see"),
        "lively": flag("Whether figures are drawn breathing and gesturing", true),
        "camera": {"description": "What recordings show", "anyOf": [{"const": AUTO}, list(shot())]},
        "frame": or(words::<FrameShape>("The shape of its pictures"), FrameShape::default()),
        "duration": scene_time("Where its film ends. Left out, when everything is over"),
        "titles": described(list(title()), "Cards and captions"),
        "fades": described(list(fade()), "Fades to black, and back"),
        "sound": described(sound(), "Music, and sounds on cue"),
        "wall": color_of("Makes it a room, with a wall in place of the sky"),
        "sky": {"description": "The background: one colour, or a gradient", "anyOf": [color_of("The sky"), gradient]},
        "scenery": described(list(decoration()), "Props that are only drawn"),
        "shadows": flag("Whether things cast shadows on the ground", false),
        "impact_marks": flag("Whether each impact is marked with a star", false),
        "objects": described(list(placed_object), "Everything that takes part"),
        "joints": described(list(machines::joint()), "What holds props together"),
        "rules": described(list(defined("rule")), "What is done when an event comes"),
        "expect": described(list(expectation()), "What `stickstage test` checks"),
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
