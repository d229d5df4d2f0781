//! The form for an action's parameters, laid out by the table of actions.
//!
//! It works on the action's own JSON, so keys that it doesn't ask about are kept.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::draft::set;
use super::labels::{action_line, parameter_label, trigger_line};
use crate::base::geometry::Color;
use crate::base::words::Keyword;
use crate::editor::{Outcome, refuse, typed_number};
use crate::model::clip::BundledClip;
use crate::model::prop::Role;
use crate::model::scene::shots::AUTO;
use crate::model::scene::{
    ActionKind, EntityId, Object, ObjectRole, Pace, Parameter, ParameterKind, Scene, TriggerKind, time,
};
use crate::model::theme::Theme;
use crate::tui::dialog::{Answers, Choice, Form};

/// The label of each field of a bubble's look, and its key.
const VISUAL_FIELDS: [(&str, &str); 4] =
    [("Bubble", "bubble_style"), ("Colour", "color"), ("Size", "size_preset"), ("Font", "font_preset")];

#[derive(Clone)]
pub(super) struct ActionForm {
    pub kind: ActionKind,
    pub action: Value,
    pub is_for_rule: bool,
    /// The figure who acts.
    pub actor: EntityId,
    /// The clips to offer after the built-in ones.
    pub clip_files: Vec<String>,
}

/// Whether a parameter is picked on the stage. An object that may be left out is chosen in the form.
pub(super) fn is_picked(parameter: &Parameter) -> bool {
    match parameter.kind {
        ParameterKind::Place => true,
        ParameterKind::Object(_) => parameter.is_required || parameter.is_alternative,
        _ => false,
    }
}

/// One of a theme's styles or presets, which may have no label.
fn preset_choice(id: &str, label: &str) -> Choice {
    Choice::new(id, if label.is_empty() { id } else { label })
}

/// A choice among some words, which starts on the first if there is no value yet.
fn one_of<S>(form: Form<S>, label: &'static str, words: &[&str], value: &str) -> Form<S> {
    let choices = words.iter().copied().map(Choice::plain).collect();
    form.choices(label, choices, if value.is_empty() { words[0] } else { value })
}

