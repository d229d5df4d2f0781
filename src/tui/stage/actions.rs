//! Making an action: choosing its kind, filling it in, and delivering it to a queue or a rule.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::StageScreen;
use super::direct::Pick;
use crate::document::words::Keyword;
use crate::editor::{Outcome, refuse, typed_number};
use crate::geometry::Color;
use crate::prop::{Hand, Role};
use crate::scene::{ActionKind, Object, ObjectRole, time};
use crate::theme::Theme;
use crate::tui::dialog::{Answers, Choice, Form, Menu};
use crate::tui::layer::Context;

/// Where an action goes once it is made. A queue entry is named by its ID, never its place, because
/// the queue may have changed by then.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Destination {
    Append {
        actor: usize,
    },
    Insert {
        actor: usize,
        beside: u32,
        after: bool,
    },
    Replace {
        actor: usize,
        id: u32,
    },
    /// In the rule that is being drafted: a new action, or in place of one.
    Rule {
        actor: usize,
        replacing: Option<usize>,
    },
}

impl Destination {
    pub fn actor(self) -> usize {
        let (Self::Append { actor }
        | Self::Insert { actor, .. }
        | Self::Replace { actor, .. }
        | Self::Rule { actor, .. }) = self;
        actor
    }
}

pub(super) fn label(kind: ActionKind) -> (char, &'static str) {
    match kind {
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
    }
}

fn seconds(answers: &Answers, field: usize) -> Outcome<Value> {
    let seconds = typed_number(answers.text(field).trim().trim_end_matches('s'))?;
    time::ticks(seconds)
        .map_or_else(|| refuse("a duration is from 0 to 3600 seconds"), |_| Ok(json!(seconds)))
}

/// Some IDs to choose from, after the choice of leaving it open.
fn or_any<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<Choice> {
    [("", "Any")]
        .into_iter()
        .chain(ids.into_iter().map(|id| (id, id)))
        .map(|(value, label)| Choice { value: value.into(), label: label.into(), swatch: None })
        .collect()
}

/// Sets a key, or removes it for an empty value.
fn set_text(object: &mut Value, key: &str, text: &str) {
    if !text.is_empty() {
        object[key] = json!(text);
    } else if let Some(members) = object.as_object_mut() {
        members.shift_remove(key);
    }
}

impl StageScreen {
    /// Why an action can't go there, if it can't. Asking first spares filling in a form for nothing.
    pub(super) fn check(&self, destination: Destination) -> Outcome {
        let queue = |actor| self.editor.run().actor(actor).map(|actor| &actor.queue);
        match destination {
            Destination::Insert { actor, beside, after } => {
                let place = self.editor.place_of(actor, beside)? + usize::from(after);
                queue(actor).map(|queue| queue.may_insert(place)).transpose()?;
            }
            Destination::Replace { actor, id } => {
                let place = self.editor.place_of(actor, id)?;
                queue(actor).map(|queue| queue.may_replace(place)).transpose()?;
            }
            Destination::Append { .. } | Destination::Rule { .. } => {}
        }
        Ok(())
    }

    pub(super) fn choose_action(&mut self, destination: Destination, cx: &mut Context<'_, Self>) -> Outcome {
        self.check(destination)?;
        cx.ask(ActionKind::ALL.iter().fold(Menu::new("Action", ""), |menu, &kind| {
            menu.item(label(kind).0, label(kind).1, move |screen: &mut Self, cx| {
                screen.fill_in(json!({"type": kind}), destination, cx)
            })
        }))
    }