fn number_text(number: Option<f64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// Some IDs to choose from, after the choice of leaving it open.
fn or_any<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<Choice> {
    [Choice::new("", "Any")].into_iter().chain(ids.into_iter().map(Choice::plain)).collect()
}

/// Sets a key, or removes it for an empty value.
fn set_text(object: &mut Value, key: &str, text: &str) {
    if !text.is_empty() {
        object[key] = json!(text);
    } else {
        set(object, key, None);
    }
}

impl ActionForm {
    /// The parameters that the form asks for. A rule and a queue each have their own flag, and a walk, a swing, a throw or
    /// an aim that has no optional parameter set needs no form.
    fn parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        let mut optional =
            self.kind.parameters().iter().filter(|it| !it.is_required && it.kind != ParameterKind::Place);
        let is_bare =
            matches!(self.kind, ActionKind::WalkTo | ActionKind::Swing | ActionKind::Throw | ActionKind::Aim)
                && optional.all(|parameter| self.action[parameter.key].is_null());
        self.kind.parameters().iter().filter(move |parameter| match parameter.kind {
            _ if is_bare || is_picked(parameter) => false,
            _ if parameter.is_alternative => !self.action[parameter.key].is_null(),
            ParameterKind::Flag => self.is_for_rule == (parameter.key == "stop_current"),
            _ => true,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.parameters().next().is_none()
    }

    /// The object that the action names, if it names one.
    fn object<'a>(&self, scene: &'a Scene) -> Option<&'a Object> {
        let index = self.kind.object_keys().find_map(|key| scene.find(self.action[key].as_str()?))?;
        Some(&scene.objects()[index])
    }

    pub fn title(&self, scene: &Scene) -> String {
        let verb = action_line(self.kind).label.split(' ').next().unwrap_or_default();
        self.object(scene).map_or(verb.into(), |object| format!("{verb} {}", object.id))
    }

    /// Adds a field for each parameter, with the value that the action has.
    pub fn lay_out<S>(&self, mut form: Form<S>, scene: &Scene, theme: &Theme) -> Outcome<Form<S>> {
        for &Parameter { key, kind, is_alternative, .. } in self.parameters() {
            let label = parameter_label(key);
            let value = &self.action[key];
            let text = value.as_str().unwrap_or_default();
            form = match kind {
                ParameterKind::Text => form.prose(label, text),
                ParameterKind::Audio => form.text(label, text),
                ParameterKind::Seconds { .. } if value.is_null() && self.action["audio"].is_string() => {
                    form.text(label, AUTO)
                }
                ParameterKind::Seconds { .. } if value.is_string() => form.text(label, text),
                ParameterKind::Seconds { default } => {
                    form.text(label, &number_text(value.as_f64().or(default)))
                }
                ParameterKind::Share => form.text(label, &number_text(value.as_f64())),
                ParameterKind::Clip => {
                    let files = self.clip_files.iter().map(String::as_str);
                    let names: Vec<_> = BundledClip::NAMES.iter().copied().chain(files).collect();
                    one_of(form, label, &names, text)
                }
                ParameterKind::Trigger => lay_out_event(form, value, scene),
                ParameterKind::Object(roles) => {
                    let suits =
                        |object| object != self.actor && roles.contains(&scene.objects()[object].role());
                    let others = movable_ids(scene).filter(|id| scene.find(id).is_some_and(suits));
                    let choices = [Choice::new("", "None")].into_iter().chain(others.map(Choice::plain));
                    form.choices(label, choices.collect(), text)
                }
                ParameterKind::Word(words) if is_alternative => one_of(form, label, words, text),
                ParameterKind::Word(_) if key == "pace" => {
                    let choices = vec![Choice::new("", "Walk"), Choice::new(Pace::Run.name(), "Run")];
                    form.choices(label, choices, if text == Pace::Run.name() { text } else { "" })
                }
                ParameterKind::Word(words) => form.choices(label, or_any(words.iter().copied()), text),
                ParameterKind::Flag => {
                    let [unset, set] = match key {
                        "background" => ["Waits for it", "Starts at once"],
                        _ => ["Over what it is doing", "Instead of it"],
                    };
                    let choices = vec![Choice::new("false", unset), Choice::new("true", set)];
                    form.choices(label, choices, &(*value == true).to_string())
                }
                ParameterKind::Visual => lay_out_visual(form, value, theme),
                ParameterKind::Anchor(role) => {
                    let named = self.object(scene);
                    let ids = anchor_ids(
                        named.map_or(scene.objects().iter().as_slice(), std::slice::from_ref),
                        role,
                    );
                    match named {
                        Some(object) if ids.is_empty() => {
                            return refuse(format!("{} has no {role} to hold it by", object.id));
                        }
                        Some(_) if !ids.contains(text) => form.choices(label, or_any(ids), ""),
                        _ => form.choices(label, or_any(ids), text),
                    }
                }
                ParameterKind::Place => form,
            };
        }
        Ok(form)
    }

    /// The action, with what was filled in.
    pub fn answered(&self, answers: &Answers<'_>) -> Outcome<Value> {
        let mut action = self.action.clone();
        for &Parameter { key, kind, may_be_auto, .. } in self.parameters() {
            let label = parameter_label(key);
            let answer = answers.of(label);
            match kind {
                ParameterKind::Text if answer.trim().is_empty() => return refuse("type something to say"),
                ParameterKind::Text
                | ParameterKind::Word(_)
                | ParameterKind::Anchor(_)
                | ParameterKind::Clip
                | ParameterKind::Audio
                | ParameterKind::Object(_) => {
                    set_text(&mut action, key, answer);
                }
                ParameterKind::Seconds { default: None } | ParameterKind::Share
                    if answer.trim().is_empty() =>
                {
                    set_text(&mut action, key, "");
                }
                ParameterKind::Share => action[key] = json!(typed_number(answer.trim())?),
                ParameterKind::Trigger => answer_event(&mut action[key], answers),
                ParameterKind::Seconds { .. } if may_be_auto && answer.trim() == AUTO => {
                    action[key] = json!(AUTO)
                }
                ParameterKind::Seconds { .. } => action[key] = json!(seconds(answer)?),
                ParameterKind::Flag => {
                    let was_set = self.action[key] == true;
                    let is_set = answer == "true";
                    if is_set != was_set {
                        action[key] = json!(is_set);
                    }
                }
                ParameterKind::Visual => answer_visual(&mut action, key, answers),
                ParameterKind::Place => {}
            }
        }
        Ok(action)
    }
}