    /// Asks for an action's parameters, starting from the ones that it has. Keys that are not asked
    /// about are kept.
    pub(super) fn fill_in(
        &mut self,
        action: Value,
        destination: Destination,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        self.check(destination)?;
        let duration = |default: f64| action["duration"].as_f64().unwrap_or(default).to_string();
        match action["type"].as_str().and_then(ActionKind::parse) {
            None => self.choose_action(destination, cx),
            Some(ActionKind::Ragdoll | ActionKind::Recover | ActionKind::Drop | ActionKind::Swing) => {
                self.deliver(action, destination)
            }
            Some(ActionKind::Equip) if self.editor.next_object(None, 1, &[ObjectRole::Prop]).is_none() => {
                refuse("the scene has no prop yet; add one in Edit")
            }
            Some(ActionKind::Equip) => {
                self.begin_pick(Pick::Prop { action, destination });
                Ok(())
            }
            Some(ActionKind::Use) => {
                let (now, anchor) = (
                    duration(ActionKind::Use.default_seconds()),
                    action["anchor"].as_str().unwrap_or_default().to_owned(),
                );
                let submit = move |screen: &mut Self, _: &mut Context<'_, Self>, answers: &Answers| {
                    let mut action = action.clone();
                    action["duration"] = seconds(answers, 0)?;
                    set_text(&mut action, "anchor", answers.text(1));
                    screen.deliver(action, destination)
                };
                let anchors = self
                    .editor
                    .scene()
                    .objects()
                    .iter()
                    .filter_map(Object::prop)
                    .flat_map(|prop| &prop.anchors);
                let emitters: BTreeSet<_> = anchors
                    .filter(|anchor| anchor.role == Role::Emitter)
                    .map(|anchor| anchor.id.as_str())
                    .collect();
                cx.ask(Form::new("Use", submit).text("Seconds", &now).choices(
                    "Emitter",
                    or_any(emitters),
                    &anchor,
                ))
            }
            Some(ActionKind::WalkTo | ActionKind::Throw | ActionKind::Aim) => {
                self.begin_pick(Pick::Target { action, destination });
                Ok(())
            }
            Some(ActionKind::Wait) => {
                let now = duration(ActionKind::Wait.default_seconds());
                let submit = move |screen: &mut Self, _: &mut Context<'_, Self>, answers: &Answers| {
                    let mut action = action.clone();
                    action["duration"] = seconds(answers, 0)?;
                    screen.deliver(action, destination)
                };
                cx.ask(Form::new("Wait", submit).text("Seconds", &now))
            }
            Some(ActionKind::Speak) => cx.ask(speak_form(
                &action,
                &duration(ActionKind::Speak.default_seconds()),
                destination,
                &cx.env.theme.clone(),
            )),
        }
    }

    /// Asks which hand and grip an equip uses, once its prop has been picked.
    pub(super) fn choose_grip(
        &mut self,
        mut action: Value,
        prop: usize,
        destination: Destination,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let object = &self.editor.scene().objects()[prop];
        let grips: Vec<_> = object
            .prop()
            .iter()
            .flat_map(|prop| &prop.anchors)
            .filter(|anchor| anchor.role == Role::Grip)
            .map(|grip| grip.id.as_str())
            .collect();
        if grips.is_empty() {
            return refuse(format!("{} has no grip to hold it by", object.id));
        }
        action["prop_id"] = json!(*object.id);
        let hand = action["hand"].as_str().unwrap_or_default().to_owned();
        let grip = action["grip"].as_str().filter(|id| grips.contains(id)).unwrap_or_default().to_owned();
        let form = Form::new(&format!("Equip {}", object.id), move |screen: &mut Self, _, answers| {
            let mut action = action.clone();
            ["hand", "grip"]
                .into_iter()
                .enumerate()
                .for_each(|(field, key)| set_text(&mut action, key, answers.text(field)));
            screen.deliver(action, destination)
        });
        cx.ask(form.choices("Hand", or_any(Hand::ALL.iter().map(|hand| hand.name())), &hand).choices(
            "Grip",
            or_any(grips),
            &grip,
        ))
    }

    pub(super) fn deliver(&mut self, action: Value, destination: Destination) -> Outcome {
        let editor = &mut self.editor;
        let (actor, edit) = match destination {
            Destination::Append { actor } => (actor, json!({"op": "append", "action": action})),
            Destination::Insert { actor, beside, after } => (
                actor,
                json!({"op": "insert", "index": editor.place_of(actor, beside)? + usize::from(after), "action": action}),
            ),
            Destination::Replace { actor, id } => {
                (actor, json!({"op": "replace", "index": editor.place_of(actor, id)?, "action": action}))
            }
            Destination::Rule { actor, replacing } => {
                let id = editor.scene().objects()[actor].id.clone();
                self.draft.iter_mut().for_each(|draft| draft.put_action(replacing, &id, &action));
                return Ok(());
            }
        };
        let ids = |screen: &Self| {
            screen
                .editor
                .run()
                .actor(actor)
                .map(|actor| actor.queue.entries().iter().map(|entry| entry.id).collect::<Vec<_>>())
                .unwrap_or_default()
        };
        let before = ids(self);
        self.editor.direct_actor(actor, edit)?;
        let made = |id: &u32| {
            if let Destination::Replace { id: kept, .. } = destination {
                *id == kept
            } else {
                !before.contains(id)
            }
        };
        (self.editor.selected, self.row) = (Some(actor), ids(self).iter().rposition(made).unwrap_or(0));
        Ok(())
    }
}

fn speak_form(action: &Value, duration: &str, destination: Destination, theme: &Theme) -> Form<StageScreen> {
    const VISUAL_KEYS: [&str; 4] = ["bubble_style", "color", "size_preset", "font_preset"];
    let choice = |value: &str, label: &str| Choice {
        value: value.into(),
        label: if label.is_empty() { value } else { label }.into(),
        swatch: None,
    };
    let or_default = |choices: Vec<Choice>| [choice("", "Default")].into_iter().chain(choices).collect();
    let styles = theme.speech_bubbles.styles.iter().map(|(id, style)| choice(id, &style.label)).collect();
    let swatches = theme
        .widgets
        .swatches
        .iter()
        .map(|color| Choice { value: color.to_string(), label: "  ".into(), swatch: Some(*color) })
        .collect();
    let sizes = theme.widgets.size_presets.iter().map(|preset| choice(&preset.id, &preset.label)).collect();
    let fonts = theme.fonts.presets.iter().map(|(id, preset)| choice(id, &preset.label)).collect();
    let [style, color, size, font] =
        VISUAL_KEYS.map(|key| action["visual"][key].as_str().unwrap_or_default().to_owned());
    let same_color = Color::parse(&color).map_or(color.clone(), |color| color.to_string());
    let shown = [style, same_color, size, font];

    let (original, before, in_rule) =
        (action.clone(), shown.clone(), matches!(destination, Destination::Rule { .. }));
    let submit = move |screen: &mut StageScreen, _: &mut Context<'_, StageScreen>, answers: &Answers| {
        if answers.text(0).trim().is_empty() {
            return refuse("type something to say");
        }
        let mut action = original.clone();
        (action["text"], action["duration"]) = (json!(answers.text(0)), seconds(answers, 1)?);
        for (index, key) in VISUAL_KEYS
            .into_iter()
            .enumerate()
            .filter(|(index, _)| !answers.text(index + 2).eq_ignore_ascii_case(&before[*index]))
        {
            if !action["visual"].is_object() {
                action["visual"] = json!({});
            }
            set_text(&mut action["visual"], key, answers.text(index + 2));
        }
        if in_rule && (answers.text(7) == "stop") != (action["stop_current"] == true) {
            action["stop_current"] = json!(answers.text(7) == "stop");
        }
        screen.deliver(action, destination)
    };
    let form = Form::new("Speak", submit)
        .text("Text", action["text"].as_str().unwrap_or_default())
        .text("Seconds", duration);
    let form = form.choices("Bubble", or_default(styles), &shown[0]).choices(
        "Colour",
        or_default(swatches),
        &shown[1],
    );
    let form = form
        .choices("Size", or_default(sizes), &shown[2])
        .choices("Font", or_default(fonts), &shown[3])
        .inserts("Emoji", &theme.widgets.emoji);
    let timing = vec![choice("over", "Over what it is doing"), choice("stop", "Instead of it")];
    if in_rule {
        form.choices("Speak", timing, if action["stop_current"] == true { "stop" } else { "over" })
    } else {
        form
    }
}