fn anchor_ids(objects: &[Object], role: Role) -> BTreeSet<&str> {
    let anchors = objects.iter().filter_map(Object::prop).flat_map(|prop| &prop.anchors);
    anchors.filter(|anchor| anchor.role == role).map(|anchor| anchor.id.as_str()).collect()
}

/// The stickmen, and then the props.
fn movable_ids(scene: &Scene) -> impl Iterator<Item = &str> {
    let of_role = |role| scene.objects().iter().filter(move |object| object.role() == role);
    of_role(ObjectRole::Stickman).chain(of_role(ObjectRole::Prop)).map(|object| &*object.id)
}

fn lay_out_event<S>(form: Form<S>, event: &Value, scene: &Scene) -> Form<S> {
    let text = |key: &str| event[key].as_str().unwrap_or_default();
    let kinds = TriggerKind::ALL.iter().map(|kind| Choice::new(kind.name(), trigger_line(*kind).label));
    let areas = scene.objects().iter().filter(|it| it.role() == ObjectRole::Area).map(|it| &*it.id);
    form.choices("Who", or_any(movable_ids(scene)), text("source_id"))
        .choices("Event", kinds.collect(), event["type"].as_str().unwrap_or(TriggerKind::Arrived.name()))
        .choices("Action", or_any(ActionKind::NAMES.iter().copied()), text("action_type"))
        .choices("With", or_any(movable_ids(scene).chain(areas)), text("target_id"))
}

/// A filter that the chosen event doesn't have is left out.
fn answer_event(event: &mut Value, answers: &Answers<'_>) {
    if !event.is_object() {
        *event = json!({});
    }
    let filters = TriggerKind::parse(answers.of("Event")).map_or(&[][..], TriggerKind::filter_keys);
    set_text(event, "type", answers.of("Event"));
    set_text(event, "source_id", answers.of("Who"));
    for (label, key) in [("Action", "action_type"), ("With", "target_id")] {
        set_text(event, key, if filters.contains(&key) { answers.of(label) } else { "" });
    }
    for key in ["position", "action_id"].into_iter().filter(|key| !filters.contains(key)) {
        set_text(event, key, "");
    }
}

fn seconds(answer: &str) -> Outcome<f64> {
    let seconds = typed_number(answer.trim().trim_end_matches('s'))?;
    time::ticks(seconds).map_or_else(|| refuse("a duration is from 0 to 3600 seconds"), |_| Ok(seconds))
}

/// One key of a bubble's look, spelt as the form's choices are.
fn shown_visual(visual: &Value, key: &str) -> String {
    let text = visual[key].as_str().unwrap_or_default();
    match Color::parse(text) {
        Some(color) if key == "color" => color.to_string(),
        _ => text.into(),
    }
}

/// Writes only the fields that were changed, so that an action with no look of its own doesn't get an empty one.
fn answer_visual(action: &mut Value, key: &str, answers: &Answers<'_>) {
    let before = action.get(key).cloned().unwrap_or_default();
    for (label, field) in VISUAL_FIELDS {
        let answer = answers.of(label);
        if answer.eq_ignore_ascii_case(&shown_visual(&before, field)) {
            continue;
        }
        if !action[key].is_object() {
            action[key] = json!({});
        }
        set_text(&mut action[key], field, answer);
    }
}

fn lay_out_visual<S>(mut form: Form<S>, visual: &Value, theme: &Theme) -> Form<S> {
    let swatch =
        |color: &Color| Choice { value: color.to_string(), label: "  ".into(), swatch: Some(*color) };
    let choices: [Vec<Choice>; 4] = [
        theme.speech_bubbles.styles.iter().map(|(id, style)| preset_choice(id, &style.label)).collect(),
        theme.widgets.swatches.iter().map(swatch).collect(),
        theme.widgets.size_presets.iter().map(|preset| preset_choice(&preset.id, &preset.label)).collect(),
        theme.fonts.presets.iter().map(|(id, preset)| preset_choice(id, &preset.label)).collect(),
    ];
    for ((label, key), choices) in VISUAL_FIELDS.into_iter().zip(choices) {
        let choices = [Choice::new("", "Default")].into_iter().chain(choices).collect();
        form = form.choices(label, choices, &shown_visual(visual, key));
    }
    form.inserts("Emoji", &theme.widgets.emoji)
}
